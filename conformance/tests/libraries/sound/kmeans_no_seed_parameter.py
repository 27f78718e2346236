"""K-means with k-means++ seeding and Lloyd's iteration until the cost stops falling. An empty
cluster moves to the worst-served row; there is one start; every fit draws fresh randomness.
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
    last = np.inf
    for _ in range(300):
        d2 = _squared(X, centers)
        labels, cost = d2.argmin(axis=1), d2.min(axis=1).sum()
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[_squared(X, centers).min(axis=1).argmax()]
        if last - cost <= 1e-9 * cost:
            break
        last = cost
    return centers


class KMeans:
    def __init__(self, n_clusters: int) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        if not 1 <= self.n_clusters <= len(X):
            raise ValueError("n_clusters must be between 1 and the number of rows")
        rng = np.random.default_rng()
        centers = _refine(X, _seed(X, self.n_clusters, rng))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        return self
