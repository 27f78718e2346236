"""Mistakes in the bandwidth rules."""

import math

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Distances, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.fast.kernel import FastRules
from meanshift_reference.kernel.bandwidth import BandwidthRules
from meanshift_reference.kernel.kernels import Gaussian

from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-one-column-silverman", "BR-SILVERMAN")
class OneColumnSilverman(BandwidthRules):
    """Silverman's rule for one column is used for any number of columns."""

    def silverman(self, rows: Points) -> float:
        return super().silverman(rows[:, :1])


@CATALOGUE.add("kernel-scott-with-constant", "BR-SCOTT", defensible=True)
class ScottWithConstant(BandwidthRules):
    """Scott's rule has the factor 1.06, which belongs to Silverman's for one column."""

    def scott(self, rows: Points) -> float:
        return 1.06 * super().scott(rows)


@CATALOGUE.add("kernel-gradient-as-density", "BR-GRADIENT")
class GradientAsDensity(BandwidthRules):
    """The gradient rule gives the bandwidth that is best for the density."""

    def gradient(self, rows: Points) -> float:
        return self.silverman(rows)


@CATALOGUE.add("kernel-unconverted", "BR-CONVERT")
class Unconverted(BandwidthRules):
    """A Gaussian's sigma is used as the radius of another kernel."""

    def convert(self, sigma: float, d: int) -> float:
        return sigma


@CATALOGUE.add("kernel-pooled-scale", "BR-COLUMNS", defensible=True)
class PooledScale(BandwidthRules):
    """Every column gets the mean of the columns' scales."""

    def scales(self, rows: Points) -> Distances:
        return np.full(rows.shape[1], super().scales(rows).mean())


@CATALOGUE.add("kernel-score-over-n-squared", "BR-CROSS-VALIDATION", defensible=True)
class ScoreOverNSquared(BandwidthRules):
    """The leave-one-out sum is divided by n squared, and not by n (n - 1)."""

    def score(self, rows: Points, sigma: float) -> float:
        (n, d), squared = rows.shape, np.square(rows[:, None] - rows).sum(axis=2) / sigma**2
        sums = 2 ** (-d / 2) * np.exp(-squared / 4).sum() - 2 * (np.exp(-squared / 2).sum() - n)
        return float(sums / sigma**d)


@CATALOGUE.add("kernel-one-pilot-stage", "BR-PLUG-IN", defensible=True)
class OnePilotStage(BandwidthRules):
    """The plug-in rule takes its first roughness from the normal density, and not from the rows."""

    def log_roughness(self, rows: Points, order: int, pilot: float) -> float:
        if order == 2:
            return super().log_roughness(rows, order, pilot)
        d = len(rows.T)
        return math.log(d * (d + 2) * (d + 4)) - (d + 6) * math.log(2) / 2


@CATALOGUE.add("kernel-lone-rows-cover", "BR-SELF-COVERAGE")
class LoneRowsCover(BandwidthRules):
    """Centres with only one or two rows count towards the coverage."""

    def covered(self, scaled: Points) -> int:
        centers = FastRules(Gaussian()).fit(scaled, scaled).centers
        return int((neighbors.nearest(centers, scaled)[1] <= 1).sum())


@CATALOGUE.add("kernel-keeps-chosen-bandwidth", "KS-INPUT")
class KeepsChosenBandwidth(KernelMeanShift):
    """A second fit uses the bandwidth that a rule gave the first."""

    def choose_bandwidth(self, points: Points) -> float | Distances:
        fresh = super().choose_bandwidth(points)
        kept = getattr(self, "bandwidth_", fresh)
        return kept if np.shape(kept) == np.shape(fresh) else fresh
