"""K-means with k-means++ seeding and Lloyd's iteration for a fixed 100 passes. An empty cluster
moves to the worst-served row; there is one start.

Bug: the default seed, 0, is taken for no seed, so equal fits give different results.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a[:, None] - b) ** 2).sum(axis=2)


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [rng.integers(len(X))]
    for _ in range(1, k):
        d2 = _squared(X, X[chosen]).min(axis=1).astype(float)
        chosen.append(rng.choice(len(X), p=d2 / d2.sum() if d2.any() else None))
    return X[chosen]


def _refine(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    for _ in range(100):
        labels = _squared(X, centers).argmin(axis=1)
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[_squared(X, centers).min(axis=1).argmax()]
    return centers


class KMeans:
    def __init__(self, n_clusters: int, random_state: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        if not 1 <= self.n_clusters <= len(X):
            raise ValueError("n_clusters must be between 1 and the number of rows")
        rng = np.random.default_rng(self.random_state or None)
        centers = _refine(X, _seed(X, self.n_clusters, rng))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self
