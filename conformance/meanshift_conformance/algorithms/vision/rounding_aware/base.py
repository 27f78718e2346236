"""What every operation's margins share."""

from dataclasses import dataclass, field
from fractions import Fraction

from ....formats.cases import Json
from ....judging.rounding import InconclusiveError


@dataclass(frozen=True)
class Worked:
    """The keys of a fixture. `doubt` names a part that they leave to rounding."""

    expected: Json
    tolerance: Json = field(default_factory=dict)
    doubt: str = ""


def roundings(value: Fraction | float, bound: float) -> range:
    """Every integer that a number within `bound` of `value` can round to."""
    return range(round(value - Fraction(bound)), round(value + Fraction(bound)) + 1)


def require(decided: object, step: str) -> None:
    if not decided:
        raise InconclusiveError(step)


def is_power_of_two(value: Fraction) -> bool:
    return (value.numerator * value.denominator).bit_count() == 1
