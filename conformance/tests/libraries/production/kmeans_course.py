"""The k-means of a course toolbox that grew up.

Greedy k-means++ (several candidates per step), weighted Lloyd steps and the best of n_init
runs. A run stops when the summed squared shift is at most tol times the mean variance.
Rows of weight zero are set aside and labelled at the end. Empty clusters take far rows.
"""

import numpy as np

__version__ = "1.0"


def as_table(X):
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("Please pass a 2-D table of finite numbers with at least one cell.")
    return X


def squared_distances(A, B):
    if A.shape[1] != B.shape[1]:
        raise ValueError("The number of columns does not match.")
    out = np.zeros((len(A), len(B)))
    for column in range(A.shape[1]):
        out += np.subtract.outer(A[:, column], B[:, column]) ** 2
    return out


def greedy_seeds(X, w, k, rng):
    rows = [rng.choice(len(X), p=w / w.sum())]
    closest = squared_distances(X, X[rows])[:, 0]
    for _ in range(1, k):
        odds = w * closest if closest.any() else w
        candidates = rng.choice(len(X), 2 + int(np.log(k)), p=odds / odds.sum())
        after = np.minimum(closest[:, None], squared_distances(X, X[candidates]))
        winner = (w @ after).argmin()
        rows.append(candidates[winner])
        closest = after[:, winner]
    return X[rows]


def lloyd(X, w, centres, max_iter, threshold):
    for steps in range(1, max_iter + 1):  # noqa: B007
        D = squared_distances(X, centres)
        share = (D.argmin(axis=1) == np.arange(len(centres))[:, None]) * w
        mass = share.sum(axis=1)
        new = share @ X / np.where(mass > 0, mass, 1)[:, None]
        if not mass.all():
            far = np.argsort(-D.min(axis=1), kind="stable")
            new[mass == 0] = X[np.resize(far, (mass == 0).sum())]
        shift = ((new - centres) ** 2).sum()
        centres = new
        if shift <= threshold:
            break
    return float(w @ squared_distances(X, centres).min(axis=1)), centres, steps


class KMeans:
    def __init__(self, n_clusters, max_iter=300, tol=1e-8, n_init=3, random_state=None):
        self.n_clusters, self.max_iter, self.tol = n_clusters, max_iter, tol
        self.n_init, self.random_state = n_init, random_state

    def fit(self, X, sample_weight=None):
        X = as_table(X)
        w = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        if w.shape != (len(X),) or not np.isfinite(w).all() or (w < 0).any() or not w.any():
            raise ValueError("Give one finite weight >= 0 per row, and not all zero.")
        if not 1 <= self.n_clusters <= len(X) or min(self.max_iter, self.n_init) < 1:
            raise ValueError("n_clusters must be in 1..rows; max_iter and n_init at least 1.")
        rows, w = X[w > 0], w[w > 0]
        rng = np.random.default_rng(self.random_state)
        threshold = self.tol * rows.var(axis=0).mean()
        self.inertia_ = np.inf
        for _ in range(self.n_init):
            start = greedy_seeds(rows, w, self.n_clusters, rng)
            score, centres, steps = lloyd(rows, w, start, self.max_iter, threshold)
            if score < self.inertia_:
                self.inertia_, self.cluster_centers_, self.n_iter_ = score, centres, steps
        self.labels_ = self.predict(X)
        return self

    def predict(self, X):
        return squared_distances(as_table(X), self.cluster_centers_).argmin(axis=1)

    def fit_predict(self, X, sample_weight=None):
        return self.fit(X, sample_weight).labels_
