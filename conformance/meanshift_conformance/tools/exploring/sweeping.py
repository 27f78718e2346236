"""Fit over a grid of settings, score each fit, and recommend one."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from meanshift_reference.arrays import Points

from .methods import Method, Show, Value, spelt
from .scores import Scorer, Scores

AS_GOOD = 0.01  # silhouettes this close are not told apart
WEAK = 0.5


@dataclass(frozen=True)
class Trial:
    value: Value
    clusters: int
    scores: Scores
    inertia: float | None


@dataclass(frozen=True)
class Sweep:
    knob: str
    grid: str  # which settings were tried
    trials: list[Trial]
    recommended: Trial | None
    elbow: Trial | None
    silhouette_rows: int
    warnings: list[str]


def run_sweep(method: Method, points: Points, seed: int, show: Show) -> Sweep:
    values, grid = method.grid(points)
    scorer, trials, warnings = Scorer(points, seed), list[Trial](), []
    for value in values:
        fit = method.fit(points, value, lambda share: show((len(trials) + share) / len(values)))
        labels, inertia = fit.estimator.labels_, method.facts(fit.estimator).get("inertia")
        trials.append(Trial(value, len(np.unique(labels)), scorer.score(labels), inertia))
        warnings += [f"at --{method.knob} {spelt(value)}, {warning}" for warning in fit.warnings]
    best = recommend(trials)
    warnings += _doubts(best, trials, method.knob)
    return Sweep(method.knob, grid, trials, best, elbow(trials), len(scorer.sample), warnings)


def recommend(trials: list[Trial]) -> Trial | None:
    """The best silhouette; among neighbours that find much the same clusters, the middle one."""
    scored = [(trial.scores.silhouette, trial) for trial in trials]
    candidates = [(score, trial) for score, trial in scored if score is not None]
    if not candidates:
        return None
    top, best = max(candidates, key=lambda candidate: candidate[0])
    alike = [t for score, t in candidates if t.clusters == best.clusters and score >= top - AS_GOOD]
    runs = (list(run) for _, run in groupby(trials, key=alike.__contains__))
    plateau = next(run for run in runs if best in run)
    # More centres that leave the clusters as they are only stand empty.
    return plateau[0] if best.inertia is not None else plateau[(len(plateau) - 1) // 2]


def elbow(trials: list[Trial]) -> Trial | None:
    """The trial whose inertia lies farthest below the line from the first to the last."""
    inertias = [trial.inertia for trial in trials if trial.inertia is not None]
    if len(inertias) < 3:
        return None
    below = np.linspace(inertias[0], inertias[-1], len(inertias)) - inertias
    return trials[int(below.argmax())] if below.max() > 0 else None


def _doubts(best: Trial | None, trials: list[Trial], knob: str) -> list[str]:
    if best is None:
        way = "smaller" if knob == "bandwidth" and trials[-1].clusters == 1 else "larger"
        return [f"no fit has clusters that can be scored; try a {way} --{knob}"]
    doubts = []
    if (best.scores.silhouette or 0) < WEAK:
        doubts.append(f"the silhouette is below {WEAK}, so the data may have no clear clusters")
    if best in (trials[0], trials[-1]):
        way = "smaller" if best is trials[0] else "larger"
        doubts.append(f"the best fit is at the end of the grid; also try a {way} --{knob}")
    return doubts
