"""Flat mean shift with a closed window, a seed at every row, a tolerance of 1e-4 h. Modes within h
merge into the first; rows take the nearest centre.

Bug: a second fit keeps the centres of the first.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    out = np.zeros((len(a), len(b)), dtype=b.dtype)
    for j in range(a.shape[1]):
        out += np.subtract.outer(a[:, j], b[:, j]) ** 2
    return out


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) <= h * h).astype(X.dtype)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(300):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-4 * h]
        if not len(active):
            break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        h = self.bandwidth
        modes = _climb(X, X, h)
        centers = getattr(self, "cluster_centers_", modes[:1])
        for mode in modes:
            if np.linalg.norm(centers - mode, axis=1).min() >= h:
                centers = np.vstack([centers, mode])
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
