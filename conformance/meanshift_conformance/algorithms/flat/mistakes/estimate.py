"""Mistakes in the bandwidth estimate, and in the way that a fit uses it."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Distances, Points, as_points
from meanshift_reference.flat.bandwidth import EstimateRules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import direct, first_of_each, kth, manhattan, single


@CATALOGUE.add("estimate-without-itself", "BW-ESTIMATE", defensible=True)
class EstimateWithoutItself(Choosing, counts_itself=False):
    """The estimate takes neighbour k + 1, but a row is its own first neighbour."""


@CATALOGUE.add("estimate-one-neighbour-short", "BW-ESTIMATE")
class EstimateOneNeighbourShort(EstimateRules):
    """The estimate takes neighbour k - 1, where it needs the k-th."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return super().kth_distances(rows, max(1, k - 1))


@CATALOGUE.add("estimate-of-squares", "BW-ESTIMATE")
class EstimateOfSquares(EstimateRules):
    """The estimate averages squared distances, and never takes their roots."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return np.square(super().kth_distances(rows, k))


@CATALOGUE.add("estimate-root-after-mean", "BW-ESTIMATE", defensible=True)
class EstimateRootAfterMean(EstimateRules):
    """The estimate takes the root of the mean square, but each root comes before the mean."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return np.asarray(np.sqrt(np.square(super().kth_distances(rows, k)).mean(keepdims=True)))


@CATALOGUE.add("estimate-by-median", "BW-ESTIMATE", defensible=True)
class EstimateByMedian(EstimateRules):
    """The estimate is the median of the k-th distances, where it needs their mean."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return np.asarray(np.median(super().kth_distances(rows, k), keepdims=True))


@CATALOGUE.add("estimate-of-all-k-neighbours", "BW-ESTIMATE", defensible=True)
class EstimateOfAllKNeighbours(EstimateRules):
    """The estimate averages a row's k nearest distances, where it needs only the k-th."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return np.array([np.sqrt(np.sort(direct(rows, row))[:k]).mean() for row in rows])


@CATALOGUE.add("estimate-by-pairwise-quantile", "BW-ESTIMATE", defensible=True)
class EstimateByPairwiseQuantile(EstimateRules):
    """The estimate is a quantile of all pairwise distances, not the mean k-th distance."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        pairs = np.sort(np.concatenate([direct(rows[:at], row) for at, row in enumerate(rows)]))
        return np.sqrt(pairs[int(len(pairs) * self.share) :][:1] if len(pairs) > 1 else [0.0])


@CATALOGUE.add("estimate-skips-repeats", "BW-ESTIMATE", defensible=True)
class EstimateSkipsRepeats(EstimateRules):
    """Repeated rows count as one neighbour in the estimate, but each copy must count."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        distinct = rows[first_of_each(rows)]
        return kth(direct, rows, distinct, min(k, len(distinct)))


@CATALOGUE.add("estimate-skips-zeros", "BW-ESTIMATE", defensible=True)
class EstimateSkipsZeros(EstimateRules):
    """A k-th distance of 0 is left out of the mean, but every row must count."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        distances = super().kth_distances(rows, k)
        return distances[distances > 0] if distances.any() else distances


@CATALOGUE.add("manhattan-estimate", "BW-ESTIMATE")
class ManhattanEstimate(EstimateRules):
    """The estimate adds absolute differences, where it needs the Euclidean distance."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return kth(manhattan, rows, rows, k)


@CATALOGUE.add("zero-estimate-replaced", "BW-ESTIMATE", defensible=True)
class ZeroEstimateReplaced(EstimateRules):
    """An estimate of 0 is replaced by 1, but it must be returned as it is."""

    def estimate(self, X: ArrayLike) -> float:
        return super().estimate(X) or 1.0


