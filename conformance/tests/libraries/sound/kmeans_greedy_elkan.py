"""K-means with greedy k-means++ seeding and passes pruned by Elkan's triangle inequality until no
label changes. An empty cluster moves to the worst-served row; there is one start.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    gaps = a[:, None] - b
    return np.einsum("ijk,ijk->ij", gaps, gaps)


def _seed(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    chosen = [rng.integers(len(X))]
    for _ in range(1, k):
        d2 = _squared(X, X[chosen]).min(axis=1).astype(float)
        tries = rng.choice(len(X), 2 + int(np.log(k)), p=d2 / d2.sum() if d2.any() else None)
        costs = np.minimum(d2[:, None], _squared(X, X[tries])).sum(axis=0)
        chosen.append(tries[costs.argmin()])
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
    def __init__(self, n_clusters: int, random_state: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        if not 1 <= self.n_clusters <= len(X):
            raise ValueError("n_clusters must be between 1 and the number of rows")
        rng = np.random.default_rng(self.random_state)
        centers = _refine(X, _seed(X, self.n_clusters, rng))
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, centers).argmin(axis=1)
        self.inertia_ = float(((X - centers[self.labels_]) ** 2).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
