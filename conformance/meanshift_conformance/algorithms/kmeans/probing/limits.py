"""The limit on passes, and how they are counted."""

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.choices.kmeans import NO_LIMIT

from .subject import SMALL_TOL, Found, Subject, are_near, column
from .walks import FIVE, FIVE_STATES, SEEDS, UNEVEN

LADDERS = (40, 400, 1100)  # passes; a limit above the last is taken for none
PILE = 50


def start_of_the_count(subject: Subject) -> Found:
    """If the start counts as a pass, then `max_iter` = 1 and 2 both give one update."""
    if not subject.offers("max_iter") or not (
        subject.offers("init") or subject.offers("random_state")
    ):
        return {}
    rows, start = column(FIVE), column(FIVE_STATES[0])
    if not subject.offers("init"):
        rows, start = column(UNEVEN), column(UNEVEN[:3])
    for seed in range(1 if subject.offers("init") else SEEDS):
        options = {"init": start, "tol": SMALL_TOL}
        fits = [subject.fit(rows, len(start), seed, max_iter=n, **options) for n in (1, 2, 3)]
        subject.cut_short += filter(None, fits)
        one, two, three = (fit.centers if fit else np.zeros(0) for fit in fits)
        if not (are_near(one, two) and are_near(two, three)):
            return {"limit_counts_start": are_near(one, two)}
    return {}


def pass_count(subject: Subject) -> Found:
    """Two passes move the centres, and a third finds that they have settled."""
    rows, start, end = column(FIVE), column(FIVE_STATES[0]), column(FIVE_STATES[-1])
    if not subject.offers("init"):  # one cluster: a pass moves it, and a second finds it settled
        start, end = start[:1], end[:1]
    fit = subject.fit(rows, len(start), init=start, tol=SMALL_TOL, max_iter=20)
    if fit is None or fit.n_iter is None:
        return {}
    uncounted = len(start) + 1 - fit.n_iter
    if uncounted not in (0, 1):
        return {}
    cut = subject.fit(rows, len(start), init=start, tol=SMALL_TOL, max_iter=1)
    if subject.offers("max_iter") and (cut is None or cut.n_iter != 1):
        return {}
    found: Found = {"counts_stopping_pass": not uncounted}
    if subject.choices.tolerance == "none" and (settled := subject.fit(rows, 2, init=end)):
        # From settled centres, a shift of 0 stops the first pass; unchanged labels, the second.
        by_shift = {"tolerance": "squared-distance", "default_tol": 0.0}
        found |= by_shift if settled.n_iter == 1 - uncounted else {"stops_on_labels": True}
    return found


def default_limit(subject: Subject) -> Found:
    """On a ladder each pass moves one row to the first cluster, so its centre counts the passes."""
    choices = subject.choices
    if not subject.offers("init") or not (subject.offers("tol") or "tolerance" in subject.found):
        return {}
    for steps in LADDERS:
        rows, means = _ladder(steps)
        # Steps that are far above an absolute tolerance. A relative one may leave no room.
        rows, means = (table * 2.0**30 for table in (rows, means))
        moves = np.square(np.diff(means, axis=0))
        may_stop = choices.tolerance == "relative" and not subject.offers("tol")
        if may_stop and moves.max(axis=1).min() < 2 * choices.default_tol * rows.var():
            return {}
        if 0 < 2 * choices.rows_per_center < len(rows):
            return {}
        passes = _passes_made(subject, rows, means)
        if passes is None:
            return {}
        if passes < steps:
            limit = passes + choices.limit_counts_start
            more = _passes_made(subject, rows, means, max_iter=limit + 1)
            # A limit that a larger max_iter does not lift is no default.
            is_default = more == passes + subject.offers("max_iter")
            return {"default_max_iter": limit} if is_default else {}
    return {"default_max_iter": NO_LIMIT}


def _passes_made(subject: Subject, rows: Points, means: Points, **options: int) -> int | None:
    fit = subject.fit(rows, 2, init=means[0][:, None], tol=SMALL_TOL, **options)
    if fit is None:
        return None
    gaps = np.abs(means - fit.centers[:, 0]).sum(axis=1)
    passes, step = int(gaps.argmin()), np.abs(np.diff(means, axis=0)).sum(axis=1).min()
    subject.cut_short += [fit] * (len(rows) < 200)
    return passes if passes and gaps[passes] < step / 4 else None


def _ladder(steps: int) -> tuple[Points, Points]:
    """Rows that sum to 0, and the two centres at the start and after each pass."""
    count, rows = steps + 2 * PILE, [-1.0] * PILE
    total, means, earlier = sum(rows), [], None
    for size in range(PILE, PILE + steps + 1):
        means.append((total / size, -total / (count - size)))
        cut = sum(means[-1]) / 2
        if size < PILE + steps:
            # The next row lies between this cut and the one before it.
            rows.append(cut - 0.001 if earlier is None else (earlier + cut) / 2)
            total, earlier = total + rows[-1], cut
    return column(rows + [-total / PILE] * PILE), np.array(means)
