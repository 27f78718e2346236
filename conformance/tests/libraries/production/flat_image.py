"""Colour segmentation by flat mean shift over a histogram.

Equal pixels are counted once with a weight, and paths that meet are joined, so each round
has fewer of them. Paths run to an exact fixed point. Modes within one bandwidth of a
heavier one are dropped. Pixels take the nearest mode; modes are listed dark to light.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
STRIP = 512


def _pixels(X):
    X = np.asarray(X).astype(np.float64)
    if X.ndim != 2 or not X.size:
        raise ValueError("pixels must be a non-empty (count, channels) array")
    if not np.isfinite(X).all():
        raise ValueError("pixels must be finite")
    return X


def _average(probes, colours, counts, radius):
    means, areas = [], []
    for top in range(0, len(probes), STRIP):
        part = probes[top : top + STRIP]
        mask = (cdist(part, colours) <= radius) * counts
        area = mask.sum(axis=1)
        total = np.column_stack([(mask * channel).sum(axis=1) for channel in colours.T])
        means.append(np.where(area[:, None] > 0, total / np.maximum(area, 1)[:, None], part))
        areas.append(area)
    return np.vstack(means), np.concatenate(areas)


class MeanShift:
    def __init__(self, bandwidth, max_iter=300):
        self.bandwidth, self.max_iter = bandwidth, max_iter

    def fit(self, X):
        X, radius = _pixels(X), self.bandwidth
        if not 0 < radius < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        colours, counts = np.unique(X, axis=0, return_counts=True)
        probes, settled = colours, []
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            means, _ = _average(probes, colours, counts, radius)
            still = (means == probes).all(axis=1)
            settled.append(means[still])
            probes = means[~still]
            if not len(probes):
                break
            probes = np.unique(probes, axis=0)
        modes = np.unique(np.vstack([*settled, probes]), axis=0)
        area = _average(modes, colours, counts, radius)[1]
        queue, kept = modes[np.argsort(-area, kind="stable")], []
        while len(queue):
            kept.append(queue[0])
            queue = queue[np.linalg.norm(queue - queue[0], axis=1) > radius]
        self.cluster_centers_ = np.array(sorted(kept, key=sum))
        self.labels_ = self.predict(X)
        return self

    def predict(self, X):
        X = _pixels(X)
        labels = np.zeros(len(X), dtype=np.intp)
        for top in range(0, len(X), STRIP):
            labels[top : top + STRIP] = cdist(X[top : top + STRIP], self.cluster_centers_).argmin(1)
        return labels
