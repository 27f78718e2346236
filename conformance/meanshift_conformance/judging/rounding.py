"""What rounding can change: the bounds of docs/spec/rounding.md, for any algorithm's judge."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meanshift_reference.arrays import (
    LARGEST_LENGTH,
    SMALLEST_LENGTH,
    Counts,
    Distances,
    Indices,
    Mask,
    Points,
)

from ..formats.cases import Precision, Tier
from ..formats.messages import Rows

Amount: TypeAlias = float | Distances

DIGITS = {"float64": 53, "float32": 24}
ROUNDOFF = {precision: 2.0**-digits for precision, digits in DIGITS.items()}
# Lengths whose squares neither underflow nor overflow.
RANGES = {"float64": (SMALLEST_LENGTH, LARGEST_LENGTH), "float32": (1e-15, 1e15)}
# A judge computes in float64 too. Its own error is within half of that precision's bounds.
JUDGES_ROUNDOFF = 2.0**-54
# An answer that is further than this share of its scale from the right one is never a pass.
WIDEST_PASS = 1 / 100


def mean_roundoff(terms: int | Counts, u: float) -> Any:
    """The bound on a mean of this many terms, as a share of their largest magnitude."""
    return 2 * (terms + 3) * u


class InconclusiveError(Exception):
    """No sound verdict can be reached. `where` names the undecided step."""

    def __init__(self, summary: str, where: str = "") -> None:
        super().__init__(summary)
        self.summary, self.where = summary, where


@dataclass(frozen=True)
class Arithmetic:
    """How an implementation may compute. With `identity`, it may use the norm identity.

    `narrowing` shrinks every bound, to learn whether an answer needs all of their width.
    """

    precision: Precision = "float64"
    tier: Tier = "robust"
    identity: bool = False
    narrowing: float = 1.0

    @classmethod
    def of(cls, precision: Precision, tier: Tier) -> "Arithmetic":
        return cls(precision, tier, identity=tier == "core")

    @property
    def u(self) -> float:
        return (ROUNDOFF[self.precision] + JUDGES_ROUNDOFF) * self.narrowing

    def table(self, rows: Rows | Points, dtype: str | None = None) -> Points:
        """The values that the implementation starts from."""
        points = np.asarray(rows, np.float64)
        largest = float(np.abs(points).max())
        may_be_tiny = largest == 0 or self.precision == "float64"
        self.require_range(largest, "the largest value", may_be_tiny)
        return points.astype(dtype or np.float64).astype(self.precision).astype(np.float64)

    def length(self, value: float) -> "Length":
        """A parameter that is given as it is, such as a bandwidth."""
        with np.errstate(over="ignore"):
            return Length(value, literal=float(np.dtype(self.precision).type(value)) == value)

    def require_range(self, length: float, name: str, may_be_tiny: bool = False) -> None:
        smallest, largest = RANGES[self.precision]
        if length > largest or (length < smallest and not may_be_tiny):
            summary = f"a square may overflow or underflow in {self.precision}"
            raise InconclusiveError(summary, f"{name} is {length:g}")


@dataclass(frozen=True)
class Length:
    """A threshold. `literal` says that an implementation holds exactly this value."""

    value: float
    error: float = 0.0
    literal: bool = False

    @property
    def is_power_of_two(self) -> bool:
        return self.literal and math.frexp(self.value)[0] == 0.5


@dataclass(frozen=True)
class Means:
    """Positions, each a mean of `size` rows, with a bound on the error of each column.

    An error of 0 says that every reasonable arithmetic gets that column exactly.
    """

    at: Points
    size: Counts
    error: Points

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: Indices | Mask | slice) -> "Means":
        return Means(self.at[which], self.size[which], self.error[which])

    @classmethod
    def joined(cls, parts: list["Means"]) -> "Means":
        at, size, error = zip(*((p.at, p.size, p.error) for p in parts), strict=True)
        return cls(np.concatenate(at), np.concatenate(size), np.concatenate(error))

    @property
    def e(self) -> Distances:
        """The norm of the error over the columns."""
        return norms(self.error)


@dataclass(frozen=True)
class Bounds:
    """The bounds of one arithmetic on one table.

    In a `short` column, sums of rows and their halves are exact, whether centred first or not.
    Where all are short, every value and every mean of two is a multiple of `step`.
    """

    arithmetic: Arithmetic
    magnitudes: Distances
    largest_square: float
    short: Mask
    step: float
    blur: Amount = 0.0

    @classmethod
    def of(
        cls, arithmetic: Arithmetic, points: Points, *others: Points, blur: Amount = 0.0
    ) -> "Bounds":
        """`others` are seeds and the like. `blur` is how far each column may be from the input
        that the implementation had."""
        values = np.concatenate([points, *others])
        magnitudes, grains = np.abs(values).max(axis=0), _grains(values)
        room = 2.0 ** DIGITS[arithmetic.precision] / (8 * len(points))
        for column in np.flatnonzero(magnitudes < room * grains):
            # Some implementations take the mean from every row first.
            mean = Fraction(points[:, column].sum()) / len(points)
            exact = mean == float(mean)
            grains[column] = min(grains[column], _grains(np.array([float(mean)]))) if exact else 0
        short = (magnitudes < room * grains) & (np.asarray(blur) == 0)
        step = float(grains.min()) / 2 if short.all() else 0.0
        return cls(arithmetic, magnitudes, float(squares(values).max()), short, step, blur)

    def with_identity(self, identity: bool = True) -> "Bounds":
        return replace(self, arithmetic=replace(self.arithmetic, identity=identity))

    @property
    def identity_loss(self) -> float:
        """What the norm identity can add to the error of a squared distance."""
        factor = 4 * (len(self.magnitudes) + 2) * self.arithmetic.u
        return factor * self.largest_square if self.arithmetic.identity else 0.0

    def column_errors(self, sizes: Counts) -> Points:
        """For a mean of each of these numbers of rows, the bound on each column."""
        relative = mean_roundoff(sizes[:, None], self.arithmetic.u)
        underflow = float(np.finfo(self.arithmetic.precision).tiny) * (self.magnitudes > 0)
        return np.asarray(
            relative * self.magnitudes + underflow + 2 * self.blur * self.arithmetic.narrowing
        )

    def means(self, at: Points, sizes: Counts, from_exact: Mask | bool = True) -> Means:
        """A mean of one or two rows is exact in a short column, if the move to it began so."""
        exact = self.short & from_exact & (sizes[:, None] <= 2)
        return Means(at, sizes, np.where(exact, 0.0, self.column_errors(sizes)))

    def rows(self, at: Points) -> Means:
        return self.means(at, np.ones(len(at), np.intp))

    def square_error(self, squared: Amount, e: Amount, direct: bool = False) -> Distances:
        """The bound on a squared distance between points whose errors add up to `e`."""
        summing = 2 * (len(self.magnitudes) + 4) * self.arithmetic.u * squared
        loss = 0.0 if direct else self.identity_loss
        underflow = float(np.finfo(self.arithmetic.precision).tiny)
        return np.asarray(2 * np.sqrt(squared) * e + e * e + summing + loss + underflow)

    def squares_are_exact(self, squared: Amount) -> Mask:
        """Whether a squared distance of this size between exact points is computed exactly."""
        largest = np.maximum(squared, 16 * self.largest_square * self.arithmetic.identity)
        room = 2.0 ** DIGITS[self.arithmetic.precision] * self.step * self.step
        return np.asarray(largest < room)

    def doubt(self, limit: Length, e: Distances, direct: bool = False) -> Distances:
        """A squared distance that is less than this from the limit's square is undecided.

        It is 0 where nothing rounds, so that a distance of exactly the limit is decided.
        """
        loss = 0.0 if direct else self.identity_loss
        farthest = 1.01 * (limit.value + 3 * (e + limit.error) + math.sqrt(loss))
        doubt = self.square_error(farthest * farthest, e + limit.error, direct)
        # In the core tier, dividing the data by the limit first is allowed for.
        plain = limit.is_power_of_two if self.arithmetic.tier == "core" else limit.literal
        if plain and self.squares_are_exact(limit.value**2) and limit.value % self.step == 0:
            return np.where(e == 0, 0.0, doubt)
        return doubt

    def sides(
        self,
        squared: Distances,
        limit: Length,
        e: Distances,
        closed: bool = True,
        direct: bool = False,
    ) -> tuple[Mask, Mask]:
        """Whether each distance may be within the limit, and whether it may be beyond it."""
        excess, doubt = squared - limit.value**2, self.doubt(limit, e, direct)
        return (excess <= doubt, excess > -doubt) if closed else (excess < doubt, excess >= -doubt)


def squares(differences: Points) -> Distances:
    return np.asarray(np.einsum("ij,ij->i", differences, differences))


def norms(differences: Points) -> Distances:
    return np.asarray(np.hypot.reduce(differences, axis=1, initial=0.0))


def point_text(point: Points) -> str:
    return "(" + ", ".join(f"{value:.15g}" for value in point) + ")"


def _grains(values: NDArray[np.float64]) -> Any:
    """For each column, the largest power of two of which every value is a multiple."""
    fractions, exponents = np.frexp(values)
    whole = np.ldexp(fractions, 53).astype(np.int64)
    lowest_bits = np.ldexp((whole & -whole).astype(np.float64), exponents - 53)
    return np.where(values == 0, LARGEST_LENGTH, lowest_bits).min(axis=0)
