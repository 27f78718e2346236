"""The six bandwidth rules, one method a clause."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Distances, Points
from ..errors import InvalidInputError
from ..geometry import Geometry
from .frame import deviations, middle, varying_columns
from .kernels import Gaussian, Kernel
from .rules import Rules

RULES = ("gradient", "silverman", "scott", "cross-validation", "plug-in", "self-coverage")
DEFAULT_RULE = "gradient"
CROSS_VALIDATION_GRID = 2.0 ** (np.arange(-24, 9) / 4)  # times Silverman's value
COVERAGE_GRID = np.arange(1, 26) / 50


@dataclass(frozen=True)
class BandwidthRules(Geometry):
    """Each rule takes the scaled columns, and gives one Gaussian sigma for them all."""

    rules_type: ClassVar[type[Rules]] = Rules

    rule: str
    kernel: Kernel

    def select(self, points: Points) -> Distances:
        """BR-COLUMNS: a bandwidth for each column. A constant one plays no part, and gets 1."""
        varying, bandwidths = varying_columns(points), np.ones(points.shape[1])
        if not varying.any():
            raise InvalidInputError(
                "a bandwidth rule needs at least two different rows"
                f" (n_samples = {len(points)}); give a bandwidth"
            )
        rows = (points - middle(points))[:, varying]
        scales = self.scales(rows)
        sigma = getattr(self, self.rule.replace("-", "_"))(rows / scales)
        bandwidths[varying] = self.convert(sigma, rows.shape[1]) * scales
        return bandwidths

    def scales(self, rows: Points) -> Distances:
        """BR-COLUMNS: sample standard deviations, or for self-coverage the ranges."""
        return np.ptp(rows, axis=0) if self.rule == "self-coverage" else deviations(rows)

    def convert(self, sigma: float, d: int) -> float:
        """BR-CONVERT: from a Gaussian's sigma to the kernel's bandwidth."""
        return sigma * self.kernel.per_sigma(d)

    def silverman(self, rows: Points) -> float:
        """BR-SILVERMAN: best for the density of normal data."""
        n, d = rows.shape
        return math.pow(4 / ((d + 2) * n), 1 / (d + 4))

    def scott(self, rows: Points) -> float:
        """BR-SCOTT."""
        n, d = rows.shape
        return math.pow(n, -1 / (d + 4))

    def gradient(self, rows: Points) -> float:
        """BR-GRADIENT: best for the gradient of normal data's density."""
        n, d = rows.shape
        return math.pow(4 / ((d + 4) * n), 1 / (d + 6))

    def cross_validation(self, rows: Points) -> float:
        """BR-CROSS-VALIDATION: the lowest dip of the score on a grid, refined."""
        grid = self.silverman(rows) * CROSS_VALIDATION_GRID
        scores = [self.score(rows, sigma) for sigma in grid]
        if not (found := dips(scores)):
            raise InvalidInputError(
                "the cross-validation score has no minimum, as happens with many repeated rows;"
                " use another rule"
            )
        best = min(found, key=scores.__getitem__)
        return _least(lambda sigma: self.score(rows, sigma), grid[best - 1], grid[best + 1])

    def score(self, rows: Points, sigma: float) -> float:
        """BR-CROSS-VALIDATION: the integrated squared error, but for constants."""
        (n, d), wide, narrow = rows.shape, 0.0, 0.0
        for squared in self.pairs(rows):
            terms = np.exp(squared / (-4 * sigma * sigma))
            wide, narrow = wide + terms.sum(), narrow + np.square(terms).sum()
        score = 2 ** (-d / 2) * wide / n**2 - 2 * (narrow - n) / (n * (n - 1))
        with np.errstate(over="ignore"):  # in hundreds of columns, far from any dip
            return float(score * np.float64(sigma / self.silverman(rows)) ** -d)

    def plug_in(self, rows: Points) -> float:
        """BR-PLUG-IN: two pilot stages estimate the roughness that the best sigma depends on."""
        n, d = rows.shape
        log_roughness = math.log(_laplacian(4, d, 0.0)) - (d + 8) * math.log(2) / 2
        for order in 3, 2:
            log_peak = math.log(2 * _laplacian(order, d, 0.0) / n)
            pilot = math.exp((log_peak - log_roughness) / (d + 2 * order + 2))
            log_roughness = self.log_roughness(rows, order, pilot)
        return math.exp((math.log(d / n) - d * math.log(2) / 2 - log_roughness) / (d + 4))

    def log_roughness(self, rows: Points, order: int, pilot: float) -> float:
        """BR-PLUG-IN: a mean over all pairs, each row with itself too."""
        n, d = rows.shape
        halves = (squared / (2 * pilot * pilot) for squared in self.pairs(rows))
        total = sum(_laplacian(order, d, t).sum() for t in halves)
        return float(math.log(total / n**2) - (d + 2 * order) * math.log(pilot))

    def self_coverage(self, rows: Points) -> float:
        """BR-SELF-COVERAGE: of the new highs of coverage above a third, the sharpest bend."""
        covered = [self.covered(rows / sigma) for sigma in COVERAGE_GRID]
        bends = {
            i: covered[i + 1] - 2 * covered[i] + covered[i - 1]
            for i in range(2, len(covered) - 1)
            if covered[i] > max(covered[:i]) and 3 * covered[i] > len(rows)
        }
        if min(bends.values(), default=0) >= 0:
            raise InvalidInputError("the self-coverage curve has no peak; use another rule")
        return float(COVERAGE_GRID[min(bends, key=bends.__getitem__)])

    def covered(self, scaled: Points) -> int:
        """BR-SELF-COVERAGE: the rows within a bandwidth of a centre that has over two rows."""
        clustering = self.rules_type(Gaussian()).fit(scaled, scaled)
        centers = clustering.centers[np.bincount(clustering.labels) > 2]
        return int((self.nearest(centers, scaled)[1] <= 1).sum()) if len(centers) else 0

    def pairs(self, rows: Points) -> Iterator[Distances]:
        """The squared distance from each row to each row, in one table or several."""
        return (block.squared for block in self.blocks(rows, rows, math.inf))


def dips(scores: list[float]) -> list[int]:
    return [i for i in range(1, len(scores) - 1) if scores[i - 1] > scores[i] <= scores[i + 1]]


def _laplacian(order: int, d: int, t: float | Distances) -> Distances:
    """Minus the Laplacian, `order` times, of exp(-t), where t is half the squared distance."""
    before, laguerre = np.zeros_like(t), np.ones_like(t)
    for k in range(order):
        after = ((2 * k + d / 2 - t) * laguerre - (k + d / 2 - 1) * before) / (k + 1)
        before, laguerre = laguerre, after
    return np.asarray(2**order * math.factorial(order) * laguerre * np.exp(-t))


def _least(function: Callable[[float], float], low: float, high: float) -> float:
    """Golden-section search, to a relative width of 1e-6."""
    golden = (3 - math.sqrt(5)) / 2
    best = low + golden * (high - low)
    least = function(best)
    while abs(high - low) > 1e-6 * best:
        trial = best + golden * (high - best)
        if (value := function(trial)) < least:
            low, best, least = best, trial, value
        else:
            low, high = trial, low
    return float(best)
