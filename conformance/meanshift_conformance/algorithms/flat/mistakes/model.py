"""Mistakes in the state that outlives a call, in handling the caller's arrays, and in saving."""

from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Counts, Indices, Points, as_points
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.rules import Rules

from .catalogue import CATALOGUE
from .hooks import EachWindow, memory, single


@CATALOGUE.add("estimate-kept-as-parameter", "MS-DETERMINISM")
class EstimateKeptAsParameter(MeanShift):
    """The estimate is stored as the bandwidth parameter, so the next fit does not estimate."""

    def choose_bandwidth(self, points: Points) -> float:
        self.bandwidth = super().choose_bandwidth(points)
        return self.bandwidth


@CATALOGUE.add("warm-start", "MS-DETERMINISM")
class WarmStart(MeanShift):
    """A second fit takes the centres of the first as its seeds."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        if getattr(self, "n_features_in_", None) == np.shape(X)[1]:
            self.seeds = self.cluster_centers_
        return super().fit(X, **options)


@CATALOGUE.add("bin-seeds-kept", "MS-DETERMINISM")
class BinSeedsKept(MeanShift):
    """The bin seeds are stored as the seeds parameter, so the next fit starts from them."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        if self.bin_seeding:
            self.seeds = self.rules(self.bandwidth_, self.n_features_in_).choose_seeds(as_points(X))
        return self


@CATALOGUE.add("n-iter-not-reset", "MS-DETERMINISM")
class NIterNotReset(MeanShift):
    """n_iter is not reset, so a second fit reports the most moves of either."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        before = getattr(self, "n_iter_", 0)
        super().fit(X, **options)
        self.n_iter_ = max(before, self.n_iter_)
        return self


@CATALOGUE.add("refit-skipped", "MS-DETERMINISM")
class RefitSkipped(MeanShift):
    """A second fit is skipped when its data has the shape of the first."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        if hasattr(self, "labels_") and np.shape(X) == (len(self.labels_), self.n_features_in_):
            return self
        return super().fit(X, **options)


@CATALOGUE.add("predict-index-kept", "MS-DETERMINISM")
class PredictIndexKept(MeanShift):
    """predict builds its search over the centres once, and still uses it after another fit."""

    def predict(self, X: ArrayLike) -> Indices:
        points = self._as_new_points(X)
        centers = vars(self).setdefault(f"index{points.shape[1]}", self.cluster_centers_)
        return self.rules(self.bandwidth_, points.shape[1]).predict(points, centers)


@CATALOGUE.add("rows-cached-by-shape", "MS-DETERMINISM")
class RowsCachedByShape(Rules):
    """A global cache of the last search is keyed on shape, so other data gets the old rows."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        if np.shape(memory(self).get("rows", ())) != points.shape:
            memory(self)["rows"] = points
        return super().move(memory(self)["rows"], positions)


@CATALOGUE.add("estimate-cached-by-shape", "MS-DETERMINISM")
class EstimateCachedByShape(EstimateRules):
    """A global cache of the last estimate is keyed on shape, so other data gets the old one."""

    def estimate(self, X: ArrayLike) -> float:
        key = as_points(X).shape, *vars(self).values()
        if memory(self).get("key") != key:
            memory(self).update(estimate=super().estimate(X), key=key)
        return float(memory(self)["estimate"])


@CATALOGUE.add("sums-in-changing-order", "MS-DETERMINISM")
class SumsInChangingOrder(EachWindow):
    """Rows are added in an order that changes from run to run, so the last bits do too."""

    def mean(self, window: Points, position: Points) -> Points:
        generator = memory(self).setdefault("generator", np.random.default_rng(0))
        return super().mean(generator.permutation(window), position)


@CATALOGUE.add("fit-predict-without-noise", "MS-DETERMINISM")
class FitPredictWithoutNoise(MeanShift):
    """fit_predict labels the rows anew and without noise, but it must give the labels of fit."""

    def fit_predict(self, X: ArrayLike, y: object = None) -> Indices:
        self.cluster_all = True
        return super().fit_predict(X)


@CATALOGUE.add("predict-overwrites-labels", "MS-PREDICT")
class PredictOverwritesLabels(MeanShift):
    """predict stores its answer in the fitted labels, but it must change nothing."""

    def predict(self, X: ArrayLike) -> Indices:
        labels = super().predict(X)
        self.labels_[: len(labels)] = labels[: len(self.labels_)]
        return labels


@CATALOGUE.add("rows-moved-in-place", "MS-DETERMINISM")
class RowsMovedInPlace(MeanShift):
    """The caller's data is centred in place, but no input may be changed."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        np.subtract(X, np.mean(as_points(X), axis=0), out=np.asarray(X), casting="unsafe")
        return self


