"""A small k-means and a small mean shift, with a switch for each change that the tests make."""

import random

import numpy as np

CHANGES = set()
chance = random.Random(0)


def squares(X, centers):
    if "rewritten" in CHANGES:
        return (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
    return ((X[:, None] - centers) ** 2).sum(axis=2)


def mean(rows):
    return rows[::-1].cumsum(axis=0)[-1] / len(rows) if "rewritten" in CHANGES else rows.mean(0)


def nearest(X, centers):
    if "last wins" in CHANGES:
        return len(centers) - 1 - squares(X, centers)[:, ::-1].argmin(axis=1)
    return squares(X, centers).argmin(axis=1)


class KMeans:
    """It takes no seed."""

    def __init__(self, n_clusters, init=None, max_iter=100):
        self.n_clusters, self.init, self.max_iter = n_clusters, init, max_iter

    def start(self, X):
        centers = [X[chance.randrange(len(X))]]
        while len(centers) < self.n_clusters:
            weights = np.abs(squares(X, np.array(centers))).min(axis=1) + 1e-300
            centers += chance.choices(X, None if "uniform start" in CHANGES else weights)
        return centers

    def fit(self, X):
        X = np.array(X, float)
        centers = np.array(self.start(X) if self.init is None else self.init, float)
        labels, limit = nearest(X, centers), 100 if "no limit" in CHANGES else self.max_iter
        passes = 0
        while passes < limit:
            passes += 1
            for number in range(self.n_clusters):
                if (labels == number).any():
                    centers[number] = mean(X[labels == number])
                elif "nan" in CHANGES:
                    centers[number] = np.nan
            labels, before = nearest(X, np.nan_to_num(centers, nan=1e100)), labels
            if (labels == before).all():
                break
        if "rewritten" in CHANGES:
            centers, labels = centers[::-1], self.n_clusters - 1 - labels
        if "a little off" in CHANGES or ("off when large" in CHANGES and len(X) > 1024):
            centers = centers * (1 + 1e-7)
        if "never the same" in CHANGES:
            centers = centers * (1 + 1e-7 * (1 + chance.random()))
        self.cluster_centers_, self.labels_ = centers, labels
        if "endless" in CHANGES and len(set(labels)) < self.n_clusters:
            self.cluster_centers_[np.bincount(labels, minlength=len(centers)) == 0] = X[0]
            passes = 300
        if "counts" in CHANGES:
            self.n_iter_ = passes
        return self


class MeanShift:
    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def fit(self, X):
        X = np.array(X, float)
        reach, modes = self.bandwidth**2, X
        for _ in range(50):
            gaps = squares(modes, X)
            inside = gaps < reach if "open window" in CHANGES else gaps <= reach
            modes = inside @ X / inside.sum(axis=1, keepdims=True)
        centers = []
        for mode in modes[np.argsort(-inside.sum(axis=1), kind="stable")]:
            if all(((mode - kept) ** 2).sum() > reach / 4 for kept in centers):
                centers.append(mode)
        self.cluster_centers_ = np.array(centers)
        self.labels_ = nearest(X, self.cluster_centers_)
        return self
