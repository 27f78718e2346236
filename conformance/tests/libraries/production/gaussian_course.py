"""Gaussian mean shift from a course toolbox; the bandwidth is the standard deviation.

Repeated rows become weights. All climbers step together until the longest step is below tol
bandwidths, and climbers that meet in a tiny cell travel on as one. End points are chained
by single linkage at a fifth of a bandwidth; the highest of each chain is its centre.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

__version__ = "1.0"


def as_table(X):
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("Please pass a 2-D table of finite numbers with at least one cell.")
    return X


def one_step(climbers, rows, repeats, h):
    """The weighted mean around each climber, and the density where it stood."""
    means, heights = [], []
    for block in np.array_split(climbers, 1 + len(climbers) // 1000):
        exponent = cdist(block, rows, "sqeuclidean") / (2 * h * h)
        kernel = np.exp(-np.minimum(exponent, 300)) * repeats
        heights.append(kernel.sum(axis=1))
        means.append(kernel @ rows / heights[-1][:, None])
    return np.vstack(means), np.concatenate(heights)


def join(climbers, cell):
    """One climber per cell, and the new number of each old climber."""
    _, first, number = np.unique(
        np.round(climbers / cell), axis=0, return_index=True, return_inverse=True
    )
    return climbers[first], number.ravel()


class KernelMeanShift:
    def __init__(self, bandwidth, max_iter=1500, tol=1e-6):
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol

    def fit(self, X):
        X, h = as_table(X), self.bandwidth
        if not 0 < h < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be greater than zero.")
        rows, guide, repeats = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        middle = rows.mean(axis=0)
        rows = rows - middle
        climbers, guide = rows, guide.ravel()
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            new, _ = one_step(climbers, rows, repeats, h)
            longest = np.linalg.norm(new - climbers, axis=1).max()
            climbers = new
            if longest <= self.tol * h:
                break
            if self.n_iter_ % 5 == 0:
                climbers, number = join(climbers, 1e-5 * h)
                guide = number[guide]
        heights = one_step(climbers, rows, repeats, h)[1]
        count, chain = connected_components(cdist(climbers, climbers) < h / 5, directed=False)
        tops = [np.where(chain == c, heights, -1).argmax() for c in range(count)]
        self.cluster_centers_ = climbers[tops] + middle
        self.labels_ = chain[guide]
        return self
