"""Mistakes in back-projection."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meanshift_reference.arrays import Indices, Mask
from meanshift_reference.vision.inputs import Image, Plane, Reals
from meanshift_reference.vision.projection import ProjectionRules

from .catalogue import CATALOGUE


@CATALOGUE.add("vision-nearest-bin", "TR-BIN")
class NearestBin(ProjectionRules):
    """The bin index is rounded to the nearest, where it must be rounded down."""

    def bin_of(self, values: Reals, bins: int, low: float, high: float) -> Indices:
        return super().bin_of(values + (high - low) / bins / 2, bins, low, high)


@CATALOGUE.add("vision-bins-from-zero", "TR-BIN")
class BinsFromZero(ProjectionRules):
    """The low end of the range is not subtracted before binning."""

    def bin_of(self, values: Reals, bins: int, low: float, high: float) -> Indices:
        return super().bin_of(values, bins, 0, high - low)


@CATALOGUE.add("vision-range-closed-above", "TR-RANGE")
class RangeClosedAbove(ProjectionRules):
    """A value equal to the high end of the range counts as inside it."""

    def in_range(self, values: Reals, low: float, high: float) -> Mask:
        return (low <= values) & (values <= high)


@CATALOGUE.add("vision-outside-takes-end-bin", "TR-RANGE")
class OutsideTakesEndBin(ProjectionRules):
    """A value outside the range takes the nearest bin, where it must project to 0."""

    def in_range(self, values: Reals, low: float, high: float) -> Mask:
        return np.ones(values.shape, bool)


@CATALOGUE.add("vision-normalized-projection", "TR-PROJECT")
class NormalizedProjection(ProjectionRules):
    """The histogram is stretched to a peak of 255 before it is looked up."""

    def look_up(self, table: NDArray[np.float32], bins: list[Indices]) -> Plane:
        return super().look_up(table * np.float32(255 / (table.max() or 1)), bins)


@CATALOGUE.add("vision-histogram-by-column", "TR-PROJECT")
class HistogramByColumn(ProjectionRules):
    """The histogram is indexed with its first channel varying fastest."""

    def look_up(self, table: NDArray[np.float32], bins: list[Indices]) -> Plane:
        return super().look_up(table.ravel().reshape(table.shape, order="F"), bins)


@CATALOGUE.add("vision-truncated-projection", "TR-PROJECT")
class TruncatedProjection(ProjectionRules):
    """An 8-bit result is truncated, where it must be rounded."""

    def store(self, values: Plane, dtype: np.dtype[np.generic]) -> Plane:
        return super().store(np.floor(values) if dtype == np.uint8 else values, dtype)


@CATALOGUE.add("vision-wrapped-projection", "TR-PROJECT")
class WrappedProjection(ProjectionRules):
    """An 8-bit result above 255 wraps around, where it must be clamped."""

    def store(self, values: Plane, dtype: np.dtype[np.generic]) -> Plane:
        return super().store(np.rint(values) % 256 if dtype == np.uint8 else values, dtype)


@CATALOGUE.add("vision-thin-histogram-flattened", "TR-PROJECT")
class ThinHistogramFlattened(ProjectionRules):
    """A two-channel histogram with one row or one column is taken for the first channel's alone."""

    def read(
        self, data: ArrayLike, histogram: ArrayLike, ranges: ArrayLike
    ) -> tuple[Image, NDArray[np.float32], Reals]:
        image, table, limits = super().read(data, histogram, ranges)
        if table.ndim == 2 and 1 in table.shape:
            return image, table.ravel(), limits[:1]
        return image, table, limits
