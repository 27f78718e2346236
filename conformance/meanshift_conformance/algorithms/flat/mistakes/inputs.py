"""Mistakes in checking parameters and data, and in number types."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.errors import InvalidInputError, InvalidParameterError
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.chosen import ChosenRules
from meanshift_reference.flat.rules import Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


def _check_with(model: MeanShift, **stand_ins: Any) -> None:
    """Check the parameters as if some had other values."""
    other = copy.copy(model)
    vars(other).update(stand_ins)
    MeanShift._check_parameters(other)


@CATALOGUE.add("zero-bandwidth-means-estimate", "MS-PARAMS", defensible=True)
class ZeroBandwidthMeansEstimate(MeanShift):
    """A bandwidth of 0 is taken for none and estimated, but it must be refused."""

    def _check_parameters(self) -> None:
        self.bandwidth = self.bandwidth or None
        super()._check_parameters()


@CATALOGUE.add("negative-bandwidth-accepted", "MS-PARAMS")
class NegativeBandwidthAccepted(MeanShift):
    """A negative bandwidth is squared and used, but it must be refused."""

    def _check_parameters(self) -> None:
        self.bandwidth = self.bandwidth and abs(self.bandwidth)
        super()._check_parameters()


@CATALOGUE.add("infinite-bandwidth-accepted", "MS-PARAMS")
class InfiniteBandwidthAccepted(MeanShift):
    """An infinite bandwidth passes the check, but it must be refused."""

    def _check_parameters(self) -> None:
        self.bandwidth = self.bandwidth and min(self.bandwidth, 1e308)
        super()._check_parameters()


@CATALOGUE.add("max-iter-clamped", "MS-PARAMS")
class MaxIterClamped(MeanShift):
    """A max_iter below its range is raised to 1, but it must be refused."""

    def _check_parameters(self) -> None:
        if self.max_iter is not None and self.max_iter + self.choices.extra_move < 1:
            self.max_iter = 1
        super()._check_parameters()


@CATALOGUE.add("zero-tol-accepted", "MS-PARAMS")
class ZeroTolAccepted(MeanShift):
    """A tol of 0 is taken for none, but it must be refused."""

    def _check_parameters(self) -> None:
        self.tol = self.tol or None
        super()._check_parameters()


@CATALOGUE.add("nan-tol-accepted", "MS-PARAMS")
class NanTolAccepted(MeanShift):
    """A tol of NaN passes the test tol <= 0, but it must be refused."""

    def _check_parameters(self) -> None:
        _check_with(self, tol=None if self.tol != self.tol else self.tol)


@CATALOGUE.add("unused-parameter-unchecked", "MS-PARAMS")
class UnusedParameterUnchecked(MeanShift):
    """min_bin_freq is checked only with bin_seeding on, but a bad value is always refused."""

    def _check_parameters(self) -> None:
        _check_with(self, min_bin_freq=self.min_bin_freq if self.bin_seeding else 1)


@CATALOGUE.add("empty-seeds-mean-none", "MS-PARAMS")
class EmptySeedsMeanNone(MeanShift):
    """An empty table of seeds is taken for none, but it must be refused."""

    def _check_parameters(self) -> None:
        self.seeds = self.seeds if np.size(np.asarray(self.seeds)) else None
        super()._check_parameters()


@CATALOGUE.add("non-finite-seeds-dropped", "MS-PARAMS")
class NonFiniteSeedsDropped(MeanShift):
    """A seed with NaN or an infinity just finds an empty window, but it must be refused."""

    def _check_parameters(self) -> None:
        if self.seeds is not None:
            self.seeds = np.asarray(self.seeds)[np.isfinite(self.seeds).all(axis=1)]
        super()._check_parameters()


@CATALOGUE.add("seeds-of-other-width-accepted", "MS-PARAMS")
class SeedsOfOtherWidthAccepted(MeanShift):
    """Seeds of one column are repeated to the data's width, but they must be refused."""

    def rules(self, bandwidth: float, columns: int) -> ChosenRules:
        if self.seeds is not None and np.shape(self.seeds)[1] == 1:
            self.seeds = np.repeat(self.seeds, columns, axis=1)
        return super().rules(bandwidth, columns)


@CATALOGUE.add("default-max-iter-too-low", "MS-PARAMS", defensible=True)
class DefaultMaxIterTooLow(Choosing, max_iter=100):
    """The default max_iter is 100, where it should be 300."""


