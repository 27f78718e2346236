"""Empty clusters, and two choices that show mostly through them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from meanshift_reference.arrays import Points

from .subject import SMALL_TOL, Fit, Found, Subject, are_near, column
from .walks import FIVE

FAR_ROWS = ("farthest", "same-farthest", "farthest-leaves")
RULES = (*FAR_ROWS, "from-largest", "from-widest", "stays")
SEEDS = 8


@dataclass(frozen=True)
class Trial:
    rows: Points
    init: Points
    options: dict[str, Any] = field(default_factory=dict)


def _trial(rows: Iterable[float], init: Iterable[float], **options: Any) -> Trial:
    return Trial(column(rows), column(init), {"tol": SMALL_TOL} | options)


# The largest cluster, the widest, and one that has the farthest row.
THREE_DONORS = [99, 100, 100, 101, 102, 104, 190, 208, 211, 299, 300, 301, 302, 317]
ONE_EMPTY = _trial(THREE_DONORS, [100, 200, 300, 900], max_iter=1)
TWO_EMPTY = _trial(THREE_DONORS, [100, 200, 300, 900, 950], max_iter=1)
REPEATED = column([0, 0, 8, 8, 8, 8, 0])
# Under each rule and tie, one of these moves an empty cluster in a pass that changes no label.
# The first only shows that the move of an empty cluster counts in the shift.
JUMPS = (
    _trial([0, 1, 2, 7], [2.5, 50], max_iter=20),
    _trial([10, 16, 30, 30], [48, 11, 69], max_iter=20),
    _trial([20, 8, 8, 44, 20], [27, 55, 13, -15], max_iter=20),
    _trial([0, 0, 0, 8], [27, -15, 13], max_iter=20),
    _trial([44, 8, 0, 44, 0], [55, 27, 3], max_iter=20),
    _trial([0, 44, 8, 0, 44], [37, 71, 13, 55], max_iter=20),
    _trial([44, 8, 44, 20], [-15, 13, 71], max_iter=20),
)
WEIGHED = (
    _trial([0, 1, 3, 7, 40], [2, 99], max_iter=1, sample_weight=[1, 2, 1, 1, 0]),
    _trial([*FIVE, 900], [0, 3], tol=0.01, max_iter=20, sample_weight=[1, 1, 1, 1, 1, 0]),
    _trial([0, 1, 3], [0, 3], max_iter=1, sample_weight=[0, 0, 1]),
)


def empty_cluster(subject: Subject) -> Found:
    if not subject.offers("init"):
        return _from_repeated_rows(subject)
    trial, seeds = ONE_EMPTY, range(SEEDS)
    fits = [subject.fit(trial.rows, 4, seed, init=trial.init, **trial.options) for seed in seeds]
    centers = np.array([fit.centers[:, 0] for fit in fits if fit])
    if len(centers) < SEEDS or not min(THREE_DONORS) <= centers.min() <= centers.max() < 320:
        return _read(subject, "empty", ["stays"], [trial])
    gaps = np.abs(centers[:, :3] / centers[:, 3:] - 1).min(axis=1)
    is_row = np.isin(centers[:, 3].round(2), THREE_DONORS)
    if ((gaps > 1e-5) & (gaps < 0.01) & ~is_row).all():
        return {"empty": "split"}
    if not all(are_near(one, centers[0]) for one in centers):
        return {"empty": "own"}
    return _read(subject, "empty", RULES, [ONE_EMPTY, TWO_EMPTY])


def unchanged_labels(subject: Subject) -> Found:
    if not (subject.found.get("empty") in FAR_ROWS and subject.offers("init")):
        return {}
    if "stops_on_labels" in subject.found:  # and nothing else stops it, so this is still unread
        return _read(subject, "last_update", ["kept", "discarded"], JUMPS)
    return _read(subject, "stops_on_labels", [False, True], JUMPS)


def sample_weights(subject: Subject) -> Found:
    if not subject.offers("sample_weight", "init"):
        return {}
    is_known = subject.found.get("empty") in FAR_ROWS
    return _read(subject, "sample_weight", ["repeats", "sums-only"], WEIGHED[not is_known :])


def _read(subject: Subject, step: str, options: Sequence[Any], trials: Sequence[Trial]) -> Found:
    """The one option under which the oracle gives the library's answers."""
    for trial in trials:
        fit = subject.fit(trial.rows, len(trial.init), init=trial.init, **trial.options)
        options = [
            option
            for option in options
            if _agree(
                fit, subject.foreseen({step: option}, trial.rows, trial.init, **trial.options)
            )
        ]
        if len(options) < 2:
            break
    return {step: options[0]} if len(options) == 1 else {}


def _agree(fit: Fit | None, foreseen: Fit | None) -> bool:
    if fit is None or foreseen is None:
        return fit is foreseen
    in_time = fit.n_iter in (None, foreseen.n_iter)
    return in_time and are_near(np.sort(fit.centers, axis=0), np.sort(foreseen.centers, axis=0))


def _from_repeated_rows(subject: Subject) -> Found:
    """Three centres among two distinct rows leave one empty, whatever the start."""
    options = {"max_iter": 1, "tol": SMALL_TOL}
    fits = [subject.fit(REPEATED, 3, seed, **options) for seed in range(3 * SEEDS)]

    def outcome(fit: Fit | None) -> object:
        return fit and (*fit.centers[:, 0].round(3), *fit.labels)

    def is_possible(rule: str) -> bool:
        starts = map(column, product([0, 8], repeat=3))
        ends = (subject.foreseen({"empty": rule}, REPEATED, start, **options) for start in starts)
        return set(map(outcome, fits)) <= set(map(outcome, ends))

    possible = list(filter(is_possible, RULES))
    if not possible or RULES[0] in possible:
        return {}
    return {"empty": possible[0] if len(possible) == 1 else "own"}
