"""The density and the move that climbs it. Every length here is in bandwidths."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Counts, Distances, Indices, Mask, Points
from ..geometry import Geometry
from .kernels import Gaussian, Kernel

NEAR = 2.0  # sigmas: weights cannot all underflow where a row is this near


class Window(NamedTuple):
    """Some positions, each with a line of values, one for each row that may matter to it."""

    positions: Indices
    rows: Indices
    u: Distances
    inside: Mask | None  # `None`: all of them
    lift: Distances  # taken off each line of `u`, so that a Gaussian cannot underflow


@dataclass(frozen=True)
class Density(Geometry):
    kernel: Kernel
    cutoff: float | None = None
    max_neighbors: int | None = None
    factors: Distances | None = None  # KS-ADAPTIVE: each row's own bandwidth

    def radius(self) -> float:
        """KS-WINDOW: the kernel's support, or a cut-off if that is less."""
        return min(self.kernel.support, self.cutoff or math.inf)

    def is_smooth(self) -> bool:
        """Whether every row is in every window."""
        return self.radius() == math.inf and self.max_neighbors is None

    def in_window(self, u: Distances) -> Mask:
        """KS-WINDOW: a row at exactly the radius is inside."""
        return u <= self.radius() * self.radius()

    def capped(self, u: Distances, rows: Indices, d: int) -> Mask:
        """KS-CAP: the rows that add most to the density, the earliest on a tie."""
        kept = np.zeros(u.shape, bool)
        best = np.argsort(self.cost(u, rows, d), axis=1, kind="stable")[:, : self.max_neighbors]
        np.put_along_axis(kept, best, True, axis=1)
        return kept

    def cost(self, u: Distances, rows: Indices, d: int) -> Distances:
        """KS-CAP: lower for a row that adds more. With one bandwidth, that is a nearer row."""
        if self.factors is None:
            return u
        if self.radius() == math.inf:
            return np.asarray(d * np.log(self.factors[rows]) + self.fall(u))
        terms = self.profile(u, np.zeros(len(u))) * self.factors[rows] ** -d
        return np.where(self.in_window(u), -terms, np.inf)

    def lift(self, u: Distances) -> Distances:
        """KS-FAR: far from every row, Gaussian weights are taken relative to the nearest's."""
        least = u.min(axis=1)
        far = least > (NEAR / self.kernel.sigmas) ** 2
        return np.where(far & isinstance(self.kernel, Gaussian), least, 0)

    def fall(self, u: Distances) -> Distances:
        """Minus the log of a Gaussian's profile."""
        return self.kernel.sigmas**2 * u / 2

    def profile(self, u: Distances, lift: Distances) -> Distances:
        """KS-CUTOFF: the profile is lowered so that it reaches 0 at the radius."""
        if self.radius() == self.kernel.support:
            return self.kernel.profile(u)
        return self.kernel.drop(u, np.maximum(self.radius() * self.radius() - lift[:, None] - u, 0))

    def weights(self, window: Window, d: int) -> Distances:
        """KS-WEIGHTS, KS-ADAPTIVE: the profile's slope, over the row's bandwidth to the d + 2."""
        return self.per_row(self.kernel.weight(window.u), window, d + 2)

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        """KS-MOVE: to the weighted mean. A window with no weight gives the position itself."""
        means, sizes = positions.copy(), np.zeros(len(positions), np.intp)
        for window in self.windows(points, positions):
            weights = self.weights(window, points.shape[1])
            total, anchor = weights.sum(axis=1), positions[window.positions[0]]
            columns = np.ascontiguousarray((points.take(window.rows, axis=0) - anchor).T)
            moved = total > 0
            sums = np.einsum("pr,cr->pc", weights, columns)[moved]
            means[window.positions[moved]] = anchor + sums / total[moved, None]
            count = len(window.rows) if window.inside is None else window.inside.sum(axis=1)
            sizes[window.positions] = np.where(moved, count, 0)
        return means, sizes

    def log_heights(self, points: Points, positions: Points) -> Distances:
        """The log of the sum of the rows' profiles: the density, but for a constant."""
        heights = np.full(len(positions), -np.inf)
        for window in self.windows(points, positions):
            terms = self.per_row(self.profile(window.u, window.lift), window, points.shape[1])
            with np.errstate(divide="ignore"):
                heights[window.positions] = np.log(terms.sum(axis=1)) - self.fall(window.lift)
        return heights

    def log_scale(self, points: Points, unit: Distances) -> float:
        """KS-DENSITY: the constant that makes it a density in the data's own units."""
        n, d = points.shape
        return self.kernel.log_constant(d) - math.log(n) - float(np.log(unit).sum())

    def density(self, points: Points, positions: Points, unit: Distances) -> Distances:
        """KS-DENSITY."""
        return np.exp(self.log_heights(points, positions) + self.log_scale(points, unit))

    def gradient(self, points: Points, positions: Points, unit: Distances) -> Points:
        """KS-GRADIENT: the weighted sum of the offsets to the rows."""
        gradient = np.zeros(positions.shape)
        for window in self.windows(points, positions):
            weights = self.weights(window, points.shape[1])
            sums = np.einsum("pr,pcr->pc", weights, offsets(points, positions, window))
            scale = np.exp(self.log_scale(points, unit) - self.fall(window.lift))
            gradient[window.positions] = scale[:, None] * sums / unit
        return gradient

    def response(self, points: Points, positions: Points) -> tuple[Points, Points]:
        """KS-SUMMIT: each position's move, and the matrix J by which a small error in it grows."""
        count, d = positions.shape
        shifts, matrices = np.zeros((count, d)), np.zeros((count, d, d))
        for window in self.windows(points, positions):
            weights, away = self.weights(window, d), offsets(points, positions, window)
            total = weights.sum(axis=1, keepdims=True)
            total[total == 0] = 1
            bends = self.per_row(self.kernel.bend(window.u), window, d + 4) / total
            shifts[window.positions] = np.einsum("pr,pcr->pc", weights, away) / total
            matrices[window.positions] = np.einsum("pbr,pcr->pbc", bends[:, None] * away, away)
        return shifts, matrices

    def per_row(self, values: Distances, window: Window, power: int) -> Distances:
        """The values inside the window, each over a power of its row's bandwidth."""
        if self.factors is not None:
            values = values * self.factors[window.rows] ** -power
        return values if window.inside is None else values * window.inside

    def windows(self, points: Points, positions: Points) -> Iterator[Window]:
        """KS-WINDOW. A position with no row in reach may be left out."""
        for some, rows, u in self.blocks(points, positions, self.reach()):
            if self.factors is not None:
                u = u / self.factors[rows] ** 2
            inside = None if self.is_smooth() else self.in_window(u)
            if inside is not None and self.max_neighbors is not None:
                inside &= self.capped(u, rows, points.shape[1])
            lift = self.lift(u)
            yield Window(some, rows, u - lift[:, None] if lift.any() else u, inside, lift)

    def reach(self) -> float:
        """How far from a position a row of its window can be, with a little to spare."""
        return self.radius() * (1 if self.factors is None else self.factors.max() * (1 + 1e-9))


def offsets(points: Points, positions: Points, window: Window) -> Points:
    """Row minus position, indexed by position, column and row."""
    return (
        np.ascontiguousarray(points.take(window.rows, axis=0).T)
        - positions[window.positions, :, None]
    )
