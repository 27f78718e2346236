"""k-means, one method a clause. Where libraries differ, the method reads `choices`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TypeAlias

import numpy as np

from ..arrays import SMALLEST_LENGTH, Distances, Indices, Points
from ..choices.kmeans import KMeansChoices
from ..errors import InvalidInputError
from ..splitmix import GAMMA, WORD, SplitMix64, mix
from . import empties
from .data import Data


@dataclass(frozen=True)
class Pass:
    """One assignment to the centres `before`, and the update that gives the centres `after`."""

    restart: int  # from 0
    number: int  # from 1
    before: Points
    labels: Indices
    after: Points


@dataclass(frozen=True)
class Run:
    centers: Points
    labels: Indices
    inertia: float
    n_iter: int
    ran_out: bool


Watcher: TypeAlias = Callable[[Pass], object]


@dataclass(frozen=True)
class Rules:
    """`chance` makes the draws that the specification leaves to an implementation."""

    n_clusters: int = 8
    max_iter: int = 300
    tol: float = 1e-4
    n_init: int = 10
    init: Points | None = None
    choices: KMeansChoices = field(default_factory=KMeansChoices)
    in_float32: bool = False
    chance: SplitMix64 = field(default_factory=lambda: SplitMix64(0))

    def fit(self, data: Data, seed: int, watch: Watcher | None = None) -> Run:
        used = self.rows_used(data)
        starts = enumerate(self.starts(used, seed))
        runs = (self.run(used, self.stored(centers), restart, watch) for restart, centers in starts)
        best = reduce(self.better, runs)
        if used is data:
            return best
        labels = self.assign(data, best.centers)
        if self.choices.inertia == "last-pass":
            return replace(best, labels=labels)
        return replace(best, labels=labels, inertia=self.inertia(data, best.centers, labels))

    def run(self, data: Data, centers: Points, restart: int, watch: Watcher | None) -> Run:
        tolerance, previous = self.tolerance(data), None
        for number in range(1, self.passes_allowed() + 1):
            labels = self.regroup(data, centers, self.assign(data, centers))
            means = self.update(data, centers, labels)
            moved = self.stored(self.with_old(data, centers, labels, means))
            last = Pass(restart, number, centers, labels, moved)
            if watch:
                watch(last)
            if stopped := self.has_converged(last, previous, tolerance):
                break
            if self.makes_every_pass() and np.array_equal(moved, centers):
                last = replace(last, number=self.passes_allowed())  # the rest would repeat this one
                break
            centers, previous = moved, last
        return self.finish(data, last, stopped)

    def check(self, data: Data) -> None:
        """KM-INPUT, KM-RANGE: enough rows, and not so near that their squares underflow."""
        rows, which = len(data.points), ""
        if data.masses is not None and self.choices.sample_weight == "repeats":
            rows, which = int(np.count_nonzero(data.masses)), " of positive weight"
        if rows < self.n_clusters:
            raise InvalidInputError(
                f"n_clusters is {self.n_clusters}, but X has only {rows} rows{which}"
                f" (n_samples = {len(data.points)})"
            )
        extent = (data.high - data.low).max()
        if extent == 0 and self.init is not None:
            extent = min((gap for gap in np.abs(self.init - data.low).max(1) if gap), default=0)
        if 0 < extent < SMALLEST_LENGTH:
            raise InvalidInputError(
                f"all rows lie less than {SMALLEST_LENGTH:g} apart, so their squared distances"
                " may underflow; rescale the data"
            )

    def rows_used(self, data: Data) -> Data:
        """KM-INPUT, KM-WEIGHTS: all, or a sample. A row that is repeated 0 times is not there."""
        repeats = self.choices.sample_weight == "repeats"
        most = self.choices.rows_per_center * self.n_clusters
        too_many = 0 < most < len(data.points)
        if data.masses is not None and (repeats or too_many) and not data.masses.all():
            data = data.only(np.flatnonzero(data.masses))
        if 0 < most < len(data.points):
            return data.only(np.array(self.chance.subset(len(data.points), most)))
        return data

    def stored(self, centers: Points) -> Points:
        """KM-TYPES: where float32 data stays float32, so do its centres."""
        if not self.in_float32:
            return centers
        largest = float(np.finfo(np.float32).max)
        return centers.clip(-largest, largest).astype(np.float32).astype(np.float64)

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        """KM-INIT, KM-RESTARTS: one run from given centres, or else `n_init` seeded ones."""
        if self.choices.copies_k_rows and len(data.points) == self.n_clusters:
            return [data.points]
        if self.init is not None:
            return [self.init]
        return (self.seeding(data, self.stream(seed, restart)) for restart in range(self.n_init))

    def stream(self, seed: int, restart: int) -> SplitMix64:
        """KM-STREAMS: each restart has a generator of its own."""
        return SplitMix64(mix((seed + restart * GAMMA) % WORD))

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        """KM-SEEDING: a row's weight is its mass times its squared distance to the nearest centre.

        Uniform seeding leaves the distance out.
        """
        rows, weights = [self.first_row(data, stream)], np.full(len(data.points), np.inf)
        if self.choices.seeding in ("uniform", "uniform-with-repeats"):
            weights = data.weighed(np.ones(len(data.points)))
        while len(rows) < self.n_clusters:
            if self.choices.seeding == "uniform":
                weights[rows[-1]] = 0
            elif self.choices.seeding != "uniform-with-repeats":
                weights = np.minimum(weights, data.weighed(data.squared_to_row(rows[-1])))
            rows.append(self.next_row(data, weights, stream))
        return data.points[rows]

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        """KM-SEEDING: any row, with a chance in proportion to its mass."""
        if data.masses is None:
            return stream.below(len(data.points))
        return self.draw(data.masses, stream)

    def next_row(self, data: Data, weights: Distances, stream: SplitMix64) -> int:
        """KM-SEEDING: one draw; or of several, the first that leaves the least weight."""
        if self.choices.seeding == "own":  # any rule may stand for it
            return int(weights.argmax())
        odds = weights if data.masses is None or weights.any() else data.masses
        if self.choices.seeding != "greedy":
            return self.draw(odds, stream)
        draws = self.choices.greedy_draws or 2 + math.floor(math.log(self.n_clusters))
        return min(
            [self.draw(odds, stream) for _ in range(draws)],
            key=lambda row: np.minimum(weights, data.weighed(data.squared_to_row(row))).sum(),
        )

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        """KM-DRAW: the first row whose running sum exceeds a uniform share of the total."""
        sums = weights.cumsum()
        if sums[-1] == 0:
            return stream.below(len(weights))
        # Only with a subnormal total can the product round up to it.
        share = min(stream.uniform() * sums[-1], np.nextafter(sums[-1], 0))
        return int(sums.searchsorted(share, side="right"))

    def assign(self, data: Data, centers: Points) -> Indices:
        """KM-ASSIGN: the nearest centre; on a tie the lowest number, or the highest."""
        if self.choices.tie == "lowest":
            return data.nearest(centers)
        return len(centers) - 1 - data.nearest(centers[::-1])

    def regroup(self, data: Data, centers: Points, labels: Indices) -> Indices:
        """KM-EMPTY: two of its options give an empty cluster a row before the update."""
        if self.choices.empty == "from-largest":
            return empties.from_largest(data, centers, labels)
        if self.choices.empty == "from-widest":
            return empties.from_widest(data, centers, labels)
        return labels

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        """KM-UPDATE, KM-EMPTY: each centre moves to its rows' mean; one with none is reseeded."""
        means, totals = data.means(labels, len(centers))
        if totals.all():
            return means
        empty = np.flatnonzero(totals == 0)
        means[empty] = centers[empty]
        return self.reseed(data, labels, means, empty, data.squared_to_own(centers, labels))

    def with_old(self, data: Data, centers: Points, labels: Indices, means: Points) -> Points:
        """KM-UPDATE: the old centre may count as one more row, of mass 1, where there are rows."""
        if not self.choices.counts_old_center:
            return means
        masses = np.bincount(labels, data.masses, len(centers))[:, None]
        joined = (masses * means + centers) / (masses + 1)
        return np.where((masses > 0) & (means != centers), joined, means)

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        """KM-EMPTY: where the empty clusters go. `squared` is each row's from its old centre."""
        match self.choices.empty:
            case "farthest":
                rows = self.farthest(squared, len(empty))
                if data.masses is not None and self.choices.sample_weight == "repeats":
                    rows = rows.repeat(np.ceil(data.masses[rows].clip(max=len(empty))).astype(int))
                means[empty] = data.points[rows[: len(empty)]]
            case "same-farthest":
                means[empty] = data.points[self.farthest(squared, 1)]
            case "farthest-leaves":
                members = labels.copy()
                if squared.any():
                    members[self.farthest(squared, len(empty))] = empty
                means, totals = data.means(members, len(means))
                means[totals == 0] = means[totals.argmax()]
            case "split":
                empties.split(data, labels, means, empty, self.chance)
            case "own":  # any rule may stand for it
                means[empty] = data.points[self.chance.subset(len(labels), len(empty))]
        return means

    def farthest(self, squared: Distances, count: int) -> Indices:
        """KM-EMPTY: distinct rows, the farthest first, and the first row on a tie."""
        return np.argsort(-squared, kind="stable")[:count]

    def tolerance(self, data: Data) -> float:
        """KM-TOL: the largest shift that stops a run."""
        match self.choices.tolerance:
            case "relative":
                if data.masses is not None and self.choices.sample_weight == "sums-only":
                    data = Data(data.points)
                return self.tol * float(data.variances.mean())
            case "squared-distance":
                return self.tol
            case "distance":
                return self.tol * self.tol
            case "none":
                return -math.inf

    def shift(self, last: Pass) -> float:
        """KM-STOP: the squared moves of all centres, summed; or the largest of them."""
        squares = np.square(last.after - last.before)
        return float(squares.sum() if self.choices.shift == "summed" else squares.sum(axis=1).max())

    def has_converged(self, last: Pass, previous: Pass | None, tolerance: float) -> bool:
        """KM-STOP: after a pass whose shift is at most the tolerance, or that changed no label."""
        if self.choices.stops_on_labels and previous and (last.labels == previous.labels).all():
            return True
        return self.shift(last) <= tolerance

    def makes_every_pass(self) -> bool:
        """KM-STOP: with neither test, only the limit ends a run."""
        return self.choices.tolerance == "none" and not self.choices.stops_on_labels

    def passes_allowed(self) -> int:
        """KM-LIMIT: a run stops after `max_iter` passes, and still counts."""
        return max(1, self.max_iter - 1) if self.choices.limit_counts_start else self.max_iter

    def finish(self, data: Data, last: Pass, stopped: bool) -> Run:
        """KM-FINISH: assign once more, or keep the labels of the last pass."""
        centers = self.final_centers(last, stopped)
        labels = self.assign(data, centers) if self.choices.labels == "final" else last.labels
        inertia, ran_out = self.inertia(data, centers, labels), not stopped
        if self.choices.inertia == "last-pass":  # KM-INERTIA
            inertia = self.inertia(data, last.before, self.assign(data, last.before))
        n_iter = self.n_iter(last, stopped)
        return Run(centers, labels, inertia, n_iter, ran_out and not self.makes_every_pass())

    def final_centers(self, last: Pass, stopped: bool) -> Points:
        """KM-FINISH: the update that met the stop rule is kept, or discarded."""
        return last.before if stopped and self.choices.last_update == "discarded" else last.after

    def n_iter(self, last: Pass, stopped: bool) -> int:
        """KM-ITERATIONS: the passes made, with or without the one that met the stop rule."""
        return last.number - (stopped and not self.choices.counts_stopping_pass)

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        """KM-INERTIA: the rows' squared distances to their centres, times their masses, summed."""
        return float(data.weighed(data.squared_to_own(centers, labels)).sum())

    def better(self, earlier: Run, later: Run) -> Run:
        """KM-RESTARTS: the lowest inertia, the earliest on a tie."""
        return later if later.inertia < earlier.inertia else earlier

    def predict(self, data: Data, centers: Points) -> Indices:
        """KM-PREDICT: new rows are assigned as the fitted rows were."""
        return self.assign(data, centers)
