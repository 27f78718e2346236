"""Mistakes in assigning, updating and stopping."""

import math

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Pass, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


@CATALOGUE.add("kmeans-tie-to-highest", "KM-ASSIGN", defensible=True)
class TieToHighest(Choosing, tie="highest"):
    """A row that is equally near to two centres goes to the higher number."""


@CATALOGUE.add("kmeans-manhattan", "KM-ASSIGN")
class Manhattan(Rules):
    """Rows are assigned by Manhattan distance."""

    def assign(self, data: Data, centers: Points) -> Indices:
        return np.asarray(np.argmin([np.abs(data.points - c).sum(axis=1) for c in centers], axis=0))


@CATALOGUE.add("kmeans-median", "KM-UPDATE")
class Median(Rules):
    """A centre moves to its rows' median."""

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        moved = super().update(data, centers, labels)
        for center in np.unique(labels):
            moved[center] = np.median(data.points[labels == center], axis=0)
        return moved


@CATALOGUE.add("kmeans-old-centre-in-mean", "KM-UPDATE", defensible=True)
class OldCenterInMean(Choosing, counts_old_center=True):
    """The old centre counts as one more row in the mean."""


@CATALOGUE.add("kmeans-repeats-count-once", "KM-UPDATE")
class RepeatsCountOnce(Rules):
    """A repeated row counts only once in its cluster's mean."""

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        moved = super().update(data, centers, labels)
        for center in np.unique(labels):
            moved[center] = np.unique(data.points[labels == center], axis=0).mean(axis=0)
        return moved


@CATALOGUE.add("kmeans-empty-stays", "KM-EMPTY", defensible=True)
class EmptyStays(Choosing, empty="stays"):
    """A centre with no rows stays where it is."""


@CATALOGUE.add("kmeans-empty-to-origin", "KM-EMPTY")
class EmptyToOrigin(Rules):
    """A centre with no rows moves to the origin."""

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        means, counts = data.means(labels, len(centers))
        return np.where(counts[:, None] > 0, means, 0.0)


@CATALOGUE.add("kmeans-farthest-from-new-centre", "KM-EMPTY", defensible=True)
class FarthestFromNewCenter(Rules):
    """The farthest row is measured from the centres after the update, and not before it."""

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        return super().reseed(data, labels, means, empty, data.squared_to_own(means, labels))


@CATALOGUE.add("kmeans-farthest-tie-to-last", "KM-EMPTY", defensible=True)
class FarthestTieToLast(Rules):
    """Of equally far rows, an empty cluster takes the last."""

    def farthest(self, squared: Distances, count: int) -> Indices:
        return len(squared) - 1 - super().farthest(squared[::-1], count)


@CATALOGUE.add("kmeans-empties-share-a-row", "KM-EMPTY", defensible=True)
class EmptiesShareARow(Choosing, empty="same-farthest"):
    """Several empty clusters all take the same row, as in the rustyml profile."""


@CATALOGUE.add("kmeans-taken-row-leaves", "KM-EMPTY", defensible=True)
class TakenRowLeaves(Choosing, empty="farthest-leaves"):
    """The row that an empty cluster takes leaves its old mean, as in the sklearn profile."""


@CATALOGUE.add("kmeans-emptied-copies-a-sum", "KM-EMPTY", "sklearn")
class EmptiedCopiesASum(Rules):
    """A cluster left without rows copies the largest one's centred sum, before it is divided."""

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        members = labels.copy()
        if squared.any():
            members[self.farthest(squared, len(empty))] = empty
        means, counts = data.means(members, len(means))
        largest, middle = counts.argmax(), data.points.mean(axis=0)
        for center in np.flatnonzero(counts == 0):
            times = counts[largest] if center < largest else 1
            means[center] = middle + (means[largest] - middle) * times
        return means


@CATALOGUE.add("kmeans-strict-stop", "KM-STOP", defensible=True)
class StrictStop(Rules):
    """The stop test uses < where it needs <=."""

    def has_converged(self, last: Pass, tolerance: float) -> bool:
        return super().has_converged(last, math.nextafter(tolerance, -1))


@CATALOGUE.add("kmeans-shift-not-squared", "KM-STOP", defensible=True)
class ShiftNotSquared(Rules):
    """The shift is a distance, and not its square."""

    def shift(self, last: Pass) -> float:
        return math.sqrt(super().shift(last))


@CATALOGUE.add("kmeans-largest-shift", "KM-STOP", defensible=True)
class LargestShift(Choosing, shift="largest"):
    """The shift is that of the centre which moved most, and not the sum over all."""


@CATALOGUE.add("kmeans-reseeding-is-no-shift", "KM-STOP", defensible=True)
class ReseedingIsNoShift(Rules):
    """The move of an empty cluster is left out of the shift."""

    def shift(self, last: Pass) -> float:
        return float(np.square(last.after - last.before)[np.unique(last.labels)].sum())


@CATALOGUE.add("kmeans-tol-ignored", "KM-TOL")
class TolIgnored(Rules):
    """tol is ignored: a run goes on until nothing moves."""

    def tolerance(self, data: Data) -> float:
        return 0.0


@CATALOGUE.add("kmeans-absolute-tol", "KM-TOL", defensible=True)
class AbsoluteTol(Choosing, tolerance="squared-distance"):
    """tol is not scaled by the data's variance."""


@CATALOGUE.add("kmeans-sample-variance", "KM-TOL", defensible=True)
class SampleVariance(Rules):
    """The variance is divided by n - 1, and not by n."""

    def tolerance(self, data: Data) -> float:
        return super().tolerance(data) * len(data.points) / max(1, len(data.points) - 1)


@CATALOGUE.add("kmeans-summed-variance", "KM-TOL", defensible=True)
class SummedVariance(Rules):
    """The columns' variances are summed, and not averaged."""

    def tolerance(self, data: Data) -> float:
        return self.tol * float(data.variances.sum())


@CATALOGUE.add("kmeans-one-pass-more", "KM-LIMIT", defensible=True)
class OnePassMore(Rules):
    """A run may make max_iter + 1 passes."""

    def passes_allowed(self) -> int:
        return super().passes_allowed() + 1


@CATALOGUE.add("kmeans-ten-passes", "KM-LIMIT")
class TenPasses(Rules):
    """A run never makes more than 10 passes."""

    def passes_allowed(self) -> int:
        return min(super().passes_allowed(), 10)
