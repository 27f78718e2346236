"""The oracle: the specification as NumPy code, to be read beside it."""

from .errors import (
    ConvergenceWarning,
    DimensionMismatchError,
    EmptyClustersWarning,
    EmptyInputError,
    InvalidInputError,
    InvalidParameterError,
    ManyModesWarning,
    ModelFileError,
    NonFiniteError,
    NotFittedError,
    RefusalError,
    SingleModeWarning,
)
from .flat.estimator import MeanShift, estimate_bandwidth
from .kernel.estimator import KernelMeanShift, select_bandwidth
from .kernel.hierarchy import mode_hierarchy
from .kmeans.estimator import KMeans
from .kmeans.global_seed import clear_global_seed, set_global_seed
from .version import SPEC_VERSION

__all__ = [
    "SPEC_VERSION",
    "ConvergenceWarning",
    "DimensionMismatchError",
    "EmptyClustersWarning",
    "EmptyInputError",
    "InvalidInputError",
    "InvalidParameterError",
    "KMeans",
    "KernelMeanShift",
    "ManyModesWarning",
    "MeanShift",
    "ModelFileError",
    "NonFiniteError",
    "NotFittedError",
    "RefusalError",
    "SingleModeWarning",
    "clear_global_seed",
    "estimate_bandwidth",
    "mode_hierarchy",
    "select_bandwidth",
    "set_global_seed",
]
