"""The bandwidth rules."""

import math
from collections import Counter
from itertools import combinations, product

from ....exact.admitting import Refusal, Undecided
from ..messages import KernelFitInput
from .density import Density
from .kernels import ball_constant
from .modes import cluster
from .numbers import CLEAR, Real, Vector, decide, deviation, mp, rounding, squared_distance

POWERS = {"epanechnikov": 1, "uniform": 1, "biweight": 2}


def select(
    rows: list[Vector], rule: str, kernel: str, accord: bool = False
) -> tuple[Vector, float]:
    """BR-COLUMNS: each column's bandwidth, and the share of it by which an answer may differ."""
    columns = list(zip(*rows, strict=True))
    varying = [values for values in columns if min(values) < max(values)]
    if not varying:
        raise Refusal("invalid_input")

    def scale(values: Vector) -> Real:
        return max(values) - min(values) if rule == "self-coverage" else deviation(values)

    scales = [scale(values) for values in varying]
    kept = list(zip(*varying, strict=True))
    z = [tuple(x / s for x, s in zip(row, scales, strict=True)) for row in kept]
    rho = rounding(kept, (), tuple(map(deviation, varying)))
    factor = RULES[rule](z) * _ratio(kernel, len(varying), accord)
    share = {"plug-in": 16 * rho, "cross-validation": 1e-4 + math.sqrt(rho)}.get(rule, rho)
    return tuple(scale(v) * factor if min(v) < max(v) else mp.one for v in columns), share


def _root(value: Real, degree: int) -> Real:
    return mp.mpf(value) ** (mp.one / degree)


def _ratio(kernel: str, d: int, accord: bool) -> Real:
    """BR-CONVERT."""
    if kernel == "gaussian":
        return mp.one
    p = POWERS[kernel]
    roughness = ball_constant(d, p) ** 2 / ball_constant(d, 2 * p)
    ratio = _root(mp.sqrt(4 * mp.pi) ** d * (d + 2 * p + 2) ** 2 * roughness, d + 4)
    return ratio / 3 if accord else ratio


def _silverman(z: list[Vector]) -> Real:
    return _root(mp.mpf(4) / ((len(z[0]) + 2) * len(z)), len(z[0]) + 4)


def _scott(z: list[Vector]) -> Real:
    return 1 / _root(len(z), len(z[0]) + 4)


def _gradient(z: list[Vector]) -> Real:
    return _root(mp.mpf(4) / ((len(z[0]) + 4) * len(z)), len(z[0]) + 6)


def _pairs(z: list[Vector]) -> Counter[Real]:
    """How many ordered pairs of two rows are at each squared distance."""
    rows = Counter(z)
    pairs = Counter({mp.zero: sum(copies * (copies - 1) for copies in rows.values())})
    for a, b in combinations(rows, 2):
        with mp.workprec(80):  # so that distances which are equal are counted together
            square = +squared_distance(a, b)
        pairs[square] += 2 * rows[a] * rows[b]
    return pairs


def _cross_validation(z: list[Vector]) -> Real:
    n, d, pairs = len(z), len(z[0]), _pairs(z)

    def normal_sum(s: Real, selves: int) -> Real:
        rate = -1 / (2 * s * s)
        total = selves + mp.fdot((count, mp.exp(u * rate)) for u, count in pairs.items())
        return total / (mp.sqrt(2 * mp.pi) * s) ** d

    def score(k: Real) -> Real:
        sigma = _silverman(z) * 2 ** (mp.mpf(k) / 4)
        return normal_sum(sigma * mp.sqrt(2), n) / n**2 - 2 * normal_sum(sigma, 0) / (n * (n - 1))

    scores = {k: score(k) for k in range(-24, 9)}
    for k in range(-24, 8):
        decide("a dip", scores[k + 1] / scores[k] - 1, 1e-8)
    dips = [k for k in range(-23, 8) if scores[k - 1] > scores[k] <= scores[k + 1]]
    if not dips:
        raise Refusal("invalid_input")
    best, *others = sorted(dips, key=scores.__getitem__)
    for other in others:
        decide("the lowest dip", scores[other] / scores[best] - 1, 1e-8)
    k, lowest, step = mp.mpf(best), scores[best], mp.mpf(0.5)
    while step > 1e-8:  # the minimum is always within two steps of k
        lowest, k = min((lowest, k), *((score(near), near) for near in (k - step, k + step)))
        step /= 2
    return _silverman(z) * 2 ** (k / 4)


def _plug_in(z: list[Vector]) -> Real:
    n, d, pairs = len(z), len(z[0]), _pairs(z)
    half = mp.mpf(d) / 2
    # The coefficients of the Laguerre polynomials, lowest power first.
    laguerre = {
        r: [(-1) ** i * mp.binomial(r + half - 1, r - i) / mp.factorial(i) for i in range(r + 1)]
        for r in (2, 3, 4)
    }

    def derivative(r: int, t: Real) -> Real:
        polynomial = mp.fdot((c, t**i) for i, c in enumerate(laguerre[r]))
        return 2**r * math.factorial(r) * polynomial * mp.exp(-t)

    psi = derivative(4, mp.zero) / 2 ** (half + 4)
    for r in (3, 2):
        b = _root(2 * derivative(r, mp.zero) / (n * psi), d + 2 * r + 2)
        total = mp.fdot((count, derivative(r, u / (2 * b * b))) for u, count in pairs.items())
        psi = (total + n * derivative(r, mp.zero)) / (n**2 * b ** (d + 2 * r))
    return _root(d / (2**half * n * psi), d + 4)


def _covered(z: list[Vector], bandwidth: Real) -> range:
    """The counts that an implementation may find."""
    density = Density(z, (bandwidth,) * len(z[0]), KernelFitInput(X=[]))
    seeds = [density.seed(row) for row in density.z]
    found = cluster(density, seeds, 1e-3, 1)  # the modes do not depend on the limit
    sizes = Counter(map(found.label_of, seeds))
    centers = [center for number, center in enumerate(found.centers) if sizes[number] > 2]
    measured = [[density.apart(seed, center) for center in centers] for seed in seeds]
    least, most = (
        sum(any(r + sign * CLEAR * bound <= 1 for r, bound in row) for row in measured)
        for sign in (1, -1)
    )
    return range(least, most + 1)


def _sharpest_bend(counts: dict[int, int], n: int) -> int | None:
    bends = {
        k: counts[k + 1] - 2 * counts[k] + counts[k - 1]
        for k in range(2, 25)
        if 3 * counts[k] > n and all(counts[k] > counts[earlier] for earlier in range(1, k))
    }
    return min((k for k, bend in bends.items() if bend < 0), key=bends.__getitem__, default=None)


def _self_coverage(z: list[Vector]) -> Real:
    possible = product(*(_covered(z, mp.mpf(k) / 50) for k in range(1, 26)))
    k, *others = {_sharpest_bend(dict(enumerate(counts, 1)), len(z)) for counts in possible}
    if others:
        raise Undecided("a row at the edge of a centre's cover changes the choice")
    if k is None:
        raise Refusal("invalid_input")
    return mp.mpf(k) / 50


RULES = {
    "silverman": _silverman,
    "scott": _scott,
    "gradient": _gradient,
    "cross-validation": _cross_validation,
    "plug-in": _plug_in,
    "self-coverage": _self_coverage,
}
