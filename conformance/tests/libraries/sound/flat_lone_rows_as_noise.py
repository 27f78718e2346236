"""Flat mean shift with a closed window, a seed at every row, a tolerance of 1e-4 h. Modes within h
/ 2 merge into the strongest; rows are labelled by their own climb, and a row alone in its window
is noise (-1).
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
        active = active[shift > 1e-4 * h]
        if not len(active):
            break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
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
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h / 2]
        centers = np.array(kept)
        labels = _squared(modes, centers).argmin(axis=1)
        lone = _weights(X, X, h).sum(axis=1) == 1
        used = np.unique(labels[~lone])
        centers, labels = centers[used], np.where(lone, -1, np.searchsorted(used, labels))
        self.cluster_centers_, self.labels_ = centers, labels
        return self
