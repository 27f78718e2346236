"""Peaks of a Gaussian heat map of events (bandwidth = standard deviation).

A k-d tree limits each batch of walkers to the events within seven bandwidths of its bounding
ball; the rest weigh under 3e-11 each. End points within a twentieth of a bandwidth are one
peak, placed at their mean. Events are labelled by the peak reached, largest cluster first.
"""

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

__version__ = "1.0"
REACH = 7.0
GROUP = 200


def _walk(tree, walkers, tol, max_iter):
    moving = np.arange(len(walkers))
    for step in range(1, max_iter + 1):  # noqa: B007
        here = walkers[moving]
        hub = here.mean(axis=0)
        radius = np.linalg.norm(here - hub, axis=1).max() + REACH
        events = tree.data[tree.query_ball_point(hub, radius, return_sorted=True)]
        heat = np.exp(-0.5 * np.minimum(cdist(here, events, "sqeuclidean"), 600))
        walkers[moving] = heat @ events / heat.sum(axis=1, keepdims=True)
        moving = moving[np.linalg.norm(walkers[moving] - here, axis=1) > tol]
        if not len(moving):
            break
    return walkers, step


def _peaks(ends):
    index, label, count = cKDTree(ends), np.full(len(ends), -1), 0
    for i in range(len(ends)):
        if label[i] < 0:
            near = np.array(index.query_ball_point(ends[i], 0.05))
            label[near[label[near] < 0]] = count
            count += 1
    size = np.bincount(label)
    peaks = np.column_stack([np.bincount(label, col) for col in ends.T]) / size[:, None]
    rank = np.argsort(-size, kind="stable")
    return peaks[rank], np.argsort(rank)[label]


class KernelMeanShift:
    def __init__(self, bandwidth, max_iter=3000, tol=1e-6):
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol

    def fit(self, X):
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
            raise ValueError("expected a non-empty 2-D array of finite coordinates")
        if not 0 < self.bandwidth < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        corner = X.min(axis=0)
        local = (X - corner) / self.bandwidth
        tree, ends = cKDTree(local), local.copy()
        self.n_iter_ = 0
        # The tree's own order keeps each batch close together on the map.
        for at in range(0, len(X), GROUP):
            ids = tree.indices[at : at + GROUP]
            ends[ids], steps = _walk(tree, local[ids], self.tol, self.max_iter)
            self.n_iter_ = max(self.n_iter_, steps)
        peaks, self.labels_ = _peaks(ends)
        self.cluster_centers_ = peaks * self.bandwidth + corner
        return self
