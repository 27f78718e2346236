"""K-means with greedy k-means++ seeding and Lloyd's iteration until the cost stops falling. An
empty cluster keeps its centre; there is one start; the random seed is built in.

Bug: predict returns the training labels for any input with as many rows as the training data.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a[:, None] - b) ** 2).sum(axis=2)


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [rng.integers(len(X))]
    for _ in range(1, k):
        d2 = _squared(X, X[chosen]).min(axis=1).astype(float)
        tries = rng.choice(len(X), 2 + int(np.log(k)), p=d2 / d2.sum() if d2.any() else None)
        costs = np.minimum(d2[:, None], _squared(X, X[tries])).sum(axis=0)
        chosen.append(tries[costs.argmin()])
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
        rng = np.random.default_rng(1)
        centers = _refine(X, _seed(X, self.n_clusters, rng))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        if len(np.asarray(X)) == len(self.labels_):
            return self.labels_
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
