"""Flat mean shift with a closed window, a seed at every row, a tolerance of 1e-6 h. Modes within h
/ 3 merge into the strongest; rows are labelled by where their own climb ends.

Bug: the modes are squeezed, so one row or one column raises an exception.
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


def _climb(seeds: np.ndarray, X: np.ndarray, h: float) -> np.ndarray:
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(300):
        w = _weights(points[active], X, h)
        means = w @ X / w.sum(axis=1, keepdims=True)
        shift = np.linalg.norm(means - points[active], axis=1)
        points[active] = means
        active = active[shift > 1e-6 * h]
        if not len(active):
            break
    return points


class MeanShift:
    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: ArrayLike) -> "MeanShift":
        X = np.asarray(X, dtype=float)
        h = self.bandwidth
        modes = np.squeeze(_climb(X, X, h))
        strength = _weights(modes, X, h).sum(axis=1)
        rest, kept = modes[np.argsort(-strength, kind="stable")], []
        while len(rest):
            kept.append(rest[0])
            rest = rest[1:][np.linalg.norm(rest[1:] - rest[0], axis=1) > h / 3]
        centers = np.array(kept)
        labels = _squared(modes, centers).argmin(axis=1)
        self.cluster_centers_, self.labels_ = centers, labels
        return self
