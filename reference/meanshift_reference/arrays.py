"""The array types, and the one door through which data enters."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import DimensionMismatchError, EmptyInputError, InvalidInputError, NonFiniteError

Points: TypeAlias = NDArray[np.float64]  # one point a row
Distances: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Counts: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# MS-RANGE: lengths between these two have squares that neither underflow nor overflow.
SMALLEST_LENGTH = 1e-140
LARGEST_LENGTH = 1e140


def as_points(data: ArrayLike, name: str = "X", columns: int | None = None) -> Points:
    """MS-INPUT, KS-INPUT: a float64 copy of a finite table with at least one row and column."""
    points = _as_floats(data, name)
    if points.size == 0:
        raise EmptyInputError(f"{name} is empty: it needs at least one row and one column")
    if points.ndim != 2:
        raise InvalidInputError(
            f"{name} must be a table with one point a row, but its shape is {points.shape};"
            " for a single column use reshape(-1, 1)"
        )
    if columns is not None and points.shape[1] != columns:
        raise DimensionMismatchError(
            f"{name} has {points.shape[1]} columns where {columns} are expected"
        )
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise NonFiniteError(f"{name}[{row}, {column}] is {points[row, column]}: not finite")
    if np.abs(points).max() > LARGEST_LENGTH:
        raise InvalidInputError(
            f"{name} holds values beyond {LARGEST_LENGTH:g}, whose squares may overflow; rescale it"
        )
    return points


def _as_floats(data: ArrayLike, name: str) -> Points:
    """MS-TYPES, KM-TYPES: integers and float32 are computed in float64.

    MS-CONTAINERS, KS-CONTAINERS, KM-CONTAINERS: any table becomes one row-major array.
    """
    try:
        array = np.ma.asarray(data) if np.ma.isMaskedArray(data) else np.asarray(data)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds values of type {array.dtype}")
        return np.asarray(np.ma.filled(array.astype(np.float64, order="C"), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"{name} is not a table of real numbers: {error}") from None
