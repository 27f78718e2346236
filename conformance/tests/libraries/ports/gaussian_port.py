"""Gaussian mean shift, standard profile, with blocked moves over the distinct rows."""

# The edits in bugs.json match this text exactly.
# fmt: off

import math
import numbers
import warnings

import numpy as np

BLOCK = 256
TOL = 1e-3
MAX_ITER = 300
PROBE = 2.0 ** -10
MERGE = 2.0 ** -7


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


class _Density:
    """The distinct rows, in bandwidths, and how often each occurs."""

    def __init__(self, Z, repeats):
        self.Z = Z
        self.repeats = repeats.astype(np.float64)
        self.work = _Workspace()

    def _weights(self, Y):
        u = _sqdist(Y, self.Z, self.work)
        least = u.min(axis=1)
        for i in np.flatnonzero(least > 1e8):
            # So far out, the squares have lost their differences.
            for _ in range(2):
                near = self.Z[u[i].argmin()]
                u[i] = ((near - self.Z) * (2 * Y[i] - near - self.Z)).sum(axis=1)
            u[i] -= u[i].min()
        u -= np.where(least > 1e8, 0.0, least)[:, None]
        u *= -0.5
        np.exp(np.maximum(u, -700.0, out=u), out=u)
        u[u < 1e-300] = 0.0
        u *= self.repeats
        return u, least

    def move(self, Y):
        out = np.empty_like(Y)
        for start in range(0, len(Y), BLOCK):
            w, _ = self._weights(Y[start:start + BLOCK])
            anchor = self.Z[w.argmax(axis=1)]
            total = w.sum(axis=1)
            term = self.work.get("term", w.shape)
            for j in range(Y.shape[1]):
                np.subtract(self.Z[:, j], anchor[:, j, None], out=term)
                out[start:start + BLOCK, j] = anchor[:, j] + np.einsum("ij,ij->i", w, term) / total
        return out

    def height(self, Y):
        out = np.empty(len(Y))
        for start in range(0, len(Y), BLOCK):
            w, least = self._weights(Y[start:start + BLOCK])
            out[start:start + BLOCK] = np.log(w.sum(axis=1)) - 0.5 * least
        return out

    def climb(self, Y, tol, limit):
        Y = Y.copy()
        active = np.arange(len(Y))
        moves = 0
        while len(active) and moves < limit:
            old = Y[active]
            Y[active] = new = self.move(old)
            active = active[np.sqrt(((new - old) ** 2).sum(axis=1)) >= tol]
            moves += 1
        return Y, moves

    def escape(self, y):
        """The first probe that is higher than y, or None at a summit."""
        w = self._weights(y[None])[0][0]
        delta = self.Z - y
        J = np.einsum("ij,ik->jk", delta * (w / w.sum())[:, None], delta)
        if np.trace(J) <= 0.5:
            return None
        values, vectors = np.linalg.eigh(J)
        if values[-1] <= 0.5:
            return None
        v = vectors[:, -1]
        v = v * np.sign(v[np.argmax(np.abs(v) > PROBE)])
        points = np.array([y, y + PROBE * v, y - PROBE * v])
        heights = self.height(points)
        higher = np.flatnonzero(heights - heights[0] > 2.0 ** -40)
        return points[higher[0]] if len(higher) else None

    def summits(self, Y):
        Y = Y.copy()
        pending = np.arange(len(Y))
        for _ in range(101):
            Y[pending] = self.climb(Y[pending], 1e-6, 100_000)[0]
            again = []
            for i in pending:
                probe = self.escape(Y[i])
                if probe is not None:
                    Y[i] = probe
                    again.append(i)
            if not again:
                return Y
            pending = np.array(again)
        warnings.warn("a seed did not reach a summit", RuntimeWarning, stacklevel=3)
        return Y

    def is_level(self, a, b):
        along = (b - a) / np.linalg.norm(b - a)
        points = a + np.arange(1, 8)[:, None] / 8 * (b - a)
        for _ in range(4):
            step = self.move(points) - points
            points = points + step - np.outer(step @ along, along)
        return np.ptp(self.height(np.vstack([points, a, b]))) <= 1e-6


