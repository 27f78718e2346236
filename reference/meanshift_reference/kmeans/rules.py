"""k-means in the standard profile, one method a clause.

The arithmetic is in `data.py`. Where other profiles differ, `chosen.py` overrides a method.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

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

    def fit(self, data: Data, seed: int, watch: Watcher | None = None) -> Run:
        """The algorithm: the best of several runs. The estimator calls `check` before it."""
        used = self.rows_used(data)
        starts = enumerate(self.starts(used, seed))
        runs = (self.run(used, centers, restart, watch) for restart, centers in starts)
        best = reduce(self.better, runs)
        return best if used is data else self.for_all_rows(data, best)

    def run(self, data: Data, centers: Points, restart: int, watch: Watcher | None) -> Run:
        """One run: passes from these centres, until they stop moving or the limit is reached."""
        tolerance = self.tolerance(data)
        for last in self.passes(data, centers, restart):
            if watch:
                watch(last)
            if stopped := self.has_converged(last, tolerance):
                break
        return self.finish(data, last, stopped)

    def passes(self, data: Data, centers: Points, restart: int) -> Iterator[Pass]:
        for number in range(1, self.passes_allowed() + 1):
            labels, moved = self.assign_and_update(data, centers)
            yield Pass(restart, number, centers, labels, moved)
            centers = moved

    def assign_and_update(self, data: Data, centers: Points) -> tuple[Indices, Points]:
        labels = self.assign(data, centers)
        return labels, self.update(data, centers, labels)

    def check(self, data: Data) -> None:
        """KM-INPUT, KM-RANGE: enough rows, and not so near that their squares underflow."""
        rows = self.rows_counted(data)
        if rows < self.n_clusters:
            which = " of positive weight" if rows < len(data.points) else ""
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

    def rows_counted(self, data: Data) -> int:
        """KM-WEIGHTS: a row that is repeated 0 times is not there."""
        return len(data.points) if data.masses is None else int(np.count_nonzero(data.masses))

    def rows_used(self, data: Data) -> Data:
        """KM-WEIGHTS: so the runs leave it out."""
        if data.masses is None or data.masses.all():
            return data
        return data.only(np.flatnonzero(data.masses))

    def for_all_rows(self, data: Data, run: Run) -> Run:
        """KM-WEIGHTS: but it gets a label."""
        labels = self.assign(data, run.centers)
        return replace(run, labels=labels, inertia=self.inertia(data, run.centers, labels))

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        """KM-INIT, KM-RESTARTS: one run from given centres, or else `n_init` seeded ones."""
        if self.init is not None:
            return [self.init]
        return (self.seeding(data, self.stream(seed, restart)) for restart in range(self.n_init))

    def stream(self, seed: int, restart: int) -> SplitMix64:
        """KM-STREAMS: each restart has a generator of its own."""
        return SplitMix64(mix((seed + restart * GAMMA) % WORD))

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        """KM-SEEDING: a row weighs its mass times its squared distance to the nearest centre."""
        rows, weights = [self.first_row(data, stream)], np.full(len(data.points), np.inf)
        while len(rows) < self.n_clusters:
            weights = data.lowered(weights, rows[-1])
            rows.append(self.next_row(data, weights, stream))
        return data.points[rows]

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        """KM-SEEDING: any row, with a chance in proportion to its mass."""
        if data.masses is None:
            return stream.below(len(data.points))
        return self.draw(data.masses, stream)

    def next_row(self, data: Data, weights: Distances, stream: SplitMix64) -> int:
        """KM-SEEDING: any row, with a chance in proportion to its weight, if some row has any."""
        return self.draw(weights if data.masses is None or weights.any() else data.masses, stream)

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        """KM-DRAW: the first row whose running sum exceeds a uniform share of the total."""
        sums = self.running_sums(weights)
        if sums[-1] == 0:
            return stream.below(len(weights))
        # Only with a subnormal total can the product round up to it.
        share = min(stream.uniform() * sums[-1], np.nextafter(sums[-1], 0))
        return int(sums.searchsorted(share, side="right"))

    def running_sums(self, weights: Distances) -> Distances:
        """KM-DRAW: the weights are added in row order."""
        return weights.cumsum()

    def assign(self, data: Data, centers: Points) -> Indices:
        """KM-ASSIGN: the nearest centre, the lowest number on a tie."""
        return data.nearest(centers)

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        """KM-UPDATE, KM-EMPTY: each centre moves to its rows' mean; one with none is reseeded."""
        means, totals = data.means(labels, len(centers))
        if totals.all():
            return means
        empty = np.flatnonzero(totals == 0)
        means[empty] = centers[empty]
        return self.reseed(data, labels, means, empty, data.squared_to_own(centers, labels))

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        """KM-EMPTY: they take the rows that are farthest from their old centres, by `squared`."""
        rows = self.farthest(squared, len(empty))
        if data.masses is not None:  # KM-WEIGHTS: a row may be taken as often as it is repeated
            rows = rows.repeat(np.ceil(data.masses[rows].clip(max=len(empty))).astype(int))
        means[empty] = data.points[rows[: len(empty)]]
        return means

    def farthest(self, squared: Distances, count: int) -> Indices:
        """KM-EMPTY: distinct rows, the farthest first, and the first row on a tie."""
        return np.argsort(-squared, kind="stable")[:count]

    def tolerance(self, data: Data) -> float:
        """KM-TOL: `tol` is a share of the columns' mean variance."""
        return self.tol * float(data.variances.mean())

    def shift(self, last: Pass) -> float:
        """KM-STOP: the squared moves of all centres, summed."""
        return float(np.square(last.after - last.before).sum())

    def has_converged(self, last: Pass, tolerance: float) -> bool:
        """KM-STOP: after a pass whose shift is at most the tolerance."""
        return self.shift(last) <= tolerance

    def passes_allowed(self) -> int:
        """KM-LIMIT: a run stops after `max_iter` passes, and still counts."""
        return self.max_iter

    def finish(self, data: Data, last: Pass, stopped: bool) -> Run:
        """KM-FINISH: the last update is kept, and the rows are assigned once more."""
        labels = self.assign(data, last.after)
        inertia = self.inertia(data, last.after, labels)
        return Run(last.after, labels, inertia, self.n_iter(last, stopped), ran_out=not stopped)

    def n_iter(self, last: Pass, stopped: bool) -> int:
        """KM-ITERATIONS: the passes made, whether or not the last one met the stop rule."""
        return last.number

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        """KM-INERTIA: the rows' squared distances to their centres, times their masses, summed."""
        return float(data.weighed(data.squared_to_own(centers, labels)).sum())

    def better(self, earlier: Run, later: Run) -> Run:
        """KM-RESTARTS: the lowest inertia, the earliest on a tie."""
        return later if later.inertia < earlier.inertia else earlier

    def predict(self, data: Data, centers: Points) -> Indices:
        """KM-PREDICT: new rows are assigned as the fitted rows were."""
        return self.assign(data, centers)
