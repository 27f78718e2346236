"""What every exact implementation needs in order to admit a fixture, or to turn it down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar

from ..formats.cases import Precision, RefusalKind, Tier
from ..formats.messages import Rows

Real = TypeVar("Real", float, Decimal, Fraction)
SAFE_RANGE = (1e-140, 1e140)


class Undecided(Exception):
    """Two correct implementations could disagree."""


class LeftOpen(Undecided):
    """The profile does not say, or a random or private choice decides it."""


class Refusal(Exception):
    def __init__(self, kind: RefusalKind) -> None:
        super().__init__(kind)
        self.kind = kind


@dataclass(frozen=True)
class Arithmetic:
    precision: Precision = "float64"
    tier: Tier = "core"

    @property
    def digits(self) -> int:
        return 53 if self.precision == "float64" else 24


def mean_roundoff(terms: int, u: Real) -> Real:
    """The bound on a mean of this many terms, as a share of their largest magnitude."""
    return 2 * (terms + 3) * u


def decided(holds: object, step: str) -> None:
    if not holds:
        raise Undecided(step)


def refuse_unless(allowed: bool, kind: RefusalKind = "invalid_parameter") -> None:
    if not allowed:
        raise Refusal(kind)


def check_rows(rows: Rows, width: int | None = None) -> None:
    """Refuse data that is empty, not finite, or of another width than the fitted data."""
    refuse_unless(bool(rows and rows[0]), "empty_input")
    refuse_unless(width in (None, len(rows[0])), "dimension_mismatch")
    refuse_unless(is_finite(rows), "non_finite")


def is_finite(rows: Rows) -> bool:
    return all(math.isfinite(x) for row in rows for x in row)


def out_of_range(rows: Rows, length: float = 0, safe: tuple[float, float] = SAFE_RANGE) -> bool:
    """Whether a value, a difference within a column, or `length` allows a refusal."""
    sizes = [length]
    for values in zip(*rows, strict=False):
        ordered = sorted(set(values))
        sizes += [*ordered, ordered[-1] - ordered[0], *(b - a for a, b in pairwise(ordered))]
    least, most = safe
    return any(size and math.isfinite(size) and not least <= abs(size) <= most for size in sizes)


def grain(values: Iterable[Fraction]) -> Fraction | None:
    """The largest power of two of which every value is a multiple, if there is one."""
    nonzero = [x for x in values if x]
    if any(x.denominator.bit_count() != 1 for x in nonzero):
        return None
    steps = {(x.numerator & -x.numerator, x.denominator) for x in nonzero}
    return min((Fraction(*step) for step in steps), default=Fraction(2**1024))


def is_power_of_two(value: float | Fraction) -> bool:
    return all(part.bit_count() == 1 for part in value.as_integer_ratio())


def round_up(bound: float | Fraction | Decimal) -> float:
    """The least number of two significant digits that is not below `bound`."""
    numerator, denominator = bound.as_integer_ratio()
    return float(Context(prec=2, rounding=ROUND_CEILING).divide(numerator, denominator))


def written_bound(right: Fraction, computed: Fraction, error: Decimal | Fraction) -> float:
    """How far an answer within `error` of `computed` can be from the float that is written."""
    return round_up(abs(Fraction(float(right)) - computed) + Fraction(error))
