"""Minimum within-group sum of squares, for a statistics package.

Each start runs batch passes, and a Hartigan transfer of one case whenever those stall, so
the answer is stable under single moves too. Groups are numbered by first appearance.
There must be at least n_clusters distinct cases. A group is never left empty by a pass.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"


def _means(Z, group, k):
    size = np.bincount(group, minlength=k)
    return np.column_stack([np.bincount(group, z, k) for z in Z.T]) / size[:, None], size


def _start(Z, k, rng):
    D = np.empty((len(Z), k))
    odds = np.ones(len(Z))
    for j in range(k):
        if not odds.any():
            raise ValueError("more cluster centres than distinct cases")
        D[:, j] = ((Z - Z[rng.choice(len(Z), p=odds / odds.sum())]) ** 2).sum(axis=1)
        odds = D[:, j] if j == 0 else np.minimum(odds, D[:, j])
    return D.argmin(axis=1)


def _improve(Z, group, k, limit):
    cases = np.arange(len(Z))
    for passes in range(1, limit + 1):  # noqa: B007
        M, size = _means(Z, group, k)
        D = cdist(Z, M, "sqeuclidean")
        nearest = D.argmin(axis=1)
        if (nearest != group).any() and np.bincount(nearest, minlength=k).all():
            group = nearest
            continue
        own = size[group]
        saving = np.where(own > 1, D[cases, group] * own / np.maximum(own - 1, 1), 0.0)
        price = D * (size / (size + 1.0))
        price[cases, group] = np.inf
        gain = saving * (1 - 1e-10) - price.min(axis=1)
        i = gain.argmax()
        if gain[i] <= 0:
            break
        group[i] = price[i].argmin()
    M, _ = _means(Z, group, k)
    return float(((Z - M[group]) ** 2).sum()), M, group, passes


class KMeans:
    def __init__(self, n_clusters, n_init=5, random_state=None):
        self.n_clusters, self.n_init, self.random_state = n_clusters, n_init, random_state

    def fit(self, X):
        X, k = np.asarray(X, dtype=float), self.n_clusters
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a numeric matrix without missing values")
        if k < 1 or self.n_init < 1:
            raise ValueError("n_clusters and n_init must be at least 1")
        rng = np.random.default_rng(self.random_state)
        grand = X.mean(axis=0)
        Z = X - grand
        best = None
        for _ in range(self.n_init):
            trial = _improve(Z, _start(Z, k, rng), k, 1000 + len(Z))
            if best is None or trial[0] < best[0]:
                best = trial
        self.inertia_, M, group, self.n_iter_ = best
        order = np.argsort(np.unique(group, return_index=True)[1])
        self.cluster_centers_ = M[order] + grand
        self.labels_ = np.argsort(order)[group]
        return self

    def fit_predict(self, X):
        return self.fit(X).labels_
