"""How far rounding can move a chosen bandwidth, and the decisions that it could turn."""

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Points
from meanshift_reference.kernel.bandwidth import (
    COVERAGE_GRID,
    CROSS_VALIDATION_GRID,
    BandwidthRules,
    dips,
)
from meanshift_reference.kernel.frame import deviations, middle
from meanshift_reference.kernel.kernels import Gaussian

from ....formats.cases import Precision
from .expecting import Fit
from .margins import distances, rounding

SEARCHES = ("cross-validation", "self-coverage")  # the rules that take decisions


def relative_bound(rule: str, points: Points, precision: Precision) -> float:
    lost = _rounding(points, precision)
    if rule == "cross-validation":
        return 1e-4 + float(np.sqrt(lost))
    return lost * (16 if rule == "plug-in" else 1)


def search_doubts(rule: str, points: Points, precision: Precision) -> list[str]:
    """The decisions of a search that rounding could turn."""
    varying = points[:, np.ptp(points, axis=0) > 0]
    if varying.size == 0:
        return []
    if rule == "cross-validation":
        return _score_doubts(varying, _rounding(points, precision))
    return next(filter(None, (_coverage_doubts(varying, s, precision) for s in COVERAGE_GRID)), [])


def _rounding(points: Points, precision: Precision) -> float:
    """Of a value, in standard deviations."""
    varying = np.ptp(points, axis=0) > 0
    return rounding(points * varying, deviations(points), len(points), precision)


def _score_doubts(points: Points, lost: float) -> list[str]:
    rules = BandwidthRules("cross-validation", Gaussian())
    rows = (points - middle(points)) / deviations(points)
    grid = rules.silverman(rows) * CROSS_VALIDATION_GRID
    scores = np.array([rules.score(rows, sigma) for sigma in grid])
    # The score is a difference of two sums, so it can be small where its error is not.
    sizes = np.abs(scores) + CROSS_VALIDATION_GRID ** -rows.shape[1] / len(rows)
    slack = 8 * sizes * lost * (1 + 1 / grid)
    if (np.abs(np.diff(scores)) <= slack[1:] + slack[:-1]).any():
        return ["the score is nearly level"]
    lowest = sorted(dips(scores.tolist()), key=scores.__getitem__)[:2]
    if len(lowest) == 2 and np.ptp(scores[lowest]) <= slack[lowest].sum():
        return ["the score has two equal dips"]
    return []


def _coverage_doubts(points: Points, sigma: float, precision: Precision) -> list[str]:
    fit = Fit(KernelMeanShift(), points, sigma * np.ptp(points, axis=0), precision, points)
    centers = fit.frame.inward(np.array(fit.expected().output["centers"]))
    on_edge = np.abs(distances(fit.scaled, centers) - 1) <= 2 * fit.bound
    fit.margins.doubt(on_edge, "a row is one bandwidth from a centre")
    return fit.margins.doubts
