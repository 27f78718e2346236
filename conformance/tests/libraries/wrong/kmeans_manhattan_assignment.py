"""K-means with farthest-first seeding and Lloyd's iteration for a fixed 100 passes. An empty
cluster keeps its centre; there is one start; nothing is random.

Bug: rows are assigned by Manhattan distance while the centres are means.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.abs(a[:, None] - b).sum(axis=2)


def _seed(X: np.ndarray, k: int) -> np.ndarray:
    chosen = [_squared(X, X.mean(axis=0)[None]).argmax()]
    for _ in range(1, k):
        chosen.append(_squared(X, X[chosen]).min(axis=1).argmax())
    return X[chosen]


def _refine(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    for _ in range(100):
        labels = _squared(X, centers).argmin(axis=1)
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
    return centers


class KMeans:
    def __init__(self, n_clusters: int) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        centers = _refine(X, _seed(X, self.n_clusters))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
