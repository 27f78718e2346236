"""The arithmetic that the work is done in, and when a decision is clear."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import mpmath
import numpy as np
from numpy.typing import NDArray

from ....exact_shared.admitting import Undecided, mean_roundoff
from ....formats.cases import Precision

mp = mpmath.mp.clone()
mp.prec = 100

Real: TypeAlias = Any  # a float or one of mpmath's, which has no annotations
Array: TypeAlias = NDArray[Any]  # of those

UNIT_ROUNDOFF = 2.0**-53
LOOSEST = 0.05  # agreement within a wider bound than this would prove nothing
_WIDEN, _EXP, _LOG = (np.frompyfunc(function, 1, 1) for function in (mp.mpf, mp.exp, mp.log))


@dataclass(frozen=True)
class Numbers:
    """How one input is worked out, for an implementation that computes in `precision`.

    `wide` asks for 100 bits. A `judging` one notes each doubt and goes on, so that an answer which
    went the same way can pass. Any other raises `Undecided`, and wants margins four times as wide.
    """

    precision: Precision = "float64"
    wide: bool = False
    judging: bool = False
    blur: Array | float = 0  # a further error in each value, in the data's units
    printed: Array | float = 0  # and in each value of a centre
    needs_end_points: bool = True  # without them, many seeds can climb side by side
    doubts: list[str] = field(default_factory=list)

    @property
    def u(self) -> float:
        return UNIT_ROUNDOFF if self.precision == "float64" else 2.0**-24

    @property
    def clearance(self) -> int:
        return 1 if self.judging else 4

    def is_clear(self, margin: Real, bound: float) -> bool:
        """A bound of 0 says that the decision involves no rounding, so even a tie is clear."""
        return not bound or bool(abs(margin) > self.clearance * bound)

    def decide(self, doubt: str, margin: Real, bound: float) -> None:
        if not self.is_clear(margin, bound):
            self.doubt(doubt)

    def doubt(self, reason: str) -> None:
        if not self.judging:
            raise Undecided(reason)
        if reason not in self.doubts:
            self.doubts.append(reason)

    def doubt_noisy_columns(self, rows: Array) -> None:
        """An implementation of 1.1 may scale such noise up, and is not failed for it."""
        if any(is_constant(values) and min(values) < max(values) for values in rows.T):
            self.doubt("a column is constant only up to rounding")

    def real(self, value: Real) -> Real:
        return mp.mpf(value) if self.wide else float(value)

    def array(self, values: Any) -> Array:
        return widened(values) if self.wide else np.array(values, float)

    def exp(self, values: Array) -> Array:
        return np.asarray(_EXP(values) if self.wide else np.exp(values))

    def logs(self, values: Array) -> Array:
        return np.asarray(_LOG(values) if self.wide else np.log(values))

    def log(self, value: Real) -> Real:
        return -math.inf if value <= 0 else mp.log(value) if self.wide else math.log(value)

    def are_short(self, values: Array) -> bool:
        """Short binary fractions: the implementation's sums and squares of these are exact."""
        size = 2**10 if self.precision == "float64" else 2**5
        return all(abs(x) < size and x * size % 1 == 0 for x in values.flat)

    def rounding(self, rows: Array, new: Sequence[Array], units: Array) -> float:
        """The specification's rho."""
        sizes = np.abs(np.vstack([rows, *new])).max(axis=0) / units
        means = mean_roundoff(len(rows), self.u) * float(mp.norm(sizes))
        return means + 8 * (len(units) + 4) * self.u + float(mp.norm(units**-1 * self.blur))


def widened(values: Any) -> Array:
    return np.asarray(_WIDEN(np.array(values, object)))


def norm(vector: Array) -> Real:
    return (vector @ vector) ** 0.5


def distances(places: Array, y: Array) -> Array:
    return np.asarray(((places - y) ** 2).sum(axis=1) ** 0.5)


def is_constant(values: Array) -> bool:
    """KS-STANDARDIZE: whether a column's values are equal, but for rounding noise."""
    return bool(max(values) - min(values) <= max(abs(values)) / 2**48)


def deviation(values: Array) -> Real:
    """KS-STANDARDIZE, for a column of wide values."""
    if is_constant(values):
        return mp.one
    return mp.sqrt(mp.fsum((values - mp.fsum(values) / len(values)) ** 2) / (len(values) - 1))


def numbered(rows: Iterable[Array]) -> tuple[list[int], list[int]]:
    """The first of each group of equal rows, in order, and each row's group."""
    groups: dict[tuple[Real, ...], int] = {}
    numbers = [groups.setdefault(tuple(row), len(groups)) for row in rows]
    return np.unique(numbers, return_index=True)[1].tolist(), numbers
