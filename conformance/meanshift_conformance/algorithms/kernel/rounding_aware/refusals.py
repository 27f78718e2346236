"""Input that must be refused whatever rounding does, and input that is too large to judge."""

from typing import Any

import numpy as np

from ....judging.operations import Question
from ....judging.refusals import has_bad_parameter, is_table
from ....judging.rounding import RANGES
from ..messages import DensityInput, KernelFitInput
from .expecting import oracle

MOST_PAIRS = 400_000  # the judge holds a bound for every pair of a position and a row


def refusal(question: Question[Any]) -> str | None:
    """The clause that calls for a refusal, if one does."""
    given = question.input
    if not is_table(given.X, given.X):
        return "KS-INPUT"
    has_profiles = isinstance(given, KernelFitInput | DensityInput)
    if has_bad_parameter(lambda: oracle(question, None if has_profiles else "standard")):
        return "KS-PARAMS"
    for name, clause in ("predict", "KS-PREDICT"), ("at", "KS-INPUT"):
        if (rows := getattr(given, name, None)) is not None and not is_table(rows, given.X):
            return clause
    return "KS-PREDICT" if getattr(given, "skip_fit", False) else None


def beyond_the_judge(question: Question[Any]) -> str | None:
    """Why no sound verdict can be given on this valid input, if none can."""

    def given(*names: str) -> list[Any]:
        return [np.asarray(getattr(question.input, name, None) or [], float) for name in names]

    tables, bandwidths = given("X", "predict", "at"), given("bandwidth", "bandwidths")
    if len(tables[0]) * sum(map(len, tables)) > MOST_PAIRS:
        return "too many rows to bound"
    gaps = np.diff(np.sort(tables[0], axis=0), axis=0)
    values = np.abs(np.concatenate([table.ravel() for table in tables]))
    lengths = np.concatenate([one.ravel() for one in (gaps, *bandwidths)])
    smallest, largest = RANGES[question.precision]
    sizes = np.append(values, lengths)
    if (sizes[np.isfinite(sizes)] > largest).any() or (lengths[lengths > 0] < smallest).any():
        return f"a square may overflow or underflow in {question.precision}"
    return None
