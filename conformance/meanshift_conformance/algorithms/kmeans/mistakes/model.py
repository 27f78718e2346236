"""Mistakes in checking input, and in the state that an estimator keeps."""

import itertools
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import KMeans
from meanshift_reference.arrays import Indices
from meanshift_reference.kmeans import global_seed
from meanshift_reference.kmeans.chosen import ChosenRules
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules
from meanshift_reference.splitmix import WORD

from .catalogue import CATALOGUE

_fits_so_far = itertools.count()


@CATALOGUE.add("kmeans-counts-clamped", "KM-PARAMS")
class CountsClamped(KMeans):
    """A max_iter or n_init below 1 is raised to 1, and not refused."""

    def _check_parameters(self) -> None:
        for name in ("max_iter", "n_init"):
            if isinstance(count := getattr(self, name), int):
                setattr(self, name, max(1, count))
        super()._check_parameters()


@CATALOGUE.add("kmeans-too-few-rows-accepted", "KM-INPUT")
class TooFewRowsAccepted(Rules):
    """Fewer rows than clusters are accepted."""

    def check(self, data: Data) -> None:
        if len(data.points) >= self.n_clusters or self.init is not None:
            super().check(data)


@CATALOGUE.add("kmeans-needs-distinct-rows", "KM-INPUT", defensible=True)
class NeedsDistinctRows(Rules):
    """Data with fewer distinct rows than clusters is refused."""

    def check(self, data: Data) -> None:
        super().check(Data(np.unique(data.points, axis=0)))


@CATALOGUE.add("kmeans-nan-as-zero", "KM-INPUT")
class NanAsZero(KMeans):
    """NaN in the data is taken for 0, and not refused."""

    def fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None, **options: Any
    ) -> Self:
        return super().fit(np.where(np.isnan(X), 0, X), y, sample_weight, **options)


@CATALOGUE.add("kmeans-integer-centres", "KM-TYPES")
class IntegerCenters(KMeans):
    """The centres have the data's number type, so those of integer data are truncated."""

    def fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None, **options: Any
    ) -> Self:
        super().fit(X, y, sample_weight, **options)
        self.cluster_centers_ = self.cluster_centers_.astype(np.asarray(X).dtype).astype(float)
        return self


@CATALOGUE.add("kmeans-predict-drops-columns", "KM-PREDICT")
class PredictDropsColumns(KMeans):
    """predict ignores extra columns, and does not refuse them."""

    def predict(self, X: ArrayLike) -> Indices:
        return super().predict(np.asarray(X)[:, : getattr(self, "n_features_in_", None)])


@CATALOGUE.add("kmeans-generator-kept", "KM-DETERMINISM")
class GeneratorKept(KMeans):
    """A generator outlives the fit, so the same random_state gives another answer next time."""

    SPEC_STREAM = None

    def _choose_seed(self) -> int:
        return (super()._choose_seed() + (next(_fits_so_far) << 32)) % WORD


@CATALOGUE.add("kmeans-zero-is-no-seed", "KM-DETERMINISM")
class ZeroIsNoSeed(KMeans):
    """A random_state of 0 is taken for none."""

    SPEC_STREAM = None

    def _choose_seed(self) -> int:
        # A counter stands for the system's seed, so that the proof is repeatable.
        return next(_fits_so_far) << 32 if self.random_state == 0 else super()._choose_seed()


@CATALOGUE.add("kmeans-warm-start", "KM-DETERMINISM")
class WarmStart(KMeans):
    """A second fit starts from the centres of the first."""

    def rules(self, columns: int) -> ChosenRules:
        if getattr(self, "n_features_in_", None) == columns:
            self.init = self.cluster_centers_
        return super().rules(columns)


@CATALOGUE.add("kmeans-init-overwritten", "KM-DETERMINISM")
class InitOverwritten(KMeans):
    """The centres are updated in the caller's init array."""

    def fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None, **options: Any
    ) -> Self:
        super().fit(X, y, sample_weight, **options)
        if isinstance(self.init, np.ndarray):
            self.init[:] = self.cluster_centers_
        return self


@CATALOGUE.add("kmeans-global-seed-wins", "KM-GLOBAL-SEED")
class GlobalSeedWins(KMeans):
    """The global seed overrides a model's own random_state."""

    def _choose_seed(self) -> int:
        return global_seed.next_seed() if global_seed._thread.stream else super()._choose_seed()


@CATALOGUE.add("kmeans-global-seed-ignored", "KM-GLOBAL-SEED")
class GlobalSeedIgnored(KMeans):
    """An unseeded model takes a fresh seed, even when the global seed is set."""

    def _choose_seed(self) -> int:
        return next(_fits_so_far) << 32 if self.random_state is None else super()._choose_seed()


@CATALOGUE.add("kmeans-saved-in-few-digits", "KM-SAVE")
class SavedInFewDigits(KMeans):
    """A saved model keeps only 15 digits of each centre."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        model = super().load(path)
        model.cluster_centers_ = np.char.mod("%.15g", model.cluster_centers_).astype(float)
        return model
