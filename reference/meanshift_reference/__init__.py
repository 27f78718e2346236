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
from .kmeans.estimator import KMeans
from .kmeans.global_seed import clear_global_seed, set_global_seed
from .version import SPEC_VERSION

__all__ = [
    "SPEC_VERSION",
    "ConvergenceWarning",
    "DimensionMismatchError",
    "EmptyInputError",
    "InvalidInputError",
    "InvalidParameterError",
    "KMeans",
    "MeanShift",
    "ModelFileError",
    "NonFiniteError",
    "NotFittedError",
    "RefusalError",
    "clear_global_seed",
    "estimate_bandwidth",
    "set_global_seed",
]
