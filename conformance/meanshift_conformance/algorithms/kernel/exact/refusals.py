"""KS-PARAMS and KS-INPUT."""

import math

from meanshift_reference.choices.kernel import KernelChoices

from ....exact_shared.admitting import check_rows, refuse_unless
from ....formats.messages import Rows
from ..messages import DensityInput, KernelFitInput
from .kernels import POWERS
from .numbers import Array, widened


def is_length(value: float | None) -> bool:
    return value is None or 0 < value < math.inf


def checked_rows(rows: Rows, columns: int | None = None) -> Array:
    check_rows(rows, columns)
    return widened(rows)


def check_parameters(given: KernelFitInput | DensityInput, choices: KernelChoices) -> None:
    refuse_unless(given.kernel in POWERS)
    refuse_unless(is_length(given.cutoff) and is_length(given.max_neighbors))
    refuse_unless(choices.takes_biweight or given.kernel != "biweight")
    refuse_unless(choices.takes_adaptive or not given.adaptive)
    refuse_unless(choices.takes_cutoff or given.cutoff is None)
    refuse_unless(choices.takes_bandwidth_per_column or not isinstance(given.bandwidth, list))
    if isinstance(given, KernelFitInput):
        refuse_unless(is_length(given.max_iter) and is_length(given.tol))
        refuse_unless(given.labeling in (None, "basin", "nearest"))


def checked_bandwidths(bandwidth: float | list[float], columns: int) -> Array:
    """KS-BANDWIDTH."""
    each = bandwidth if isinstance(bandwidth, list) else [bandwidth] * columns
    refuse_unless(bool(each) and all(map(is_length, each)))
    refuse_unless(len(each) == columns, "dimension_mismatch")
    return widened(each)
