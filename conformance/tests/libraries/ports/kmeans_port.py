"""k-means, standard profile, with Hamerly's bounds and blocked distances."""

# The edits in bugs.json match this text exactly.
# fmt: off

import math
import numbers
import warnings

import numpy as np

ROW_BLOCK = 1024
CENTER_BLOCK = 32
SLACK = 1e-9  # keeps the bounds safe from rounding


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


def _masses(sample_weight, n):
    mass = np.asarray(sample_weight)
    if mass.dtype.kind not in "biuf" or mass.shape != (n,):
        raise ValueError("sample_weight must have one number for each row")
    mass = mass.astype(np.float64, copy=False)
    if not np.isfinite(mass).all() or (mass < 0).any() or not mass.any():
        raise ValueError("masses must be finite, not negative and not all 0")
    if mass.max() > 1e15 or mass[mass > 0].min() < 1e-15:
        raise ValueError("a mass is out of range")
    return mass


def _two_nearest(X, C, work):
    """Each row's nearest centre, and its two least squared distances."""
    labels = np.zeros(len(X), np.intp)
    first = np.full(len(X), np.inf)
    second = np.full(len(X), np.inf)
    for start in range(0, len(X), ROW_BLOCK):
        part = slice(start, start + ROW_BLOCK)
        block = X[part]
        rows = np.arange(len(block))
        for base in range(0, len(C), CENTER_BLOCK):
            d2 = _sqdist(block, C[base:base + CENTER_BLOCK], work)
            best = d2.argmin(axis=1)
            least = d2[rows, best]
            d2[rows, best] = np.inf
            runner_up = np.minimum(d2.min(axis=1), np.maximum(first[part], least))
            second[part] = np.minimum(second[part], runner_up)
            better = least < first[part]
            labels[part][better] = best[better] + base
            first[part][better] = least[better]
    return labels, first, second


def _own_sqdist(X, C, labels):
    delta = X - C[labels]
    return np.einsum("ij,ij->i", delta, delta)


def _variance(X, mass):
    shifted = X - X[0]
    shifted -= np.average(shifted, axis=0, weights=mass)
    return float(np.average(shifted * shifted, axis=0, weights=mass).mean())


def _draw(weights, rng):
    sums = np.cumsum(weights)
    return int(np.searchsorted(sums / sums[-1], rng.random(), side="right"))


def _seed(X, mass, k, rng, work):
    chosen = [_draw(mass, rng)]
    closest = np.full(len(X), np.inf)
    for _ in range(1, k):
        newest = _sqdist(X[chosen[-1:]], X, work)[0]
        np.minimum(closest, newest, out=closest)
        weights = closest * mass
        chosen.append(_draw(weights if weights.any() else mass, rng))
    return X[chosen]


def _update(X, mass, labels, C):
    k, d = C.shape
    total = np.bincount(labels, weights=mass, minlength=k)
    used, first_row = np.unique(labels, return_index=True)
    new = C.copy()
    new[used] = X[first_row]  # sum about a member, so that equal rows give that row
    offsets = (X - new[labels]) * mass[:, None]
    for j in range(d):
        new[used, j] += np.bincount(labels, weights=offsets[:, j], minlength=k)[used] / total[used]
    empty = np.flatnonzero(total == 0)
    if len(empty):
        far = np.argsort(-_own_sqdist(X, C, labels), kind="stable")[:len(empty)]
        copies = np.minimum(np.ceil(mass[far]), len(empty)).astype(np.intp)
        new[empty] = X[np.repeat(far, copies)[:len(empty)]]
    return new


def _reassign(X, C, drift, labels, upper, lower, work):
    """Bring labels and bounds up to date after the centres moved by drift."""
    if len(C) == 1:
        return
    drift = drift * (1 + SLACK)
    order = np.argsort(drift)
    upper += drift[labels]
    lower *= 1 - SLACK
    lower -= np.where(labels == order[-1], drift[order[-2]], drift[order[-1]])
    half_gap = 0.5 * np.sqrt(_two_nearest(C, C, work)[2])
    bound = np.maximum(lower, half_gap[labels])
    doubt = np.flatnonzero(upper * (1 + SLACK) >= bound)
    if len(doubt):
        labels[doubt], first, second = _two_nearest(X[doubt], C, work)
        upper[doubt] = np.sqrt(first)
        lower[doubt] = np.sqrt(second)


def _run(X, mass, C, tolerance, max_iter, work):
    labels, first, second = _two_nearest(X, C, work)
    upper, lower = np.sqrt(first), np.sqrt(second)
    for n_iter in range(1, max_iter + 1):  # noqa: B007
        new = _update(X, mass, labels, C)
        moved = ((new - C) ** 2).sum(axis=1)
        C = new
        settled = moved.sum() <= tolerance
        if moved.any():
            _reassign(X, C, np.sqrt(moved), labels, upper, lower, work)
        if settled:
            break
    inertia = float((_own_sqdist(X, C, labels) * mass).sum())
    return inertia, C, labels, n_iter, settled


class KMeans:
    def __init__(self, n_clusters=8, max_iter=300, tol=1e-4, n_init=10, init=None,
                 random_state=None):
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.init = init
        self.random_state = random_state
        self._work = _Workspace()

    def fit(self, X, y=None, sample_weight=None):
        k = _count(self.n_clusters, "n_clusters")
        max_iter = _count(self.max_iter, "max_iter")
        n_init = _count(self.n_init, "n_init")
        tol = _positive(self.tol, "tol")
        seed = None if self.random_state is None else _count(self.random_state, "random_state", 0)
        init = None if self.init is None else _table(self.init, "init")
        X = _table(X)
        if init is not None and init.shape != (k, X.shape[1]):
            raise ValueError("init must have n_clusters rows and the columns of X")
        mass = np.ones(len(X)) if sample_weight is None else _masses(sample_weight, len(X))
        rows = X
        if not mass.all():
            rows, mass = X[mass > 0], mass[mass > 0]
        if len(rows) < k:
            raise ValueError("there are fewer rows than clusters")
        work = self._work
        tolerance = tol * _variance(rows, mass)
        rng = np.random.default_rng(seed)
        best = None
        for _ in range(n_init if init is None else 1):
            start = _seed(rows, mass, k, rng, work) if init is None else init
            result = _run(rows, mass, start, tolerance, max_iter, work)
            if best is None or result[0] < best[0]:
                best = result
            if best[0] == 0:
                break
        inertia, centers, labels, n_iter, settled = best
        if rows is not X:
            labels = _two_nearest(X, centers, work)[0]
        if not settled:
            warnings.warn("the run reached max_iter", RuntimeWarning, stacklevel=2)
        self.cluster_centers_ = centers
        self.labels_ = labels
        self.inertia_ = inertia
        self.n_iter_ = n_iter
        return self

    def predict(self, X):
        if not hasattr(self, "cluster_centers_"):
            raise ValueError("the model is not fitted")
        X = _table(X)
        if X.shape[1] != self.cluster_centers_.shape[1]:
            raise ValueError("X must have the fitted columns")
        return _two_nearest(X, self.cluster_centers_, self._work)[0]
