"""Flat mean shift, standard profile, with a sorted index and blocked distances."""

# The edits in bugs.json match this text exactly.
# fmt: off

import math
import numbers
import warnings

import numpy as np

SEED_BLOCK = 64
ROW_BLOCK = 512
MODE_BLOCK = 128


def _count(value, name, least=1):
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}")
    return int(value)


def _positive(value, name):
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 < value < np.inf:
        raise ValueError(f"{name} must be positive and finite")
    return float(value)


def _check_range(A):
    """Refuse values whose squares could overflow or underflow."""
    size = np.abs(A)
    least = size.min(where=size > 0, initial=1.0)
    if least < 1e-120:
        gaps = np.diff(np.sort(A, axis=0), axis=0)
        least = gaps.min(where=gaps > 0, initial=least)
    if size.max() > 1e140 or least < 1e-140:
        raise ValueError("magnitudes are out of range")


def _table(X, name="X"):
    """A row-major float64 table. It may share memory with the argument."""
    A = np.asarray(X)
    if A.dtype.kind == "O":
        try:
            A = A.astype(np.float64)
        except TypeError as error:
            raise ValueError(f"{name} must hold numbers") from error
    if A.dtype.kind not in "biuf" or A.ndim != 2 or A.size == 0:
        raise ValueError(f"{name} must be a table of numbers that is not empty")
    if A.dtype.kind in "biu":
        return A.astype(np.float64, order="C")
    if A.dtype != np.float64:
        A = A.astype(np.float64)
    if not A.flags.c_contiguous:
        A = np.ascontiguousarray(A)
    if not np.isfinite(A).all():
        raise ValueError(f"{name} must be finite")
    _check_range(A)
    return A


class _Workspace:
    """Buffers that grow on demand and are reused between blocks."""

    def __init__(self):
        self._buffers = {}

    def get(self, key, shape, dtype=np.float64):
        size = math.prod(shape)
        buffer = self._buffers.get(key)
        if buffer is None or buffer.size < size:
            buffer = self._buffers[key] = np.empty(size, dtype)
        return buffer[:size].reshape(shape)


def _sqdist(A, B, work):
    """Squared distances from direct differences, valid until the next call."""
    out = work.get("distance", (len(A), len(B)))
    np.subtract(A[:, :1], B[:, 0], out=out)
    out *= out
    d = A.shape[1]
    if d > 1:
        term = work.get("term", out.shape)
        for j in range(1, d):
            np.subtract(A[:, j, None], B[:, j], out=term)
            term *= term
            out += term
    return out


def _estimate(X, work):
    n = len(X)
    k = max(1, int(n * 0.3))
    kth = np.zeros(n)
    for start in range(0, n, ROW_BLOCK):
        block = X[start:start + ROW_BLOCK]
        d2 = _sqdist(block, X, work)
        d2.partition(k - 1, axis=1)
        kth[start:start + ROW_BLOCK] = d2[:, k - 1]
    return float(np.sqrt(kth).mean())


def _bin_seeds(X, h, min_freq):
    cells = np.floor((X - X.min(axis=0)) / h)
    extent = cells.max(axis=0) + 1
    if np.log2(extent).sum() < 62:
        # The whole cell index fits in one integer key.
        strides = np.cumprod(np.r_[1, extent[:-1].astype(np.int64)])
        keys = cells.astype(np.int64) @ strides
        _, first, freq = np.unique(keys, return_index=True, return_counts=True)
    else:
        _, first, freq = np.unique(cells, axis=0, return_index=True, return_counts=True)
    return X[np.sort(first[freq >= min_freq])]


class _SortedIndex:
    """The rows in the order of their widest column."""

    def __init__(self, X):
        self.axis = int(np.ptp(X, axis=0).argmax())
        self.rows = X[np.argsort(X[:, self.axis], kind="stable")]
        self.keys = np.ascontiguousarray(self.rows[:, self.axis])

    def candidates(self, P, h):
        along = P[:, self.axis]
        reach = h * (1 + 1e-9)
        lo = np.searchsorted(self.keys, along.min() - reach, side="left")
        hi = np.searchsorted(self.keys, along.max() + reach, side="right")
        return self.rows[lo:hi]


def _window_means(index, P, h, work):
    rows = index.candidates(P, h)
    means = P.copy()
    if len(rows) == 0:
        return means, np.zeros(len(P), np.intp)
    inside = _sqdist(P, rows, work) <= h * h
    size = inside.sum(axis=1)
    found = size > 0
    anchor = rows[inside.argmax(axis=1)]
    offsets = work.get("term", inside.shape)
    for j in range(P.shape[1]):
        np.subtract(rows[:, j], anchor[:, j, None], out=offsets)
        offsets *= inside
        total = offsets.sum(axis=1)[found]
        means[found, j] = (anchor[found, j] * size[found] + total) / size[found]
        level = np.flatnonzero(found)[total == 0]
        means[level, j] = anchor[level, j]
    return means, size


