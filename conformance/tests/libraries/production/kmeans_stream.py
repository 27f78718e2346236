"""K-means for a batch job that reads its records shard by shard.

D-squared seeding is followed, on long inputs, by a few mini-batches. Full map-reduce passes
(threaded when there are several shards) then run until no centre moves more than tol times
the data's spread. A centre without records stays where it is.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
SHARD = 10000
BATCH = 512


def _records(X):
    X = np.asarray(X, dtype="f8")
    if X.ndim != 2 or X.size < 1 or not np.all(np.isfinite(X)):
        raise ValueError("records must be a non-empty table of finite numbers")
    return X


def _map(shard, centres):
    d2 = cdist(shard, centres, "sqeuclidean")
    keys = d2.argmin(axis=1)
    sums = np.zeros_like(centres)
    np.add.at(sums, keys, shard)
    return keys, sums, np.bincount(keys, minlength=len(centres)), d2.min(axis=1).sum()


def _scan(X, centres):
    shards = [X[i : i + SHARD] for i in range(0, len(X), SHARD)]
    if len(shards) == 1:
        return _map(shards[0], centres)
    with ThreadPoolExecutor(2) as pool:
        keys, sums, counts, costs = zip(*pool.map(lambda s: _map(s, centres), shards), strict=False)
    return np.concatenate(keys), sum(sums), sum(counts), sum(costs)


class KMeans:
    def __init__(self, n_clusters, max_iter=200, tol=1e-5, init=None, random_state=None):
        self.n_clusters, self.max_iter, self.tol = n_clusters, max_iter, tol
        self.init, self.random_state = init, random_state

    def _warm_start(self, X):
        rng = np.random.default_rng(self.random_state)
        centres, d2 = X[rng.integers(len(X), size=self.n_clusters)], np.inf
        for j in range(1, self.n_clusters):
            d2 = np.minimum(d2, cdist(X, centres[j - 1 : j], "sqeuclidean")[:, 0])
            # An exponential race draws a row in proportion to d2.
            centres[j] = X[np.argmax(d2 / rng.exponential(size=len(X)))]
        seen = np.ones(self.n_clusters)
        for _ in range(min(10, len(X) // (4 * BATCH))):
            _, sums, counts, _ = _map(X[rng.integers(len(X), size=BATCH)], centres)
            seen += counts
            centres += (sums - counts[:, None] * centres) / seen[:, None]
        return centres

    def fit(self, X):
        X = _records(X)
        if not 0 < self.n_clusters <= len(X) or self.max_iter < 1:
            raise ValueError("need 1 to len(X) clusters and at least one pass")
        centres = self._warm_start(X) if self.init is None else _records(self.init).copy()
        if centres.shape != (self.n_clusters, X.shape[1]):
            raise ValueError("init has the wrong shape")
        limit = self.tol * np.sqrt(X.var(axis=0).sum())
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            _, sums, counts, _ = _scan(X, centres)
            new = np.where(counts[:, None] > 0, sums / np.maximum(counts, 1)[:, None], centres)
            moved = np.linalg.norm(new - centres, axis=1).max()
            centres = new
            if moved <= limit:
                break
        self.labels_, _, _, self.inertia_ = _scan(X, centres)
        self.cluster_centers_ = centres
        return self

    def predict(self, X):
        return _scan(_records(X), self.cluster_centers_)[0]
