"""Flat blurring mean shift with a closed window, a seed at every row, a tolerance of 1e-6 h. Modes
within h / 4 merge into their average; rows are labelled by where their own climb ends.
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


def _climb(points: np.ndarray, h: float) -> np.ndarray:
    for _ in range(300):
        w = _weights(points, points, h)
        points, previous = w @ points / w.sum(axis=1, keepdims=True), points
        if np.linalg.norm(points - previous, axis=1).max() <= 1e-6 * h:
            break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        h = self.bandwidth
        modes = _climb(X, h)
        rest, kept = modes, []
        while len(rest):
            near = np.linalg.norm(rest - rest[0], axis=1) <= h / 4
            kept.append(rest[near].mean(axis=0))
            rest = rest[~near]
        centers = np.array(kept)
        labels = _squared(modes, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
