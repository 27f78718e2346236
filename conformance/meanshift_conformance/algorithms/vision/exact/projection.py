"""Back-projection, in rationals."""

import math
from fractions import Fraction
from typing import Any

from ....exact.admitting import is_power_of_two, round_up
from ..messages import ProjectInput
from .base import Setting, Solution, decided, levels, plain, require, single


def back_project(given: ProjectInput, setting: Setting) -> Solution:
    shape, entries = _check(given, setting)
    probability: list[list[float]] = []
    bounds: list[list[float]] = []
    for row in given.image:
        probability.append([])
        bounds.append([])
        for pixel in row:
            bins = [
                _bin(Fraction(single(level)), ends, count, given.dtype, setting.u)
                for level, ends, count in zip(pixel, given.ranges, shape, strict=True)
            ]
            place = 0
            for count, index in zip(shape, bins, strict=True):
                place = place * count + (index or 0)
            value, bound = _value(0 if None in bins else entries[place], given)
            probability[-1].append(value)
            bounds[-1].append(bound)
    tolerance = {"probability": bounds} if any(map(any, bounds)) else {}
    return Solution({"probability": probability}, tolerance)


def _check(given: ProjectInput, setting: Setting) -> tuple[list[int], list[float]]:
    """TR-PARAMS and TR-INPUT. Gives the histogram's shape, and its entries in order."""
    shape: list[int] = []
    entries: list[Any] = [given.histogram]
    while entries and isinstance(entries[0], list):
        shape.append(len(entries[0]))
        entries = [entry for inner in entries for entry in inner]
    ends = [end for pair in given.ranges for end in pair]
    setting.require_finite([given.scale, *entries, *ends], "invalid_parameter")
    require(bool(entries) and all(single(low) < single(high) for low, high in given.ranges))
    setting.refuse_or_leave_open(not levels(given.image), "empty_input")
    setting.require_finite(levels(given.image), "non_finite")
    require(len(shape) == len(given.ranges) == len(given.image[0][0]), "dimension_mismatch")
    return shape, [single(entry) for entry in entries]


def _bin(level: Fraction, ends: list[float], count: int, dtype: str, u: float) -> int | None:
    """TR-BIN, or `None` by TR-RANGE."""
    low, high = (Fraction(single(end)) for end in ends)
    width = (high - low) / count
    place = (level - low) / width
    margin = abs(place - min(max(round(place), 0), count)) * width
    exact = level == low or is_power_of_two(width) or (dtype == "uint8" and level == high)
    bound = 8 * u * (abs(level) + abs(low) + abs(high))
    decided(margin > bound or (exact and margin == 0), "a bin")
    return math.floor(place) if low <= level < high else None


def _value(entry: float, given: ProjectInput) -> tuple[float, float]:
    """TR-PROJECT, and its bound."""
    product = Fraction(entry) * Fraction(given.scale)
    exact = single(given.scale) == given.scale and single(float(product)) == product
    bound = 0 if exact else abs(product) / 2**22
    if given.dtype == "float32":
        return plain(product), plain(round_up(bound))
    least, most = (min(max(round(end), 0), 255) for end in (product - bound, product + bound))
    decided(least == most, "a projected value")
    return least, 0
