"""Near-duplicate grouping of embeddings by flat mean shift.

Rows are centred and divided by the bandwidth, so windows are unit balls found by blocked
matrix products. Every row climbs; it is labelled by the mode that it reaches, not by the
nearest centre. Stronger modes absorb those within one bandwidth. Data that spans more than
a million bandwidths is refused, as the products would lose too many digits.
"""

import numpy as np

__version__ = "1.0"
TILE = 1024


def _shift(Q, V, norms):
    means, support = Q.copy(), np.zeros(len(Q))
    for lo in range(0, len(Q), TILE):
        q = Q[lo : lo + TILE]
        inside = ((q * q).sum(axis=1)[:, None] - 2 * q @ V.T + norms <= 1.0).astype(float)
        hits = inside.sum(axis=1)
        np.divide(inside @ V, hits[:, None], out=means[lo : lo + TILE], where=hits[:, None] > 0)
        support[lo : lo + TILE] = hits
    return means, support


def _absorb(ends, support):
    owner, heads = np.full(len(ends), -1), []
    for i in np.argsort(-support, kind="stable"):
        if owner[i] < 0:
            near = ((ends - ends[i]) ** 2).sum(axis=1) < 1.0
            owner[near & (owner < 0)] = len(heads)
            heads.append(i)
    return ends[heads], owner


class MeanShift:
    def __init__(self, bandwidth, max_iter=200, tol=1e-5):
        if not 0 < bandwidth < np.inf:
            raise ValueError("bandwidth must be a positive number")
        if max_iter < 1 or tol < 0:
            raise ValueError("max_iter must be positive and tol non-negative")
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol

    def fit(self, X):
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or 0 in X.shape or not np.isfinite(X).all():
            raise ValueError("embeddings must form a finite, non-empty matrix")
        origin = X.mean(axis=0)
        V = (X - origin) / self.bandwidth
        if np.abs(V).max() > 1e6:
            raise ValueError("the data spans more than a million bandwidths")
        norms = (V * V).sum(axis=1)
        ends, support, todo = V.copy(), np.zeros(len(V)), np.arange(len(V))
        self.n_iter_ = 0
        while todo.size and self.n_iter_ < self.max_iter:
            means, support[todo] = _shift(ends[todo], V, norms)
            travel = np.linalg.norm(means - ends[todo], axis=1)
            ends[todo] = means
            todo = todo[travel > self.tol]
            self.n_iter_ += 1
        modes, self.labels_ = _absorb(ends, support)
        self.cluster_centers_ = modes * self.bandwidth + origin
        return self
