"""K-means with uniform seeding and Hartigan's single-row transfers until none helps. An empty
cluster is filled by a transfer; the best of 3 starts is kept.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a[:, None] - b) ** 2).sum(axis=2)


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[rng.choice(len(X), size=k, replace=False)]


def _refine(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    labels = _squared(X, centers).argmin(axis=1)
    sizes = np.bincount(labels, minlength=len(centers))
    for j in range(len(centers)):
        members = X[labels == j]
        if len(members):
            centers[j] = members.mean(axis=0)
    for _ in range(100):
        previous = labels.copy()
        for i, row in enumerate(X):
            a, d2 = labels[i], ((centers - row) ** 2).sum(axis=1)
            if sizes[a] == 1:
                continue
            cost = d2 * sizes / (sizes + 1)
            cost[a] = d2[a] * sizes[a] / (sizes[a] - 1)
            b = cost.argmin()
            if cost[b] < cost[a]:
                centers[a] -= (row - centers[a]) / (sizes[a] - 1)
                centers[b] += (row - centers[b]) / (sizes[b] + 1)
                sizes[a], sizes[b], labels[i] = sizes[a] - 1, sizes[b] + 1, b
        if np.array_equal(labels, previous):
            break
    return centers


class KMeans:
    def __init__(self, n_clusters: int, seed: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.seed = seed

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        if not 1 <= self.n_clusters <= len(X):
            raise ValueError("n_clusters must be between 1 and the number of rows")
        rng = np.random.default_rng(self.seed)
        runs = [_refine(X, _seed(X, self.n_clusters, rng)) for _ in range(3)]
        centers = min(runs, key=lambda run: _squared(X, run).min(axis=1).sum())
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self
