"""KS-PARAMS and KS-INPUT."""

import math

from ....exact.admitting import Refusal
from ....formats.messages import Rows
from ..messages import DensityInput, KernelFitInput
from .kernels import KERNELS
from .numbers import Vector, mp, table


def require(valid: bool) -> None:
    if not valid:
        raise Refusal("invalid_parameter")


def is_length(value: float | None) -> bool:
    return value is None or 0 < value < math.inf


def checked_rows(rows: Rows, columns: int | None = None) -> list[Vector]:
    if not rows or not rows[0]:
        raise Refusal("empty_input")
    if not all(math.isfinite(x) for row in rows for x in row):
        raise Refusal("non_finite")
    if columns not in (None, len(rows[0])):
        raise Refusal("dimension_mismatch")
    return table(rows)


def check_parameters(given: KernelFitInput | DensityInput, accord: bool) -> None:
    require(given.kernel in KERNELS and is_length(given.cutoff))
    require(given.max_neighbors is None or given.max_neighbors >= 1)
    if accord:
        require(given.kernel != "biweight" and not given.adaptive and given.cutoff is None)
    if isinstance(given, KernelFitInput):
        require(given.max_iter >= 1 and is_length(given.tol))
        require(given.labeling in ("basin", "nearest"))


def checked_bandwidths(bandwidth: float | list[float], columns: int) -> Vector:
    """KS-BANDWIDTH."""
    each = bandwidth if isinstance(bandwidth, list) else [bandwidth] * columns
    require(bool(each) and all(map(is_length, each)))
    if len(each) != columns:
        raise Refusal("dimension_mismatch")
    return tuple(map(mp.mpf, each))
