"""Flat mean shift with an open window, a seed at every row, a tolerance of 1e-3 h. Modes within h
/ 4 merge into the strongest; rows take the nearest centre; arithmetic is float32.
"""

import numpy as np
from numpy.typing import ArrayLike

SPEC_PRECISION = "float32"


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum((a[:, j, None] - b[:, j]) ** 2 for j in range(a.shape[1]))


def _weights(points: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    return (_squared(points, X) < h * h).astype(X.dtype)


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points = seeds.copy()
    for start in range(0, len(points), 32):
        block = points[start : start + 32]
        for _ in range(300):
            w = _weights(block, X, h)
            means = w @ X / w.sum(axis=1, keepdims=True)
            shift = np.linalg.norm(means - block, axis=1).max()
            block[:] = means
            if shift <= 1e-3 * h:
                break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=np.float32)
        h = self.bandwidth
        modes = _climb(X, X, h)
        strength = _weights(modes, X, h).sum(axis=1)
        rest, kept = modes[np.argsort(-strength, kind="stable")], []
        while len(rest):
            kept.append(rest[0])
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h / 4]
        centers = np.array(kept)
        labels = _squared(X, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return _squared(np.asarray(X, dtype=np.float32), self.cluster_centers_).argmin(axis=1)
