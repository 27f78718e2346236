"""Exact squared distances from a point to each row of a table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Point: TypeAlias = tuple[Fraction, ...]
Integers: TypeAlias = NDArray[Any]


def points(rows: Iterable[Iterable[float]]) -> list[Point]:
    return [tuple(map(Fraction, row)) for row in rows]


def square_between(a: Point, b: Point) -> Fraction:
    return sum(((x - y) ** 2 for x, y in zip(a, b, strict=True)), Fraction(0))


@dataclass(frozen=True)
class RowsWithin:
    """The rows within a radius, and the evidence on how near a call that was.

    `closest_calls` holds the squared distances nearest to the boundary, one from each side.
    """

    inside: NDArray[np.intp]
    on_boundary: list[int]
    closest_calls: list[Fraction]


@dataclass(frozen=True)
class Nearest:
    """The rows at the least squared distance, in order, and the next larger squared distance."""

    rows: list[int]
    square: Fraction
    runner_up: Fraction | None


class IntegerRows:
    """Rows held as integers over one denominator. NumPy only loops over them: nothing rounds."""

    def __init__(self, rows: Sequence[Point]) -> None:
        self.rows = rows
        self.scale = math.lcm(*{x.denominator for row in rows for x in row})
        scaled = np.array(
            [[x.numerator * (self.scale // x.denominator) for x in row] for row in rows], object
        )
        self.origin = scaled.min(axis=0).tolist()
        self.wide = scaled - scaled.min(axis=0)
        self.span = int(self.wide.max())
        self.narrow = self.wide.astype(np.int64) if self.span < 2**32 else self.wide
        # Seeds, profiles and tiers ask about the same points again and again.
        self.ball = cache(self._ball)
        self.nearest = cache(self._nearest)
        self.kth_square = cache(self._kth_square)

    def mean(self, chosen: NDArray[np.intp]) -> Point:
        totals = self.narrow[chosen].sum(axis=0).tolist()
        return tuple(
            Fraction(total + len(chosen) * least, len(chosen) * self.scale)
            for total, least in zip(totals, self.origin, strict=True)
        )

    def _squares(self, point: Point) -> tuple[Integers, int]:
        """The numerators of the squared distances, and their denominator."""
        scale = math.lcm(self.scale, *(x.denominator for x in point))
        factor = scale // self.scale
        offsets = [
            x.numerator * (scale // x.denominator) - least * factor
            for x, least in zip(point, self.origin, strict=True)
        ]
        largest = (self.span + 1) * factor + max(map(abs, offsets))
        rows = self.narrow if len(point) * largest**2 < 2**63 else self.wide
        differences = rows * factor - np.array(offsets, rows.dtype)
        return (differences * differences).sum(axis=1), scale * scale

    def _ball(self, point: Point, radius: Fraction, closed: bool) -> RowsWithin:
        squares, denominator = self._squares(point)
        limit = radius * radius * denominator
        within = squares <= math.floor(limit)
        short_of = squares < math.ceil(limit)
        below, above = squares[short_of], squares[~within]
        calls = ([below.max()] if len(below) else []) + ([above.min()] if len(above) else [])
        return RowsWithin(
            np.flatnonzero(within if closed else short_of),
            np.flatnonzero(within & ~short_of).tolist(),
            [Fraction(int(call), denominator) for call in calls],
        )

    def _nearest(self, point: Point) -> Nearest:
        squares, denominator = self._squares(point)
        least = squares.min()
        others = squares[squares > least]
        return Nearest(
            np.flatnonzero(squares == least).tolist(),
            Fraction(int(least), denominator),
            Fraction(int(others.min()), denominator) if len(others) else None,
        )

    def _kth_square(self, point: Point, k: int) -> Fraction:
        squares, denominator = self._squares(point)
        return Fraction(int(np.partition(squares, k - 1)[k - 1]), denominator)
