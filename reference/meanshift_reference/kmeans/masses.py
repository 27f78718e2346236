"""KM-WEIGHTS: the door through which sample weights enter."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Distances
from ..errors import DimensionMismatchError, InvalidInputError, NonFiniteError

# Beyond these, a product with a value or a square could overflow or underflow.
LARGEST_MASS = 1e15
SMALLEST_MASS = 1e-150


def as_masses(sample_weight: ArrayLike | None, rows: int) -> Distances | None:
    """A float64 copy of one finite weight for each row: none negative, and not all 0."""
    if sample_weight is None:
        return None
    try:
        given = np.asarray(sample_weight)
        if given.dtype.kind not in "biufO" or np.ma.is_masked(sample_weight):
            raise TypeError(f"it holds masked values, or values of type {given.dtype}")
        masses = given.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"sample_weight is not a list of real numbers: {error}") from None
    if masses.shape != (rows,):
        raise DimensionMismatchError(
            f"sample_weight must have one number for each of {rows} rows,"
            f" but its shape is {masses.shape}"
        )
    for bad, kind, why in (
        (~np.isfinite(masses), NonFiniteError, "not finite"),
        (masses < 0, InvalidInputError, "a weight cannot be negative"),
    ):
        if bad.any():
            raise kind(f"sample_weight[{bad.argmax()}] is {masses[bad.argmax()]}: {why}")
    if not masses.any():
        raise InvalidInputError("every sample_weight is zero: at least one must be positive")
    if not 1 / LARGEST_MASS <= masses.max() <= LARGEST_MASS:
        raise InvalidInputError(
            f"the largest sample_weight, {masses.max():g}, is too far from 1; rescale the weights"
        )
    if masses[masses > 0].min() < SMALLEST_MASS:
        raise InvalidInputError(f"a sample_weight is below {SMALLEST_MASS:g}; make it 0")
    return masses
