"""Mistakes in labels, noise, counts and prediction."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Counts, Distances, Indices, Mask, Points
from meanshift_reference.climbing import Watcher
from meanshift_reference.fast import neighbors
from meanshift_reference.flat.rules import NOISE, Clustering, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import EachCenter, manhattan


@CATALOGUE.add("label-by-basin", "MS-LABEL", defensible=True)
class LabelByBasin(Choosing, labels="climb"):
    """A row takes the label of the place where its climb ended, not of its nearest centre."""


@CATALOGUE.add("label-by-nearest-seed", "MS-LABEL", defensible=True)
class LabelByNearestSeed(Rules):
    """A row takes the label of its nearest seed, as in Accord.NET, not of its nearest centre."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        seeds, _ = neighbors.nearest(self.choose_seeds(points), points)
        labels, _ = neighbors.nearest(found.centers, found.climbs.ends[seeds])
        labels = np.where(found.labels < 0, NOISE, labels)
        return replace(found, labels=labels, counts=self.count(labels, found.centers))


@CATALOGUE.add("label-ties-to-highest", "MS-LABEL", defensible=True)
class LabelTiesToHighest(Rules):
    """A row that is equally near two centres takes the higher number, not the lower."""

    def label(self, points: Points, centers: Points) -> Indices:
        labels = super().label(points, centers[::-1])
        return np.where(labels < 0, labels, len(centers) - 1 - labels)


@CATALOGUE.add("label-by-first-within-reach", "MS-LABEL")
class LabelByFirstWithinReach(EachCenter):
    """A row takes the first centre within h, though a later one may be nearer."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        squared = super().to_center(rows, center)
        return np.where(squared <= self.bandwidth * self.bandwidth, 0, squared)


@CATALOGUE.add("manhattan-labels", "MS-LABEL")
class ManhattanLabels(EachCenter):
    """Labels go by the sum of absolute differences, where they need the Euclidean distance."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return manhattan(rows, center)


@CATALOGUE.add("labels-in-order-of-appearance", "MS-LABEL")
class LabelsInOrderOfAppearance(Rules):
    """Labels are renumbered but the centres are not, so a label points to the wrong centre."""

    def label(self, points: Points, centers: Points) -> Indices:
        labels = super().label(points, centers)
        numbers = {old: new for new, old in enumerate(dict.fromkeys(labels[labels >= 0].tolist()))}
        return np.array([numbers.get(label, NOISE) for label in labels.tolist()])


@CATALOGUE.add("labels-from-one", "MS-LABEL")
class LabelsFromOne(Rules):
    """Labels count from 1, but the first centre has the number 0."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        return replace(found, labels=found.labels + (found.labels >= 0))

    def predict(self, points: Points, centers: Points) -> Indices:
        labels = super().predict(points, centers)
        return labels + (labels >= 0)


@CATALOGUE.add("nearest-search-starts-finite", "MS-LABEL")
class NearestSearchStartsFinite(EachCenter):
    """The search for the nearest centre starts from a large constant, not from infinity."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return np.minimum(super().to_center(rows, center), 1e30)


@CATALOGUE.add("noise-as-cluster-count", "MS-NOISE")
class NoiseAsClusterCount(Rules):
    """Noise is labelled with the number of clusters, where it needs -1."""

    def label(self, points: Points, centers: Points) -> Indices:
        labels = super().label(points, centers)
        return np.where(labels == NOISE, len(centers), labels)

    def count(self, labels: Indices, centers: Points) -> Counts:
        return super().count(labels, centers)[: len(centers)]


@CATALOGUE.add("noise-at-the-bandwidth", "MS-NOISE", defensible=True)
class NoiseAtTheBandwidth(Rules):
    """The noise test uses >= where it needs >."""

    def is_noise(self, squared: Distances) -> Mask:
        return super().is_noise(np.nextafter(squared, np.inf))


@CATALOGUE.add("noise-bandwidth-not-squared", "MS-NOISE")
class NoiseBandwidthNotSquared(Rules):
    """The noise test compares a squared distance with h, where it needs h squared."""

    def is_noise(self, squared: Distances) -> Mask:
        return (squared > self.bandwidth) & (not self.cluster_all)


@CATALOGUE.add("noise-with-slack", "MS-NOISE", defensible=True)
class NoiseWithSlack(Rules):
    """The noise test allows a small relative slack, so a row just beyond h keeps its label."""

    def is_noise(self, squared: Distances) -> Mask:
        return super().is_noise(squared / (1 + 1e-9))


@CATALOGUE.add("cluster-all-ignored", "MS-NOISE")
class ClusterAllIgnored(Rules):
    """No row is ever noise, even with cluster_all off."""

    def is_noise(self, squared: Distances) -> Mask:
        return np.zeros(len(squared), bool)


@CATALOGUE.add("noise-despite-cluster-all", "MS-NOISE")
class NoiseDespiteClusterAll(Rules):
    """Far rows are labelled -1 even with cluster_all on."""

    def is_noise(self, squared: Distances) -> Mask:
        return squared > self.bandwidth * self.bandwidth


