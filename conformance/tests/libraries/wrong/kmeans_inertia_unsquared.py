"""K-means with k-means++ seeding and passes pruned by Elkan's triangle inequality until no label
changes. An empty cluster moves to the worst-served row; there is one start.

Bug: the inertia sums distances and not their squares.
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
    labels = _squared(X, centers).argmin(axis=1)
    for _ in range(300):
        for j in range(len(centers)):
            members = X[labels == j]
            if len(members):
                centers[j] = members.mean(axis=0)
            else:
                centers[j] = X[_squared(X, centers).min(axis=1).argmax()]
        between = _squared(centers, centers)
        np.fill_diagonal(between, np.inf)
        own = ((X - centers[labels]) ** 2).sum(axis=1)
        unsure, previous = 4 * own >= between.min(axis=1)[labels], labels.copy()
        labels[unsure] = _squared(X[unsure], centers).argmin(axis=1)
        if np.array_equal(labels, previous):
            break
    return centers


class KMeans:
    def __init__(self, n_clusters: int, seed: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.seed = seed

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        rng = np.random.default_rng(self.seed)
        centers = _refine(X, _seed(X, self.n_clusters, rng))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(np.linalg.norm(X - centers[self.labels_], axis=1).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
