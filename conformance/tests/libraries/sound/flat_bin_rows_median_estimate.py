"""Flat mean shift with a closed window, one row of each bin as a seed, a tolerance of 1e-4 h.
Modes within h merge into their average; rows take the nearest centre; clusters are numbered in
coordinate order; the bandwidth estimate is half the median distance between rows.
"""

import numpy as np
from numpy.typing import ArrayLike


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    gaps = a[:, None] - b
    return np.einsum("ijk,ijk->ij", gaps, gaps)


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


def estimate_bandwidth(X: ArrayLike) -> float:
    X = np.asarray(X, dtype=float)
    pairs = _squared(X, X)[np.triu_indices(len(X), 1)]
    return float(np.median(np.sqrt(pairs))) / 2 if len(pairs) else 0.0


class MeanShift:
    def __init__(self, bandwidth: float | None = None) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        h = (estimate_bandwidth(X) or 1.0) if self.bandwidth is None else self.bandwidth
        cells = np.floor((X - X.min(axis=0)) / (h / 2))
        seeds = X[np.unique(cells, axis=0, return_index=True)[1]]
        modes = _climb(seeds, X, h)
        rest, kept = modes, []
        while len(rest):
            near = np.linalg.norm(rest - rest[0], axis=1) <= h
            kept.append(rest[near].mean(axis=0))
            rest = rest[~near]
        centers = np.array(kept)
        centers = centers[np.lexsort(centers.T[::-1])]
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=float), self.cluster_centers_).argmin(axis=1)