def _climb(index, seeds, h, tol, max_iter, work):
    position = np.unique(seeds, axis=0)  # equal seeds climb alike
    position = position[np.argsort(position[:, index.axis], kind="stable")]
    intensity = np.zeros(len(position), np.intp)
    n_iter, cut_short = 0, False
    for start in range(0, len(position), SEED_BLOCK):
        active = np.arange(start, min(start + SEED_BLOCK, len(position)))
        moves = 0
        while len(active) and moves < max_iter:
            old = position[active]
            new, size = _window_means(index, old, h, work)
            moved = size > 0
            if not moved.any():
                active = active[:0]
                break
            moves += 1
            position[active] = new
            intensity[active[moved]] = size[moved]
            length = np.sqrt(((new - old) ** 2).sum(axis=1))
            active = active[moved & (length >= tol)]
        cut_short |= len(active) > 0
        n_iter = max(n_iter, moves)
    if cut_short:
        warnings.warn("a seed reached max_iter", RuntimeWarning, stacklevel=3)
    has_mode = intensity > 0
    return position[has_mode], intensity[has_mode], n_iter


def _suppress(modes, intensity, h, work):
    modes = modes[np.lexsort((*modes.T[::-1], intensity))[::-1]]
    kept = np.zeros(len(modes), bool)
    for start in range(0, len(modes), MODE_BLOCK):
        block = modes[start:start + MODE_BLOCK]
        alive = np.ones(len(block), bool)
        if start:
            earlier = modes[:start][kept[:start]]
            alive = _sqdist(block, earlier, work).min(axis=1) > h * h
        near = _sqdist(block, block, work) <= h * h
        for i in np.flatnonzero(alive):
            if alive[i]:
                alive[i + 1:] &= ~near[i, i + 1:]
        kept[start:start + MODE_BLOCK] = alive
    return modes[kept]


def _label(X, centers, h, cluster_all, work):
    labels = np.zeros(len(X), np.intp)
    if len(centers) == 1 and cluster_all:
        return labels
    for first in range(0, len(X), ROW_BLOCK):
        d2 = _sqdist(X[first:first + ROW_BLOCK], centers, work)
        best = d2.argmin(axis=1)
        if not cluster_all:
            best[d2.min(axis=1) > h * h] = -1
        labels[first:first + ROW_BLOCK] = best
    return labels


class MeanShift:
    def __init__(self, bandwidth=None, max_iter=300, tol=None, bin_seeding=False,
                 min_bin_freq=1, cluster_all=True, seeds=None):
        self.bandwidth = bandwidth
        self.max_iter = max_iter
        self.tol = tol
        self.bin_seeding = bin_seeding
        self.min_bin_freq = min_bin_freq
        self.cluster_all = cluster_all
        self.seeds = seeds
        self._work = _Workspace()
        self._index = None

    def fit(self, X, y=None):
        h = None if self.bandwidth is None else _positive(self.bandwidth, "bandwidth")
        tol = None if self.tol is None else _positive(self.tol, "tol")
        max_iter = _count(self.max_iter, "max_iter")
        min_freq = _count(self.min_bin_freq, "min_bin_freq")
        for flag in (self.bin_seeding, self.cluster_all):
            if not isinstance(flag, (bool, np.bool_)):
                raise ValueError("bin_seeding and cluster_all must be booleans")
        seeds = None if self.seeds is None else _table(self.seeds, "seeds")
        X = _table(X)
        if seeds is not None and seeds.shape[1] != X.shape[1]:
            raise ValueError("seeds must have the columns of X")
        work = self._work
        if h is None:
            h = _estimate(X, work)
        if not 1e-140 <= h <= 1e140:
            raise ValueError("the bandwidth is 0 or out of range")
        if tol is None:
            tol = 1e-3 * h
        if seeds is None:
            seeds = _bin_seeds(X, h, min_freq) if self.bin_seeding else X
        if len(seeds) == 0:
            raise ValueError("there is no seed")
        # The index does not depend on the bandwidth, so a sweep can reuse it.
        key = (X.shape, X.tobytes())
        if self._index is None or key != self._index_key:
            self._index, self._index_key = _SortedIndex(X), key
        modes, intensity, n_iter = _climb(self._index, seeds, h, tol, max_iter, work)
        if len(modes) == 0:
            raise ValueError("no seed has a row in its window")
        centers = _suppress(modes, intensity, h, work)
        labels = _label(X, centers, h, self.cluster_all, work)
        self.cluster_centers_ = centers
        self.labels_ = labels
        self.n_samples_per_center_ = np.bincount(labels[labels >= 0], minlength=len(centers))
        self.n_iter_ = n_iter
        self.bandwidth_ = h
        return self

    def predict(self, X):
        if not hasattr(self, "cluster_centers_"):
            raise ValueError("the model is not fitted")
        X = _table(X)
        if X.shape[1] != self.cluster_centers_.shape[1]:
            raise ValueError("X must have the fitted columns")
        return _label(X, self.cluster_centers_, self.bandwidth_, self.cluster_all, self._work)
