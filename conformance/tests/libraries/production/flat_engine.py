"""Crowd detection for a game engine: flat mean shift with sweep and prune.

Units are sorted along their widest axis, so a batch of probes tests only one slab of them.
With bin_seeding, one probe starts at the centroid of each cell a bandwidth wide. Fuller
windows win when modes lie within a bandwidth. Units join the nearest centre.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
BATCH = 128


class _Sweep:
    def __init__(self, P, radius):
        self.axis, self.radius = np.ptp(P, axis=0).argmax(), radius
        self.units = P[np.argsort(P[:, self.axis], kind="stable")]
        self.keys = self.units[:, self.axis].copy()

    def pull(self, probes):
        out, heads = probes.copy(), np.zeros(len(probes), int)
        order = np.argsort(probes[:, self.axis], kind="stable")
        for at in range(0, len(order), BATCH):
            ids = order[at : at + BATCH]
            line, pad = probes[ids, self.axis], 1.001 * self.radius
            lo = np.searchsorted(self.keys, line[0] - pad, "left")
            hi = np.searchsorted(self.keys, line[-1] + pad, "right")
            slab = self.units[lo:hi]
            hit = cdist(probes[ids], slab) <= self.radius
            heads[ids] = hit.sum(axis=1)
            base = probes[ids[0]]
            mean = base + hit @ (slab - base) / np.maximum(heads[ids], 1)[:, None]
            out[ids] = np.where(heads[ids, None] > 0, mean, probes[ids])
        return out, heads


def _cell_centroids(P, size):
    cells = np.floor((P - P.min(axis=0)) / size)
    slot = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    return np.column_stack([np.bincount(slot, p) for p in P.T]) / np.bincount(slot)[:, None]


class MeanShift:
    def __init__(self, bandwidth, max_iter=250, bin_seeding=False, cluster_all=True):
        self.bandwidth, self.max_iter = bandwidth, max_iter
        self.bin_seeding, self.cluster_all = bin_seeding, cluster_all

    def fit(self, X):
        P, r = np.array(X, dtype=np.float64), self.bandwidth
        if P.ndim != 2 or P.size == 0 or not np.isfinite(P).all():
            raise ValueError("positions must be a finite, non-empty 2-D array")
        if not 0 < r < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        sweep = _Sweep(P, r)
        probes = _cell_centroids(P, r) if self.bin_seeding else P.copy()
        heads, awake = np.zeros(len(probes), int), np.ones(len(probes), bool)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            old = probes[awake]
            new, heads[awake] = sweep.pull(old)
            probes[awake] = new
            awake[np.flatnonzero(awake)] = np.linalg.norm(new - old, axis=1) > 1e-4 * r
            if not awake.any():
                break
        if not heads.any():
            raise ValueError("every cell's window is empty; turn bin_seeding off")
        centres = []
        while heads.any():
            centres.append(probes[heads.argmax()])
            heads[np.linalg.norm(probes - centres[-1], axis=1) <= r] = 0
        self.cluster_centers_ = np.array(centres)
        dist = cdist(P, self.cluster_centers_)
        self.labels_ = dist.argmin(axis=1)
        if not self.cluster_all:
            self.labels_[dist.min(axis=1) > r] = -1
        return self