@CATALOGUE.add("k-rounded-up", "BW-K", defensible=True)
class KRoundedUp(EstimateRules):
    """k is rows times quantile rounded up, where it must be rounded down."""

    def k(self, n: int) -> int:
        return max(1, math.ceil(n * self.share))


@CATALOGUE.add("k-rounded-to-nearest", "BW-K", defensible=True)
class KRoundedToNearest(EstimateRules):
    """k is rows times quantile rounded to nearest, where it must be rounded down."""

    def k(self, n: int) -> int:
        return max(1, math.floor(n * self.share + 0.5))


@CATALOGUE.add("k-from-one-row-fewer", "BW-K", defensible=True)
class KFromOneRowFewer(EstimateRules):
    """k is taken from one row fewer than are used."""

    def k(self, n: int) -> int:
        return super().k(n - 1)


@CATALOGUE.add("k-at-least-two", "BW-K", defensible=True)
class KAtLeastTwo(EstimateRules):
    """k is raised to 2 to avoid an estimate of 0, but its least value is 1."""

    def k(self, n: int) -> int:
        return min(n, max(2, super().k(n)))


@CATALOGUE.add("k-of-zero-wraps", "BW-K")
class KOfZeroWraps(EstimateRules):
    """A k of 0 is not raised to 1, so the index -1 picks the farthest row."""

    def k(self, n: int) -> int:
        return super().k(n) if n * self.share >= 1 else n


@CATALOGUE.add("k-from-exact-product", "BW-K", defensible=True)
class KFromExactProduct(EstimateRules):
    """k comes from the exact product of rows and quantile, not from the float64 one."""

    def k(self, n: int) -> int:
        return max(1, math.floor(n * Fraction(self.share)))


@CATALOGUE.add("k-with-slack", "BW-K", defensible=True)
class KWithSlack(EstimateRules):
    """A small number is added to rows times quantile before it is rounded down."""

    def k(self, n: int) -> int:
        return max(1, math.floor(n * self.share + 1e-9))


@CATALOGUE.add("k-in-float32", "BW-K", defensible=True)
class KInFloat32(EstimateRules):
    """Rows times quantile is computed in float32, where it needs float64."""

    def k(self, n: int) -> int:
        return max(1, math.floor(single(n * single(self.share))))


@CATALOGUE.add("auto-with-other-quantile", "MS-AUTO", defensible=True)
class AutoWithOtherQuantile(MeanShift):
    """Without a bandwidth the fit estimates one with the quantile 0.2, as in mlpack, not 0.3."""

    def choose_bandwidth(self, points: Points) -> float:
        bandwidth = super().choose_bandwidth(points)
        estimator = self.estimate_type(0.2, choices=self.choices)
        return self.bandwidth or estimator.estimate(points) or bandwidth


@CATALOGUE.add("auto-accepts-zero", "MS-AUTO", defensible=True)
class AutoAcceptsZero(Choosing, zero_estimate="used"):
    """The fit goes on with an estimate of 0, as in scikit-learn, where it must refuse."""


@CATALOGUE.add("auto-from-seeds", "MS-AUTO")
class AutoFromSeeds(MeanShift):
    """The bandwidth is estimated from the given seeds, where it needs the rows."""

    def choose_bandwidth(self, points: Points) -> float:
        return super().choose_bandwidth(points if self.seeds is None else as_points(self.seeds))


@CATALOGUE.add("auto-from-a-sample", "MS-AUTO", defensible=True)
class AutoFromASample(MeanShift):
    """The fit estimates its bandwidth from at most 500 rows, where it needs all of them."""

    def choose_bandwidth(self, points: Points) -> float:
        return super().choose_bandwidth(self.estimate_type(n_samples=500).sample(points))


@CATALOGUE.add("quantile-ignored", "BW-K")
class QuantileIgnored(EstimateRules):
    """The quantile is always 0.3, whatever is given."""

    def k(self, n: int) -> int:
        return EstimateRules.k(replace(self, quantile=0.3), n)
