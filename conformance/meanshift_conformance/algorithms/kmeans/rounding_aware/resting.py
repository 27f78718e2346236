"""Whether an answer whose run cannot be followed shows, by itself, that it was fitted.

The stop rule does not always show that. A run may be cut short, and one far row can make a relative
tolerance wider than the clusters. Such an answer may be right, so nothing here fails it.
"""

import numpy as np

from ....formats.verdicts import Comparison
from ....judging import rounding
from ....judging.comparing import CENTERS, LABELS, rows_text
from .invariants import Invariants

AT_REST = 0.1  # the longest next move of a fitted centre, as a share of its cluster's radius
NO_ROWS = "a centre has no rows, and the answer does not show that a correct run left it so"
STRAY = "a label is far from the nearest centre, which only a run that was cut short leaves"
UNFITTED = (
    "a centre is far from its rows' mean for the size of its cluster. A run that was cut short"
    " may end so, as may one whose tolerance is wide, for example because of one far row"
)


def at_rest(own: Invariants) -> Comparison:
    """One more pass must leave every centre some rows, and move it little beside their spread."""
    bounds, nearness = own.bounds, own.nearness
    if len(stray := np.flatnonzero(nearness.own.least > own.last_reach)):
        return Comparison(LABELS, "inconclusive", summary=STRAY, where=rows_text(stray))
    labels = np.where(nearness.own.least <= nearness.nearest.most, own.labels, nearness.number)
    labels[bounds.masses == 0] = -1
    covers_rows = not nearness.nearest.least[labels >= 0].any()
    for number, center in enumerate(own.centers):
        members = np.flatnonzero(labels == number)
        if len(members) == 0:
            if covers_rows:  # there are fewer distinct rows than centres
                continue
            return _open(NO_ROWS, number)
        mean = bounds.mean(members)
        errors = own.mean_errors(np.array([len(members)])) + own.errors[number]
        move = np.linalg.norm(np.maximum(np.abs(mean - center) - errors, 0))
        radius = np.median(rounding.norms(bounds.rows[members] - mean))  # no far row widens it
        if move > AT_REST * radius:
            return _open(UNFITTED, number)
    return Comparison(CENTERS, "pass")


def _open(summary: str, center: int) -> Comparison:
    return Comparison(CENTERS, "inconclusive", summary=summary, where=f"centre {center}")
