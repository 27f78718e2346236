"""Modal clustering of a Gaussian density estimate; the bandwidth is the standard deviation.

Every case ascends the estimate, with weights stabilised on the log scale. End points within
a tenth of a bandwidth of a denser one share its mode. Cases are labelled by their basin,
and predict lets new cases ascend too. Clusters are numbered by falling density.
"""

import numpy as np
from scipy.spatial.distance import cdist

__version__ = "1.0"
ROWS = 600


def _matrix(X):
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("X must be a numeric matrix without missing values")
    return X


def _ascend(start, Z, tol, limit):
    Y, height, longest = start.copy(), np.zeros(len(start)), 0
    for first in range(0, len(Y), ROWS):
        active = np.arange(first, min(first + ROWS, len(Y)))
        for steps in range(1, limit + 1):  # noqa: B007
            logk = -0.5 * cdist(Y[active], Z, "sqeuclidean")
            top = logk.max(axis=1)
            K = np.exp(np.maximum(logk - top[:, None], -300))
            mass = K.sum(axis=1)
            new = K @ Z / mass[:, None]
            change = np.linalg.norm(new - Y[active], axis=1)
            Y[active], height[active] = new, top + np.log(mass)
            active = active[change > tol]
            if not active.size:
                break
        longest = max(longest, steps)
    return Y, height, longest


class KernelMeanShift:
    def __init__(self, bandwidth, max_iter=2000, tol=1e-6):
        self.bandwidth, self.max_iter, self.tol = bandwidth, max_iter, tol

    def fit(self, X):
        X = _matrix(X)
        if not 0 < self.bandwidth < np.inf or self.max_iter < 1:
            raise ValueError("bandwidth and max_iter must be positive")
        self._mean = X.mean(axis=0)
        self._Z = (X - self._mean) / self.bandwidth
        Y, height, self.n_iter_ = _ascend(self._Z, self._Z, self.tol, self.max_iter)
        labels, modes = np.full(len(X), -1), []
        for i in np.argsort(-height, kind="stable"):
            if labels[i] < 0:
                labels[(labels < 0) & (np.linalg.norm(Y - Y[i], axis=1) < 0.1)] = len(modes)
                modes.append(Y[i])
        self._modes, self.labels_ = np.array(modes), labels
        self.cluster_centers_ = self._modes * self.bandwidth + self._mean
        return self

    def predict(self, X):
        X = _matrix(X)
        if X.shape[1] != len(self._mean):
            raise ValueError("new data has a different number of variables")
        start = (X - self._mean) / self.bandwidth
        ends = _ascend(start, self._Z, self.tol, self.max_iter)[0]
        return cdist(ends, self._modes).argmin(axis=1)
