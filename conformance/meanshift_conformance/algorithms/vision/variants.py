"""Correct variants: the same rules in other arithmetic. The suite must accuse none of them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meanshift_reference.arrays import Indices
from meanshift_reference.vision import luv
from meanshift_reference.vision.filtering import FilterRules, States
from meanshift_reference.vision.inputs import Image, Plane, Reals, Window
from meanshift_reference.vision.projection import ProjectionRules
from meanshift_reference.vision.segmenting import SegmentRules
from meanshift_reference.vision.target import Ellipse, Pixels, TargetRules
from meanshift_reference.vision.windows import Axes, Moments, WindowRules

from ...interface.catalogue import Catalogue

CATALOGUE = Catalogue("vision")


@CATALOGUE.add("vision-bins-by-division")
class BinsByDivision(ProjectionRules):
    """Divides by the width of a bin, and scales in float64."""

    def bin_of(self, values: Reals, bins: int, low: float, high: float) -> Indices:
        return np.floor((values - low) / ((high - low) / bins)).clip(0, bins - 1).astype(np.intp)

    def look_up(self, table: NDArray[np.float32], bins: list[Indices]) -> Plane:
        return table[tuple(bins)].astype(np.float64) * self.scale


@CATALOGUE.add("vision-axes-by-eigenvectors")
class AxesByEigenvectors(WindowRules):
    """Takes the axes from an eigendecomposition, and the centroid by division."""

    def axes(self, moments: Moments) -> Axes:
        a, b, c = self.covariance(moments)
        variances, vectors = np.linalg.eigh([[a, b], [b, c]])
        breadth, length = 4 * np.sqrt(variances.clip(0))
        return Axes(length, breadth, math.atan2(vectors[1, 1], vectors[0, 1]))

    def centroid(self, region: Window, moments: Moments) -> tuple[int, int]:
        x, y = moments.x / moments.mass, moments.y / moments.mass
        return round(region.x + x), round(region.y + y)


@CATALOGUE.add("vision-float32-moments", precision="float32")
class Float32Moments(WindowRules):
    """Sums the moments one pixel at a time, in float32."""

    def moments(self, patch: Plane) -> Moments:
        y, x = np.indices(patch.shape, np.float32)
        p = patch.astype(np.float32)
        terms = p, p * x, p * y, p * x * x, p * x * y, p * y * y
        return Moments(*(float(np.cumsum(term)[-1]) for term in terms))


@CATALOGUE.add("vision-pixels-backwards")
class PixelsBackwards(TargetRules):
    """Visits the ellipse's pixels last first, and keeps the kernel's constant factor."""

    def pixels(self, frame: Image, ellipse: Ellipse) -> Pixels:
        x, y, squared, bins = super().pixels(frame, ellipse)
        return Pixels(x[::-1], y[::-1], squared[::-1], bins[::-1])

    def kernel(self, squared: Reals) -> Reals:
        return 2 / math.pi * (1 - squared)


@CATALOGUE.add("vision-mean-by-reciprocal")
class MeanByReciprocal(FilterRules):
    """Multiplies a window's sums by the reciprocal of its size."""

    def mean(self, sums: Reals, counts: Reals) -> States:
        return super().mean(sums * (1 / counts), np.ones_like(counts))


@CATALOGUE.add("vision-float32-filter", precision="float32")
class Float32Filter(FilterRules):
    """Filters in float32."""

    def number_type(self, image: Image) -> type[np.floating[Any]]:
        return np.float32


@CATALOGUE.add("vision-gamma-by-logarithm")
class GammaByLogarithm(SegmentRules):
    """Undoes the sRGB curve with exp and log."""

    def to_luv(self, image: Image) -> Reals:
        rgb = image * (1 / 255)
        curve = np.exp(2.4 * np.log((rgb + 0.055) / 1.055))
        return luv.linear_to_luv(np.where(rgb <= 0.04045, rgb / 12.92, curve))
