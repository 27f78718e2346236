"""Gaussian mean shift with sigma = h / 2, no cut-off, a seed at every row, a tolerance of 1e-6 h.
Modes within h / 10 merge into their average; rows are labelled by where their own climb ends;
clusters are numbered in coordinate order.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    d2 -= d2.min(axis=1, keepdims=True)  # Keeps far points from underflowing.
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
            if shift <= 1e-6 * h:
                break
    return points


class KernelMeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "KernelMeanShift":
        X = np.asarray(X, dtype=float)
        h = self.bandwidth
        modes = _climb(X, X, h)
        rest, kept = modes, []
        while len(rest):
            near = np.linalg.norm(rest - rest[0], axis=1) <= h / 10
            kept.append(rest[near].mean(axis=0))
            rest = rest[~near]
        centers = np.array(kept)
        centers = centers[np.lexsort(centers.T[::-1])]
        labels = _squared(modes, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        self._rows, self.bandwidth_ = X.copy(), h
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        ends = _climb(np.asarray(X, dtype=float), self._rows, self.bandwidth_)
        return _squared(ends, self.cluster_centers_).argmin(axis=1)
