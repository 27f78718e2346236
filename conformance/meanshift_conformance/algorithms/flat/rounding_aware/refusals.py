"""Input that must be refused whatever rounding does, and input that may be (MS-RANGE)."""

import numpy as np

from meanshift_reference.choices.flat import FlatChoices

from ....formats.cases import Precision
from ....formats.messages import Rows
from ....formats.verdicts import Comparison
from ....judging.refusals import ERRORS, is_table
from ....judging.rounding import RANGES
from ..messages import EstimateInput, MeanShiftInput


def fit_refusal(given: MeanShiftInput, choices: FlatChoices) -> str | None:
    """The clause that calls for a refusal, if one does."""
    if not is_table(given.X, given.X):
        return "MS-INPUT"
    lengths = [length for length in (given.bandwidth, given.tol) if length is not None]
    no_move = given.max_iter is not None and given.max_iter + choices.extra_move < 1
    if no_move or given.min_bin_freq < 1 or not all(0 < length < np.inf for length in lengths):
        return "MS-PARAMS"
    if given.seeds is not None and not is_table(given.seeds, given.X):
        return "MS-PARAMS"
    if given.predict is not None and not is_table(given.predict, given.X):
        return "MS-PREDICT"
    return "MS-PREDICT" if given.skip_fit else None


def estimate_refusal(given: EstimateInput, choices: FlatChoices) -> str | None:
    if not is_table(given.X, given.X):
        return "MS-INPUT"
    share = choices.quantile if given.quantile is None else given.quantile
    in_range = 0 <= share <= 1 if choices.quantile_ends else 0 < share < 1
    return None if in_range and (given.n_samples is None or given.n_samples >= 1) else "BW-PARAMS"


def excuse(tables: list[Rows | None], h: float | None, precision: Precision) -> Comparison | None:
    """MS-RANGE: the verdict on a refusal, if a value, h or a difference is of an extreme size."""
    values = np.concatenate([table for table in tables if table is not None])
    with np.errstate(over="ignore"):
        parts = values, np.diff(np.sort(values, axis=0), axis=0), np.ptp(values, axis=0), [h or 0]
    sizes = np.abs(np.concatenate([np.ravel(part) for part in parts]))

    def leaves(smallest: float, largest: float) -> bool:
        return bool(((sizes > largest) | ((sizes > 0) & (sizes < smallest))).any())

    if leaves(*RANGES["float64"]):
        return Comparison(ERRORS, "pass")
    if leaves(*RANGES[precision]):
        summary = f"a square may overflow or underflow in {precision}"
        return Comparison(ERRORS, "inconclusive", summary=summary)
    return None
