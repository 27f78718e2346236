"""Topic discovery in embeddings by Gaussian mean shift (bandwidth = standard deviation).

Scores are a softmax over a double-precision matrix product; the stored vectors and weights
are float32. Modes within half a bandwidth are merged, densest first. Rows take the nearest
centre. Data more than 2000 bandwidths from its mean is refused: float32 cannot resolve it.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
SPEC_PRECISION = "float32"
TILE = 512


def _vectors(X):
    X = np.asarray(X, dtype=np.float64)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError("vectors must form a non-empty matrix")
    if not np.isfinite(X).all():
        raise ValueError("vectors must be finite")
    return X


def _attend(Q, V):
    keys = V.astype(np.float64)
    bias = 0.5 * (keys * keys).sum(axis=1)
    out, density = np.empty_like(Q), np.empty(len(Q))
    for lo in range(0, len(Q), TILE):
        q = Q[lo : lo + TILE]
        logits = q @ keys.T - bias - 0.5 * (q * q).sum(axis=1)[:, None]
        weights = np.exp(np.maximum(logits, -80).astype(np.float32)).astype(np.float64)
        density[lo : lo + TILE] = weights.sum(axis=1)
        out[lo : lo + TILE] = weights @ keys / density[lo : lo + TILE, None]
    return out, density


class KernelMeanShift:
    def __init__(self, bandwidth, max_iter=1000, tol=1e-5):
        if not 0 < bandwidth < np.inf or max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol

    def fit(self, X):
        X = _vectors(X)
        origin = X.mean(axis=0)
        V = ((X - origin) / self.bandwidth).astype(np.float32)
        if np.abs(V).max() > 2000:
            raise ValueError("the data lies more than 2000 bandwidths from its mean")
        Q, density, todo = V.astype(np.float64), np.zeros(len(V)), np.arange(len(V))
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            new, density[todo] = _attend(Q[todo], V)
            delta = np.abs(new - Q[todo]).max(axis=1)
            Q[todo] = new
            todo = todo[delta > self.tol]
            if todo.size == 0:
                break
        Q, topics = Q[np.argsort(-density, kind="stable")], []
        while len(Q):
            topics.append(Q[0])
            Q = Q[((Q - Q[0]) ** 2).sum(axis=1) > 0.25]
        self.cluster_centers_ = np.array(topics) * self.bandwidth + origin
        self.labels_ = self.predict(X)
        return self

    def predict(self, X):
        return cdist(_vectors(X), self.cluster_centers_, "sqeuclidean").argmin(axis=1)
