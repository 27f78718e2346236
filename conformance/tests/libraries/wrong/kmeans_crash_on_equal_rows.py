"""K-means with k-means++ seeding and Lloyd's iteration until no label changes. An empty cluster
moves to the worst-served row; the best of 3 starts is kept.

Bug: seeding divides by zero and raises when there are fewer distinct rows than clusters.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a[:, None] - b) ** 2).sum(axis=2)


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [rng.integers(len(X))]
    for _ in range(1, k):
        d2 = _squared(X, X[chosen]).min(axis=1).astype(float)
        chosen.append(rng.choice(len(X), p=d2 / d2.sum()))
    return X[chosen]


def _refine(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    labels = _squared(X, centers).argmin(axis=1)
    for _ in range(300):
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[_squared(X, centers).min(axis=1).argmax()]
        labels, previous = _squared(X, centers).argmin(axis=1), labels
        if np.array_equal(labels, previous):
            break
    return centers


class KMeans:
    def __init__(self, n_clusters: int, random_state: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        rng = np.random.default_rng(self.random_state)
        runs = [_refine(X, _seed(X, self.n_clusters, rng)) for _ in range(3)]
        centers = min(runs, key=lambda run: _squared(X, run).min(axis=1).sum())
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
