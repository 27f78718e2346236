"""Gaussian mean shift with sigma = h, cut off at 5 h, seeds at occupied grid nodes, a tolerance of
1e-9. Modes within h / 3 merge into the first; rows take the nearest centre; clusters are numbered
last found first; the bandwidth estimate is Scott's rule.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * d2 / h**2) * (d2 <= (5 * h) ** 2)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(1000):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-9]
        if not len(active):
            break
    return points


def estimate_bandwidth(X: ArrayLike) -> float:
    X = np.asarray(X, dtype=float)
    spread = np.sqrt(X.var(axis=0).mean())
    return float(spread * len(X) ** (-1 / (X.shape[1] + 4)))


class KernelMeanShift:
    def __init__(self, bandwidth: float | None = None) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "KernelMeanShift":
        X = np.asarray(X, dtype=float)
        h = (estimate_bandwidth(X) or 1.0) if self.bandwidth is None else self.bandwidth
        cell, low = h / X.shape[1] ** 0.5, X.min(axis=0)
        seeds = low + np.unique(np.round((X - low) / cell), axis=0) * cell
        modes = _climb(seeds, X, h)
        centers = modes[:1]
        for mode in modes[1:]:
            if np.linalg.norm(centers - mode, axis=1).min() >= h / 3:
                centers = np.vstack([centers, mode])
        centers = centers[::-1]
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