@CATALOGUE.add("default-max-iter-too-high", "MS-PARAMS", defensible=True)
class DefaultMaxIterTooHigh(Choosing, max_iter=1000):
    """The default max_iter is 1000, as in mlpack, where it should be 300."""


@CATALOGUE.add("quantile-ends-accepted", "BW-PARAMS", defensible=True)
class QuantileEndsAccepted(Choosing, quantile_ends=True):
    """A quantile of 0 or 1 is accepted, as in scikit-learn, but it must be refused."""


@CATALOGUE.add("quantile-ends-refused", "BW-PARAMS", "sklearn", defensible=True)
class QuantileEndsRefused(Choosing, quantile_ends=False):
    """A quantile of 0 or 1 is refused, but this profile accepts both."""


@CATALOGUE.add("nan-quantile-accepted", "BW-PARAMS")
class NanQuantileAccepted(EstimateRules):
    """A quantile of NaN passes the range test and gives 0, as in RustyML; it must be refused."""

    def check_quantile(self) -> None:
        if self.quantile == self.quantile:
            super().check_quantile()

    def k(self, n: int) -> int:
        return super().k(n) if self.quantile == self.quantile else 1


@CATALOGUE.add("zero-n-samples-accepted", "BW-PARAMS")
class ZeroNSamplesAccepted(EstimateRules):
    """An n_samples of 0 is taken for none, but it must be refused."""

    def __post_init__(self) -> None:
        vars(self)["n_samples"] = self.n_samples or None
        super().__post_init__()


@CATALOGUE.add("nan-as-zero", "MS-INPUT")
class NanAsZero(MeanShift):
    """NaN in the data is taken for 0, but it must be refused."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        return super().fit(np.where(np.isnan(X), 0, X), **options)


@CATALOGUE.add("infinity-accepted", "MS-INPUT")
class InfinityAccepted(MeanShift):
    """The data is checked for NaN only, but infinities must be refused too."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        return super().fit(np.where(np.isinf(X), 1e100, X), **options)


@CATALOGUE.add("only-first-column-checked", "MS-INPUT")
class OnlyFirstColumnChecked(MeanShift):
    """Only the first column is checked for NaN and infinities."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        passed = ~np.isfinite(X) & (np.arange(np.shape(X)[1]) > 0)
        return super().fit(np.where(passed, 0, X), **options)


@CATALOGUE.add("predict-unchecked", "MS-INPUT")
class PredictUnchecked(MeanShift):
    """predict labels rows with NaN or an infinity, but it must refuse them."""

    def predict(self, X: ArrayLike) -> Indices:
        return super().predict(np.where(np.isfinite(X), X, 0))


@CATALOGUE.add("predict-accepts-no-rows", "MS-INPUT")
class PredictAcceptsNoRows(MeanShift):
    """predict answers for a table with no rows, but it must refuse it."""

    def predict(self, X: ArrayLike) -> Indices:
        return super().predict(X) if np.size(X) else np.zeros(0, np.intp)


@CATALOGUE.add("estimate-unchecked", "MS-INPUT")
class EstimateUnchecked(EstimateRules):
    """The estimate accepts NaN and infinities, as in RustyML, but it must refuse them."""

    def estimate(self, X: ArrayLike) -> float:
        return super().estimate(np.where(np.isfinite(X), X, 0))


@CATALOGUE.add("estimate-of-no-rows", "MS-INPUT")
class EstimateOfNoRows(EstimateRules):
    """The estimate of empty data is 0, as in RustyML, but it must be refused."""

    def estimate(self, X: ArrayLike) -> float:
        return super().estimate(X) if np.size(X) else 0.0


@CATALOGUE.add("one-row-refused", "MS-INPUT")
class OneRowRefused(Rules):
    """A fit of one row is refused, but one row is enough."""

    def choose_seeds(self, points: Points) -> Points:
        if len(points) == 1:
            raise InvalidInputError("at least two rows are needed")
        return super().choose_seeds(points)


@CATALOGUE.add("huge-max-iter-refused", "MS-PARAMS")
class HugeMaxIterRefused(Rules):
    """max_iter is held in 16 bits, so a large one is refused."""

    def moves_allowed(self) -> int:
        if (self.max_iter or 0) >= 2**16:
            raise InvalidParameterError("max_iter is too large")
        return super().moves_allowed()
