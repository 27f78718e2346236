"""Empty clusters, and two choices that show mostly through them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice, product
from typing import Any

import numpy as np

from meanshift_reference.arrays import Points

from ...questioning import Found, agreed, mixes, rule_out
from .subject import SMALL_TOL, KMeansReading, KMeansSubject, are_near, column

FAR_ROWS = ("farthest", "same-farthest", "farthest-leaves")
RULES = (*FAR_ROWS, "from-largest", "from-widest", "stays")
SEEDS = 8


@dataclass(frozen=True)
class EmptyStart:
    rows: Points
    init: Points
    options: dict[str, Any] = field(default_factory=dict)


def _trial(rows: Iterable[float], init: Iterable[float], **options: Any) -> EmptyStart:
    return EmptyStart(column(rows), column(init), {"tol": SMALL_TOL} | options)


# The largest cluster, the widest, and one that has the farthest row.
THREE_DONORS = [99, 100, 100, 101, 102, 104, 190, 208, 211, 299, 300, 301, 302, 317]
ONE_EMPTY = _trial(THREE_DONORS, [100, 200, 300, 900], max_iter=1)
TWO_EMPTY = _trial(THREE_DONORS, [100, 200, 300, 900, 950], max_iter=1)
# For a library with no `max_iter`, these still show at the end of the run whether a row that is
# taken leaves its cluster, and whether two empty clusters take the same one.
LASTING = (
    _trial([2, 14, 15, 32, 45, 59], [71, 36, 200], max_iter=1),
    _trial([0, 8, 20, 47], [-15, 99, 3], max_iter=1),
)
DECIDING = (ONE_EMPTY, TWO_EMPTY, *LASTING)
# Without `init`, only the rows and the number of centres count. The first two have more centres
# than places, so that any start leaves some empty; in the third, only a start that repeats a place.
CROWDED = (
    _trial([50, 58, 58, 58, 58, 50, 50], [0] * 4, max_iter=1),
    _trial([58, 50, 50, 58, 50, 58], [0] * 4, max_iter=1),
    _trial([50, 50, 50, 50, 50, 50, 58, 61, 61], [0] * 2, max_iter=1),
)
# Under each rule and tie, one of these moves an empty cluster in a pass that changes no label.
# The first only shows that the move of an empty cluster counts in the shift.
JUMPS = (
    _trial([0, 1, 2, 7], [2.5, 50], max_iter=20),
    _trial([10, 16, 30, 30], [48, 11, 69], max_iter=20),
    _trial([20, 8, 8, 44, 20], [27, 55, 13, -15], max_iter=20),
    _trial([0, 0, 0, 8], [27, -15, 13], max_iter=20),
    _trial([44, 8, 0, 44, 0], [55, 27, 3], max_iter=20),
    _trial([44, 8, 44, 20], [-15, 13, 71], max_iter=20),
    _trial([0, 20, 0, 44, 44, 44], [71, 99, 3, -15], max_iter=20),
    _trial([47, 20, 47, 0, 20, 0], [27, 55, 71, -15], max_iter=20),
)
# Where the old centre counts, it goes on moving though no label changes.
STILL_MOVING = _trial([-1000, 1000], [1000], max_iter=20)
# A row of mass 0 in the far list, and in the variance.
WEIGHED = (
    _trial([0, 1, 3, 7, 40], [2, 99], max_iter=1, sample_weight=[1, 2, 1, 1, 0]),
    _trial([0, 2, 3, 10, 13, 900], [0, 3], tol=0.01, max_iter=20, sample_weight=[1, 1, 1, 1, 1, 0]),
)


def empty_cluster(subject: KMeansSubject) -> Found:
    if not subject.offers("init"):
        return _without_init(subject)
    trial, seeds = ONE_EMPTY, range(SEEDS)
    fits = [subject.fit(trial.rows, 4, seed, init=trial.init, **trial.options) for seed in seeds]
    centers = np.array([fit.centers[:, 0] for fit in fits if fit])
    is_fixed = all(are_near(one, centers[0]) for one in centers)
    # A centre that lags behind its rows may lie outside the data, or look like one that was split.
    lags = subject.choices.counts_old_center
    if lags and is_fixed and (found := _read(subject, "empty", RULES, DECIDING)):
        return found
    if len(centers) < SEEDS:  # it refuses such a fit, drops the cluster, or gives it no centre
        return {}
    if not min(THREE_DONORS) <= centers.min() <= centers.max() < 320:
        return _read(subject, "empty", ["stays"], [trial])
    gaps = np.abs(centers[:, :3] / centers[:, 3:] - 1).min(axis=1)
    is_row = np.isin(centers[:, 3].round(2), THREE_DONORS)
    if ((gaps > 1e-5) & (gaps < 0.01) & ~is_row).all():
        return {"empty": "split"}
    if not is_fixed:
        return {"empty": "own"}
    return _read(subject, "empty", RULES, DECIDING)


def old_center_keeps_moving(subject: KMeansSubject) -> Found:
    """Where the old centre counts, the end of every run shows whether labels can stop it."""
    return _stops_on_labels(subject, [STILL_MOVING]) if subject.choices.counts_old_center else {}


def unchanged_labels(subject: KMeansSubject) -> Found:
    can_show = subject.found.get("empty") in FAR_ROWS and not subject.choices.counts_old_center
    return _stops_on_labels(subject, JUMPS) if can_show else {}


def _stops_on_labels(subject: KMeansSubject, trials: Sequence[EmptyStart]) -> Found:
    """If no shift stops a run, only these trials show what becomes of the last update."""
    if "tolerance" not in subject.found:
        return {}
    unread: dict[str, list[Any]] = {"stops_on_labels": [False, True]}
    if subject.choices.tolerance == "none":
        unread["last_update"] = ["kept", "discarded"]
    return agreed(_possible(subject, mixes(unread), trials))


def sample_weights(subject: KMeansSubject) -> Found:
    if not subject.offers("sample_weight"):
        return {}
    knows = subject.found.get("empty") in FAR_ROWS, "tolerance" in subject.found
    changes = subject.mixes(["sample_weight"])
    if len(possible := _possible(subject, changes, list(compress(WEIGHED, knows)))) < 2:
        return agreed(possible)
    # Only `repeats` refuses fewer rows of any mass than clusters.
    return changes[subject.fit(column([0, 1, 3]), 2, sample_weight=[0, 0, 1]) is not None]


def _read(
    subject: KMeansSubject, step: str, options: Sequence[Any], trials: Sequence[EmptyStart]
) -> Found:
    return agreed(_possible(subject, mixes({step: options}), trials))


def _possible(
    subject: KMeansSubject, changes: list[Found], trials: Sequence[EmptyStart]
) -> list[Found]:
    """The changes under which the oracle gives the library's answers."""

    def answers(trial: EmptyStart) -> tuple[EmptyStart, Collection[KMeansReading | None]]:
        fits = subject.fits(trial.rows, trial.init, **trial.options)
        distinct = {fit and (fit.n_iter, *np.sort(fit.centers, None)): fit for fit in fits}
        return trial, distinct.values()

    enough = 1 if subject.offers("init") else 0  # without it, an answer can fit a rule by luck
    return rule_out(
        changes, map(answers, trials), lambda mix, one: _explains(subject, mix, *one), enough
    )


