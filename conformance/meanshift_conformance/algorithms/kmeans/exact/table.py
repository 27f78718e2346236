"""Rows as integers, and centres as sums of them, so that nothing rounds."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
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


class Table:
    """Lengths are in `unit`, the power of two just above every value, so squares fit a float."""

    def __init__(self, data: Rows, init: Rows, predict: Rows) -> None:
        self.values = [*data, *init, *predict]
        ratios = [[x.as_integer_ratio() for x in row] for row in self.values]
        common = max(below for row in ratios for _, below in row)
        whole = np.array([[a * (common // b) for a, b in row] for row in ratios], object)
        self.scale = 1 << int(np.abs(whole).max()).bit_length()
        self.unit = Fraction(self.scale, common)
        self.rows, self.init, self.predict = np.split(whole, [len(data), len(data) + len(init)])
        self.count, self.width = len(data), len(data[0])
        self._squares = cache(self._measure)

    def mean(self, members: Sequence[int]) -> Center:
        return Center(tuple(self.rows[members].sum(axis=0)), len(members), frozenset(members))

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
        above = self.whole_squares(center)[members].sum()
        return Fraction(above, (center.count * self.scale) ** 2)

    def _measure(self, total: tuple[int, ...], count: int, new: bool) -> tuple[Integers, Floats]:
        offsets = (self.predict if new else self.rows) * count - np.array(total, object)
        above = (offsets * offsets).sum(axis=1)
        return above, (above / (count * self.scale) ** 2).astype(np.float64)

    @cached_property
    def variances(self) -> list[Fraction]:
        """KM-TOL."""
        n = self.count
        spreads = n * (self.rows * self.rows).sum(axis=0) - self.rows.sum(axis=0) ** 2
        return [Fraction(spread, (n * self.scale) ** 2) for spread in spreads]


def distance(one: Point, other: Point) -> float:
    return math.sqrt(squared_distance(one, other))


def squared_distance(one: Point, other: Point) -> Fraction:
    return sum(((a - b) ** 2 for a, b in zip(one, other, strict=True)), Fraction(0))
