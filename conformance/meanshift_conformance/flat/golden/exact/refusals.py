"""The refusals that need no arithmetic."""

import math

from ....cases import RefusalKind
from ....messages import Rows
from ...messages import EstimateInput, MeanShiftInput


class Refusal(Exception):
    def __init__(self, kind: RefusalKind) -> None:
        super().__init__(kind)
        self.kind = kind


def refuse_unless(allowed: bool, kind: RefusalKind) -> None:
    if not allowed:
        raise Refusal(kind)


def check_rows(rows: Rows, width: int | None = None) -> None:
    """MS-INPUT, and the width that MS-PREDICT asks for."""
    refuse_unless(bool(rows and rows[0]), "empty_input")
    refuse_unless(width in (None, len(rows[0])), "dimension_mismatch")
    refuse_unless(_is_finite(rows), "non_finite")


def check_fit(given: MeanShiftInput, profile: str) -> None:
    """MS-PARAMS, MS-INPUT and MS-PREDICT."""
    lengths = [length for length in (given.bandwidth, given.tol) if length is not None]
    refuse_unless(all(0 < length < math.inf for length in lengths), "invalid_parameter")
    refuse_unless(given.max_iter >= (0 if profile == "sklearn" else 1), "invalid_parameter")
    refuse_unless(given.min_bin_freq >= 1, "invalid_parameter")
    if given.seeds is not None:
        refuse_unless(bool(given.seeds) and _is_finite(given.seeds), "invalid_parameter")
    refuse_unless(not given.skip_fit, "not_fitted")
    check_rows(given.X)
    for rows in (given.seeds, given.predict):
        if rows is not None:
            check_rows(rows, len(given.X[0]))


def check_estimate(given: EstimateInput, profile: str) -> None:
    """BW-PARAMS and MS-INPUT."""
    at_an_end = profile == "sklearn" and given.quantile in (0, 1)
    refuse_unless(0 < given.quantile < 1 or at_an_end, "invalid_parameter")
    refuse_unless(given.n_samples is None or given.n_samples >= 1, "invalid_parameter")
    refuse_unless(0 <= (given.random_state or 0) < 2**64, "invalid_parameter")
    check_rows(given.X)


def _is_finite(rows: Rows) -> bool:
    return all(math.isfinite(x) for row in rows for x in row)
