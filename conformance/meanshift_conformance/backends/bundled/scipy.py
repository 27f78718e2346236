"""The installed SciPy's `kmeans2`, in scikit-learn's style and with its habits left in."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import __version__
from scipy.cluster.vq import kmeans2, vq

__all__ = ["KMeans", "__version__"]
SPEC_NAME = "scipy"


class KMeans:
    """It has no tolerance and no restarts: it always makes `max_iter` passes, by default 10."""

    def __init__(
        self,
        n_clusters: int | None = None,
        max_iter: int = 10,
        init: NDArray[Any] | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.init = init
        self.random_state = random_state

    def fit(self, X: NDArray[Any]) -> Self:
        if self.init is None and self.n_clusters is None:
            raise NotImplementedError("it has no default number of clusters")
        if self.init is not None and self.n_clusters not in (None, len(self.init)):
            raise NotImplementedError("it takes the centres or their number, never both")
        start, method = (self.n_clusters, "++") if self.init is None else (self.init, "matrix")
        # Every version takes `seed`, but only 1.15 and later take `rng`. A generator is the same
        # stream under either name.
        generator = np.random.default_rng(self.random_state)
        try:
            self.cluster_centers_, self.labels_ = kmeans2(
                X, start, self.max_iter, minit=method, seed=generator
            )
        except TypeError as error:
            if "not supported" in str(error):  # it declines integers, and says so
                raise NotImplementedError(str(error)) from None
            raise
        return self

    def predict(self, X: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(vq(X, self.cluster_centers_)[0])
