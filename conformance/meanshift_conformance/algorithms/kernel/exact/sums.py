"""KS-MOVE for many positions at once, in float64. Both ways are right to within rounding."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .density import Density
from .numbers import Array, distances

# A climb starts at a row and never descends, so its terms add up to at least 1. Beside that, a
# Gaussian term from this many sigmas away is below 1e-21.
REACH = 10
STEP = 0.375  # sigmas between the lines of a grid
LINES = 19  # on each side of a point; at the last, its factor is below 1e-21 too
MOST_CELLS = 2**23


def shifts_of(density: Density) -> Callable[[Array], Array]:
    """The quicker function from positions on climbs to their moves."""
    if REACH * density.sigma <= density.R and density.kernel.is_gaussian and density.d <= 3:
        axes = [grid_lines(column / density.sigma) for column in density.rows.T]
        if math.prod(map(len, axes)) <= min(MOST_CELLS, 64 * len(density.rows)):
            return GridSums(density, axes).shifts
    return RowSums(density).shifts


def compact_blocks(points: Array, size: int) -> Iterator[Array]:
    """The numbers of the points, in groups of at most `size` that lie close together."""
    stack = [np.arange(len(points))]
    while stack:
        if len(block := stack.pop()) <= size:
            yield block
        else:
            widest = np.ptp(points[block], axis=0).argmax()
            stack += np.array_split(block[points[block, widest].argsort()], 2)


class RowSums:
    """Sums over the rows that are near enough to count."""

    def __init__(self, density: Density) -> None:
        self.density, self.tree = density, KDTree(density.rows)
        self.reach = min(density.R, REACH * density.sigma)

    def shifts(self, positions: Array) -> Array:
        density, shifts = self.density, np.zeros_like(positions)
        for block in compact_blocks(positions, 32):
            ys = positions[block]
            middle = ys.mean(axis=0)
            radius = 1.001 * (self.reach + distances(ys, middle).max())
            near = np.array(self.tree.query_ball_point(middle, radius), np.intp)
            rows, copies = density.rows[near], density.copies[near]
            u = cdist(ys, rows, "sqeuclidean")
            weights = density.kernel.g(np.minimum(u, self.reach**2)) * (u <= self.reach**2)
            totals, sums = weights @ copies, weights @ ((rows - middle) * copies[:, None])
            moving = totals > 0
            shifts[block[moving]] = sums[moving] / totals[moving, None] - (ys - middle)[moving]
        return shifts


class GridSums:
    """Gaussian sums in a time that does not grow with the rows. Lengths here are in sigmas.

    The term exp(-|y - z|^2 / 2) is a constant times the integral of exp(-|y - g|^2 - |g - z|^2)
    over g, and a sum over a grid gives that integral to 1 part in 10^15. So the rows are spread
    on the grid once, and each position gathers from it. Given z, the mean g is halfway to y.
    """

    def __init__(self, density: Density, axes: list[Array]) -> None:
        self.sigma, self.axes = density.sigma, axes
        self.masses, rows = np.zeros([len(axis) for axis in axes]), density.rows / density.sigma
        for block in compact_blocks(rows, 128):
            cells, offsets = self._around(rows[block])
            first, *others = map(_factors, offsets)
            spread = density.copies[block, None]
            for factors in others:
                spread = (spread[:, :, None] * factors[:, None]).reshape(len(block), -1)
            self.masses[cells] += (first.T @ spread).reshape(self.masses[cells].shape)

    def shifts(self, positions: Array) -> Array:
        shifts, ys = np.zeros_like(positions), positions / self.sigma
        for block in compact_blocks(ys, 128):
            cells, (first, *others) = self._around(ys[block])
            factors, masses = _factors(first), self.masses[cells].reshape(first.shape[1], -1)
            totals, moments = factors @ masses, [(factors * first) @ masses]
            for offsets in others:
                factors = _factors(offsets)
                moments = [_gather(factors, moment) for moment in moments]
                moments.append(_gather(factors * offsets, totals))
                totals = _gather(factors, totals)
            shifts[block] = 2 * self.sigma * np.hstack(moments) / totals
        return shifts

    def _around(self, points: Array) -> tuple[tuple[slice, ...], list[Array]]:
        """The cells in reach of these points, and for each axis the offsets to their lines."""
        cells, offsets = [], []
        for axis, column in zip(self.axes, points.T, strict=True):
            ends = column.min() - LINES * STEP, column.max() + LINES * STEP
            cells.append(slice(*axis.searchsorted(ends)))
            offsets.append(axis[cells[-1]] - column[:, None])
        return tuple(cells), offsets


def grid_lines(column: Array) -> Array:
    """Only those near some row, so that one far row adds few."""
    nearest = np.unique(np.round(column / STEP))
    return np.asarray(np.unique(nearest[:, None] + np.arange(-LINES, LINES + 1)) * STEP)


def _factors(offsets: Array) -> Array:
    near = np.abs(offsets) <= LINES * STEP
    return np.asarray(np.exp(-offsets * offsets, out=np.zeros_like(offsets), where=near))


def _gather(factors: Array, sums: Array) -> Array:
    """For each position, sums over the first axis that is left."""
    return np.asarray((factors[:, None] @ sums.reshape(*factors.shape, -1))[:, 0])
