"""K-means with farthest-first seeding and Lloyd's iteration until the cost stops falling. An empty
cluster keeps its centre; there is one start; nothing is random.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _seed(X: np.ndarray, k: int) -> np.ndarray:
    chosen = [_squared(X, X.mean(axis=0)[None]).argmax()]
    for _ in range(1, k):
        chosen.append(_squared(X, X[chosen]).min(axis=1).argmax())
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
        if last - cost <= 1e-9 * cost:
            break
        last = cost
    return centers


class KMeans:
    def __init__(self, n_clusters: int) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        centers = _refine(X, _seed(X, self.n_clusters))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
