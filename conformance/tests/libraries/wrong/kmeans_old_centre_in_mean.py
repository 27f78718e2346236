"""K-means with farthest-first seeding and Lloyd's iteration until no label changes. An empty
cluster keeps its centre; there is one start; nothing is random.

Bug: the sum starts from the old centre and not from zero, but is divided by the size alone.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    out = np.zeros((len(a), len(b)), dtype=b.dtype)
    for j in range(a.shape[1]):
        out += np.subtract.outer(a[:, j], b[:, j]) ** 2
    return out


def _seed(X: np.ndarray, k: int) -> np.ndarray:
    chosen = [_squared(X, X.mean(axis=0)[None]).argmax()]
    for _ in range(1, k):
        chosen.append(_squared(X, X[chosen]).min(axis=1).argmax())
    return X[chosen]


def _refine(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    labels = _squared(X, centers).argmin(axis=1)
    for _ in range(300):
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = (centers[j] + members.sum(axis=0)) / len(members)
        labels, previous = _squared(X, centers).argmin(axis=1), labels
        if np.array_equal(labels, previous):
            break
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
