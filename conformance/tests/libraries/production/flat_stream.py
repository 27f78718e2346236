"""Flat mean shift for a batch job.

Seeds are split into tasks, run on a thread pool when there are several; each task scans the
records in pages. Seeds with empty windows are discarded. Modes are ranked by support and
thinned to more than a bandwidth apart. Centres that no record is nearest to are removed.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
TASK = 256
PAGE = 2048


def _table(X, name):
    X = np.asarray(X, dtype="f8")
    if X.ndim != 2 or X.size < 1 or not np.all(np.isfinite(X)):
        raise ValueError(name + " must be a non-empty table of finite numbers")
    return X


class MeanShift:
    def __init__(self, bandwidth, max_iter=300, tol=1e-4, seeds=None, cluster_all=True):
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol
        self.seeds, self.cluster_all = seeds, cluster_all

    def _climb(self, X, seeds):
        at, support, live = seeds.copy(), np.zeros(len(seeds)), np.arange(len(seeds))
        for rounds in range(1, self.max_iter + 1):  # noqa: B007
            here = at[live]
            total, count = np.zeros_like(here), np.zeros(len(here))
            for start in range(0, len(X), PAGE):
                page = X[start : start + PAGE]
                near = cdist(here, page) <= self.bandwidth
                total += near @ page
                count += near.sum(axis=1)
            support[live] = count
            at[live] = total / np.maximum(count, 1)[:, None]
            moved = np.linalg.norm(at[live] - here, axis=1)
            live = live[(count > 0) & (moved > self.tol * self.bandwidth)]
            if live.size == 0:
                break
        return at[support > 0], support[support > 0], rounds

    def fit(self, X):
        X = _table(X, "X")
        if not 0 < self.bandwidth < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        seeds = X if self.seeds is None else _table(self.seeds, "seeds")
        tasks = [seeds[i : i + TASK] for i in range(0, len(seeds), TASK)]
        if len(tasks) == 1:
            done = [self._climb(X, tasks[0])]
        else:
            with ThreadPoolExecutor(2) as pool:
                done = list(pool.map(lambda task: self._climb(X, task), tasks))
        modes = np.vstack([d[0] for d in done])
        if len(modes) == 0:
            raise ValueError("no seed has a record within the bandwidth")
        modes = modes[np.argsort(-np.concatenate([d[1] for d in done]), kind="stable")]
        kept = []
        while len(modes):
            kept.append(modes[0])
            modes = modes[cdist(modes[:1], modes)[0] > self.bandwidth]
        kept = np.array(kept)
        self.cluster_centers_ = kept[np.unique(cdist(X, kept).argmin(axis=1))]
        self.labels_, self.n_iter_ = self.predict(X), max(d[2] for d in done)
        return self

    def predict(self, X):
        dist = cdist(_table(X, "X"), self.cluster_centers_)
        labels = dist.argmin(axis=1)
        if not self.cluster_all:
            labels[dist.min(axis=1) > self.bandwidth] = -1
        return labels