@CATALOGUE.add("seeds-moved-in-place", "MS-DETERMINISM")
class SeedsMovedInPlace(MeanShift):
    """The climb happens in the caller's array of seeds, but no input may be changed."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        if isinstance(self.seeds, np.ndarray):
            rules = self.rules(self.bandwidth_, self.n_features_in_)
            self.seeds[:] = rules.climb(as_points(X), self.seeds).ends
        return self


@CATALOGUE.add("predict-changes-rows", "MS-DETERMINISM")
class PredictChangesRows(MeanShift):
    """predict subtracts a centre from the caller's rows in place."""

    def predict(self, X: ArrayLike) -> Indices:
        labels = super().predict(X)
        np.subtract(X, self.cluster_centers_[0], out=np.asarray(X), casting="unsafe")
        return labels


@CATALOGUE.add("estimate-shuffles-in-place", "MS-DETERMINISM")
class EstimateShufflesInPlace(EstimateRules):
    """To draw its sample the estimate shuffles the caller's rows, but no input may be changed."""

    def estimate(self, X: ArrayLike) -> float:
        estimate, rows = super().estimate(X), np.asarray(X)
        if (self.n_samples or len(rows)) < len(rows):
            rows[:] = np.roll(rows, 1, axis=0)
        return estimate


class Loading(MeanShift):
    def lose(self) -> None:
        """What the model loses on its way through a file."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        model = super().load(path)
        model.lose()
        return model


@CATALOGUE.add("saved-in-few-digits", "MS-SAVE")
class SavedInFewDigits(Loading):
    """A saved model keeps only 15 digits of each centre, where it needs 17."""

    def lose(self) -> None:
        self.cluster_centers_ = np.char.mod("%.15g", self.cluster_centers_).astype(float)


@CATALOGUE.add("saved-in-fixed-decimals", "MS-SAVE")
class SavedInFixedDecimals(Loading):
    """A saved model keeps 20 decimals of each centre, which is too few for tiny data."""

    def lose(self) -> None:
        self.cluster_centers_ = np.char.mod("%.20f", self.cluster_centers_).astype(float)


@CATALOGUE.add("saved-without-cluster-all", "MS-SAVE")
class SavedWithoutClusterAll(Loading):
    """A saved model loses cluster_all, so it predicts no noise after loading."""

    def lose(self) -> None:
        self.cluster_all = True


@CATALOGUE.add("saved-without-the-estimate", "MS-SAVE")
class SavedWithoutTheEstimate(Loading):
    """A saved model loses an estimated bandwidth, which it needs to predict noise."""

    def lose(self) -> None:
        self.bandwidth_ = self.bandwidth or 1.0


@CATALOGUE.add("saved-bandwidth-in-float32", "MS-SAVE")
class SavedBandwidthInFloat32(Loading):
    """A saved model keeps its bandwidth in float32."""

    def lose(self) -> None:
        self.bandwidth_ = float(single(self.bandwidth_))


@CATALOGUE.add("saved-labels-unsigned", "MS-SAVE")
class SavedLabelsUnsigned(Loading):
    """A saved model holds its labels unsigned, so noise loses its -1."""

    def lose(self) -> None:
        self.labels_ = np.abs(self.labels_)


@CATALOGUE.add("saved-centres-transposed", "MS-SAVE")
class SavedCentersTransposed(Loading):
    """The centres are written by column and read by row."""

    def lose(self) -> None:
        self.cluster_centers_ = self.cluster_centers_.T.reshape(self.cluster_centers_.shape)