def _explains(
    subject: KMeansSubject, change: Found, trial: EmptyStart, fits: Collection[KMeansReading | None]
) -> bool:
    """Without `init`, each answer must come from some start among the rows."""
    places, starts = np.unique(trial.rows), [trial.init]
    if not subject.offers("init"):
        starts = list(map(column, product(places, repeat=len(trial.init))))
        if subject.start == "by distance":  # no place is taken twice while another is free
            starts = [s for s in starts if len(np.unique(s)) == min(len(s), len(places))]
    ends = [subject.foreseen(change, trial.rows, start, **trial.options) for start in starts]
    agree = np.array([[_agree(fit, end) for fit in fits] for end in ends])
    # On two piles, every seeding often takes both. So those starts' ends must all have been seen.
    common = [len(places) == len(np.unique(start)) == 2 for start in starts]
    return bool(agree.any(axis=0).all() and agree[common].any(axis=1).all())


def _agree(fit: KMeansReading | None, foreseen: KMeansReading | None) -> bool:
    if fit is None or foreseen is None:
        return fit is foreseen
    in_time = fit.n_iter in (None, foreseen.n_iter)
    return in_time and are_near(np.sort(fit.centers, axis=0), np.sort(foreseen.centers, axis=0))


def _without_init(subject: KMeansSubject) -> Found:
    """A rule that cannot be told from another is left open, as `own`."""
    trial = CROWDED[0]
    fits = list(islice(subject.fits(trial.rows, trial.init, **trial.options), SEEDS))
    centers = np.array([fit.centers for fit in fits if fit])
    off_rows = np.abs(centers[..., None] / trial.rows[:, 0] - 1).min(axis=-1)
    if len(centers) == SEEDS and (off_rows > 1e-5).any(axis=1).all() and off_rows.max() < 0.01:
        return {"empty": "split"}
    if not subject.is_steered:
        return {"empty": "own"}
    if len(centers) < SEEDS or off_rows.max() > 0.1:  # outside the data
        return {}
    return _read(subject, "empty", RULES, CROWDED) or {"empty": "own"}
