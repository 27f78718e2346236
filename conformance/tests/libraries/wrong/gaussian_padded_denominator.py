"""Gaussian mean shift with sigma = h, cut off at 4 h, seeds at occupied grid nodes, a tolerance of
1e-5 h. Modes within h merge into the strongest; rows take the nearest centre.

Bug: 0.001 is added to the total weight, which pulls centres towards the origin.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    d2 = _squared(points, X)
    return np.exp(-0.5 * d2 / h**2) * (d2 <= (4 * h) ** 2)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(1000):
        w = _weights(points[active], X, h)
        means = w @ X / (w.sum(axis=1, keepdims=True) + 1e-3)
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
        h = self.bandwidth
        cell, low = h / X.shape[1] ** 0.5, X.min(axis=0)
        seeds = low + np.unique(np.round((X - low) / cell), axis=0) * cell
        modes = _climb(seeds, X, h)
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
