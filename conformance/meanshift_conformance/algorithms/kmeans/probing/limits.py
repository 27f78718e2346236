"""The limit on passes, and how they are counted."""

import math
from collections.abc import Iterator

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.choices.kmeans import NO_LIMIT

from ...questioning import Found
from .ladders import Ladder
from .subject import SMALL_TOL, KMeansSubject, column

RUNGS = (40, 400, 1100)  # a limit above the last is taken for none
RUNGS_WITHOUT_INIT = (28, 104)
MOST_VALUES = 40_000
LARGE_UNIT = 2.0**30  # in which each move is far above an absolute tolerance


def start_of_the_count(subject: KMeansSubject) -> Found:
    """If the start counts as a pass, then `max_iter` = 1 and 2 both give one update."""
    if not subject.offers("max_iter"):
        return {}
    ladder = Ladder(subject, 3, 60, 10)
    made = [_passes(ladder, max_iter=limit) for limit in (1, 2, 3)]
    return {"limit_counts_start": made[1] == 1} if made in ([1, 1, 2], [1, 2, 3]) else {}


def pass_count(subject: KMeansSubject) -> Found:
    """With one cluster, the second pass changes no label, and moves nothing.

    If the start is already the mean, the first moves nothing either. Some libraries have other
    code for one cluster, so where `init` allows there is a far copy of it.
    """

    def n_iter(rows: Points, start: Points, limit: int = 20) -> int | None:
        if subject.offers("init"):
            rows, start = (np.vstack([table, table + 8 * LARGE_UNIT]) for table in (rows, start))
        fit = subject.fit(rows, len(start), init=start, tol=SMALL_TOL, max_iter=limit)
        return fit.n_iter if fit else None

    rows, has_none = column([-LARGE_UNIT, LARGE_UNIT]), subject.choices.tolerance == "none"
    at_the_mean = rows if subject.offers("init") else 0 * rows
    counts = n_iter(rows, rows[:1]), n_iter(at_the_mean, column([0]))
    if subject.offers("max_iter") and counts != (0, 0) and n_iter(rows, rows[:1], 1) != 1:
        # It counts in a way of its own, but a count far under the limit still shows an early end.
        return {"stops_on_labels": True} if has_none and counts[0] in (1, 2, 3) else {}
    if subject.choices.counts_old_center and counts[1] in (0, 1) and (counts[0] or 0) > 2:
        # The first run goes on moving, so only the second shows the count.
        counts = (2, 1) if counts[1] else (1, 0)
    if counts in ((2, 1), (1, 0), (0, 0)):
        by_shift = {"tolerance": "squared-distance", "default_tol": 0.0} if has_none else {}
        return by_shift | {"counts_stopping_pass": counts == (2, 1)}
    # Where the ladders showed no stop rule, this shows that a shift of 0 stops no run.
    has_none |= not (subject.is_steered or subject.offers("tol")) and (counts[1] or 0) > 1
    if not has_none or counts[0] != counts[1]:
        return {}
    by_labels = {"stops_on_labels": True, "counts_stopping_pass": counts == (2, 2)}
    return {"tolerance": "none"} | (by_labels if counts[0] in (1, 2) else {})


def default_limit(subject: KMeansSubject) -> Found:
    """A limit that a larger `max_iter` does not lift is no default."""
    choices, lifted = subject.choices, subject.offers("max_iter")
    if not (subject.offers("tol") or "tolerance" in subject.found):
        return {}
    if choices.tolerance == "none" and not choices.stops_on_labels:
        fits = [subject.fit(column([0, 1, 3, 7, 15, 16]), clusters) for clusters in (1, 2, 3)]
        counts = {fit.n_iter if fit else None for fit in fits}
        if len(counts) == 1 and (count := counts.pop()):  # it makes every pass
            return {"default_max_iter": count + choices.limit_counts_start}
    for ladder in _ladders(subject):
        if (passes := _passes(ladder)) is None:
            return {}
        if passes < ladder.last:
            limit = passes + choices.limit_counts_start
            if _passes(ladder, max_iter=limit + 1) == passes + lifted:
                return {"default_max_iter": limit}
            if choices.tolerance == "none":  # yet something other than a limit ended that run
                subject.found.pop("tolerance")
                subject.found.pop("stops_on_labels", None)
            return {}
    return {"default_max_iter": NO_LIMIT} if subject.offers("init") else {}


def passes_by_default(subject: KMeansSubject) -> int | None:
    """After how many passes a long run is cut short, if a run on far fewer rows is too.

    A rule on the share of the rows that move would end only the first.
    """
    ladder = next(_ladders(subject))
    if (passes := _passes(ladder)) is None or passes == ladder.last:
        return None
    rungs = passes + 3
    middle = 0 if subject.offers("init") else 2 * rungs + 2
    return passes if _passes(Ladder(subject, rungs, 3 * rungs, middle)) == passes else None


def _ladders(subject: KMeansSubject) -> Iterator[Ladder]:
    if subject.offers("init"):
        return (Ladder(subject, rungs, 50, 0) for rungs in RUNGS)
    return (Ladder(subject, rungs, 3 * rungs, 2 * rungs + 2) for rungs in RUNGS_WITHOUT_INIT)


def _passes(ladder: Ladder, **options: int) -> int | None:
    """`None` also if a sample of the rows, or the tolerance, would spoil the count."""
    subject, rows, columns = ladder.subject, len(ladder.values), 1
    choices = subject.choices
    if choices.tolerance == "relative" and not subject.offers("tol"):
        # Constant columns lower the mean variance, until no pass meets the tolerance.
        tolerance = choices.default_tol * float(ladder.values.var())
        columns = max(1, math.ceil(1.1 * tolerance / min(ladder.shifts(choices.shift))))
    if 0 < 2 * choices.rows_per_center < rows or rows * columns > MOST_VALUES:
        return None
    return ladder.passes(LARGE_UNIT, columns, **options)
