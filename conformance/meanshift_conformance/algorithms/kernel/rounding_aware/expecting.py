"""One fit by the oracle, with its bounds and its doubts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.kernel.merging import TIE
from meanshift_reference.kernel.profiles import AccordRules
from meanshift_reference.kernel.rules import Clustering, Landmarks

from ....formats.cases import Json, Precision
from ....formats.messages import Rows
from ....judging.operations import Question
from ....registry.profiles import legacy_name
from ..messages import PARAMETERS
from .margins import LOOSEST, Margins, distances, rounding


@dataclass
class Expected:
    """`output` and `tolerance` are as in a fixture. The rest says what else conforms."""

    output: Json
    tolerance: Json
    doubts: list[str] = field(default_factory=list)  # with any, a difference proves nothing
    clear_stops: bool = True
    also: dict[str, list[set[int]]] = field(default_factory=dict)  # each row's possible labels
    heights: Distances | None = None  # given when near ties leave the order of the centres open
    height_bound: float = 0


def held(question: Question[Any], rows: Rows) -> Points:
    """The rows as the backend holds them."""
    narrow = "float32" in (question.precision, question.input.dtype)
    return np.array(rows, np.float32 if narrow else np.float64).astype(np.float64)


def oracle(question: Question[Any], profile: str | None = None) -> KernelMeanShift:
    given = {n: getattr(question.input, n) for n in PARAMETERS if hasattr(question.input, n)}
    if rule := getattr(question.input, "rule", None):
        given["bandwidth"] = rule
    return KernelMeanShift(**given, profile=profile or legacy_name("kernel", question.profile))


@dataclass
class Fit:
    """One fit by the oracle, from given seeds, whose own error is `seed_error` bandwidths."""

    model: KernelMeanShift
    points: Points
    bandwidth: float | Distances
    precision: Precision
    seeds: Points
    new: Points | None = None
    seed_error: float = 0

    def __post_init__(self) -> None:
        self.rules, self.frame, self.scaled = self.model.prepare(self.points, self.bandwidth)
        values = self.points if self.new is None else np.vstack([self.points, self.new])
        lost = rounding(values, self.frame.unit, len(self.points), self.precision)
        self.margins = Margins(self.rules, self.scaled, lost)

    def expected(self) -> Expected:
        seeds = self.frame.inward(self.seeds)
        found = self.rules.fit(self.scaled, seeds)
        output = {
            "centers": self.frame.outward(found.centers).tolist(),
            "labels": found.labels.tolist(),
            "n_iter": found.n_iter,
        }
        expected = Expected(output, {}, self.margins.doubts)
        rows = {"labels": seeds}
        if self.new is not None:
            rows["predicted"] = new = self.frame.inward(self.new)
            predicted = self.rules.predict(self.scaled, new, found.centers, found.landmarks)
            output["predicted"] = predicted.tolist()
        audit = self._snapped if isinstance(self.rules, AccordRules) else self._settled
        self.bound = audit(expected, found, rows)
        expected.tolerance["centers"] = (self.bound * self.frame.unit).tolist()
        return expected

    def _settled(self, expected: Expected, found: Clustering, rows: dict[str, Points]) -> float:
        margins, rules, seeds = self.margins, self.rules, rows["labels"]
        path, expected.clear_stops = margins.climb(seeds, self._errors(seeds))
        expected.output["end_points"] = self.frame.outward(found.end_points).tolist()
        end_bound = min(2 * float(path[-1].errors.max()), LOOSEST)
        expected.tolerance["end_points"] = (end_bound * self.frame.unit).tolist()
        summits = rules.summits(self.scaled, found.end_points)[0]
        bound = margins.summit_bound(seeds, self._errors(seeds), summits)
        if not margins.check_modes(summits, bound):
            expected.heights = rules.log_heights(self.scaled, found.centers)
            expected.height_bound = margins.height_bound(bound) + len(seeds) * TIE
        if rules.labeling == "nearest":
            self._allow_nearest(expected, found, rows, bound)
        elif "predicted" in rows:
            new = rows["predicted"]
            tops = rules.summits(self.scaled, rules.climb(self.scaled, new).ends)[0]
            slack = bound + margins.summit_bound(new, self._errors(new), tops)
            expected.also["predicted"] = _possible(found.landmarks, tops, slack)
        return bound

    def _snapped(self, expected: Expected, found: Clustering, rows: dict[str, Points]) -> float:
        starts = self.check_grid()
        path, clear = self.margins.climb(starts, self._errors(starts))
        bound = 2 * max(float(step.errors.max()) for step in path)
        self.margins.doubt(not clear, "a move is as long as the tolerance")
        self.margins.doubt(bound > LOOSEST, "rounding can move a seed far")
        for step in path:
            margin = np.abs(distances(step.positions, found.centers) - 1)
            self.margins.doubt(margin <= bound, "a seed is one bandwidth from a mode")
        bound = min(bound, LOOSEST)
        if self.rules.labeling == "nearest":
            self._allow_nearest(expected, found, rows, bound)
        else:
            slack = self.margins.rounding
            expected.also = {n: _possible(found.landmarks, at, slack) for n, at in rows.items()}
        return bound

    def check_grid(self) -> Points:
        """KS-GRID: the starts."""
        assert isinstance(self.rules, AccordRules)
        lines = 2 * np.round(self.scaled / 2)
        slack = self.margins.rounding * (1 + np.abs(self.scaled))
        self.margins.doubt(
            (lines != 0) & (np.abs(self.scaled - lines) <= slack), "a row is on the grid"
        )
        starts = self.rules.grid_starts(self.scaled)
        self.margins.check_windows(starts, self._errors(starts))
        return starts

    def _allow_nearest(
        self, expected: Expected, found: Clustering, rows: dict[str, Points], bound: float
    ) -> None:
        centers = Landmarks(found.centers, np.arange(len(found.centers)))
        expected.also = {name: _possible(centers, at, bound) for name, at in rows.items()}

    def _errors(self, seeds: Points) -> Distances:
        return np.full(len(seeds), self.seed_error + self.margins.rounding)


def _possible(landmarks: Landmarks, positions: Points, bound: float) -> list[set[int]]:
    apart = distances(positions, landmarks.positions)
    labels: Indices = landmarks.labels
    return [set(labels[line <= line.min() + 2 * bound].tolist()) for line in apart]
