"""Verdicts on whether an input was rightly refused, and the tests that every algorithm shares."""

import numpy as np

from ..formats.messages import Rows
from ..formats.verdicts import Comparison

ERRORS = "errors"


def must_refuse(clause: str, output: object, why: object = None) -> Comparison:
    """`output` is `None` for a refusal."""
    if output is None:
        return Comparison(ERRORS, "pass")
    expected = f"a refusal: {why}" if why else "a refusal"
    shown = output if isinstance(output, dict) else None
    return Comparison(ERRORS, "fail", clause, "it answers where it must refuse", expected, shown)


def must_answer(clause: str, got: str | None = None) -> Comparison:
    return Comparison(ERRORS, "fail", clause, "it refuses a valid input", "an answer", got)


def is_table(rows: Rows, data: Rows) -> bool:
    """Whether the rows are finite, not empty, and as wide as the data."""
    widths = set(map(len, rows))
    return bool(data and data[0] and widths == {len(data[0])} and np.isfinite(rows).all())
