"""KS-SCALE: the rules measure every length in bandwidths. A frame converts to them and back."""

from typing import NamedTuple

import numpy as np

from ..arrays import LARGEST_LENGTH, Distances, Mask, Points
from ..errors import InvalidInputError

ROUNDING_NOISE = 2.0**-48  # of a column's largest magnitude


class Frame(NamedTuple):
    origin: Distances
    unit: Distances  # one bandwidth in each column, in the data's units

    def inward(self, points: Points) -> Points:
        with np.errstate(all="ignore"):
            scaled = (points - self.origin) / self.unit
        if not (np.abs(scaled) <= LARGEST_LENGTH).all() or not np.isfinite(self.unit).all():
            raise InvalidInputError(
                f"the bandwidth and the data differ in scale by more than {LARGEST_LENGTH:g},"
                " so squares may overflow; rescale one of them"
            )
        return scaled

    def outward(self, scaled: Points) -> Points:
        return scaled * self.unit + self.origin


def middle(points: Points) -> Distances:
    """A median value of each column. Subtracting it loses nothing to a large offset."""
    return np.asarray(np.sort(points, axis=0)[len(points) // 2])


def varying_columns(points: Points) -> Mask:
    """KS-STANDARDIZE: the columns that are not constant, even up to rounding."""
    return np.asarray(np.ptp(points, axis=0) > ROUNDING_NOISE * np.abs(points).max(axis=0))


def deviations(points: Points) -> Distances:
    """Each column's sample standard deviation, and 1 for a constant column."""
    ranges = np.ptp(points, axis=0)
    varying, result = varying_columns(points), np.ones(points.shape[1])
    if varying.any():
        shrunk = (points - middle(points))[:, varying] / ranges[varying]  # safe to square
        result[varying] = ranges[varying] * shrunk.std(axis=0, ddof=1)
    return result
