"""K-means with uniform seeding and Lloyd's iteration for a fixed 100 passes. An empty cluster
moves to a random row; there is one start; the random seed is built in.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    out = np.zeros((len(a), len(b)), dtype=b.dtype)
    for j in range(a.shape[1]):
        out += np.subtract.outer(a[:, j], b[:, j]) ** 2
    return out


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[rng.choice(len(X), size=k, replace=False)]


def _refine(X: np.ndarray, centers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    for _ in range(100):
        labels = _squared(X, centers).argmin(axis=1)
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[rng.integers(len(X))]
    return centers


class KMeans:
    def __init__(self, n_clusters: int) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        rng = np.random.default_rng(1)
        centers = _refine(X, _seed(X, self.n_clusters, rng), rng)
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self
