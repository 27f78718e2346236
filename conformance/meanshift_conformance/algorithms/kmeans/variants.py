"""Correct variants of k-means: other arithmetic and other random streams. None may ever fail."""

import math
import random
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.kmeans.chosen import ChosenRules
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules, Run, Watcher
from meanshift_reference.splitmix import SplitMix64

from ...interface.catalogue import Catalogue

CATALOGUE = Catalogue("kmeans")


@CATALOGUE.add("kmeans-exact-sums")
class ExactSums(Data):
    """Each mean's sum is rounded once, and then multiplied by a reciprocal."""

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Distances]:
        totals = np.bincount(labels, self.weighed(np.ones(len(labels))), clusters)
        columns = self.weighed(self.columns)
        sums = [[math.fsum(line) for line in columns[:, labels == c]] for c in range(clusters)]
        return np.array(sums) * (1 / np.where(totals > 0, totals, 1))[:, None], totals.astype(float)


@CATALOGUE.add("kmeans-running-means")
class RunningMeans(Data):
    """Each mean is updated row by row, from the last row to the first."""

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Distances]:
        means, totals = np.zeros((clusters, len(self.columns))), np.zeros(clusters)
        masses = self.weighed(np.ones(len(labels)))
        for row in np.flatnonzero(masses)[::-1]:
            label = labels[row]
            totals[label] += masses[row]
            means[label] += (self.points[row] - means[label]) * masses[row] / totals[label]
        return means, totals


@CATALOGUE.add("kmeans-rooted-distances")
class RootedDistances(Data):
    """Distances are compared after the root is taken, with the columns summed in reverse."""

    def nearest(self, centers: Points) -> Indices:
        squared = [np.square(self.points - center)[:, ::-1].sum(axis=1) for center in centers]
        return np.asarray(np.sqrt(squared).argmin(axis=0))


@CATALOGUE.add("kmeans-centred-data")
class CenteredData(Rules):
    """The column means are taken from the data first, and added to the centres at the end."""

    def fit(self, data: Data, seed: int, watch: Watcher | None = None) -> Run:
        middle = data.points.mean(axis=0)
        moved = self if self.init is None else replace(self, init=self.init - middle)
        run = super(CenteredData, moved).fit(
            type(data)(data.points - middle, data.masses), seed, watch
        )
        return replace(run, centers=run.centers + middle)


class Float32Data(Data):
    def __init__(self, points: Points, masses: Distances | None = None) -> None:
        super().__init__(_rounded(points), None if masses is None else _rounded(masses))
        self.narrow = self.points.astype(np.float32)

    def squared_to(self, others: Points) -> Distances:
        return np.asarray(np.square(self.narrow - others.astype(np.float32)).sum(axis=1), float)

    def nearest(self, centers: Points) -> Indices:
        return np.asarray(np.argmin([self.squared_to(center) for center in centers], axis=0))

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Distances]:
        sums = np.zeros((clusters, len(self.columns)), np.float32)
        masses = self.weighed(np.ones(len(labels))).astype(np.float32)
        np.add.at(sums, labels, self.narrow * masses[:, None])
        totals = np.bincount(labels, masses, clusters)
        return _rounded(sums / np.where(totals > 0, totals, 1)[:, None]), totals.astype(float)


def _rounded(points: Points) -> Points:
    return points.astype(np.float32).astype(np.float64)


@CATALOGUE.add("kmeans-float32", precision="float32")
class Float32(Rules):
    """Data, centres, distances and sums are all float32."""

    def fit(self, data: Data, seed: int, watch: Watcher | None = None) -> Run:
        narrow = self if self.init is None else replace(self, init=_rounded(self.init))
        return super(Float32, narrow).fit(Float32Data(data.points, data.masses), seed, watch)

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return super().draw(np.nan_to_num(weights, posinf=1e38), stream)

    def predict(self, data: Data, centers: Points) -> Indices:
        return super().predict(Float32Data(data.points), centers)


class Twister(SplitMix64):
    def __init__(self, seed: int) -> None:
        self.source = random.Random(seed)

    def next_word(self) -> int:
        return self.source.getrandbits(64)


@CATALOGUE.add("kmeans-mersenne-twister")
class MersenneTwister(Rules):
    """All restarts share one Mersenne Twister."""

    SPEC_STREAM = None

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        if self.init is not None:
            return [self.init]
        stream = Twister(seed)
        return [self.seeding(data, stream) for _ in range(self.n_init)]


@CATALOGUE.add("kmeans-rejection-draws")
class RejectionDraws(Rules):
    """Rows are drawn by rejection, and the inertia is summed cluster by cluster."""

    SPEC_STREAM = None

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        largest = weights.max()
        while True:
            row = stream.below(len(weights))
            if not largest > 0 or stream.uniform() * largest < weights[row]:
                return row

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        return float(np.bincount(labels, data.weighed(data.squared_to_own(centers, labels))).sum())


@CATALOGUE.add("kmeans-partial-sort", profile="sklearn")
class PartialSort(ChosenRules):
    """Empty clusters take the farthest rows in another order, as the sklearn profile allows."""

    SPEC_STREAM = None

    def farthest(self, squared: Distances, count: int) -> Indices:
        if self.choices.empty != "farthest-leaves":
            return super().farthest(squared, count)
        return np.argsort(squared, kind="stable")[-count:]
