"""Input that must be refused whatever rounding does, and input that may be (MS-RANGE)."""

import numpy as np

from meanshift_reference import MeanShift
from meanshift_reference.flat.profiles import ESTIMATE_PROFILES

from ....formats.cases import Precision
from ....formats.messages import Rows
from ....formats.verdicts import Comparison
from ....judging.refusals import ERRORS, has_bad_parameter, is_table
from ....judging.rounding import RANGES
from ..messages import PARAMETERS, EstimateInput, MeanShiftInput


def fit_refusal(given: MeanShiftInput, profile: str) -> str | None:
    """The clause that calls for a refusal, if one does."""
    if not is_table(given.X, given.X):
        return "MS-INPUT"
    parameters = {name: getattr(given, name) for name in PARAMETERS if name != "seeds"}
    if has_bad_parameter(lambda: MeanShift(**parameters, profile=profile)):
        return "MS-PARAMS"
    if given.seeds is not None and not is_table(given.seeds, given.X):
        return "MS-PARAMS"
    if given.predict is not None and not is_table(given.predict, given.X):
        return "MS-PREDICT"
    return "MS-PREDICT" if given.skip_fit else None


def estimate_refusal(given: EstimateInput, profile: str) -> str | None:
    if not is_table(given.X, given.X):
        return "MS-INPUT"
    parameters = given.quantile, given.n_samples
    return (
        "BW-PARAMS" if has_bad_parameter(lambda: ESTIMATE_PROFILES[profile](*parameters)) else None
    )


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
