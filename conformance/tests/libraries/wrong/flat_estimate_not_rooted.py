"""Flat mean shift with a closed window, one row of each bin as a seed, a tolerance of 1e-3 h.
Modes within h merge into the strongest; rows take the nearest centre; the bandwidth estimate is
the mean distance to a row's 30% nearest neighbour.

Bug: the estimate averages squared distances, so it does not scale with the data.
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
        active = active[shift > 1e-3 * h]
        if not len(active):
            break
    return points


def estimate_bandwidth(X: ArrayLike) -> float:
    X = np.asarray(X, dtype=float)
    k = min(len(X) - 1, max(1, int(0.3 * len(X))))
    return float(np.partition(_squared(X, X), k, axis=1)[:, k].mean())


class MeanShift:
    def __init__(self, bandwidth: float | None = None) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        h = (estimate_bandwidth(X) or 1.0) if self.bandwidth is None else self.bandwidth
        cells = np.floor((X - X.min(axis=0)) / (h / 2))
        seeds = X[np.unique(cells, axis=0, return_index=True)[1]]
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
