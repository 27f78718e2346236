"""Histogram back-projection, one method a clause."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import parameters
from ..arrays import Indices, Mask
from ..errors import DimensionMismatchError, InvalidParameterError
from .inputs import Image, Plane, Reals, as_image, check_finite, check_real


@dataclass(frozen=True)
class ProjectionRules:
    scale: float = 1.0

    def project(self, data: ArrayLike, histogram: ArrayLike, ranges: ArrayLike) -> Plane:
        image, table, limits = self.read(data, histogram, ranges)
        bins, inside = [], np.ones(image.shape[:2], bool)
        for channel, (low, high) in enumerate(limits):
            values = image[..., channel].astype(np.float64)
            bins.append(self.bin_of(values, table.shape[channel], low, high))
            inside &= self.in_range(values, low, high)
        return self.store(self.look_up(table, bins) * inside, image.dtype)

    def read(
        self, data: ArrayLike, histogram: ArrayLike, ranges: ArrayLike
    ) -> tuple[Image, NDArray[np.float32], Reals]:
        """TR-PARAMS, TR-INPUT: the histogram has an axis for each channel, and each a range."""
        check_real("scale", self.scale)
        image = as_image(data)
        check_finite(image)
        table, limits = _as_float32("histogram", histogram), _as_float32("ranges", ranges)
        channels = image.shape[2]
        if table.ndim != channels or limits.size != 2 * channels:
            raise DimensionMismatchError(
                f"an image with {channels} channels needs as many histogram axes and ranges,"
                f" not {table.ndim} and {limits.size / 2:g}"
            )
        limits = limits.reshape(channels, 2)
        if (limits[:, 0] >= limits[:, 1]).any():
            parameters.refuse("ranges", "pairs of a low end and a higher one", limits.tolist())
        return image, table, limits.astype(np.float64)

    def bin_of(self, values: Reals, bins: int, low: float, high: float) -> Indices:
        """TR-BIN: equal bins, each closed below and open above."""
        density = bins / (high - low)
        return np.floor(values * density - low * density).clip(0, bins - 1).astype(np.intp)

    def in_range(self, values: Reals, low: float, high: float) -> Mask:
        """TR-RANGE: a pixel with a channel outside its range projects to 0."""
        return (low <= values) & (values < high)

    def look_up(self, table: NDArray[np.float32], bins: list[Indices]) -> Plane:
        """TR-PROJECT: the bin's entry times the scale. Nothing is normalised."""
        return table[tuple(bins)] * np.float32(self.scale)

    def store(self, values: Plane, dtype: np.dtype[np.generic]) -> Plane:
        """TR-PROJECT: an 8-bit or 16-bit image gives rounded and clamped values of its own type."""
        if dtype not in (np.uint8, np.uint16):
            return values
        return np.rint(values).clip(0, 256**dtype.itemsize - 1).astype(dtype)


def _as_float32(name: str, value: ArrayLike) -> NDArray[np.float32]:
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(value, np.float32)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidParameterError(f"{name} is not an array of numbers: {error}") from None
    if array.size == 0 or not np.isfinite(array).all():
        raise InvalidParameterError(f"{name} must hold finite numbers, and at least one")
    return array
