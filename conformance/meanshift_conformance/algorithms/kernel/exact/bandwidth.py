"""The bandwidth rules."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np

from meanshift_reference.choices.kernel import KernelChoices

from ....exact_shared.admitting import Refusal, Undecided, refuse_unless
from ..messages import KernelFitInput
from .climbing import Stopping
from .density import Density
from .kernels import Shape
from .modes import cluster
from .numbers import LOOSEST, Array, Numbers, Real, deviation, is_constant, mp, numbered, widened


def select(rows: Array, rule: str, kernel: Shape) -> tuple[Array, float]:
    """BR-COLUMNS: each column's bandwidth, and the share of it by which an answer may differ."""
    ranges = rows.max(axis=0) - rows.min(axis=0)
    varying = np.array([not is_constant(values) for values in rows.T])
    bandwidths = widened([1] * len(ranges))
    kernel.numbers.doubt_noisy_columns(rows)
    refuse_unless(bool(varying.any()), "invalid_input")
    kept = rows[:, varying]
    deviations = np.array([deviation(values) for values in kept.T])
    scales = ranges[varying] if rule == "self-coverage" else deviations
    rho = kernel.numbers.rounding(kept, (), deviations)
    share = {"plug-in": 16 * rho, "cross-validation": 1e-4 + math.sqrt(rho)}.get(rule, rho)
    if share > LOOSEST:
        raise Undecided("rounding can change the scales too much to tell right from wrong")
    sigma = RULES[rule](kept / scales, kernel.numbers, rho)
    bandwidths[varying] = scales * (sigma * kernel.per_sigma(kept.shape[1]))
    return bandwidths, share


def _root(value: Real, degree: int) -> Real:
    return mp.mpf(value) ** (mp.one / degree)


def _silverman(z: Array, *_: object) -> Real:
    return _root(mp.mpf(4) / ((len(z[0]) + 2) * len(z)), len(z[0]) + 4)


def _scott(z: Array, *_: object) -> Real:
    return 1 / _root(len(z), len(z[0]) + 4)


def _gradient(z: Array, *_: object) -> Real:
    return _root(mp.mpf(4) / ((len(z[0]) + 4) * len(z)), len(z[0]) + 6)


def _pairs(z: Array, numbers: Numbers) -> tuple[Array, Array]:
    """Each squared distance between two rows, and how many ordered pairs have it."""
    firsts, groups = numbered(z)
    rows, copies = numbers.array(z[firsts] - z[0]), np.bincount(groups)
    a, b = np.triu_indices(len(rows))
    squares = np.asarray(sum((column[a] - column[b]) ** 2 for column in rows.T))
    squares, which = np.unique(squares, return_inverse=True)
    counts = np.where(a == b, copies[a] * (copies[a] - 1), 2 * copies[a] * copies[b])
    return squares, numbers.array(np.bincount(which, counts).tolist())


def _cross_validation(z: Array, numbers: Numbers, rho: float) -> Real:
    (n, d), (squares, counts) = z.shape, _pairs(z, numbers)

    def sigma_at(k: Real) -> Real:
        return _silverman(z) * 2 ** (mp.mpf(k) / 4)

    def parts(k: Real) -> tuple[Real, Real]:
        terms = numbers.exp(squares * numbers.real(-1 / (4 * sigma_at(k) ** 2)))
        scale = (mp.sqrt(2 * mp.pi) * sigma_at(k)) ** -d
        wide = scale * (n + terms @ counts) / (mp.sqrt(2) ** d * n**2)
        return wide, scale * 2 * ((terms * terms) @ counts) / (n * (n - 1))

    def score(k: Real) -> Real:
        wide, narrow = parts(k)
        return wide - narrow

    def decide(doubt: str, a: int, b: int) -> None:
        """The score is a difference of two sums, so it can be small where its error is not."""
        slack = sum(sum(grid[k]) * (1e-9 + 4 * rho * (1 + 1 / sigma_at(k))) for k in (a, b))
        numbers.decide(doubt, (scores[a] - scores[b]) / slack, 1)

    grid = {k: parts(k) for k in range(-24, 9)}
    scores = {k: wide - narrow for k, (wide, narrow) in grid.items()}
    for k in range(-24, 8):
        decide("the score is nearly level", k, k + 1)
    dips = [k for k in range(-23, 8) if scores[k - 1] > scores[k] <= scores[k + 1]]
    refuse_unless(bool(dips), "invalid_input")
    best, *others = sorted(dips, key=scores.__getitem__)
    for other in others:
        decide("the score has two equal dips", other, best)
    k, lowest, step = mp.mpf(best), scores[best], mp.mpf(0.5)
    while step > 1e-8:  # the minimum is always within two steps of k
        lowest, k = min((lowest, k), *((score(near), near) for near in (k - step, k + step)))
        step /= 2
    return sigma_at(k)


