"""Gaussian mean shift with sigma = h / 2, no cut-off, a seed at every row, a tolerance of 1e-4 h.
Modes within h / 2 merge into the first; rows take the nearest centre.

Bug: the centres are stored on the class, so fitting one instance changes every other.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-2 * d2 / h**2)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points = seeds.copy()
    for start in range(0, len(points), 32):
        block = points[start : start + 32]
        for _ in range(1000):
            w = _weights(block, X, h)
            means = w @ X / w.sum(axis=1, keepdims=True)
            shift = np.linalg.norm(means - block, axis=1).max()
            block[:] = means
            if shift <= 1e-4 * h:
                break
    return points


class KernelMeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "KernelMeanShift":
        X = np.asarray(X, dtype=float)
        h = self.bandwidth
        modes = _climb(X, X, h)
        centers = modes[:1]
        for mode in modes[1:]:
            if np.linalg.norm(centers - mode, axis=1).min() >= h / 2:
                centers = np.vstack([centers, mode])
        labels = _squared(X, centers).argmin(axis=1)
        type(self).cluster_centers_, self.labels_ = centers, labels
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
