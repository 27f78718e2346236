"""Back-projection: a pixel is undecided on an inexact bin edge, or near a half in 8 bits."""

import itertools
import math
from fractions import Fraction

import numpy as np

from meanshift_reference.vision.projection import ProjectionRules

from ....judging.operations import Question
from ....judging.rounding import ROUNDOFF
from ..messages import ProjectInput, as_pixels
from .base import Worked, is_power_of_two, roundings

SINGLE = ROUNDOFF["float32"]


def work(question: Question[ProjectInput]) -> Worked:
    given, u = question.input, ROUNDOFF[question.precision]
    rules, pixels = ProjectionRules(given.scale), as_pixels(given.image, given.dtype)
    image, table, limits = rules.read(pixels, given.histogram, given.ranges)
    expected = rules.project(image, table, limits)
    bounds = np.zeros(expected.shape)
    for at in np.ndindex(expected.shape):
        channels = zip(image[at].tolist(), table.shape, limits.tolist(), strict=True)
        choices = itertools.product(*(_possible_bins(*channel, u) for channel in channels))
        entry, *others = {0 if None in bins else table[bins].item() for bins in choices}
        bounds[at] = math.inf if others else _bound(Fraction(entry) * Fraction(given.scale), given)
    doubt = "a pixel on the edge of a bin" if np.isinf(bounds).any() else ""
    return Worked({"probability": expected.tolist()}, {"probability": bounds}, doubt)


def _possible_bins(value: float, count: int, ends: list[float], u: float) -> set[int | None]:
    """`None` stands for outside the range, which only a float's rounding can put in doubt."""
    low, high = map(Fraction, ends)
    width = (high - low) / count
    place = (Fraction(value) - low) / width
    exact = value == low or (is_power_of_two(width) and place.denominator == 1)
    slack = Fraction(0 if exact else 8 * u * (abs(value) + abs(low) + abs(high)) / width)
    bins = math.floor(place - slack), math.floor(place), math.floor(place + slack)
    if isinstance(value, int):
        return {min(max(bin, 0), count - 1) if low <= value < high else None for bin in bins}
    return {bin if 0 <= bin < count else None for bin in bins}


def _bound(product: Fraction, given: ProjectInput) -> float:
    """The product may be taken in float32."""
    slack = 4 * SINGLE * abs(float(product))
    if given.dtype == "float32":
        return slack + 2.0**-126
    exact = all(float(np.float32(float(number))) == number for number in (given.scale, product))
    return 0 if exact else len(roundings(min(max(product, Fraction(0)), Fraction(255)), slack)) - 1
