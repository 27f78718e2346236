"""What the probes of every algorithm share: their subject, bisection, and ruling options out."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from meanshift_reference.choices.record import Choices, steps

from ..interface.record import Questioner

C = TypeVar("C", bound=Choices)
Q = TypeVar("Q")
Found: TypeAlias = dict[str, Any]  # choices, by name


class Unreadable(Exception):
    """The backend gave no answer, or one that fits no option."""


class Subject(Generic[C]):
    """A backend under questioning, and the choices that have been read so far."""

    operation: ClassVar[str]
    record: type[C]

    def __init__(self, backend: Questioner) -> None:
        self.backend = backend
        self.found: Found = {}

    @property
    def choices(self) -> C:
        return self.record(**self.found)

    @property
    def is_float32(self) -> bool:
        return self.offers() and self.backend.precision_of(self.operation) == "float32"

    def offers(self, *options: str) -> bool:
        return self.backend.offers(self.operation, *options)

    def mixes(self, names: Iterable[str]) -> list[Found]:
        """Every way to choose an option for each of these steps."""
        return mixes({name: steps(self.record)[name].options for name in names})


def mixes(options: Mapping[str, Sequence[Any]]) -> list[Found]:
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


def rule_out(
    left: Sequence[Found],
    questions: Iterable[Q],
    explains: Callable[[Found, Q], bool],
    enough: int = 0,
) -> list[Found]:
    """The mixes of options under which the oracle gives the backend's answer to each question.

    No more is asked once only `enough` of them are left.
    """
    for question in questions:
        left = [mix for mix in left if explains(mix, question)]
        if len(left) <= enough:
            break
    return list(left)


def likeliest(left: Sequence[Found], likeness: Callable[[Found], int]) -> list[Found]:
    """As `rule_out` for one question, where an answer can be more or less like the oracle's."""
    scores = [likeness(mix) for mix in left]
    return [mix for mix, score in zip(left, scores, strict=True) if score == max(scores)]


def agreed(left: Sequence[Found]) -> Found:
    """The choices that are read: those on which all the mixes that are left agree."""
    first = left[0] if left else {}
    return {name: value for name, value in first.items() if all(m[name] == value for m in left)}


def narrowed(
    holds: Callable[[float], bool | None], low: float, high: float, share: float
) -> tuple[float, float]:
    """Where a test that holds at `low` stops holding, to within this share of the number.

    A test gives `None` for an answer that it cannot read.
    """
    while high > low * (1 + share):
        middle = math.sqrt(low * high)
        if (below := holds(middle)) is None:
            raise Unreadable
        low, high = (middle, high) if below else (low, middle)
    return low, high


def simplest(low: float, high: float, *preferred: float) -> float:
    """In the range: a preferred number, a round one, or one with the fewest digits."""
    if not 0 < low <= high < math.inf:
        raise Unreadable
    middle = math.sqrt(low * high)
    rounded = [float(f"{middle:.{digits}g}") for digits in range(1, 18)]
    ten, root_two = 10.0 ** round(math.log10(middle)), 2 ** (round(2 * math.log2(middle)) / 2)
    candidates = [*preferred, ten, rounded[0], root_two, *rounded]
    return next((float(one) for one in candidates if low <= one <= high), middle)
