"""Flat mean shift with an open window, a seed at every distinct row, a tolerance of 1e-4 h. Modes
within h merge into the strongest; rows take the nearest centre; clusters are numbered in
coordinate order.

Bug: repeated rows count once in the means.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) < h * h).astype(X.dtype)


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
        seeds = np.unique(X, axis=0)
        modes = _climb(seeds, seeds, h)
        strength = _weights(modes, X, h).sum(axis=1)
        rest, kept = modes[np.argsort(-strength, kind="stable")], []
        while len(rest):
            kept.append(rest[0])
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h]
        centers = np.array(kept)
        centers = centers[np.lexsort(centers.T[::-1])]
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
