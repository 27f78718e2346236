"""The public face of k-means: a thin shell over the rules."""

import warnings
from dataclasses import replace
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Indices, Points, as_points, is_float32
from ..choices.kmeans import KMeansChoices
from ..choices.profile import ProfileLike
from ..errors import ConvergenceWarning, EmptyClustersWarning, InvalidParameterError
from ..estimator import Estimator
from ..fast.kmeans import FastRules, QuickData
from ..splitmix import SplitMix64, mix
from . import global_seed
from .chosen import ChosenRules
from .data import Data
from .masses import as_masses
from .rules import Watcher


class KMeans(Estimator):
    """k-means by Lloyd's iteration, seeded by k-means++.

    Args:
        n_clusters: The number of centres.
        max_iter: The most passes that a run may make. `None` is the profile's default: 300.
        tol: A run stops once the centres' summed squared shift is at most this share of the mean
            column variance. `None` is the profile's default: 0.0001.
        n_init: The number of restarts. The one with the lowest inertia is kept. `auto` is 1 with
            greedy seeding, as in scikit-learn, and otherwise 10.
        init: `k-means++`, or a table of `n_clusters` centres for a single run.
        random_state: Fixes the seeding. `None` takes a seed from `set_global_seed`, if that was
            called in this thread, and otherwise from the operating system.
        profile: `standard`, `rustyml`, `sklearn`, the path of a profile file, or a `Profile`.

    Attributes:
        cluster_centers_: The centres.
        labels_: Each row's nearest centre.
        inertia_: The summed squared distance from the rows to their centres.
        n_iter_: The passes that the kept run made.
    """

    rules_type: ClassVar[type[ChosenRules]] = FastRules
    data_type: ClassVar[type[Data]] = QuickData

    inertia_: float
    n_iter_: int

    def __init__(
        self,
        n_clusters: int = 8,
        max_iter: int | None = None,
        tol: float | None = None,
        n_init: int | Literal["auto"] = 10,
        init: str | ArrayLike = "k-means++",
        random_state: int | None = None,
        profile: ProfileLike = "standard",
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.init = init
        self.random_state = random_state
        self.profile = profile
        self._check_parameters()

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        *,
        watch: Watcher | None = None,
    ) -> Self:
        """Cluster the rows of `X`. A whole `sample_weight` counts its row that many times.

        `watch` is called with each pass of each run.
        """
        with self._fitting():
            points = as_points(X, copy=False)
            data = self.data_type(points, as_masses(sample_weight, len(points)))
            rules = self.rules(points.shape[1])
            if in_float32 := self.choices().keeps_float32 and is_float32(X):
                rules = replace(rules, in_float32=True)
            rules.check(data)
            run = rules.fit(data, self._choose_seed() if rules.init is None else 0, watch)
        self._remember_columns(X, points)
        self.cluster_centers_ = run.centers.astype(np.float32) if in_float32 else run.centers
        self.labels_ = run.labels
        self.inertia_ = run.inertia
        self.n_iter_ = run.n_iter
        if run.ran_out:
            message = f"the centres were still moving; raise max_iter ({rules.max_iter})"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        if (found := np.count_nonzero(np.bincount(run.labels))) < self.n_clusters:
            message = (
                f"only {found} of the {self.n_clusters} clusters have rows;"
                " the data may have too few distinct rows for so many"
            )
            warnings.warn(message, EmptyClustersWarning, stacklevel=2)
        return self

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Indices:
        """Fit, and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster of each row of `X`."""
        data = self.data_type(self._as_new_points(X))
        return self.rules_type(choices=self.choices()).predict(data, self._centers())

    def transform(self, X: ArrayLike) -> Points:
        """The distance from each row of `X` to each centre."""
        data = self.data_type(self._as_new_points(X))
        distances = np.sqrt(data.squared_to_each(self._centers()))
        return distances.astype(self.cluster_centers_.dtype) if is_float32(X) else distances

    def fit_transform(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Points:
        """Fit, and return the distance from each row to each centre."""
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Minus the inertia of the rows of `X` at their nearest centres, so higher is better."""
        points, rules = self._as_new_points(X), self.rules_type(choices=self.choices())
        data = self.data_type(points, as_masses(sample_weight, len(points)))
        labels = rules.predict(data, self._centers())
        return -rules.inertia(data, self._centers(), labels)

    def choices(self) -> KMeansChoices:
        """The profile's choices for k-means."""
        return self.loaded_profile().kmeans

    def rules(self, columns: int) -> ChosenRules:
        """The rules that this estimator follows, for data with this many columns."""
        choices = self.choices()
        automatic = 1 if choices.seeding == "greedy" else 10
        return self.rules_type(
            n_clusters=int(self.n_clusters),
            max_iter=choices.default_max_iter if self.max_iter is None else int(self.max_iter),
            tol=choices.default_tol if self.tol is None else float(self.tol),
            n_init=automatic if self.n_init == "auto" else int(self.n_init),
            init=None if isinstance(self.init, str) else as_points(self.init, "init", columns),
            choices=choices,
            chance=SplitMix64(mix(int(self.random_state or 0))),
        )

    def _check_parameters(self) -> None:
        """KM-PARAMS."""
        allows_zero_tol = self.choices().allows_zero_tol
        parameters.check_integer("n_clusters", self.n_clusters, 1)
        if self.max_iter is not None:
            parameters.check_integer("max_iter", self.max_iter, 1)
        if not (isinstance(self.n_init, str) and self.n_init == "auto"):
            parameters.check_integer("n_init", self.n_init, 1)
        parameters.check_random_state(self.random_state)
        is_zero = parameters.is_number(self.tol) and self.tol == 0
        if self.tol is not None and not (is_zero and allows_zero_tol):
            parameters.check_positive("tol", self.tol)
        self._check_init()

    def _check_init(self) -> None:
        if isinstance(self.init, str) or self.init is None:
            if self.init != "k-means++":
                parameters.refuse("init", "'k-means++' or a table of centres", self.init)
            return
        parameters.check_points("init", self.init)
        if (given := len(as_points(self.init))) != self.n_clusters:
            raise InvalidParameterError(
                f"init has {given} centres, but n_clusters is {self.n_clusters}"
            )

    def _choose_seed(self) -> int:
        """KM-GLOBAL-SEED: a seeded model neither reads nor advances the global stream."""
        return global_seed.next_seed() if self.random_state is None else int(self.random_state)
