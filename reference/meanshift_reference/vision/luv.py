"""Between sRGB, from 0 to 1, and CIE L*u*v*. One channel is grey, and has L* alone."""

import numpy as np

from .inputs import Reals

TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
KNEE = (6 / 29) ** 3
SLOPE = (29 / 3) ** 3


def to_linear(rgb: Reals) -> Reals:
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def from_linear(linear: Reals) -> Reals:
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.04045 / 12.92, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def linear_to_luv(linear: Reals) -> Reals:
    if linear.shape[-1] == 1:
        return _lightness(linear)
    xyz = _times(TO_XYZ, linear)
    lightness = _lightness(xyz[..., 1:2])
    return np.concatenate([lightness, 13 * lightness * (_chromaticity(xyz) - WHITE)], axis=-1)


def luv_to_rgb(luv: Reals) -> Reals:
    """A colour that sRGB cannot show is clipped."""
    lightness = luv[..., :1]
    y = np.where(lightness > 8, ((lightness + 16) / 116) ** 3, lightness / SLOPE)
    if luv.shape[-1] == 1:
        return from_linear(y)
    u, v = np.split(luv[..., 1:] / np.where(lightness > 0, 13 * lightness, 1) + WHITE, 2, axis=-1)
    xyz = np.concatenate([y * 9 * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)], axis=-1)
    return from_linear(_times(np.linalg.inv(TO_XYZ), xyz))


def _lightness(y: Reals) -> Reals:
    return np.where(y > KNEE, 116 * np.cbrt(y) - 16, SLOPE * y)


def _chromaticity(xyz: Reals) -> Reals:
    total = xyz[..., :1] + 15 * xyz[..., 1:2] + 3 * xyz[..., 2:]
    return np.asarray(xyz[..., :2] * [4, 9] / np.where(total > 0, total, 1))


def _times(matrix: Reals, colors: Reals) -> Reals:
    # Not a matrix product, whose rounding can change with the thread count.
    return np.asarray(np.einsum("ij,...j->...i", matrix, colors))


WHITE = _chromaticity(TO_XYZ.sum(axis=1))
