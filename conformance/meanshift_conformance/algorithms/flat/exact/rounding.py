"""What rounding can change: the bounds of docs/spec/rounding.md, and where nothing rounds.

Distances are exact fractions. Bounds are decimals, whose range holds the square of any float64.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np

from ....exact_shared.admitting import Arithmetic, Undecided, grain, is_power_of_two, mean_roundoff
from .table import IntegerRows, Point


@dataclass(frozen=True)
class Length:
    """A threshold. `literal` says that an implementation holds exactly this value."""

    value: Fraction
    error: Decimal = Decimal(0)
    literal: bool = True


def decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


class Extent:
    """How large and how fine the values are, in the data and in `others` such as seeds."""

    def __init__(self, data: IntegerRows, others: Sequence[Point] = ()) -> None:
        distinct = {*data.rows, *others}
        columns = [set(values) for values in zip(*distinct, strict=True)]
        means = data.mean(np.arange(len(data.rows)))
        self.row_count = len(data.rows)
        self.magnitudes = [max(map(abs, values)) for values in columns]
        self.largest_square = max(sum(decimal(x) ** 2 for x in row) for row in distinct)
        # The mean counts because some implementations centre the data first.
        self.grains = [grain([*values, mean]) for values, mean in zip(columns, means, strict=True)]


class Margins:
    """The bounds of one arithmetic on one extent. Each `require` passes or raises `Undecided`."""

    def __init__(self, arithmetic: Arithmetic, extent: Extent) -> None:
        self.core = arithmetic.tier == "core"
        self.capacity = 1 << arithmetic.digits
        self.u = 1 / Decimal(self.capacity)
        self.extent = extent
        self.magnitudes = [decimal(magnitude) for magnitude in extent.magnitudes]
        self.width = len(self.magnitudes)
        self.norm = sum((m * m for m in self.magnitudes), Decimal(0)).sqrt()
        self.identity_loss = 4 * (self.width + 2) * self.u * extent.largest_square * self.core
        # In a short column, sums of rows and their halves and quarters are exact, centred or not.
        self.short = tuple(
            step is not None and 8 * extent.row_count * magnitude < self.capacity * step
            for step, magnitude in zip(extent.grains, extent.magnitudes, strict=True)
        )
        self.squares_are_exact = cache(self._squares_are_exact)

    def column_error(self, column: int, size: int) -> Decimal:
        """Of one column of a mean of `size` rows."""
        return mean_roundoff(size, self.u) * self.magnitudes[column]

    def mean_error(self, size: int) -> Decimal:
        return mean_roundoff(size, self.u) * self.norm

    def square_error(
        self, square: Fraction, error: Decimal, threshold: Fraction, direct: bool = False
    ) -> Decimal:
        """Of a squared distance between points whose errors add up to `error`."""
        r2, limit = decimal(square), decimal(threshold)
        summing = 2 * (self.width + 4) * self.u * max(r2, limit * limit)
        return (
            2 * r2.sqrt() * error + error * error + summing + (0 if direct else self.identity_loss)
        )

    def require_margin(
        self, what: str, square: Fraction, error: Decimal, limit: Length, direct: bool = False
    ) -> None:
        """That a squared distance is surely on its side of `limit`."""
        slack = self.square_error(square, error, limit.value, direct)
        slack += (2 * decimal(limit.value) + limit.error) * limit.error
        if decimal(abs(square - limit.value**2)) <= slack:
            raise Undecided(f"{what}: {decimal(square).sqrt():.17g} is too near its threshold")

    def require_exact_boundary(self, what: str, limit: Length, exact_ends: bool) -> None:
        """That a distance equal to `limit` is computed as equal."""
        plain = limit.literal and (is_power_of_two(limit.value) or not self.core)
        if not (plain and exact_ends and self.squares_are_exact(limit.value**2)):
            raise Undecided(f"{what}: exactly on the boundary, but not provably so in floats")

    def _squares_are_exact(self, square: Fraction) -> bool:
        if not all(self.short):
            return False
        step = min(step for step in self.extent.grains if step) / 4
        largest = 16 * math.ceil(Fraction(self.extent.largest_square) / step**2) * self.core
        return square / step**2 < self.capacity and largest < self.capacity
