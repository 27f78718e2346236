"""Hot spots in projected coordinates by flat mean shift.

Windows come from a k-d tree. Seeds are all rows, given seeds, or occupied grid cells (all
rows if no cell's window is usable). Busier modes suppress others within one bandwidth.
Rows take the nearest remaining centre.
"""

import numpy as np
from scipy.spatial import cKDTree

__version__ = "1.0"


def _coords(X):
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("expected a non-empty 2-D array of finite coordinates")
    return X


def _windows(tree, spots, radius):
    pairs = cKDTree(spots).sparse_distance_matrix(tree, radius, output_type="ndarray")
    i, j = pairs["i"], pairs["j"]
    sums = np.column_stack([np.bincount(i, col[j], len(spots)) for col in tree.data.T])
    return sums, np.bincount(i, minlength=len(spots))


class MeanShift:
    def __init__(
        self,
        bandwidth,
        max_iter=300,
        bin_seeding=False,
        min_bin_freq=1,
        cluster_all=True,
        seeds=None,
    ):
        self.bandwidth, self.max_iter, self.seeds = bandwidth, max_iter, seeds
        self.bin_seeding, self.min_bin_freq = bin_seeding, min_bin_freq
        self.cluster_all = cluster_all

    def _starts(self, X, tree):
        h = self.bandwidth
        if self.seeds is not None:
            return _coords(self.seeds)
        if self.bin_seeding:
            cells, freq = np.unique(np.round(X / h), axis=0, return_counts=True)
            cells = cells[freq >= self.min_bin_freq] * h
            if len(cells) and (tree.query(cells)[0] < h).all():
                return cells
        return X

    def fit(self, X):
        X, h = _coords(X), self.bandwidth
        if not 0 < h < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        tree = cKDTree(X)
        spots = self._starts(X, tree).copy()
        crowd, moving = np.zeros(len(spots), int), np.arange(len(spots))
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            sums, count = _windows(tree, spots[moving], h)
            crowd[moving] = count
            moving, new = moving[count > 0], sums[count > 0] / count[count > 0, None]
            step = np.linalg.norm(new - spots[moving], axis=1)
            spots[moving] = new
            moving = moving[step > 1e-4 * h]
            if not len(moving):
                break
        spots, crowd = spots[crowd > 0], crowd[crowd > 0]
        if not len(spots):
            raise ValueError("no row lies within the bandwidth of any seed")
        spots = spots[np.lexsort((*spots.T, -crowd))]
        index, keep = cKDTree(spots), np.ones(len(spots), bool)
        for i in range(len(spots)):
            if keep[i]:
                keep[index.query_ball_point(spots[i], h)] = False
                keep[i] = True
        self.cluster_centers_ = spots[keep]
        self.labels_ = self.predict(X)
        return self

    def predict(self, X):
        dist, label = cKDTree(self.cluster_centers_).query(_coords(X))
        return label if self.cluster_all else np.where(dist <= self.bandwidth, label, -1)
