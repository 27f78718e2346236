"""Back-projection, in rationals."""

import math
from fractions import Fraction
from itertools import product
from typing import Any

from ....exact_shared.admitting import decided, is_power_of_two, refuse_unless, round_up
from ....formats.json_text import unspell
from ..messages import ProjectInput
from .base import ImageSetting, ImageSolution, levels, plain, single


def back_project(given: ProjectInput, setting: ImageSetting) -> ImageSolution:
    shape, entries = _check(given, setting)
    probability: list[list[float]] = []
    bounds: list[list[float]] = []
    for row in given.image:
        probability.append([])
        bounds.append([])
        for pixel in row:
            value, bound = 0.0, math.inf
            with setting.part():
                channels = zip(pixel, given.ranges, shape, strict=True)
                choices = product(*(_bins(*channel, given.dtype, setting) for channel in channels))
                entry, *others = {_entry(bins, shape, entries) for bins in choices}
                decided(not others, "a bin")
                value, bound = _value(entry, given, setting)
            probability[-1].append(value)
            bounds[-1].append(bound)
    tolerance = {"probability": bounds} if any(map(any, bounds)) else {}
    return ImageSolution({"probability": probability}, tolerance)


def _check(given: ProjectInput, setting: ImageSetting) -> tuple[list[int], list[float]]:
    """TR-PARAMS and TR-INPUT. Gives the histogram's shape, and its entries in order."""
    shape: list[int] = []
    entries: list[Any] = [given.histogram]
    while entries and isinstance(entries[0], list):
        shape.append(len(entries[0]))
        entries = [entry for inner in entries for entry in inner]
    entries = [unspell(entry) for entry in entries]
    ends = [end for pair in given.ranges for end in pair]
    setting.require_finite([given.scale, *entries, *ends], "invalid_parameter")
    refuse_unless(bool(entries) and all(single(low) < single(high) for low, high in given.ranges))
    setting.refuse_or_leave_open(not levels(given.image), "empty_input")
    setting.require_finite(levels(given.image), "non_finite")
    refuse_unless(len(shape) == len(given.ranges) == len(given.image[0][0]), "dimension_mismatch")
    return shape, [single(entry) for entry in entries]


def _bins(
    value: float, ends: list[float], count: int, dtype: str, setting: ImageSetting
) -> set[int | None]:
    """TR-BIN, or `None` by TR-RANGE. There are two on an edge that is not computed exactly."""
    level, low, high = (Fraction(single(number)) for number in (value, *ends))
    width = (high - low) / count
    place = (level - low) / width
    edge = min(max(round(place), 0), count)
    margin = abs(place - edge) * width
    exact = level == low or is_power_of_two(width) or (dtype == "uint8" and level == high)
    bound = 8 * setting.u * (abs(level) + abs(low) + abs(high))
    if margin > bound or (exact and margin == 0):
        return {math.floor(place) if low <= level < high else None}
    decided(setting.answer is not None, "a bin")
    return {bin if 0 <= bin < count else None for bin in (edge - 1, edge)}


def _entry(bins: tuple[int | None, ...], shape: list[int], entries: list[float]) -> float:
    place = 0
    for count, index in zip(shape, bins, strict=True):
        place = place * count + (index or 0)
    return 0 if None in bins else entries[place]


def _value(entry: float, given: ProjectInput, setting: ImageSetting) -> tuple[float, float]:
    """TR-PROJECT, and its bound."""
    scaled = Fraction(entry) * Fraction(given.scale)
    exact = single(given.scale) == given.scale and single(float(scaled)) == scaled
    bound = 0 if exact else abs(scaled) / 2**22
    if given.dtype == "float32":
        return plain(scaled), plain(round_up(bound))
    least, most = (min(max(round(end), 0), 255) for end in (scaled - bound, scaled + bound))
    decided(least == most or setting.answer is not None, "a projected value")
    return plain(Fraction(least + most, 2)), plain(Fraction(most - least, 2))
