"""Flat mean shift with a closed window, seeds at occupied grid nodes, a tolerance of 1e-4 h. Modes
within h merge into the strongest; rows take the nearest centre.

Bug: the last row is left out of every mean that has another row in it.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) <= h * h).astype(X.dtype)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points = seeds.copy()
    for point in points:
        for _ in range(300):
            w = _weights(point[None], X, h)[0]
            mean = w[:-1] @ X[:-1] / w[:-1].sum() if w[:-1].any() else X[-1]
            shift = np.linalg.norm(mean - point)
            point[:] = mean
            if shift <= 1e-4 * h:
                break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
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
