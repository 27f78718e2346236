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


class NotNumbersError(InvalidInputError, TypeError):
    """Code that was written for scikit-learn catches this as a `TypeError`."""


def as_points(
    data: ArrayLike, name: str = "X", columns: int | None = None, *, copy: bool = True
) -> Points:
    """MS-INPUT, KS-INPUT: a float64 copy of a finite table with at least one row and column.

    Without `copy` it may be the caller's own array, which must then be neither changed nor kept.
    The messages hold the phrases that scikit-learn's estimator checks look for.
    """
    points = _as_floats(data, name, copy)
    if points.size == 0:
        lacking = "feature(s)" if points.ndim == 2 and len(points) else "sample(s)"
        raise EmptyInputError(
            f"{name} is empty: it has 0 {lacking} (shape={points.shape}) while a minimum of 1 is"
            " required."
        )
    if points.ndim != 2:
        raise InvalidInputError(
            f"{name} must be a table with one point a row, but its shape is {points.shape}."
            " Reshape your data: for a single column use reshape(-1, 1)"
        )
    if columns is not None and points.shape[1] != columns:
        raise DimensionMismatchError(
            f"{name} has {points.shape[1]} columns where {columns} are expected"
        )
    if points.min() >= -LARGEST_LENGTH and points.max() <= LARGEST_LENGTH:  # false with any NaN
        return points
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        value = "NaN" if np.isnan(points[row, column]) else points[row, column]
        raise NonFiniteError(f"{name}[{row}, {column}] is {value}: not finite")
    raise InvalidInputError(
        f"{name} holds values beyond {LARGEST_LENGTH:g}, whose squares may overflow; rescale it"
    )


def is_float32(data: ArrayLike) -> bool:
    return bool(np.asarray(data).dtype == np.float32)


def _as_floats(data: ArrayLike, name: str, copy: bool) -> Points:
    """MS-TYPES, KM-TYPES: integers and float32 are computed in float64.

    MS-CONTAINERS, KS-CONTAINERS, KM-CONTAINERS: any table becomes one row-major array.
    """
    if hasattr(data, "toarray"):
        raise InvalidInputError(f"sparse input is not supported: pass {name}.toarray()")
    try:
        array = np.ma.asarray(data) if np.ma.isMaskedArray(data) else np.asarray(data)
        if array.dtype.kind == "c":
            raise TypeError("Complex data not supported")
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds values of type {array.dtype}")
        return np.asarray(np.ma.filled(array.astype(np.float64, order="C", copy=copy), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbersError(f"{name} is not a table of real numbers: {error}") from None
