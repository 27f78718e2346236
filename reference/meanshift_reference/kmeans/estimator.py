"""The public face of k-means: a thin shell over the rules."""

import warnings
from collections.abc import Mapping
from typing import ClassVar, Self

from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Indices, as_points
from ..errors import ConvergenceWarning, InvalidParameterError
from ..estimator import Estimator
from . import global_seed
from .data import Data
from .profiles import PROFILES
from .rules import Rules, Watcher


class KMeans(Estimator):
    """k-means by Lloyd's iteration, seeded by k-means++.

    Args:
        n_clusters: The number of centres.
        max_iter: The most passes that a run may make.
        tol: A run stops once the centres' summed squared shift is at most this share of the mean
            column variance.
        n_init: The number of restarts. The one with the lowest inertia is kept.
        init: `k-means++`, or a table of `n_clusters` centres for a single run.
        random_state: Fixes the seeding. `None` takes a seed from `set_global_seed`, if that was
            called in this thread, and otherwise from the operating system.
        profile: `standard`, `rustyml` or `sklearn`.

    Attributes:
        cluster_centers_: The centres.
        labels_: Each row's nearest centre.
        inertia_: The summed squared distance from the rows to their centres.
        n_iter_: The passes that the kept run made.
    """

    profiles: ClassVar[Mapping[str, type[Rules]]] = PROFILES
    data_type: ClassVar[type[Data]] = Data

    inertia_: float
    n_iter_: int

    def __init__(
        self,
        n_clusters: int = 8,
        max_iter: int = 300,
        tol: float = 1e-4,
        n_init: int = 10,
        init: str | ArrayLike = "k-means++",
        random_state: int | None = None,
        profile: str = "standard",
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.init = init
        self.random_state = random_state
        self.profile = profile
        self._check_parameters()

    def fit(self, X: ArrayLike, y: object = None, *, watch: Watcher | None = None) -> Self:
        """Cluster the rows of `X`. `watch` is called with each pass of each run."""
        self._check_parameters()
        data = self.data_type(as_points(X))
        rules = self.rules(data.points.shape[1])
        rules.check(data)
        run = rules.fit(data, self._choose_seed() if rules.init is None else 0, watch)
        self._remember_columns(X, data.points)
        self.cluster_centers_ = run.centers
        self.labels_ = run.labels
        self.inertia_ = run.inertia
        self.n_iter_ = run.n_iter
        if run.ran_out:
            message = f"the centres were still moving; raise max_iter ({self.max_iter})"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster of each row of `X`."""
        data = self.data_type(self._as_new_points(X))
        return self.profiles[self.profile]().predict(data, self.cluster_centers_)

    def rules(self, columns: int) -> Rules:
        """The rules that this estimator follows, for data with this many columns."""
        return self.profiles[self.profile](
            n_clusters=int(self.n_clusters),
            max_iter=int(self.max_iter),
            tol=float(self.tol),
            n_init=int(self.n_init),
            init=None if isinstance(self.init, str) else as_points(self.init, "init", columns),
        )

    def _check_parameters(self) -> None:
        """KM-PARAMS."""
        parameters.check_choice("profile", self.profile, self.profiles)
        parameters.check_integer("n_clusters", self.n_clusters, 1)
        parameters.check_integer("max_iter", self.max_iter, 1)
        parameters.check_integer("n_init", self.n_init, 1)
        parameters.check_random_state(self.random_state)
        is_zero = parameters.is_number(self.tol) and self.tol == 0
        if not (is_zero and self.profiles[self.profile].allows_zero_tol):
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
