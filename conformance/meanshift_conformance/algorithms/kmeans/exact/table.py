"""Rows as integers, and centres as sums of them, so that nothing rounds."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....formats.messages import Rows

Point: TypeAlias = tuple[Fraction, ...]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[Any]  # of Python's own, which have no limit


@dataclass(frozen=True)
class Center:
    """The point `total` / `count`.

    Centres of one `origin` are equal to the last bit in any implementation. Its error is that of
    a mean of `terms` rows. If it is `plain`, it does not round where the data are short.
    """

    total: tuple[int, ...]
    count: int
    origin: Hashable
    terms: float = 1
    plain: bool = True

    @classmethod
    def at(cls, row: Integers) -> "Center":
        return cls(tuple(row), 1, tuple(row))


class ScaledRows:
    """Lengths are in `unit`, the power of two just above every value, so squares fit a float.

    A row's sample weight is its entry in `masses`, over `mass_scale`.
    """

    def __init__(self, data: Rows, init: Rows, predict: Rows, weights: list[float] | None) -> None:
        self.values = [*data, *init, *predict]
        self.weights, self.is_weighted = weights, weights is not None
        exact = [Fraction(weight) for weight in weights or ()]
        self.mass_scale = max((weight.denominator for weight in exact), default=1)
        masses = [int(weight * self.mass_scale) for weight in exact] or [1] * len(data)
        self.masses, self.float_masses = (
            np.array(masses, object),
            np.array(weights or masses, float),
        )
        ratios = [[x.as_integer_ratio() for x in row] for row in self.values]
        common = max(below for row in ratios for _, below in row)
        whole = np.array([[a * (common // b) for a, b in row] for row in ratios], object)
        self.scale = 1 << int(np.abs(whole).max()).bit_length()
        self.unit = Fraction(self.scale, common)
        self.rows, self.init, self.predict = np.split(whole, [len(data), len(data) + len(init)])
        self.count, self.width = len(data), len(data[0])
        self._squares = cache(self._measure)

    def mean(self, members: Sequence[int]) -> Center:
        rows, masses = self.rows[members], self.masses[members]
        total = (rows * masses[:, None] if self.is_weighted else rows).sum(axis=0)
        return Center(tuple(total), masses.sum(), frozenset(members))

    def with_old(self, mean: Center, old: Center) -> Center:
        """KM-UPDATE: the old centre joins the rows of `mean` with mass 1, and brings its error."""
        one, mass = self.mass_scale, mean.count + self.mass_scale
        total = tuple(a * old.count + b * one for a, b in zip(mean.total, old.total, strict=True))
        terms = mean.terms + 2 * (1 + self.is_weighted) + (old.terms + 3) * (one / mass)
        return Center(total, mass * old.count, (mean.origin, old.origin), terms, plain=False)

    def terms(self, summed: Sequence[int], kept: Sequence[int]) -> float:
        """The rows of a plain mean that rounds as much as this one, from which some rows left."""
        terms = len(summed) * self.masses[summed].sum() / self.masses[kept].sum()
        return float(terms * (1 + self.is_weighted))

    def point(self, center: Center) -> Point:
        return tuple(Fraction(total, center.count * self.scale) for total in center.total)

    def square(self, center: Center, row: int, predicting: bool = False) -> Fraction:
        above = self._squares(center.total, center.count, predicting)[0][row]
        return Fraction(above, (center.count * self.scale) ** 2)

    def squares(self, center: Center, predicting: bool = False) -> Floats:
        """The squared distance of each row, rounded once. Only margins are read from these."""
        return self._squares(center.total, center.count, predicting)[1]

    def whole_squares(self, center: Center) -> Integers:
        """The squared distance of each row, times (`center.count` * `scale`)^2."""
        return self._squares(center.total, center.count, False)[0]

    def summed_squares(self, center: Center, members: Sequence[int]) -> Fraction:
        above = (self.whole_squares(center)[members] * self.masses[members]).sum()
        return Fraction(above, (center.count * self.scale) ** 2 * self.mass_scale)

    def _measure(self, total: tuple[int, ...], count: int, new: bool) -> tuple[Integers, Floats]:
        offsets = (self.predict if new else self.rows) * count - np.array(total, object)
        above = (offsets * offsets).sum(axis=1)
        return above, (above / (count * self.scale) ** 2).astype(np.float64)

    def variances(self, weighted: bool) -> list[Fraction]:
        """KM-TOL."""
        masses = self.masses if weighted else np.ones(self.count, object)
        n, rows = masses.sum(), self.rows * masses[:, None]
        spreads = n * (rows * self.rows).sum(axis=0) - rows.sum(axis=0) ** 2
        return [Fraction(spread, (n * self.scale) ** 2) for spread in spreads]


def distance(one: Point, other: Point) -> float:
    return math.sqrt(squared_distance(one, other))


def squared_distance(one: Point, other: Point) -> Fraction:
    return sum(((a - b) ** 2 for a, b in zip(one, other, strict=True)), Fraction(0))
