"""Mistakes with sample weights."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import KMeans
from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules
from meanshift_reference.splitmix import SplitMix64

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .seeding import OwnStream


class Reweighing(KMeans):
    """It changes the sample weights before the fit."""

    def reweighed(self, weights: Distances) -> Distances:
        return weights

    def fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None, **more: Any
    ) -> Self:
        weights = None if sample_weight is None else self.reweighed(np.asarray(sample_weight))
        return super().fit(X, y, weights, **more)


@CATALOGUE.add("kmeans-weights-truncated", "KM-WEIGHTS")
class WeightsTruncated(Reweighing):
    """Sample weights of 1 and more lose their fractions."""

    def reweighed(self, weights: Distances) -> Distances:
        return np.where(weights >= 1, np.floor(weights), weights)


@CATALOGUE.add("kmeans-weights-normalized", "KM-WEIGHTS")
class WeightsNormalized(Reweighing):
    """Sample weights are scaled to a mean of 1, which changes the inertia."""

    def reweighed(self, weights: Distances) -> Distances:
        return weights / weights.mean() if weights.sum() > 0 else weights


@CATALOGUE.add("kmeans-negative-weights-accepted", "KM-WEIGHTS")
class NegativeWeightsAccepted(Reweighing):
    """A negative sample weight is taken for 0, and not refused."""

    def reweighed(self, weights: Distances) -> Distances:
        return np.maximum(weights, 0)


@CATALOGUE.add("kmeans-weights-overwritten", "KM-DETERMINISM")
class WeightsOverwritten(Reweighing):
    """The caller's sample weights are rescaled in place."""

    def reweighed(self, weights: Distances) -> Distances:
        original = weights.copy()
        weights /= 2
        return original


@CATALOGUE.add("kmeans-seeding-ignores-weights", "KM-WEIGHTS")
class SeedingIgnoresWeights(OwnStream):
    """k-means++ draws as if every sample weight were 1."""

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        return super().seeding(Data(data.points), stream)


@CATALOGUE.add("kmeans-first-row-ignores-weights", "KM-WEIGHTS")
class FirstRowIgnoresWeights(OwnStream):
    """The first centre is drawn as if every sample weight were 1."""

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        return stream.below(len(data.points))


@CATALOGUE.add("kmeans-means-ignore-weights", "KM-WEIGHTS")
class MeansIgnoreWeights(Rules):
    """A centre moves to the plain mean of its rows, whatever their sample weights."""

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        return super().update(Data(data.points), centers, labels)


@CATALOGUE.add("kmeans-inertia-ignores-weights", "KM-WEIGHTS")
class InertiaIgnoresWeights(Rules):
    """The inertia counts each row once, whatever its sample weight."""

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        return super().inertia(Data(data.points), centers, labels)


@CATALOGUE.add("kmeans-weights-only-in-sums", "KM-WEIGHTS")
class WeightsOnlyInSums(Choosing, sample_weight="sums-only"):
    """The tolerance and empty clusters ignore sample weights, as in the sklearn profile."""
