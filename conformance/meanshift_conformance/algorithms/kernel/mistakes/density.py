"""Mistakes in the weights, the window and the density."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Distances, Indices, Mask, Points
from meanshift_reference.fast.neighbors import Block
from meanshift_reference.kernel.chosen import ChosenRules
from meanshift_reference.kernel.density import Window
from meanshift_reference.kernel.kernels import Gaussian
from meanshift_reference.kernel.rules import Rules

from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-profile-as-weights", "KS-WEIGHTS", defensible=True)
class ProfileAsWeights(Rules):
    """The weights are the kernel's profile, where they must be its slope."""

    def weights(self, window: Window, d: int) -> Distances:
        return self.per_row(self.kernel.profile(window.u), window, d + 2)


@CATALOGUE.add("kernel-gaussian-without-half", "KS-KERNEL", defensible=True)
class GaussianWithoutHalf(KernelMeanShift):
    """The Gaussian is exp(-u), where it must be exp(-u / 2)."""

    def rules(self) -> ChosenRules:
        rules = super().rules()
        narrower = Gaussian(math.sqrt(2) * rules.kernel.sigmas)
        return replace(rules, kernel=narrower) if self.kernel == "gaussian" else rules


@CATALOGUE.add("kernel-strict-window", "KS-WINDOW", defensible=True)
class StrictWindow(Rules):
    """The window test uses < where it needs <=."""

    def in_window(self, u: Distances) -> Mask:
        return u < self.radius() * self.radius()


@CATALOGUE.add("kernel-cutoff-ignored", "KS-CUTOFF")
class CutoffIgnored(ChosenRules):
    """The cut-off has no effect."""

    def radius(self) -> float:
        return ChosenRules.radius(replace(self, cutoff=None))


@CATALOGUE.add("kernel-cutoff-not-lowered", "KS-CUTOFF", defensible=True)
class CutoffNotLowered(Rules):
    """The profile jumps to 0 at the cut-off, so a move can lower the density."""

    def profile(self, u: Distances, lift: Distances) -> Distances:
        return self.kernel.profile(u)


@CATALOGUE.add("kernel-cap-takes-first-rows", "KS-CAP")
class CapTakesFirstRows(Rules):
    """The cap keeps the first rows of the window, and not the nearest."""

    def cost(self, u: Distances, rows: Indices, d: int) -> Distances:
        return np.where(self.in_window(u), 0.0, 1.0)


@CATALOGUE.add("kernel-adaptive-exponent", "KS-ADAPTIVE")
class AdaptiveExponent(Rules):
    """Adaptive weights are divided by the row's bandwidth to the power d, and not d + 2."""

    def weights(self, window: Window, d: int) -> Distances:
        return super().weights(window, d - 2)


@CATALOGUE.add("kernel-adaptive-arithmetic-mean", "KS-ADAPTIVE")
class AdaptiveArithmeticMean(Rules):
    """The pilot densities are compared with their arithmetic mean, and not the geometric one."""

    def adapted(self, points: Points) -> Self:
        factors = super().adapted(points).factors
        assert factors is not None
        return replace(self, factors=factors * np.sqrt((factors**-2).mean()))


@CATALOGUE.add("kernel-underflow", "KS-FAR")
class Underflow(Rules):
    """Far from all rows every Gaussian weight underflows to 0, and the seed does not move."""

    def lift(self, u: Distances) -> Distances:
        return np.zeros(len(u))


@CATALOGUE.add("kernel-centered-dot-products", "KS-SCALE")
class CenteredDotProducts(Rules):
    """Squared distances come from the dot products of centred rows, so far groups lose digits."""

    def blocks(self, points: Points, positions: Points, reach: float) -> Iterator[Block]:
        rows, at = points - points.mean(axis=0), positions - points.mean(axis=0)
        squared = (at * at).sum(axis=1)[:, None] + (rows * rows).sum(axis=1) - 2 * at @ rows.T
        if len(at):
            yield Block(np.arange(len(at)), np.arange(len(rows)), np.maximum(squared, 0))


@CATALOGUE.add("kernel-one-column-constant", "KS-DENSITY")
class OneColumnConstant(Rules):
    """The density has the kernel's constant for one column, however many there are."""

    def log_scale(self, points: Points, unit: Distances) -> float:
        wrong_by = self.kernel.log_constant(1) - self.kernel.log_constant(len(unit))
        return super().log_scale(points, unit) + wrong_by


@CATALOGUE.add("kernel-gradient-in-bandwidths", "KS-GRADIENT")
class GradientInBandwidths(Rules):
    """The gradient is per bandwidth, and not per unit of the data."""

    def gradient(self, points: Points, positions: Points, unit: Distances) -> Points:
        return super().gradient(points, positions, unit) * unit
