"""Back-projection: a pixel is undecided on an inexact bin edge, or near a half in 8 bits."""

import math
from fractions import Fraction

import numpy as np

from meanshift_reference.vision.projection import ProjectionRules

from ...operations import Question
from ..binding import as_pixels
from ..messages import ProjectInput
from .base import ROUNDOFF, Worked, is_power_of_two, roundings

SINGLE = ROUNDOFF["float32"]


def work(question: Question[ProjectInput]) -> Worked:
    given, u = question.input, ROUNDOFF[question.precision]
    rules, pixels = ProjectionRules(given.scale), as_pixels(given.image, given.dtype)
    image, table, limits = rules.read(pixels, given.histogram, given.ranges)
    expected = rules.project(image, table, limits)
    bounds, undecided = np.zeros(expected.shape), False
    for at in np.ndindex(expected.shape):
        channels = zip(image[at].tolist(), table.shape, limits.tolist(), strict=True)
        bins = [
            _possible_bins(value, count, low, high, u) for value, count, (low, high) in channels
        ]
        entries = np.unique(table[np.ix_(*bins)]).tolist()
        if len(entries) > 1:
            bounds[at], undecided = math.inf, True
        elif entries:
            bounds[at] = _bound(Fraction(entries[0]) * Fraction(given.scale), given)
    doubt = "a pixel on the edge of a bin" if undecided else ""
    return Worked({"probability": expected.tolist()}, {"probability": bounds}, doubt)


def _possible_bins(value: float, count: int, low: float, high: float, u: float) -> list[int]:
    if not low <= value < high:
        return []
    width = (Fraction(high) - Fraction(low)) / count
    place = (Fraction(value) - Fraction(low)) / width
    exact = value == low or (is_power_of_two(width) and place.denominator == 1)
    slack = Fraction(0 if exact else 8 * u * (abs(value) + abs(low) + abs(high)) / width)
    first, last = math.floor(place - slack), math.floor(place + slack)
    return list(range(max(first, 0), min(last, count - 1) + 1))


def _bound(product: Fraction, given: ProjectInput) -> float:
    """The product may be taken in float32."""
    slack = 4 * SINGLE * abs(float(product))
    if given.dtype == "float32":
        return slack + 2.0**-126
    exact = all(float(np.float32(float(number))) == number for number in (given.scale, product))
    return 0 if exact else len(roundings(min(max(product, Fraction(0)), Fraction(255)), slack)) - 1
