"""Squad grouping for a game engine.

Hamerly's two bounds per unit skip most distance work. Seeding is farthest-first from the unit
nearest the centroid, so replays are identical. An empty squad keeps its rally point.
Iteration ends when no unit changes squad.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"


def _positions(data):
    P = np.array(data, dtype=np.float64)
    if P.ndim != 2 or P.size == 0:
        raise ValueError("positions must be a non-empty 2-D array")
    if not np.isfinite(P).all():
        raise ValueError("positions must be finite")
    return P


def _two_nearest(P, rally):
    dist = cdist(P, rally)
    rows, squad = np.arange(len(P)), dist.argmin(axis=1)
    first = dist[rows, squad]
    dist[rows, squad] = np.inf
    return squad, first, dist.min(axis=1)


def _spread_out(P, count):
    chosen = [cdist(P, P.mean(axis=0, keepdims=True)).argmin()]
    reach = np.full(len(P), np.inf)
    for _ in range(count - 1):
        reach = np.minimum(reach, np.linalg.norm(P - P[chosen[-1]], axis=1))
        chosen.append(reach.argmax())
    return P[chosen]


class KMeans:
    def __init__(self, n_clusters, max_iter=500, init=None):
        self.n_clusters, self.max_iter, self.init = n_clusters, max_iter, init

    def fit(self, X):
        P, k = _positions(X), self.n_clusters
        if k < 1 or k > len(P) or self.max_iter < 1:
            raise ValueError("n_clusters must be in 1..len(X) and max_iter positive")
        rally = _spread_out(P, k) if self.init is None else _positions(self.init)
        if rally.shape != (k, P.shape[1]):
            raise ValueError("init must hold one position per cluster")
        squad, upper, lower = _two_nearest(P, rally)
        for tick in range(1, self.max_iter + 1):  # noqa: B007
            heads = np.bincount(squad, minlength=k)
            total = np.zeros(rally.shape)
            np.add.at(total, squad, P)
            target, live = rally.copy(), heads > 0
            target[live] = total[live] / heads[live, None]
            drift = np.linalg.norm(target - rally, axis=1)
            rally = target
            upper += drift[squad]
            lower -= drift.max()
            stale = np.flatnonzero(upper * (1 + 1e-9) >= lower)
            old = squad[stale]
            squad[stale], upper[stale], lower[stale] = _two_nearest(P[stale], rally)
            if (old == squad[stale]).all():
                break
        self.cluster_centers_, self.labels_, self.n_iter_ = rally, squad, tick
        return self

    def predict(self, X):
        return _two_nearest(_positions(X), self.cluster_centers_)[0]
