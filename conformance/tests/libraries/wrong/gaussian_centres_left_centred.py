"""Gaussian mean shift with sigma = h, cut off at 3 h, one row of each bin as a seed, a tolerance
of 1e-4 h. Modes within h / 2 merge into the strongest; rows take the nearest centre; clusters are
numbered in coordinate order.

Bug: the data is centred for accuracy, and the mean is never added back to the centres.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * d2 / h**2) * (d2 <= (3 * h) ** 2)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(1000):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-4 * h]
        if not len(active):
            break
    return points


class KernelMeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "KernelMeanShift":
        X = np.asarray(X, dtype=float)
        X = X - X.mean(axis=0)
        h = self.bandwidth
        cells = np.floor((X - X.min(axis=0)) / (h / 2))
        seeds = X[np.unique(cells, axis=0, return_index=True)[1]]
        modes = _climb(seeds, X, h)
        strength = _weights(modes, X, h).sum(axis=1)
        rest, kept = modes[np.argsort(-strength, kind="stable")], []
        while len(rest):
            kept.append(rest[0])
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h / 2]
        centers = np.array(kept)
        centers = centers[np.lexsort(centers.T[::-1])]
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
