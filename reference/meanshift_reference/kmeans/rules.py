"""k-means in the `standard` profile, one method a clause."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, TypeAlias

import numpy as np

from ..arrays import SMALLEST_LENGTH, Distances, Indices, Points
from ..errors import InvalidInputError
from ..splitmix import GAMMA, WORD, SplitMix64, mix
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
    n_clusters: int = 8
    max_iter: int = 300
    tol: float = 1e-4
    n_init: int = 10
    init: Points | None = None

    allows_zero_tol: ClassVar[bool] = False

    def fit(self, data: Data, seed: int, watch: Watcher | None = None) -> Run:
        starts = enumerate(self.starts(data, seed))
        runs = (self.run(data, centers, restart, watch) for restart, centers in starts)
        return reduce(self.better, runs)

    def run(self, data: Data, centers: Points, restart: int, watch: Watcher | None) -> Run:
        tolerance, previous = self.tolerance(data), None
        for number in range(1, self.passes_allowed() + 1):
            labels = self.assign(data, centers)
            last = Pass(restart, number, centers, labels, self.update(data, centers, labels))
            if watch:
                watch(last)
            if stopped := self.has_converged(last, previous, tolerance):
                break
            centers, previous = last.after, last
        return self.finish(data, last, stopped)

    def check(self, data: Data) -> None:
        """KM-INPUT, KM-RANGE: enough rows, and not so near that their squares underflow."""
        if len(data.points) < self.n_clusters:
            raise InvalidInputError(
                f"n_clusters is {self.n_clusters}, but X has only {len(data.points)} rows"
            )
        extent = (data.high - data.low).max()
        if extent == 0 and self.init is not None:
            extent = min((gap for gap in np.abs(self.init - data.low).max(1) if gap), default=0)
        if 0 < extent < SMALLEST_LENGTH:
            raise InvalidInputError(
                f"all rows lie less than {SMALLEST_LENGTH:g} apart, so their squared distances"
                " may underflow; rescale the data"
            )

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        """KM-INIT, KM-RESTARTS: one run from given centres, or else `n_init` seeded ones."""
        if self.init is not None:
            return [self.init]
        return (self.seeding(data, self.stream(seed, restart)) for restart in range(self.n_init))

    def stream(self, seed: int, restart: int) -> SplitMix64:
        """KM-STREAMS: each restart has a generator of its own."""
        return SplitMix64(mix((seed + restart * GAMMA) % WORD))

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        """KM-SEEDING: k-means++. A row's weight is its squared distance to the nearest centre."""
        rows, weights = [self.first_row(data, stream)], np.full(len(data.points), np.inf)
        while len(rows) < self.n_clusters:
            weights = np.minimum(weights, data.squared_to_row(rows[-1]))
            rows.append(self.next_row(data, weights, stream))
        return data.points[rows]

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        """KM-SEEDING: any row, with equal chances."""
        return stream.below(len(data.points))

    def next_row(self, data: Data, weights: Distances, stream: SplitMix64) -> int:
        """KM-SEEDING: one weighted draw."""
        return self.draw(weights, stream)

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        """KM-DRAW: the first row whose running sum exceeds a uniform share of the total."""
        sums = weights.cumsum()
        if sums[-1] == 0:
            return stream.below(len(weights))
        # Only with a subnormal total can the product round up to it.
        share = min(stream.uniform() * sums[-1], np.nextafter(sums[-1], 0))
        return int(sums.searchsorted(share, side="right"))

    def assign(self, data: Data, centers: Points) -> Indices:
        """KM-ASSIGN: the nearest centre, the lowest number on a tie."""
        return data.nearest(centers)

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        """KM-UPDATE, KM-EMPTY: each centre moves to its rows' mean; one with none is reseeded."""
        means, counts = data.means(labels, len(centers))
        if counts.all():
            return means
        empty = np.flatnonzero(counts == 0)
        return self.reseed(data, labels, means, empty, data.squared_to_own(centers, labels))

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        """KM-EMPTY: empty clusters take the farthest rows, which stay in their old means."""
        means[empty] = data.points[self.farthest(squared, len(empty))]
        return means

    def farthest(self, squared: Distances, count: int) -> Indices:
        """KM-EMPTY: distinct rows, the farthest first, and the first row on a tie."""
        return np.argsort(-squared, kind="stable")[:count]

    def tolerance(self, data: Data) -> float:
        """KM-TOL: `tol` times the mean of the columns' population variances."""
        return self.tol * float(data.variances.mean())

    def shift(self, last: Pass) -> float:
        """KM-STOP: the squared moves of all centres, summed."""
        return float(np.square(last.after - last.before).sum())

    def has_converged(self, last: Pass, previous: Pass | None, tolerance: float) -> bool:
        """KM-STOP: a run stops after a pass whose shift is at most the tolerance."""
        return self.shift(last) <= tolerance

    def passes_allowed(self) -> int:
        """KM-LIMIT: a run stops after `max_iter` passes, and still counts."""
        return self.max_iter

    def finish(self, data: Data, last: Pass, stopped: bool) -> Run:
        """KM-FINISH: assign once more, so that labels and inertia describe the stored centres."""
        centers = self.final_centers(last, stopped)
        labels = self.assign(data, centers)
        inertia = self.inertia(data, centers, labels)
        return Run(centers, labels, inertia, self.n_iter(last), ran_out=not stopped)

    def final_centers(self, last: Pass, stopped: bool) -> Points:
        """KM-FINISH: the last update is kept."""
        return last.after

    def n_iter(self, last: Pass) -> int:
        """KM-ITERATIONS: the passes made, the last one included."""
        return last.number

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        """KM-INERTIA: the squared distances from the rows to their centres, summed."""
        return float(data.squared_to_own(centers, labels).sum())

    def better(self, earlier: Run, later: Run) -> Run:
        """KM-RESTARTS: the lowest inertia, the earliest on a tie."""
        return later if later.inertia < earlier.inertia else earlier

    def predict(self, data: Data, centers: Points) -> Indices:
        """KM-PREDICT: new rows are assigned as the fitted rows were."""
        return self.assign(data, centers)
