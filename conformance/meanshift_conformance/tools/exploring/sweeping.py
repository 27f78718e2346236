"""What `sweep` shows of a search: each fit, with scikit-learn's scores for it."""

import json
from typing import Any

import numpy as np
from sklearn import metrics

from meanshift_reference.splitmix import SplitMix64

from ...reports import console
from ...reports.wording import counted
from ..tables.table import Table
from .methods import Method, spelt
from .preparing import Preparation
from .search import Attempt, Search
from .showing import MOST_LISTED, input_json
from .structure import FRAGMENTS

SAMPLE = 3000  # rows for the silhouette, which takes every pair
SCORES = {"silhouette": ".3f", "davies_bouldin": ".3f", "calinski_harabasz": ".1f"}

Line = dict[str, Any]  # a fit, under the keys of the JSON


class Sweep:
    def __init__(self, method: Method, search: Search, preparation: Preparation, seed: int) -> None:
        self.method, self.search, self.preparation, self.seed = method, search, preparation, seed
        # No score depends on the origin or the unit, but scikit-learn's rounding does.
        points = preparation.forward(search.inspector.rows)
        centered = points - points.mean(axis=0)
        self.points = centered / (np.abs(centered).max() or 1)
        self.sample = np.sort(SplitMix64(seed).subset(len(points), min(len(points), SAMPLE)))
        self.distances = metrics.pairwise_distances(self.points[self.sample])
        self.lines = [self._line(trial) for trial in search.trials]
        self.best = next(line for line in self.lines if line[method.knob] == search.best.value)
        self.elbow = _elbow(self.lines) if "inertia" in self.best else None

    def _line(self, trial: Attempt) -> Line:
        labels, shape = trial.labels, trial.shape
        line: Line = {"clusters": len(shape.sizes), self.method.knob: trial.value}
        line |= {"groups": shape.groups, "sizes": shape.sizes, "flaw": shape.flaw or None}
        if "inertia" in (facts := self.method.facts(trial.fit.estimator)):
            line["inertia"] = facts["inertia"]
        if shape.flaw == FRAGMENTS or len(np.unique(labels[self.sample])) < 2:
            return line | dict.fromkeys(SCORES)
        sampled = labels[self.sample]
        return line | {
            "silhouette": metrics.silhouette_score(self.distances, sampled, metric="precomputed"),
            "davies_bouldin": metrics.davies_bouldin_score(self.points, labels),
            "calinski_harabasz": metrics.calinski_harabasz_score(self.points, labels),
        }

    def show(self, rows: int) -> None:
        knob, best = self.method.knob, self.best
        console.say(f"Method: {self.method.title}")
        console.say(f"{knob.capitalize()}: {self.search.grid.description}")
        if len(self.points) < rows:
            console.say(f"Fitted: {len(self.points):,} of the rows, which the sizes below count")
        if len(self.sample) < len(self.points):
            console.say(f"Silhouette: on a sample of {SAMPLE:,} rows, with seed {self.seed}")
        console.say()
        header = [knob, "inertia" if "inertia" in best else "clusters", "groups", "sizes"]
        # A fit that is the same as those on both sides of it would only lengthen the table.
        sizes = [None, *(line["sizes"] for line in self.lines), None]
        shown = [
            self._cells(line)
            for at, line in enumerate(self.lines)
            if line is best or not sizes[at] == line["sizes"] == sizes[at + 2]
        ]
        console.table([*header, "silhouette", "Davies-Bouldin", "Calinski-Harabasz", ""], shown)
        console.say(f"\nRows in each cluster: {_sizes(best, MOST_LISTED)}")
        advice = f"Recommended: --{knob} {spelt(best[knob])}"
        if self.preparation.scale:
            advice += " --standardize"
        if knob != "clusters":
            advice += f", which gives {counted(best['clusters'], 'cluster')}"
        console.say(advice, "bold")

    def _cells(self, line: Line) -> list[str]:
        second = f"{line['inertia']:.6g}" if "inertia" in line else f"{line['clusters']:,}"
        scores = ["-" if line[k] is None else format(line[k], form) for k, form in SCORES.items()]
        marks = ["elbow"] if line is self.elbow else []
        marks += ["recommended"] if line is self.best else filter(None, [line["flaw"]])
        value, groups = spelt(line[self.method.knob]), str(line["groups"] or "-")
        return [value, second, groups, _sizes(line, 4), *scores, ", ".join(marks)]

    def json(self, algorithm: str, table: Table, warnings: list[str]) -> str:
        content = {
            **input_json(algorithm, table, self.preparation, warnings),
            "trials": self.lines,
            "recommended": self.best,
            "elbow": self.elbow,
            "fitted_rows": len(self.points),
            "silhouette_rows": len(self.sample),
            "seed": self.seed,
        }
        return json.dumps(content)


def _elbow(lines: list[Line]) -> Line | None:
    """The fit whose inertia lies farthest below the straight line from the first to the last."""
    inertias = [line["inertia"] for line in lines]
    below = np.linspace(inertias[0], inertias[-1], len(inertias)) - inertias
    return lines[int(below.argmax())] if below.max() > 0 else None


def _sizes(line: Line, most: int) -> str:
    shown = " ".join(map(str, line["sizes"][:most]))
    return f"{shown} ..." if len(line["sizes"]) > most else shown
