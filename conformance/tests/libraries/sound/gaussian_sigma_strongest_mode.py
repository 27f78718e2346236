"""Gaussian mean shift with sigma = h, no cut-off, a seed at every row, a tolerance of 1e-5 h.
Modes within h merge into the strongest; rows take the nearest centre.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * d2 / h**2)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points = seeds.copy()
    for start in range(0, len(points), 32):
        block = points[start : start + 32]
        for _ in range(1000):
            w = _weights(block, X, h)
            means = w @ X / w.sum(axis=1, keepdims=True)
            shift = np.linalg.norm(means - block, axis=1).max()
            block[:] = means
            if shift <= 1e-5 * h:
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
        modes = _climb(X, X, h)
        strength = _weights(modes, X, h).sum(axis=1)
        rest, kept = modes[np.argsort(-strength, kind="stable")], []
        while len(rest):
            kept.append(rest[0])
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h]
        centers = np.array(kept)
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