def _plug_in(z: Array, numbers: Numbers, rho: float) -> Real:
    (n, d), (squares, counts) = z.shape, _pairs(z, numbers)
    half = mp.mpf(d) / 2
    # The coefficients of the Laguerre polynomials, lowest power first.
    laguerre = {
        r: [(-1) ** i * mp.binomial(r + half - 1, r - i) / mp.factorial(i) for i in range(r + 1)]
        for r in (2, 3, 4)
    }

    def derivative_sum(r: int, t: Array, counts: Array) -> Real:
        polynomial = sum(t**i * numbers.real(c) for i, c in enumerate(laguerre[r]))
        return 2**r * math.factorial(r) * mp.mpf((polynomial * numbers.exp(-t)) @ counts)

    peaks = {r: 2**r * math.factorial(r) * laguerre[r][0] for r in laguerre}
    psi = peaks[4] / 2 ** (half + 4)
    for r in (3, 2):
        b = _root(2 * peaks[r] / (n * psi), d + 2 * r + 2)
        total = derivative_sum(r, squares / numbers.real(2 * b * b), counts)
        psi = (total + n * peaks[r]) / (n**2 * b ** (d + 2 * r))
    return _root(d / (2**half * n * psi), d + 4)


def _covered(z: Array, bandwidth: Real, numbers: Numbers) -> list[int]:
    """The count, and then any other that an implementation may find."""
    bandwidths = widened([bandwidth] * len(z[0]))
    density = Density(z, bandwidths, KernelFitInput(X=[]), KernelChoices(), numbers)
    seeds = [density.seed(row) for row in density.z]
    found = cluster(Stopping(density, max_iter=1), seeds)  # the modes do not depend on the limit
    sizes = Counter(found.own.values())
    centers = [top.at for number, top in enumerate(found.centers) if sizes[number] > 2]
    measured = [[density.apart(seed, center) for center in centers] for seed in seeds]
    least, count, most = (
        sum(any(r + sign * numbers.clearance * bound <= 1 for r, bound in row) for row in measured)
        for sign in (1, 0, -1)
    )
    return list(dict.fromkeys([count, *range(least, most + 1)]))


def _sharpest_bend(counts: dict[int, int], n: int) -> int | None:
    bends = {
        k: counts[k + 1] - 2 * counts[k] + counts[k - 1]
        for k in range(3, 25)
        if 3 * counts[k] > n and all(counts[k] > counts[earlier] for earlier in range(1, k))
    }
    return min((k for k, bend in bends.items() if bend < 0), key=bends.__getitem__, default=None)


def _self_coverage(z: Array, numbers: Numbers, rho: float) -> Real:
    counts = [_covered(z, mp.mpf(k) / 50, numbers) for k in range(1, 26)]
    outcomes = (_sharpest_bend(dict(enumerate(one, 1)), len(z)) for one in product(*counts))
    k = next(outcomes)
    if math.prod(map(len, counts)) > 4096 or any(other != k for other in outcomes):
        numbers.doubt("a row is one bandwidth from a centre")
    if k is None:
        raise Refusal("invalid_input")
    return mp.mpf(k) / 50


RULES: dict[str, Callable[[Array, Numbers, float], Real]] = {
    "silverman": _silverman,
    "scott": _scott,
    "gradient": _gradient,
    "cross-validation": _cross_validation,
    "plug-in": _plug_in,
    "self-coverage": _self_coverage,
}
