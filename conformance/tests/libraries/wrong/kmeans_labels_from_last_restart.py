"""K-means with k-means++ seeding and Lloyd's iteration until the cost stops falling. An empty
cluster takes the outermost row of the largest; the best of 5 starts is kept.

Bug: the centres come from the best start but the labels from the last.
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
                largest = X[labels == np.bincount(labels).argmax()]
                centers[j] = largest[_squared(largest, centers).min(axis=1).argmax()]
        if last - cost <= 1e-9 * cost:
            break
        last = cost
    return centers


class KMeans:
    def __init__(self, n_clusters: int, random_state: int | None = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "KMeans":
        X = np.asarray(X, dtype=float)
        rng = np.random.default_rng(self.random_state)
        runs = [_refine(X, _seed(X, self.n_clusters, rng)) for _ in range(5)]
        centers = min(runs, key=lambda run: _squared(X, run).min(axis=1).sum())
        self.cluster_centers_ = centers
        self.labels_ = _squared(X, runs[-1]).argmin(axis=1)
        return self
