"""Mistakes in scaling, in the climb and in finding its summit."""

import math
from dataclasses import replace

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Distances, Mask, Points
from meanshift_reference.kernel.chosen import ChosenRules
from meanshift_reference.kernel.frame import Frame
from meanshift_reference.kernel.rules import Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-bandwidth-is-variance", "KS-BANDWIDTH", defensible=True)
class BandwidthIsVariance(Rules):
    """Squared distances are divided by the bandwidth, and not by its square."""

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        return super().frame(points, np.sqrt(bandwidth))


@CATALOGUE.add("kernel-first-bandwidth-only", "KS-BANDWIDTH")
class FirstBandwidthOnly(Rules):
    """The first column's bandwidth is used for every column."""

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        return super().frame(points, float(np.ravel(bandwidth)[0]))


@CATALOGUE.add("kernel-population-deviation", "KS-STANDARDIZE", defensible=True)
class PopulationDeviation(Rules):
    """Standardising divides the sum of squares by n, and not by n - 1."""

    def column_scales(self, points: Points) -> Distances:
        shrunk = self.standardize & (np.ptp(points, axis=0) > 0)
        return super().column_scales(points) * np.where(shrunk, math.sqrt(1 - 1 / len(points)), 1)


@CATALOGUE.add("kernel-tol-in-data-units", "KS-SCALE", defensible=True)
class TolInDataUnits(KernelMeanShift):
    """The tolerance is a distance in the data's units, and not in bandwidths."""

    def prepare(
        self, points: Points, bandwidth: float | Distances
    ) -> tuple[ChosenRules, Frame, Points]:
        rules, frame, scaled = super().prepare(points, bandwidth)
        return replace(rules, tol=rules.tolerance() / frame.unit.max()), frame, scaled


@CATALOGUE.add("kernel-squared-shift", "KS-STOP", defensible=True)
class SquaredShift(Rules):
    """The squared length of a move is compared with the tolerance."""

    def has_converged(self, shift: Distances) -> Mask:
        return shift * shift < self.tolerance()


@CATALOGUE.add("kernel-one-move-more", "KS-LIMIT", defensible=True)
class OneMoveMore(Rules):
    """A climb may make max_iter + 1 moves."""

    def moves_allowed(self) -> int:
        return super().moves_allowed() + 1


@CATALOGUE.add("kernel-stops-short", "KS-SUMMIT", defensible=True)
class StopsShort(Rules):
    """The end of a climb is taken for the mode, so slow convergence splits a cluster."""

    def summits(self, points: Points, ends: Points) -> Points:
        return ends


@CATALOGUE.add("kernel-saddles-kept", "KS-SADDLE", defensible=True)
class SaddlesKept(Choosing, leaves_saddles=False):
    """A row that sits on a saddle or a minimum is reported as a mode."""


@CATALOGUE.add("kernel-axis-probes-only", "KS-SADDLE", defensible=True)
class AxisProbesOnly(Rules):
    """Only the axes are probed, which misses a saddle that rises along a diagonal."""

    def probe_directions(self, points: Points, positions: Points) -> list[Points]:
        return list(np.eye(positions.shape[1]))


@CATALOGUE.add("kernel-clamped-cap", "KS-PARAMS")
class ClampedCap(KernelMeanShift):
    """A max_neighbors below 1 is taken to mean no cap, where it must be refused."""

    def _check_parameters(self) -> None:
        if self.max_neighbors is not None and self.max_neighbors < 1:
            self.max_neighbors = None
        super()._check_parameters()
