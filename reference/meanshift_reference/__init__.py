"""The oracle: the specification as NumPy code, to be read beside it."""

from .errors import (
    ConvergenceWarning,
    DimensionMismatchError,
    EmptyInputError,
    InvalidInputError,
    InvalidParameterError,
    ModelFileError,
    NonFiniteError,
    NotFittedError,
    RefusalError,
)
from .flat.estimator import MeanShift, estimate_bandwidth
from .version import SPEC_VERSION

__all__ = [
    "SPEC_VERSION",
    "ConvergenceWarning",
    "DimensionMismatchError",
    "EmptyInputError",
    "InvalidInputError",
    "InvalidParameterError",
    "MeanShift",
    "ModelFileError",
    "NonFiniteError",
    "NotFittedError",
    "RefusalError",
    "estimate_bandwidth",
]
