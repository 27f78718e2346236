"""Lost precision, and limits on size."""

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules

from .catalogue import CATALOGUE

BLOCK = 256


def _nearest_by_identity(points: Points, centers: Points) -> Indices:
    scores = [np.square(center).sum() - 2 * (points * center).sum(axis=1) for center in centers]
    return np.asarray(np.argmin(scores, axis=0))


@CATALOGUE.add("kmeans-norm-identity", "KM-RANGE")
class NormIdentity(Rules):
    """Distances come from |x|² - 2x·c + |c|², which cancels far from the origin."""

    def assign(self, data: Data, centers: Points) -> Indices:
        return _nearest_by_identity(data.points, centers)


@CATALOGUE.add("kmeans-predict-by-identity", "KM-RANGE")
class PredictByIdentity(Rules):
    """In predict, distances come from |x|² - 2x·c + |c|², which cancels far from the origin."""

    def predict(self, data: Data, centers: Points) -> Indices:
        return _nearest_by_identity(data.points, centers)


@CATALOGUE.add("kmeans-inertia-by-identity", "KM-RANGE")
class InertiaByIdentity(Rules):
    """The inertia comes from |x|² - 2x·c + |c|², which cancels for tight clusters."""

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        rows, own = data.points, centers[labels]
        return float(np.maximum((rows * rows - 2 * rows * own + own * own).sum(axis=1), 0).sum())


@CATALOGUE.add("kmeans-one-pass-variance", "KM-RANGE")
class OnePassVariance(Rules):
    """The variance is the mean square less the squared mean, which cancels far from the origin."""

    def tolerance(self, data: Data) -> float:
        variances = np.square(data.points).mean(axis=0) - np.square(data.points.mean(axis=0))
        return self.tol * max(0.0, float(variances.mean()))


@CATALOGUE.add("kmeans-tolerance-floor", "KM-RANGE")
class ToleranceFloor(Rules):
    """A small constant is added to the tolerance, which stops runs on small-scale data early."""

    def tolerance(self, data: Data) -> float:
        return super().tolerance(data) + 1e-12


@CATALOGUE.add("kmeans-float32-centres", "KM-TYPES")
class Float32Centers(Rules):
    """Centres are stored in float32, though the backend declares float64."""

    def update(self, data: Data, centers: Points, labels: Indices) -> Points:
        return super().update(data, centers, labels).astype(np.float32).astype(np.float64)


@CATALOGUE.add("kmeans-last-block-dropped", "KM-UPDATE")
class LastBlockDropped(Data):
    """The means leave out the rows after the last whole block of 256."""

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Distances]:
        used = len(labels) // BLOCK * BLOCK or len(labels)
        return Data(self.points[:used], None if self.masses is None else self.masses[:used]).means(
            labels[:used], clusters
        )


@CATALOGUE.add("kmeans-byte-labels", "KM-ASSIGN")
class ByteLabels(Rules):
    """Labels are held in one byte, so they wrap around after 256 clusters."""

    def assign(self, data: Data, centers: Points) -> Indices:
        return super().assign(data, centers) % 256


@CATALOGUE.add("kmeans-last-columns-dropped", "KM-ASSIGN")
class LastColumnsDropped(Rules):
    """Distances leave out the columns after the last whole group of 8."""

    def assign(self, data: Data, centers: Points) -> Indices:
        used = centers.shape[1] // 8 * 8 or centers.shape[1]
        return super().assign(Data(data.points[:, :used]), centers[:, :used])


@CATALOGUE.add("kmeans-variance-of-first-rows", "KM-TOL")
class VarianceOfFirstRows(Rules):
    """The tolerance comes from the variance of the first 1,000 rows, and not of all."""

    def tolerance(self, data: Data) -> float:
        return super().tolerance(data.only(slice(1000)))


@CATALOGUE.add("kmeans-passes-capped", "KM-LIMIT")
class PassesCapped(Rules):
    """A run never makes more than 300 passes, even with a larger max_iter."""

    def passes_allowed(self) -> int:
        return min(300, super().passes_allowed())


@CATALOGUE.add("kmeans-predict-byte-labels", "KM-PREDICT")
class PredictByteLabels(Rules):
    """Predicted labels are held in one byte, so they wrap around after 256 clusters."""

    def predict(self, data: Data, centers: Points) -> Indices:
        return super().predict(data, centers) % 256
