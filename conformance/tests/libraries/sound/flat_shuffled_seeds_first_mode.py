"""Flat mean shift with a closed window, rows as seeds in random order, a tolerance of 1e-8. Modes
within h merge into the first; rows take the nearest centre.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) <= h * h).astype(X.dtype)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(300):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-8]
        if not len(active):
            break
    return points


class MeanShift:
    def __init__(self, bandwidth: float, random_state: int | None = 0) -> None:
        self.bandwidth = bandwidth
        self.random_state = random_state

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        h = self.bandwidth
        if not 0 < h < np.inf:
            raise ValueError("bandwidth must be positive and finite")
        seeds = np.random.default_rng(self.random_state).permutation(X)
        modes = _climb(seeds, X, h)
        centers = modes[:1]
        for mode in modes[1:]:
            if np.linalg.norm(centers - mode, axis=1).min() >= h:
                centers = np.vstack([centers, mode])
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