def _rank(heights, first_seed):
    order = np.argsort(-heights, kind="stable")
    run = np.r_[0, np.cumsum(-np.diff(heights[order]) > 1e-9)]
    return order[np.lexsort((first_seed[order], run))]


def _merge(ranked):
    owner = np.full(len(ranked), -1)
    kept = []
    for i in range(len(ranked)):
        if owner[i] < 0:
            free = np.flatnonzero(owner < 0)
            close = ((ranked[free] - ranked[i]) ** 2).sum(axis=1) <= MERGE * MERGE
            owner[free[close]] = len(kept)
            kept.append(i)
    return np.array(kept), owner


def _join_plateaus(density, tops, heights):
    group = np.arange(len(tops))
    for i in range(len(tops) - 1):
        near = ((tops[i + 1:] - tops[i]) ** 2).sum(axis=1) <= 4.0
        near &= np.abs(heights[i + 1:] - heights[i]) <= 1e-6
        for j in np.flatnonzero(near) + i + 1:
            if group[i] != group[j] and density.is_level(tops[i], tops[j]):
                low, high = sorted((group[i], group[j]))
                group[group == high] = low
    cluster = np.unique(group, return_inverse=True)[1]
    centers = np.empty((cluster.max() + 1, tops.shape[1]))
    for c in range(len(centers)):
        members = tops[cluster == c]
        distance = np.linalg.norm(members - members.mean(axis=0), axis=1)
        centers[c] = members[np.argmax(distance <= distance.min() + MERGE)]
    return centers, cluster


def _scaled(X, origin, unit):
    if max(np.abs(X).max(axis=0) / unit) > 1e140:
        raise ValueError("magnitudes are out of range")
    return (X - origin) / unit


class KernelMeanShift:
    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def _units(self, d):
        if self.bandwidth is None or isinstance(self.bandwidth, str):
            raise NotImplementedError("bandwidth rules are not offered")
        given = self.bandwidth if np.ndim(self.bandwidth) else [self.bandwidth] * d
        unit = np.array([_positive(h, "bandwidth") for h in given])
        if len(unit) != d:
            raise ValueError("there must be one bandwidth for each column")
        if unit.max() > 1e140 or unit.min() < 1e-140:
            raise ValueError("the bandwidth is out of range")
        return unit

    def fit(self, X, y=None):
        X = _table(X)
        unit = self._units(X.shape[1])
        origin = np.sort(X, axis=0)[len(X) // 2].copy()
        Z, first_seed, inverse, repeats = np.unique(
            _scaled(X, origin, unit), axis=0,
            return_index=True, return_inverse=True, return_counts=True)
        inverse = inverse.reshape(-1)
        density = _Density(Z, repeats)
        ends, n_iter = density.climb(Z, TOL, MAX_ITER)
        summits = density.summits(ends)
        heights = density.height(summits)
        order = _rank(heights, first_seed)
        ranked = summits[order]
        kept, owner = _merge(ranked)
        centers, cluster = _join_plateaus(density, ranked[kept], heights[order][kept])
        labels = np.empty(len(Z), np.intp)
        labels[order] = cluster[owner]
        self._density, self._origin, self._unit = density, origin, unit
        self._summits, self._summit_labels = ranked, cluster[owner]
        self.cluster_centers_ = centers * unit + origin
        self.labels_ = labels[inverse]
        self.n_samples_per_center_ = np.bincount(self.labels_, minlength=len(centers))
        self.end_points_ = (ends * unit + origin)[inverse]
        self.n_iter_ = n_iter
        self.bandwidth_ = unit.copy()
        return self

    def predict(self, X):
        if not hasattr(self, "cluster_centers_"):
            raise ValueError("the model is not fitted")
        X = _table(X)
        if X.shape[1] != len(self._unit):
            raise ValueError("X must have the fitted columns")
        density = self._density
        Y = _scaled(X, self._origin, self._unit)
        tops = density.summits(density.climb(Y, TOL, MAX_ITER)[0])
        labels = np.zeros(len(X), np.intp)
        for first in range(0, len(X), BLOCK):
            d2 = _sqdist(tops[first:first + BLOCK], self._summits, density.work)
            labels[first:first + BLOCK] = self._summit_labels[d2.argmin(axis=1)]
        return labels
