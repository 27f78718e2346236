"""The refusals that need no arithmetic."""

import math

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import check_rows, is_finite, refuse_unless
from ..messages import EstimateInput, MeanShiftInput


def check_fit(given: MeanShiftInput, choices: FlatChoices) -> None:
    """MS-PARAMS, MS-INPUT and MS-PREDICT."""
    lengths = [length for length in (given.bandwidth, given.tol) if length is not None]
    refuse_unless(all(0 < length < math.inf for length in lengths), "invalid_parameter")
    if given.max_iter is not None:
        refuse_unless(given.max_iter + choices.extra_move >= 1, "invalid_parameter")
    refuse_unless(given.min_bin_freq >= 1, "invalid_parameter")
    if given.seeds is not None:
        refuse_unless(bool(given.seeds) and is_finite(given.seeds), "invalid_parameter")
    refuse_unless(not given.skip_fit, "not_fitted")
    check_rows(given.X)
    for rows in (given.seeds, given.predict):
        if rows is not None:
            check_rows(rows, len(given.X[0]))


def check_estimate(given: EstimateInput, choices: FlatChoices) -> None:
    """BW-PARAMS and MS-INPUT."""
    if given.quantile is not None:
        at_an_end = choices.quantile_ends and given.quantile in (0, 1)
        refuse_unless(0 < given.quantile < 1 or at_an_end, "invalid_parameter")
    refuse_unless(given.n_samples is None or given.n_samples >= 1, "invalid_parameter")
    check_rows(given.X)
