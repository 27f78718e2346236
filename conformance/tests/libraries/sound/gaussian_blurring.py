"""Gaussian blurring mean shift with sigma = h, cut off at 3 h, a seed at every row, a tolerance of
1e-3 h. Modes within h / 5 merge into their average; rows are labelled by where their own climb
ends.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * d2 / h**2) * (d2 <= (3 * h) ** 2)


def _climb(points: np.ndarray, h: float) -> np.ndarray:
    for _ in range(100):
        w = _weights(points, points, h)
        points, previous = w @ points / w.sum(axis=1, keepdims=True), points
        if np.linalg.norm(points - previous, axis=1).max() <= 1e-3 * h:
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
        modes = _climb(X, h)
        rest, kept = modes, []
        while len(rest):
            near = np.linalg.norm(rest - rest[0], axis=1) <= h / 5
            kept.append(rest[near].mean(axis=0))
            rest = rest[~near]
        centers = np.array(kept)
        labels = _squared(modes, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
