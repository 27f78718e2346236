"""Probes of the labels."""

from collections.abc import Iterator

import numpy as np

from ....formats.cases import Json
from .limiting import LENGTHS, trail
from .subject import FlatSubject, column, same_labels

MOTIFS = 33  # their centres are more than a search tree holds in one leaf


def bridged(start: float, side: int, rival: float) -> list[list[float]]:
    """With h = 1, the row at `start` climbs over a bridge to a centre 1.25 away on that side.

    A pile lies `rival` away along that side.
    """
    offsets = [0, *[0.6875] * 2, *[1.4375] * 6, *[rival] * 2]
    return column(*(start + side * offset for offset in offsets))


def labels(subject: FlatSubject) -> None:
    given = {"X": bridged(0, 1, -1.125), "bandwidth": 1} | subject.from_rows
    subject.rule_out(["labels"], [given], same_labels)


def _tied_rows(subject: FlatSubject) -> Iterator[tuple[Json, str, int | None]]:
    """Questions, each with an output whose first so many labels go to the nearest centre."""
    choices = subject.choices
    for side in 1, -1:
        rows = [row for at in range(MOTIFS) for row in bridged(8 * at + side / 4, side, -1.25)]
        given = {"X": rows, "bandwidth": 1}
        ways: list[Json] = [{"predict": rows}, {"seeds": rows}, {"bin_seeding": True}]
        if choices.labels == "nearest":
            yield given, "labels", None
        elif way := next((way for way in ways if subject.offers(*way)), None):
            yield given | way, "predicted" if "predict" in way else "labels", None
        elif choices.at_limit == "dropped" and choices.max_iter < LENGTHS[-1] and side == 1:
            yield trail(subject, choices.max_iter + 2)[0], "labels", 1


def ties(subject: FlatSubject) -> None:
    """Rows that lie exactly between two centres, with the stronger on either side."""
    if subject.choices.numbering == "any":
        return
    lowest = []
    for given, name, count in _tied_rows(subject):
        if got := subject.fit(**given):
            for row, label in zip(given["X"][:count], got.output.get(name, ()), strict=False):
                gaps = ((got.centers - row) ** 2).sum(axis=1)
                tied = np.flatnonzero(gaps == gaps.min(initial=np.inf))
                lowest += [label == tied[0]] if len(tied) > 1 and label in tied else []
    if lowest:
        subject.found["label_ties"] = "lowest" if all(lowest) else "any"


def noise_in_predict(subject: FlatSubject) -> None:
    got = subject.fit(X=column(0, 0), bandwidth=1, cluster_all=False, predict=column(0, 8))
    if got and (predicted := got.output.get("predicted")) in ([0, 0], [0, -1]):
        subject.found["predicts_noise"] = predicted == [0, -1]
