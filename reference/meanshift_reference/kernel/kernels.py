"""KS-KERNEL: each kernel as a function of u, the squared distance in bandwidths."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..arrays import Distances


class Kernel(ABC):
    support: float  # the radius, in bandwidths, beyond which the profile is 0
    sigmas: float = 1.0  # how many of a Gaussian's sigmas make a bandwidth

    @abstractmethod
    def profile(self, u: Distances) -> Distances:
        """k: what a row adds to the density."""

    @abstractmethod
    def drop(self, u: Distances, gap: Distances) -> Distances:
        """k(u) - k(u + gap), with no digits lost to a small gap."""

    @abstractmethod
    def weight(self, u: Distances) -> Distances:
        """g = -2k': a row's weight in a move, inside the support."""

    @abstractmethod
    def bend(self, u: Distances) -> Distances:
        """-2g': how fast that weight falls, inside the support."""

    @abstractmethod
    def log_constant(self, d: int) -> float:
        """The log of the factor that makes the profile integrate to 1 over d columns."""

    @abstractmethod
    def per_sigma(self, d: int) -> float:
        """BR-CONVERT: the bandwidth that smooths as much as a Gaussian of sigma 1."""


@dataclass(frozen=True)
class Gaussian(Kernel):
    sigmas: float = 1.0
    support: float = math.inf

    def profile(self, u: Distances) -> Distances:
        exponent = np.asarray(-0.5 * self.sigmas**2 * u)
        return np.exp(exponent, out=exponent)

    def drop(self, u: Distances, gap: Distances) -> Distances:
        return self.profile(u) * -np.expm1(-0.5 * self.sigmas**2 * gap)

    def weight(self, u: Distances) -> Distances:
        return self.profile(u) if self.sigmas == 1 else self.sigmas**2 * self.profile(u)

    def bend(self, u: Distances) -> Distances:
        return self.sigmas**2 * self.weight(u)

    def log_constant(self, d: int) -> float:
        return d * math.log(self.sigmas) - d / 2 * math.log(2 * math.pi)

    def per_sigma(self, d: int) -> float:
        return self.sigmas


@dataclass(frozen=True)
class Polynomial(Kernel):
    """The profile (1 - u) ** power, for a power of 1 or 2, stretched to its support."""

    power: int
    support: float = 1.0

    def profile(self, u: Distances) -> Distances:
        return self._falling(u, self.power)

    def drop(self, u: Distances, gap: Distances) -> Distances:
        return gap * self.weight(u + gap / 2) / 2  # exact, as the weight is linear

    def weight(self, u: Distances) -> Distances:
        return 2 * self.power / self.support**2 * self._falling(u, self.power - 1)

    def bend(self, u: Distances) -> Distances:
        scale = 4 * self.power * (self.power - 1) / self.support**4
        return scale * self._falling(u, max(0, self.power - 2))

    def log_constant(self, d: int) -> float:
        return _log_constant(self.power, d) - d * math.log(self.support)

    def per_sigma(self, d: int) -> float:
        log_roughness = 2 * _log_constant(self.power, d) - _log_constant(2 * self.power, d)
        log_variance = -math.log(d + 2 * self.power + 2)
        log_ratio = log_roughness - 2 * log_variance + d / 2 * math.log(4 * math.pi)
        return math.exp(log_ratio / (d + 4)) / self.support

    def _falling(self, u: Distances, power: int) -> Distances:
        return np.maximum(1 - u / self.support**2, 0) ** power


def _log_constant(power: int, d: int) -> float:
    return math.lgamma(d / 2 + power + 1) - math.lgamma(power + 1) - d / 2 * math.log(math.pi)


KERNELS: dict[str, Kernel] = {
    "uniform": Polynomial(1),  # named for its weights: they climb the Epanechnikov density
    "gaussian": Gaussian(),
    "epanechnikov": Polynomial(1),
    "biweight": Polynomial(2),
}
