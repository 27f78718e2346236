"""Probes of the labels."""

import numpy as np

from .inquiry import Inquiry, column, same_labels

MOTIFS = 33  # their centres are more than a search tree holds in one leaf


def bridged(start: float, side: int, rival: float) -> list[list[float]]:
    """With h = 1, the row at `start` climbs over a bridge to a centre 1.25 away on that side.

    A pile lies `rival` away along that side.
    """
    offsets = [0, *[0.6875] * 2, *[1.4375] * 6, *[rival] * 2]
    return column(*(start + side * offset for offset in offsets))


def labels(inquiry: Inquiry) -> None:
    inquiry.rule_out(["labels"], [{"X": bridged(0, 1, -1.125), "bandwidth": 1}], same_labels)


def ties(inquiry: Inquiry) -> None:
    """Rows that lie exactly between two centres, with the stronger on either side."""
    choices = inquiry.choices
    if choices.numbering == "any" or choices.labels == "climb":
        return
    lowest = []
    for side in 1, -1:
        rows = [row for at in range(MOTIFS) for row in bridged(8 * at + side / 4, side, -1.25)]
        if got := inquiry.fit(X=rows, bandwidth=1):
            for gaps, label in zip(np.abs(rows - got.centers.T), got.labels, strict=True):
                tied = np.flatnonzero(gaps == gaps.min())
                lowest += [label == tied[0]] if len(tied) > 1 and label in tied else []
    if lowest:
        inquiry.found["label_ties"] = "lowest" if all(lowest) else "any"


def noise_in_predict(inquiry: Inquiry) -> None:
    got = inquiry.fit(X=column(0, 0), bandwidth=1, cluster_all=False, predict=column(0, 8))
    if got and (predicted := got.output.get("predicted")) in ([0, 0], [0, -1]):
        inquiry.found["predicts_noise"] = predicted == [0, -1]
