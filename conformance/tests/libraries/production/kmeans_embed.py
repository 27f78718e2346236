"""Coarse quantiser for an embedding index.

Vectors are centred in double precision and then held in float32. Distances come from one
matrix product per block. Seeding is k-means++; empty lists take the worst-served vectors.
Training ends when the objective improves by no more than the fraction tol.
"""

import numpy as np
from scipy import sparse

__version__ = "1.0"
SPEC_PRECISION = "float32"
BLOCK = 4096


def _vectors(X):
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError("vectors must form a non-empty matrix")
    if not (np.abs(X) < 1e15).all():
        raise ValueError("components must be finite and below 1e15 in size")
    return X


def _search(V, C):
    """Nearest code per vector. Close calls are settled again by direct differences."""
    ids = np.zeros(len(V), dtype=np.int64)
    norms = np.einsum("ij,ij->i", C, C)
    for lo in range(0, len(V), BLOCK):
        part = V[lo : lo + BLOCK]
        score = norms - 2 * (part @ C.T)
        best = score.argmin(axis=1)
        slack = 2e-7 * (V.shape[1] + 4) * (norms.max() + (part * part).sum(axis=1))
        close = (score <= (score.min(axis=1) + slack)[:, None]).sum(axis=1) > 1
        if close.any():
            best[close] = np.argmin([((part[close] - c) ** 2).sum(axis=1) for c in C], axis=0)
        ids[lo : lo + BLOCK] = best
    return ids, ((V - C[ids]) ** 2).sum(axis=1, dtype=np.float64)


class KMeans:
    def __init__(self, n_clusters, max_iter=100, tol=1e-6, random_state=1234):
        self.n_clusters, self.max_iter, self.tol = n_clusters, max_iter, tol
        self.random_state = random_state

    def _seed(self, V):
        rng = np.random.default_rng(self.random_state)
        rows, gap = [rng.integers(len(V))], np.inf
        while len(rows) < self.n_clusters:
            gap = np.minimum(gap, ((V - V[rows[-1]]) ** 2).sum(axis=1, dtype=np.float64))
            total = np.cumsum(gap)
            rows.append(min(np.searchsorted(total, rng.random() * total[-1]), len(V) - 1))
        return V[rows]

    def fit(self, X):
        X = _vectors(X)
        n, k = len(X), self.n_clusters
        if not 1 <= k <= n or self.max_iter < 1:
            raise ValueError("n_clusters must be in 1..rows and max_iter positive")
        self._origin = X.mean(axis=0)
        V = (X - self._origin).astype(np.float32)
        C = self._seed(V)
        ids, err = _search(V, C)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            sizes = np.bincount(ids, minlength=k)
            member = sparse.csc_matrix((np.ones(n), ids, np.arange(n + 1)), shape=(k, n))
            C = (member @ V / np.maximum(sizes, 1)[:, None]).astype(np.float32)
            empty = np.flatnonzero(sizes == 0)
            if len(empty):
                C[empty] = V[np.argsort(-err, kind="stable")[: len(empty)]]
            last = err.sum()
            ids, err = _search(V, C)
            if last - err.sum() <= self.tol * last:
                break
        self._codes, self.cluster_centers_ = C, C + self._origin
        self.labels_, self.inertia_ = ids, float(err.sum())
        return self

    def predict(self, X):
        X = _vectors(X)
        if X.shape[1] != len(self._origin):
            raise ValueError("query dimension differs from the index dimension")
        return _search((X - self._origin).astype(np.float32), self._codes)[0]
