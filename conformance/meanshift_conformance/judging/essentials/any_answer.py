"""Hold an answer to any request, wherever it came from, to the laws whose conditions it meets."""

import math
from typing import Any

import numpy as np

from ...formats.cases import Design, Json, Laws, Precision
from ...registry.essentials import NEEDS
from ..sameness import numbers
from . import designs, kmeans, labels_only, mean_shift
from .fits import NOISE, Clustering, extent

# Ordinary data: beyond these a library may have limits, which a profile states.
LARGEST, SMALLEST, FARTHEST = 1e9, 1e-6, 1e5
# How far from the origin float32 can be held to the laws, in bandwidths or else in extents.
BANDWIDTHS_IN_FLOAT32, EXTENTS_IN_FLOAT32 = 256, 64
POSITIVE = ("bandwidth", "n_clusters", "max_iter", "tol", "n_init", "min_bin_freq", "cutoff")


@np.errstate(all="ignore")  # a wrong centre may be so large that its square is not finite
def hold(
    operation: str, laws: Laws, design: Design, precision: Precision, given: Json, output: Json
) -> Clustering:
    """Raise `BrokenLawError` for the most basic law that one answer breaks."""
    labels_only.hold_form(design, given, output)
    if operation == "kmeans":
        kmeans.hold(laws, design, precision, fit := Clustering.of(given, output, 0))
    else:
        fit = Clustering.of(given, output, NOISE)
        if "bandwidth" in given and not designs.has_too_small_a_group(design, operation, given):
            mean_shift.hold(operation, laws, fit)
    return fit


def why_not_plain(operation: str, given: Json) -> str | None:
    """Why a request is no plainly valid fit, if it is not."""
    rows = _table(given.get("X"))
    if operation not in NEEDS or rows is None or given.get("skip_fit"):
        return "it is no fit of a finite table"
    if any(table is None or table.shape[1] != rows.shape[1] for table in _other_tables(given)):
        return "its tables are not all finite, with the same columns"
    if not _has_valid_parameters(operation, given, len(rows)):
        return "its parameters are not plain, valid ones"
    return None


def why_not_ordinary(operation: str, given: Json, precision: Precision) -> str | None:
    """Why the laws say nothing of a request, if they do not."""
    if why := why_not_plain(operation, given):
        return why
    rows = _table(given["X"])
    largest = max(float(np.abs(table).max()) for table in (rows, *_other_tables(given)))
    length = given.get("bandwidth") or extent(rows.clip(-LARGEST, LARGEST)) or largest or 1
    if max(largest, length) > LARGEST or length < SMALLEST or largest > FARTHEST * length:
        return "its values are too large, too small or too far from the origin"
    if (precision == "float32" or "dtype" in given) and not fits_float32(given):
        return "it is too far from the origin for float32"
    return None


def _has_valid_parameters(operation: str, given: Json, rows: int) -> bool:
    values = [given[name] for name in POSITIVE if name in given]
    if not all(isinstance(value, int | float) and 0 < value < math.inf for value in values):
        return False
    if operation != "kmeans":
        return True
    k, weights = given.get("n_clusters", math.inf), numbers(given.get("sample_weight", [1] * rows))
    if weights is None or weights.shape != (rows,):
        return False
    is_weight = (weights == 0) | ((weights >= SMALLEST) & (weights <= LARGEST))
    starts = len(given["init"]) if "init" in given else k
    return bool(is_weight.all() and k <= np.count_nonzero(weights) and starts == k)


def _other_tables(given: Json) -> list[Any]:
    return [_table(given[name]) for name in ("predict", "init", "seeds") if name in given]


def _table(value: Any) -> Any:
    rows = numbers(value)
    is_table = rows is not None and rows.ndim == 2 and rows.size and np.isfinite(rows).all()
    return rows if is_table else None


def fits_float32(given: Json) -> bool:
    rows = np.array(given["X"], np.float64)
    farthest = np.linalg.norm(rows, axis=1).max()
    if "bandwidth" in given:
        return bool(farthest <= BANDWIDTHS_IN_FLOAT32 * given["bandwidth"])
    return bool(farthest <= EXTENTS_IN_FLOAT32 * extent(rows) or extent(rows) == 0)
