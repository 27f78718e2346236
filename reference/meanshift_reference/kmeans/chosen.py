"""k-means under any profile: each departure from the standard rules, by clause."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Distances, Indices, Points
from ..choices.kmeans import KMeansChoices
from ..splitmix import SplitMix64
from . import empties
from .data import Data
from .rules import Pass, Rules, Run, Watcher


class PassWithSameLabels(Pass):
    """It changed no label, under a profile in which that stops the run."""


@dataclass(frozen=True)
class ChosenRules(Rules):
    """`chance` makes the draws that the specification leaves to an implementation."""

    choices: KMeansChoices = field(default_factory=KMeansChoices)
    in_float32: bool = False
    chance: SplitMix64 = field(default_factory=lambda: SplitMix64(0))

    def run(self, data: Data, centers: Points, restart: int, watch: Watcher | None) -> Run:
        return super().run(data, self.stored(centers), restart, watch)

    def passes(self, data: Data, centers: Points, restart: int) -> Iterator[Pass]:
        """KM-STOP: unchanged labels may stop a run, or nothing but the limit may."""
        labels = None
        for made in super().passes(data, centers, restart):
            if self.choices.stops_on_labels and labels is not None:
                made = PassWithSameLabels(**vars(made)) if (made.labels == labels).all() else made
            yield made
            if self.makes_every_pass() and np.array_equal(made.after, made.before):
                return  # the rest would repeat this one, and `finish` counts them
            labels = made.labels

    def assign_and_update(self, data: Data, centers: Points) -> tuple[Indices, Points]:
        """KM-EMPTY: an empty cluster may be given a row before the update."""
        if self.choices.empty in empties.BEFORE_UPDATE:
            labels = self.assign(data, centers)
            labels = empties.BEFORE_UPDATE[self.choices.empty](data, centers, labels)
            means = self.update(data, centers, labels)
        else:
            labels, means = super().assign_and_update(data, centers)
        return labels, self.stored(self.with_old(data, centers, labels, means))

    def stored(self, centers: Points) -> Points:
        """KM-TYPES: where float32 data stays float32, so do its centres."""
        if not self.in_float32:
            return centers
        largest = float(np.finfo(np.float32).max)
        return centers.clip(-largest, largest).astype(np.float32).astype(np.float64)

    def rows_counted(self, data: Data) -> int:
        """KM-WEIGHTS: weights may act on the sums alone, so that a row of weight 0 counts."""
        if self.choices.sample_weight == "sums-only":
            return len(data.points)
        return super().rows_counted(data)

    def rows_used(self, data: Data) -> Data:
        """KM-INPUT: the runs may use only a sample of the rows."""
        most = self.choices.rows_per_center * self.n_clusters
        if self.choices.sample_weight == "repeats" or 0 < most < len(data.points):
            data = super().rows_used(data)
        if 0 < most < len(data.points):
            return data.only(np.array(self.chance.subset(len(data.points), most)))
        return data

    def for_all_rows(self, data: Data, run: Run) -> Run:
        """KM-INERTIA: that of the last pass covers only the rows that the pass used."""
        whole = super().for_all_rows(data, run)
        return replace(whole, inertia=run.inertia) if self.choices.inertia == "last-pass" else whole

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        """KM-INIT: exactly k rows may be the start, whatever else is given."""
        if self.choices.copies_k_rows and len(data.points) == self.n_clusters:
            return [data.points.copy()]
        return super().starts(data, seed)

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        """KM-SEEDING: uniform seeding leaves the distance out of a row's weight."""
        if self.choices.seeding not in ("uniform", "uniform-with-repeats"):
            return super().seeding(data, stream)
        rows, weights = [self.first_row(data, stream)], data.weighed(np.ones(len(data.points)))
        while len(rows) < self.n_clusters:
            if self.choices.seeding == "uniform":
                weights = np.where(np.arange(len(weights)) == rows[-1], 0, weights)
            rows.append(self.next_row(data, weights, stream))
        return data.points[rows]

    def next_row(self, data: Data, weights: Distances, stream: SplitMix64) -> int:
        """KM-SEEDING: of its several draws, greedy seeding takes the first best one."""
        if self.choices.seeding == "own":  # any rule may stand for it
            return int(weights.argmax())
        draw = super().next_row
        if self.choices.seeding != "greedy":
            return draw(data, weights, stream)
        drawn = [draw(data, weights, stream) for _ in range(self.greedy_draws())]
        return data.lowers_most(weights, drawn)

    def greedy_draws(self) -> int:
        return self.choices.greedy_draws or 2 + math.floor(math.log(self.n_clusters))

    def assign(self, data: Data, centers: Points) -> Indices:
        """KM-ASSIGN: the highest number may win a tie."""
        if self.choices.tie == "highest":
            return len(centers) - 1 - super().assign(data, centers[::-1])
        return super().assign(data, centers)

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
        """KM-EMPTY: the other places for an empty cluster. Under any other option it stays."""
        match self.choices.empty:
            case "farthest":
                return super().reseed(self.as_repeats(data), labels, means, empty, squared)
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

    def as_repeats(self, data: Data) -> Data:
        """KM-WEIGHTS: the data without its weights, if they act on the sums alone."""
        if data.masses is not None and self.choices.sample_weight == "sums-only":
            return Data(data.points)
        return data

    def tolerance(self, data: Data) -> float:
        """KM-TOL: `tol` may be in the data's units, or there may be no such test."""
        match self.choices.tolerance:
            case "relative":
                return super().tolerance(self.as_repeats(data))
            case "squared-distance":
                return self.tol
            case "distance":
                return self.tol * self.tol
            case "none":
                return -math.inf

    def shift(self, last: Pass) -> float:
        """KM-STOP: only the centre that moved most may count."""
        if self.choices.shift == "largest":
            return float(np.square(last.after - last.before).sum(axis=1).max())
        return super().shift(last)

    def has_converged(self, last: Pass, tolerance: float) -> bool:
        """KM-STOP: a pass that changed no label may stop a run too."""
        return isinstance(last, PassWithSameLabels) or super().has_converged(last, tolerance)

    def makes_every_pass(self) -> bool:
        """KM-STOP: with neither test, only the limit ends a run."""
        return self.choices.tolerance == "none" and not self.choices.stops_on_labels

    def passes_allowed(self) -> int:
        """KM-LIMIT: the start may count as a pass."""
        limit = super().passes_allowed()
        return max(1, limit - 1) if self.choices.limit_counts_start else limit

    def finish(self, data: Data, last: Pass, stopped: bool) -> Run:
        """KM-FINISH, KM-INERTIA: the centres, the labels or the inertia may be a pass behind."""
        if stopped and self.choices.last_update == "discarded":
            last = replace(last, after=last.before)
        if not stopped and self.makes_every_pass():
            last = replace(last, number=self.passes_allowed())
        run = super().finish(data, last, stopped)
        if self.choices.labels == "last-pass":
            inertia = self.inertia(data, run.centers, last.labels)
            run = replace(run, labels=last.labels, inertia=inertia)
        if self.choices.inertia == "last-pass":
            inertia = self.inertia(data, last.before, self.assign(data, last.before))
            run = replace(run, inertia=inertia)
        return replace(run, ran_out=False) if self.makes_every_pass() else run

    def n_iter(self, last: Pass, stopped: bool) -> int:
        """KM-ITERATIONS: the pass that met the stop rule may go uncounted."""
        passes = super().n_iter(last, stopped)
        return passes - 1 if stopped and not self.choices.counts_stopping_pass else passes
