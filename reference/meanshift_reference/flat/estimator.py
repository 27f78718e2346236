"""The public face of flat-kernel mean shift: thin shells over the rules."""

import warnings
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import SMALLEST_LENGTH, Counts, Indices, Points, as_points, is_float32
from ..choices.flat import FlatChoices
from ..choices.profile import ProfileLike, load_profile
from ..climbing import Watcher
from ..errors import ConvergenceWarning, InvalidInputError
from ..estimator import Estimator
from ..fast.flat import FastEstimateRules, FastRules
from .chosen import ChosenEstimateRules, ChosenRules


def estimate_bandwidth(
    X: ArrayLike,
    quantile: float | None = None,
    n_samples: int | None = None,
    random_state: int | None = None,
    profile: ProfileLike = "standard",
) -> float:
    """The mean distance from a row to its k-th nearest row, where k = floor(n * quantile).

    Args:
        X: The data, one point a row.
        quantile: The share of the rows that a typical window should hold. `None` means
            the profile's, which is 0.3 in every built-in one.
        n_samples: Use only a random subset of this many rows.
        random_state: Fixes the subset. `None` means 0.
        profile: `standard`, `rustyml`, `sklearn`, or the path of a profile file.
    """
    choices = load_profile(profile).flat
    return FastEstimateRules(quantile, n_samples, random_state, choices).estimate(X)


class MeanShift(Estimator):
    """Flat-kernel mean shift.

    Args:
        bandwidth: The window's radius. `None` estimates it.
        max_iter: The most moves that a seed may make. `None` means the profile's, which is
            300 in every built-in one.
        tol: A seed stops after a shorter move. `None` means a thousandth of the bandwidth.
        bin_seeding: Start from one row in each grid cell, and not from every row. `None`
            means the profile's, which is off in every built-in one.
        min_bin_freq: The fewest rows that a cell needs to give a seed.
        cluster_all: If off, rows beyond the bandwidth of every centre get the label -1.
        seeds: Start from these points.
        profile: `standard`, `rustyml`, `sklearn`, or the path of a profile file.

    Attributes:
        cluster_centers_: The centres, in rank order.
        labels_: Each row's cluster.
        n_samples_per_center_: The rows in each cluster.
        n_iter_: The most moves that any seed made.
        bandwidth_: The bandwidth that was used.
    """

    rules_type: ClassVar[type[ChosenRules]] = FastRules
    estimate_type: ClassVar[type[ChosenEstimateRules]] = FastEstimateRules

    n_samples_per_center_: Counts
    n_iter_: int
    bandwidth_: float

    def __init__(
        self,
        bandwidth: float | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        bin_seeding: bool | None = None,
        min_bin_freq: int = 1,
        cluster_all: bool = True,
        seeds: ArrayLike | None = None,
        profile: ProfileLike = "standard",
    ) -> None:
        self.bandwidth = bandwidth
        self.max_iter = max_iter
        self.tol = tol
        self.bin_seeding = bin_seeding
        self.min_bin_freq = min_bin_freq
        self.cluster_all = cluster_all
        self.seeds = seeds
        self.profile = profile
        self._check_parameters()

    def fit(self, X: ArrayLike, y: object = None, *, watch: Watcher | None = None) -> Self:
        """Cluster the rows of `X`. `watch` is called with each step of the climb."""
        with self._fitting():
            points = as_points(X)
            rules = self.rules(self.choose_bandwidth(points), points.shape[1])
            clustering = rules.fit(points, watch)
        self._remember_columns(X, points)
        self.bandwidth_ = rules.bandwidth
        self.cluster_centers_ = clustering.centers
        if self.choices.keeps_float32 and is_float32(X):  # MS-TYPES
            self.cluster_centers_ = clustering.centers.astype(np.float32)
        self.labels_ = clustering.labels
        self.n_samples_per_center_ = clustering.counts
        self.n_iter_ = clustering.n_iter
        if ran_out := int(clustering.climbs.ran_out.sum()):
            limit = rules.moves_allowed() - self.choices.extra_move
            message = f"{ran_out} of the seeds ran out of moves; raise max_iter ({limit})"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster of each row of `X`."""
        points = self._as_new_points(X)
        return self.rules(self.bandwidth_, points.shape[1]).predict(points, self._centers())

    @property
    def choices(self) -> FlatChoices:
        return self.loaded_profile().flat

    def rules(self, bandwidth: float, columns: int) -> ChosenRules:
        """The rules that this estimator follows, for data with this many columns."""
        return self.rules_type(
            bandwidth=bandwidth,
            max_iter=None if self.max_iter is None else int(self.max_iter),
            tol=None if self.tol is None else float(self.tol),
            bin_seeding=self.bin_seeding,
            min_bin_freq=int(self.min_bin_freq),
            cluster_all=self.cluster_all,
            seeds=None if self.seeds is None else as_points(self.seeds, "seeds", columns),
            choices=self.choices,
        )

    def _check_parameters(self) -> None:
        """MS-PARAMS."""
        least_max_iter = 0 if self.choices.extra_move else 1
        if self.bandwidth is not None:
            parameters.check_positive("bandwidth", self.bandwidth)
        if self.tol is not None:
            parameters.check_positive("tol", self.tol)
        if self.seeds is not None:
            parameters.check_points("seeds", self.seeds)
        if self.max_iter is not None:
            parameters.check_integer("max_iter", self.max_iter, least_max_iter)
        parameters.check_integer("min_bin_freq", self.min_bin_freq, 1)
        if self.bin_seeding is not None:
            parameters.check_flag("bin_seeding", self.bin_seeding)
        parameters.check_flag("cluster_all", self.cluster_all)

    def choose_bandwidth(self, points: Points) -> float:
        """MS-AUTO, MS-RANGE: the given bandwidth, or else the default estimate."""
        bandwidth = self.bandwidth
        if bandwidth is None:
            bandwidth = self.estimate_type(choices=self.choices).estimate(points)
        if bandwidth == 0 and self.choices.zero_estimate == "refused":
            raise InvalidInputError(
                "the estimated bandwidth is 0, because there are few rows"
                f" (n_samples = {len(points)}) or many repeated ones;"
                " give a bandwidth, or take one from estimate_bandwidth with a larger quantile"
            )
        if 0 < float(bandwidth) < SMALLEST_LENGTH:
            raise InvalidInputError(
                f"the bandwidth is below {SMALLEST_LENGTH:g}, so its square may underflow;"
                " rescale the data"
            )
        return float(bandwidth)
