"""KS-KERNEL. Each function is for a squared distance within the support."""

from collections.abc import Callable
from typing import NamedTuple

from .numbers import Real, mp


class Kernel(NamedTuple):
    support: Real
    k: Callable[[Real], Real]
    g: Callable[[Real], Real]
    c: Callable[[int], Real]


def ball_constant(d: int, p: int) -> Real:
    """What makes (1 - u)^p integrate to 1."""
    half = mp.mpf(d) / 2
    return mp.gamma(half + p + 1) / (mp.pi**half * mp.factorial(p))


def _bell(u: Real) -> Real:
    return mp.exp(mp.ldexp(-u, -1))


GAUSSIAN = Kernel(mp.inf, _bell, _bell, lambda d: mp.sqrt(2 * mp.pi) ** -d)
FLAT = Kernel(mp.one, lambda u: 1 - u, lambda _: mp.mpf(2), lambda d: ball_constant(d, 1))
BIWEIGHT = Kernel(
    mp.one,
    lambda u: (1 - u) ** 2,
    lambda u: 4 * (1 - u),
    lambda d: ball_constant(d, 2),
)
STRETCHED = Kernel(
    mp.mpf(3),
    lambda u: 1 - u / 9,
    lambda _: mp.mpf(2) / 9,
    lambda d: ball_constant(d, 1) / 3**d,
)
KERNELS = {"gaussian": GAUSSIAN, "epanechnikov": FLAT, "uniform": FLAT, "biweight": BIWEIGHT}
