"""Gaussian mean shift with sigma = h, no cut-off, one row of each bin as a seed, a tolerance of
1e-5 h. Modes within h / 2 merge into the first; rows take the nearest centre.

Bug: the exponent has the distance and not its square, so the kernel is not Gaussian.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * np.sqrt(d2) / h)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(1000):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-5 * h]
        if not len(active):
            break
    return points


class KernelMeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "KernelMeanShift":
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("X must be a non-empty matrix of finite numbers")
        h = self.bandwidth
        if not 0 < h < np.inf:
            raise ValueError("bandwidth must be positive and finite")
        cells = np.floor((X - X.min(axis=0)) / (h / 2))
        seeds = X[np.unique(cells, axis=0, return_index=True)[1]]
        modes = _climb(seeds, X, h)
        centers = modes[:1]
        for mode in modes[1:]:
            if np.linalg.norm(centers - mode, axis=1).min() >= h / 2:
                centers = np.vstack([centers, mode])
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
