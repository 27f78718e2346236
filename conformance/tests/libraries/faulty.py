"""A plain k-means and mean shift, with the fault or the design that an option names."""

import numpy as np


def nearest(X, centers):
    return np.square(X[:, None] - centers).sum(axis=2).argmin(axis=1)


class KMeans:
    def __init__(
        self, n_clusters, init=None, n_init=1, max_iter=300, tol=1e-9, random_state=None, habit=""
    ):
        self.k, self.init, self.n_init, self.max_iter = n_clusters, init, n_init, max_iter
        self.tol, self.random_state, self.habit = tol, random_state, habit

    def fit(self, X, sample_weight=None):
        habit, k = self.habit, self.k
        self.check(X)
        kept = np.float16 if habit == "float16-sums" and X.dtype == np.float16 else float
        X = np.array(X, float)
        weights = np.ones(len(X)) if sample_weight is None else sample_weight
        draw = np.random.default_rng(0 if habit == "fixed-seed" else self.random_state)
        used = 4096 if habit == "first-chunk" else len(X)
        runs = [self.run(X[:used], weights[:used], draw, kept) for _ in range(self.n_init)]
        costs = [weights @ np.square(X - run[nearest(X, run)]).sum(axis=1) for run in runs]
        best = -1 if habit == "last-restart" else np.argmin(costs)
        self.cluster_centers_, self.inertia_ = runs[best], costs[best]
        if habit == "collapses" and k >= 5 and len(X) >= 12:
            self.cluster_centers_ = np.tile(X.mean(axis=0), (k, 1))
        self.labels_ = nearest(X, self.cluster_centers_)
        if habit == "rescaled-weights":
            self.inertia_ *= len(X) / weights.sum()
        if habit == "byte-labels":
            self.labels_ = self.labels_.astype(np.uint8)
        return self

    def check(self, X):
        habit = self.habit
        if (habit, self.k) in (("no-k-of-1", 1), ("no-k-of-n", len(X))):
            raise ValueError("k is out of range")
        if habit == "two-to-six-columns" and not 2 <= X.shape[1] <= 6:
            raise ValueError("it takes 2 to 6 columns")
        if habit == "crash-at-k-of-1" and self.k == 1:
            raise IndexError("no second centre")
        if habit == "no-k-of-3" and self.k == 3:
            raise ValueError("k is out of range")
        if habit == "adjacent-floats":
            values = np.unique(X[:, 0].astype(float))
            if np.isin((values[1:] + values[:-1]) / 2, values).any():
                raise RecursionError("the tree is too deep")

    def run(self, X, weights, draw, kept):
        habit = self.habit
        drawn = X[draw.choice(len(X), self.k, replace=False)]
        centers = drawn if self.init is None else np.array(self.init, float)
        seen = np.zeros(self.k)
        for _ in range(min(self.max_iter, {"four-passes": 4, "batches": 12}.get(habit, 300))):
            batch = draw.integers(len(X), size=64) if habit == "batches" else slice(None)
            owns = (nearest(X[batch], centers) == np.arange(len(centers))[:, None]) * weights[batch]
            masses = owns.sum(axis=1)
            if habit == "refuses-empty" and not masses.all():
                raise ValueError("a cluster is empty")
            sums = np.nan_to_num((owns @ X[batch]).astype(kept), posinf=0)
            moved = np.where(masses[:, None] > 0, sums / masses[:, None].clip(1e-300), centers)
            if habit == "batches":
                seen += masses
                moved = centers + (moved - centers) * (masses / seen.clip(1e-300))[:, None]
            shift = np.square(moved - centers).sum()
            centers = moved[masses > 0] if habit == "drops-empty" else moved
            if shift <= (1e-9 if habit == "no-tol" else self.tol):
                return centers
        return 0 * centers if habit == "thrown-away" else centers

    def predict(self, X):
        labels = nearest(np.array(X, float), self.cluster_centers_)
        return 0 * labels - 1 if self.habit == "minus-one" and self.n_init > 1 else labels


class MeanShift:
    def __init__(self, bandwidth, max_iter=300, habit=""):
        self.h, self.max_iter, self.habit = bandwidth, max_iter, habit

    def fit(self, X):
        if self.habit == "no-single-row" and len(X) == 1:
            raise ValueError("it needs two rows")
        X = np.array(X, float)
        modes = np.unique(X, axis=0)
        for _ in range(self.max_iter):
            inside = np.square(modes[:, None] - X).sum(axis=2) <= self.h**2
            before, modes = modes, inside @ X / inside.sum(axis=1, keepdims=True)
            origin = np.abs(before) if self.habit == "relative-stop" else self.h
            if (np.abs(modes - before) <= 1e-3 * origin).all():
                break
        else:
            if self.habit == "throws-at-limit":
                raise RuntimeError("it did not converge")
        centers = modes[:1]
        for mode in modes:
            if np.square(centers - mode).sum(axis=1).min() > (self.h / 2) ** 2:
                centers = np.vstack([centers, mode])
        sizes = np.bincount(nearest(X, centers), minlength=len(centers))
        least = {"least-3-rows": 3, "least-share": 0.01 * len(X)}.get(self.habit, 0)
        self.cluster_centers_ = centers[sizes >= min(least, sizes.max())]
        self.labels_ = nearest(X, self.cluster_centers_)
        return self
