"""Depot placement for projected map coordinates.

Weighted Lloyd iterations with a k-d tree over the centres, k-means++ seeding and restarts.
An empty depot moves to the costliest customer. Stops when no customer changes depot.
"""

import numpy as np
from scipy.spatial import cKDTree

__version__ = "1.0"


def _points(X):
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("expected a non-empty 2-D array of finite coordinates")
    return X


def _nearest(X, depots):
    dist, index = cKDTree(depots).query(X)
    return index, dist**2


class KMeans:
    def __init__(self, n_clusters, max_iter=300, n_init=4, init=None, random_state=None):
        self.n_clusters, self.max_iter, self.n_init = n_clusters, max_iter, n_init
        self.init, self.random_state = init, random_state

    def _seed(self, X, w, rng):
        if self.init is not None:
            depots = _points(self.init).copy()
            if depots.shape != (self.n_clusters, X.shape[1]):
                raise ValueError("init must have shape (n_clusters, n_features)")
            return depots
        picks, gap, mass = [], np.full(len(X), np.inf), w
        for _ in range(self.n_clusters):
            picks.append(rng.choice(len(X), p=mass / mass.sum()))
            gap = np.minimum(gap, ((X - X[picks[-1]]) ** 2).sum(axis=1))
            mass = w * gap if (w * gap).any() else w
        return X[picks]

    def _run(self, X, w, depots):
        k = len(depots)
        labels, cost = _nearest(X, depots)
        for step in range(1, self.max_iter + 1):  # noqa: B007
            load = np.bincount(labels, w, k)
            sums = np.stack([np.bincount(labels, w * col, k) for col in X.T], axis=1)
            used = load > 0
            depots[used] = sums[used] / load[used, None]
            for j in np.flatnonzero(~used):
                depots[j] = X[np.argmax(w * cost)]
                cost = np.minimum(cost, ((X - depots[j]) ** 2).sum(axis=1))
            before = labels
            labels, cost = _nearest(X, depots)
            if np.array_equal(before, labels):
                break
        return float(w @ cost), depots, labels, step

    def fit(self, X, sample_weight=None):
        X = _points(X)
        if not 1 <= self.n_clusters <= len(X) or self.max_iter < 1 or self.n_init < 1:
            raise ValueError("need 1 <= n_clusters <= rows, max_iter >= 1 and n_init >= 1")
        w = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        if w.shape != (len(X),) or not np.isfinite(w).all() or w.min() < 0 or not w.any():
            raise ValueError("sample_weight needs one weight >= 0 per row, not all zero")
        rng = np.random.default_rng(self.random_state)
        tries = self.n_init if self.init is None else 1
        runs = [self._run(X, w, self._seed(X, w, rng)) for _ in range(tries)]
        best = min(runs, key=lambda run: run[0])
        self.inertia_, self.cluster_centers_, self.labels_, self.n_iter_ = best
        return self

    def predict(self, X):
        return _nearest(_points(X), self.cluster_centers_)[0]