@CATALOGUE.add("counts-are-intensities", "MS-COUNTS", defensible=True)
class CountsAreIntensities(Rules):
    """The counts are the modes' intensities, where they should be the rows with each label."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        modes = self.modes(found.climbs)
        kept, _ = neighbors.nearest(modes.positions, found.centers)
        return replace(found, counts=modes.intensities[kept])


@CATALOGUE.add("noise-counted", "MS-COUNTS")
class NoiseCounted(Rules):
    """Noise is counted with the last cluster, since -1 is used as an index."""

    def count(self, labels: Indices, centers: Points) -> Counts:
        return super().count(labels % len(centers), centers)


@CATALOGUE.add("centres-without-rows-dropped", "MS-COUNTS", defensible=True)
class CentersWithoutRowsDropped(Rules):
    """A centre that is no row's nearest is dropped, but it must stay, with the count 0."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        centers = found.centers[found.counts > 0] if found.counts.any() else found.centers
        labels = self.label(points, centers)
        return replace(found, centers=centers, labels=labels, counts=self.count(labels, centers))


@CATALOGUE.add("centres-are-cluster-means", "MS-SUPPRESS", defensible=True)
class CentersAreClusterMeans(Rules):
    """Each centre is replaced by the mean of its cluster, but it must stay the mode."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        for label in np.flatnonzero(np.isin(np.arange(len(found.centers)), found.labels)):
            found.centers[label] = points[found.labels == label].mean(axis=0)
        return found


@CATALOGUE.add("predict-without-noise", "MS-PREDICT", defensible=True)
class PredictWithoutNoise(Choosing, predicts_noise=False):
    """predict never gives -1, as in scikit-learn, but it must follow cluster_all."""


@CATALOGUE.add("predict-with-noise", "MS-PREDICT", "sklearn", defensible=True)
class PredictWithNoise(Choosing, predicts_noise=True):
    """predict gives -1 with cluster_all off, but in this profile it never does."""


@CATALOGUE.add("predict-ties-to-highest", "MS-PREDICT", defensible=True)
class PredictTiesToHighest(Rules):
    """In predict alone, a tie between two centres goes to the higher number."""

    def predict(self, points: Points, centers: Points) -> Indices:
        labels = super().predict(points, centers[::-1])
        return np.where(labels < 0, labels, len(centers) - 1 - labels)


@CATALOGUE.add("predict-noise-at-the-bandwidth", "MS-PREDICT", defensible=True)
class PredictNoiseAtTheBandwidth(Rules):
    """In predict alone, a row at exactly h from its centre is noise."""

    def predict(self, points: Points, centers: Points) -> Indices:
        return replace(self, bandwidth=np.nextafter(self.bandwidth, 0)).label(points, centers)


@CATALOGUE.add("predict-by-nearest-row", "MS-PREDICT", defensible=True)
class PredictByNearestRow(MeanShift):
    """predict copies the label of the nearest fitted row, where it needs the nearest centre."""

    def _remember_columns(self, X: ArrayLike, points: Points) -> None:
        super()._remember_columns(X, points)
        self.rows_ = points

    def predict(self, X: ArrayLike) -> Indices:
        labels = super().predict(X)
        rows, _ = neighbors.nearest(self.rows_, self._as_new_points(X))
        return np.where(labels < 0, labels, self.labels_[rows])


@CATALOGUE.add("predict-estimates-again", "MS-PREDICT")
class PredictEstimatesAgain(MeanShift):
    """predict estimates a bandwidth from the new rows, but it must use that of the fit."""

    def predict(self, X: ArrayLike) -> Indices:
        points = self._as_new_points(X)
        bandwidth = self.bandwidth or self.estimate_type(choices=self.choices).estimate(points)
        return self.rules(bandwidth, points.shape[1]).predict(points, self.cluster_centers_)


@CATALOGUE.add("predict-broadcasts-one-column", "MS-PREDICT")
class PredictBroadcastsOneColumn(MeanShift):
    """predict repeats a single column to the fitted width, but it must refuse such rows."""

    def predict(self, X: ArrayLike) -> Indices:
        columns = getattr(self, "n_features_in_", 1) if np.shape(X)[1] == 1 else 1
        return super().predict(np.repeat(X, columns, axis=1))


@CATALOGUE.add("predict-drops-columns", "MS-PREDICT")
class PredictDropsColumns(MeanShift):
    """predict ignores extra columns, but it must refuse them."""

    def predict(self, X: ArrayLike) -> Indices:
        return super().predict(np.asarray(X)[:, : getattr(self, "n_features_in_", None)])


@CATALOGUE.add("predict-before-fit", "MS-PREDICT")
class PredictBeforeFit(MeanShift):
    """predict answers before any fit, where it must refuse."""

    def predict(self, X: ArrayLike) -> Indices:
        if not hasattr(self, "cluster_centers_"):
            return np.zeros(np.shape(X)[0], np.intp)
        return super().predict(X)
