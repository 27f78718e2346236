"""K-means with uniform seeding and Lloyd's iteration until the centres barely move relative to the
variance. An empty cluster moves to a random row; there is one start.

Bug: the previous centres are not copied, so the iteration always stops after one pass.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return X[rng.choice(len(X), size=k, replace=False)]


def _refine(X: np.ndarray, centers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    for _ in range(300):
        labels = _squared(X, centers).argmin(axis=1)
        before = centers
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[rng.integers(len(X))]
        if ((centers - before) ** 2).sum() <= 1e-6 * X.var(axis=0).mean():
            break
    return centers


class KMeans:
    def __init__(self, n_clusters: int, random_state: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        rng = np.random.default_rng(self.random_state)
        centers = _refine(X, _seed(X, self.n_clusters, rng), rng)
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self
