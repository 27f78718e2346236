"""Flat mean shift with a closed window, rows as seeds in random order, a tolerance of 1e-4 h.
Modes within h / 2 merge into the first; rows take the nearest centre.

Bug: whole-number data is stored as integers, so every mean is truncated.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) <= h * h).astype(X.dtype)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points = seeds.copy()
    for start in range(0, len(points), 32):
        block = points[start : start + 32]
        for _ in range(300):
            w = _weights(block, X, h)
            means = w @ X / np.maximum(w.sum(axis=1, keepdims=True), 1)
            shift = np.linalg.norm(means - block, axis=1).max()
            block[:] = means
            if shift <= 1e-4 * h:
                break
    return points


class MeanShift:
    def __init__(self, bandwidth: float, random_state: int | None = 0) -> None:
        self.bandwidth = bandwidth
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        if np.array_equal(X, np.round(X)):
            X = X.astype(np.int64)
        h = self.bandwidth
        seeds = np.random.default_rng(self.random_state).permutation(X)
        modes = _climb(seeds, X, h)
        centers = modes[:1]
        for mode in modes[1:]:
            if np.linalg.norm(centers - mode, axis=1).min() >= h / 2:
                centers = np.vstack([centers, mode])
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
