"""KS-KERNEL. Each function is for squared distances within the support."""

import math
from dataclasses import dataclass

import numpy as np

from meanshift_reference.choices.kernel import KernelChoices

from .numbers import Array, Numbers, Real, mp

POWERS = {"gaussian": 0, "epanechnikov": 1, "uniform": 1, "biweight": 2}


@dataclass(frozen=True)
class Shape:
    """With v = rate * u, the profile is exp(-v / 2) for the power 0, and else (1 - v) ** power."""

    numbers: Numbers
    power: int
    rate: Real
    support: float
    is_open: bool = False

    @classmethod
    def named(cls, name: str, choices: KernelChoices, numbers: Numbers) -> "Shape":
        power = POWERS[name] + (name == "epanechnikov" and choices.epanechnikov == "parabolic")
        if power == 0:
            return cls(numbers, power, numbers.real(choices.sigmas) ** 2, math.inf)
        support = choices.flat_support if power == 1 else 1
        return cls(
            numbers,
            power,
            numbers.real(support) ** -2,
            support,
            power == 1 and choices.flat_edge == "open",
        )

    @property
    def is_gaussian(self) -> bool:
        return self.power == 0

    def k(self, u: Array) -> Array:
        if self.is_gaussian:
            return self.numbers.exp(u * (-self.rate / 2))
        return np.asarray((1 - u * self.rate) ** self.power)

    def g(self, u: Array) -> Array:
        if self.is_gaussian:
            return self.k(u) if self.rate == 1 else self.k(u) * self.rate
        weights = (1 - u * self.rate) ** (self.power - 1) * (2 * self.power * self.rate)
        return np.asarray(weights * (u < self.support**2) if self.is_open else weights)

    def c(self, d: int) -> Real:
        plain = mp.sqrt(2 * mp.pi) ** -d if self.is_gaussian else ball_constant(d, self.power)
        return plain * mp.sqrt(self.rate) ** d

    def per_sigma(self, d: int) -> Real:
        """BR-CONVERT."""
        if self.is_gaussian:
            return mp.sqrt(self.rate)
        roughness = ball_constant(d, self.power) ** 2 / ball_constant(d, 2 * self.power)
        ratio = mp.sqrt(4 * mp.pi) ** d * (d + 2 * self.power + 2) ** 2 * roughness
        return mp.root(ratio, d + 4) / self.support


def ball_constant(d: int, p: int) -> Real:
    """What makes (1 - u)^p integrate to 1."""
    half = mp.mpf(d) / 2
    return mp.gamma(half + p + 1) / (mp.pi**half * mp.factorial(p))
