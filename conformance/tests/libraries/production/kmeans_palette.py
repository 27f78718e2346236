"""Palette reduction without randomness.

Equal pixels are folded into a histogram. The box with the largest error is cut at its mean
until there are enough boxes; Lloyd passes then refine them. The palette is sorted from dark
to light. Asking for more entries than there are distinct colours is refused.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"


def _pixels(X):
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or not X.size or not np.isfinite(X).all():
        raise ValueError("pixels must be a finite, non-empty (count, channels) array")
    return X


def _match(colours, palette):
    strips = [
        cdist(colours[i : i + 8192], palette, "sqeuclidean").argmin(axis=1)
        for i in range(0, len(colours), 8192)
    ]
    return np.concatenate(strips)


def _box(colours, counts):
    mean = counts @ colours / counts.sum()
    spread = counts @ (colours - mean) ** 2 * (np.ptp(colours, axis=0) > 0)
    return (spread.sum() if len(colours) > 1 else -1.0), spread.argmax(), mean, colours, counts


def _cut(colours, counts, size):
    boxes = [_box(colours, counts)]
    while len(boxes) < size:
        _, axis, mean, part, weight = boxes.pop(int(np.argmax([b[0] for b in boxes])))
        low = part[:, axis] <= mean[axis]
        if low.all() or not low.any():
            low = np.arange(len(part)) == part[:, axis].argmin()
        boxes += [_box(part[low], weight[low]), _box(part[~low], weight[~low])]
    return np.array([b[2] for b in boxes])


class KMeans:
    def __init__(self, n_clusters, max_iter=200):
        if n_clusters < 1 or max_iter < 1:
            raise ValueError("n_clusters and max_iter must be positive")
        self.n_clusters, self.max_iter = n_clusters, max_iter

    def fit(self, X):
        X, k = _pixels(X), self.n_clusters
        colours, back, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        if k > len(colours):
            raise ValueError("n_clusters exceeds the number of distinct rows")
        counts = counts.astype(float)
        palette, previous = _cut(colours, counts, k), None
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            index = _match(colours, palette)
            if np.array_equal(index, previous):
                break
            previous, area = index, np.bincount(index, counts, k)
            for c in range(X.shape[1]):
                total = np.bincount(index, counts * colours[:, c], k)
                np.divide(total, area, out=palette[:, c], where=area > 0)
            for j in np.flatnonzero(area == 0):
                palette[j] = colours[cdist(colours, palette).min(axis=1).argmax()]
        self.cluster_centers_ = palette[np.argsort(palette.sum(axis=1), kind="stable")]
        self.labels_ = _match(colours, self.cluster_centers_)[back.ravel()]
        self.inertia_ = float(((X - self.cluster_centers_[self.labels_]) ** 2).sum())
        return self

    def predict(self, X):
        return _match(_pixels(X), self.cluster_centers_)

    def fit_predict(self, X):
        return self.fit(X).labels_
