"""Fit over a grid of settings, score each fit, and recommend one."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from meanshift_reference.arrays import Indices, Points

from .methods import FACTORS, Method, Value, spelt
from .pacing import Show
from .scores import Scorer, Scores
from .structure import Inspector, Shape

AS_GOOD = 0.01  # silhouettes this close are not told apart
FEW_COLUMNS = 3
LASTING = 1.2  # the least ratio of bandwidths over which a clustering must hold


@dataclass(frozen=True)
class Trial:
    value: Value
    shape: Shape
    scores: Scores
    inertia: float | None
    deciding_column: int | None

    @property
    def clusters(self) -> int:
        return len(self.shape.sizes)


@dataclass(frozen=True)
class Sweep:
    knob: str
    grid: str  # which settings were tried
    trials: list[Trial]
    recommended: Trial | None
    elbow: Trial | None
    silhouette_rows: int
    warnings: list[str]


def run_sweep(
    method: Method,
    points: Points,
    grid: tuple[list[Value], str],
    inspector: Inspector,
    seed: int,
    show: Show,
) -> Sweep:
    values, words = grid
    scorer, trials, warnings = Scorer(points, seed), list[Trial](), []
    before: Indices | None = None
    for value in values:
        fit = method.fit(points, value, lambda share: show((len(trials) + share) / len(values)))
        labels, inertia = fit.estimator.labels_, method.facts(fit.estimator).get("inertia")
        if before is None or not np.array_equal(labels, before):
            shape, scores, before = inspector.shape(labels), scorer.score(labels), labels
            column = None if shape.flaw else inspector.deciding_column(labels)
        trials.append(Trial(value, shape, scores, inertia, column))
        warnings += [f"at --{method.knob} {spelt(value)}, {warning}" for warning in fit.warnings]
    is_count = method.knob != "bandwidth"
    best = next(iter(_best_scored(trials)), None) if is_count else longest_lasting(trials)
    warnings += _doubts(best, trials, method.knob)
    if best is None and points.shape[1] > FEW_COLUMNS:
        warnings.append("many columns can hide the gaps; try --pca 2, or fewer --columns")
    return Sweep(method.knob, words, trials, best, elbow(trials), len(scorer.sample), warnings)


def longest_lasting(trials: list[Trial]) -> Trial | None:
    """Of the runs of trials with the same main clusters, the widest, weighed by its silhouette."""
    # Each trial stands for the bandwidths halfway to its neighbours. The first has none below.
    widths = np.log((FACTORS + 0.05) / np.maximum(FACTORS - 0.05, FACTORS[0]))
    best, most = None, 0.0
    pairs = zip(trials, widths, strict=True)
    for main, group in groupby(pairs, lambda pair: 0 if pair[0].shape.flaw else pair[0].shape.main):
        run = list(group)
        weight = sum(width * (trial.scores.silhouette or 0) for trial, width in run)
        if main and sum(width for _, width in run) >= math.log(LASTING) and weight > most:
            good = _best_scored([trial for trial, _ in run])
            tidiest = [trial for trial in good if trial.clusters == min(t.clusters for t in good)]
            best, most = tidiest[(len(tidiest) - 1) // 2], weight
    return best


def _best_scored(trials: list[Trial]) -> list[Trial]:
    """Of those that find structure, each whose silhouette is as good as any."""
    scored = [(trial.scores.silhouette or 0, trial) for trial in trials if not trial.shape.flaw]
    top = max((score for score, _ in scored), default=0)
    return [trial for score, trial in scored if score >= top - AS_GOOD]


def elbow(trials: list[Trial]) -> Trial | None:
    """The trial whose inertia lies farthest below the line from the first to the last."""
    inertias = [trial.inertia for trial in trials if trial.inertia is not None]
    if len(inertias) < 3:
        return None
    below = np.linspace(inertias[0], inertias[-1], len(inertias)) - inertias
    return trials[int(below.argmax())] if below.max() > 0 else None


def _doubts(best: Trial | None, trials: list[Trial], knob: str) -> list[str]:
    if best is None and knob == "bandwidth" and trials[0].shape.flaw.startswith("one cluster"):
        return ["every fit has one main cluster; try a smaller --bandwidth"]
    if best is None and trials[-1].shape.flaw == "fragments" and knob == "bandwidth":
        return ["every fit is in fragments; try a larger --bandwidth"]
    if best is trials[0] or best is trials[-1]:
        way = "smaller" if best is trials[0] else "larger"
        return [f"the best fit is at the end of the grid; also try a {way} --{knob}"]
    return []
