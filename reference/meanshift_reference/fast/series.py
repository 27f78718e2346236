"""Gaussian moves in one or two columns, in a time that does not go with the pairs of rows.

Measure lengths in sigmas from the middle of a small cell. At a position p, a row y weighs
exp(-|y|²/2) exp(p·y), but for a factor that all rows share. With exp(p·y) written as its power
series, the rows' part of each term is summed once for the cell, and serves every position that
ever enters it. The terms that are left out weigh less than rounding does.

KS-DETERMINISM: the sums go through `einsum` and not through BLAS, so threads have no effect.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Counts, Distances, Indices, Points
from ..kernel.bandwidth import BandwidthRules
from ..kernel.density import NEAR
from ..kernel.kernels import Gaussian
from . import neighbors
from .geometry import FastGeometry
from .kernel import FAR, FastRules
from .neighbors import progress

# In a cell, a coordinate of p is at most 1/2. The next term is then under 1e-19 for any row.
TERMS = 24
FACTORIALS = np.array([float(math.factorial(power)) for power in range(TERMS)])
POWERS_OF_Z = np.array([[0, 0], [1, 0], [0, 1]])  # z is 1, and then a row's two coordinates
LEAST_SHIFT = 2.0**-30  # a shorter move is too near to the series' own rounding for a stride

# These affect only the speed.
FEW_ROWS = 500  # so few are quicker without the series
CROWD = 24  # positions: summing a cell's terms costs about as much as moving this many
FEW_PAIRS = 20_000  # of a position and a row: using a cell's terms costs about as much
AT_ONCE = 2000  # rows or positions: few enough to stay in the cache


class Cell(NamedTuple):
    """`terms[i, j, a, b]` is the factor of p[0]**a p[1]**b in the weighted sum of z[i] z[j]."""

    middle: Distances
    rows: int
    terms: Points


class Series:
    """The terms of each cell that has held a crowd. It takes and gives lengths in bandwidths."""

    def __init__(self, points: Points, sigmas: float) -> None:
        self.points, self.sigmas = points.copy(), sigmas
        self.side = 2.0 ** math.floor(-math.log2(sigmas))  # a power of 2 keeps the cells exact
        self.cells: dict[bytes, Cell | None] = {}

    def served(self, positions: Points) -> Iterator[tuple[Cell, Indices]]:
        """The positions that a series serves, some of one cell at a time."""
        middles = np.round(positions / self.side) * self.side + 0.0  # which turns -0 into 0
        firsts, groups = neighbors.distinct_rows(middles)
        crowds, order = np.bincount(groups), np.argsort(groups, kind="stable")
        self.add(middles[firsts[crowds >= CROWD]])
        for first, crowd, end in zip(firsts, crowds.tolist(), crowds.cumsum(), strict=True):
            cell = self.cells.get(middles[first].tobytes())
            if cell and crowd * cell.rows > FEW_PAIRS:
                yield from ((cell, run) for run in _runs(order[end - crowd : end]))

    def add(self, middles: Points) -> None:
        """A cell with no row near it gets no series, since all its weights may be tiny."""
        new = middles[[middle.tobytes() not in self.cells for middle in middles]]
        reach, near = (FAR + 1) / self.sigmas, NEAR / self.sigmas
        with neighbors.watching(lambda _: None):  # these are no positions of the caller's
            for block in neighbors.blocks_within(self.points, new, reach):
                for middle, squared in zip(new[block.positions], block.squared, strict=True):
                    rows = block.rows[squared <= reach * reach]
                    is_useful = len(rows) > FEW_ROWS and squared.min() <= near * near
                    self.cells[middle.tobytes()] = self.cell(middle, rows) if is_useful else None

    def cell(self, middle: Distances, rows: Indices) -> Cell:
        moments = np.zeros((TERMS + 2, TERMS + 2))
        for run in _runs(rows):
            offsets = (self.points.take(run, axis=0) - middle) * self.sigmas
            first, second = _powers(offsets, len(moments))
            first *= Gaussian().weight(np.einsum("rc,rc->r", offsets, offsets))
            moments[:, : len(second)] += np.einsum("ar,br->ab", first, second)
        z = POWERS_OF_Z[: 1 + len(middle)]
        terms = [[moments[a : a + TERMS, b : b + TERMS] for a, b in one + z] for one in z]
        return Cell(middle, len(rows), np.array(terms) / np.outer(FACTORIALS, FACTORIALS))

    def means(self, cell: Cell, positions: Points, lines: int) -> Points:
        """At each position, the weighted mean of z[i] z[j], in sigmas, for i below `lines`."""
        first, second = _powers((positions - cell.middle) * self.sigmas, TERMS)
        inner = np.einsum("ijab,bp->ijap", cell.terms[:lines, :, :, : len(second)], second)
        sums = np.einsum("ijap,ap->ijp", inner, first)
        return np.asarray(np.moveaxis(sums / sums[0, 0], 2, 0))

    def move(self, positions: Points) -> tuple[Points, Counts]:
        """As `Rules.move`, but a position that is not served stays, with a size of 0."""
        moved, sizes = positions.copy(), np.zeros(len(positions), np.intp)
        for cell, some in self.served(positions):
            moved[some] = cell.middle + self.means(cell, positions[some], 1)[:, 0, 1:] / self.sigmas
            sizes[some] = cell.rows
        return moved, sizes

    def response(self, positions: Points) -> tuple[Points, Points]:
        """As `Rules.response`, but 0 for a position that is not served."""
        count, d = positions.shape
        shifts, matrices = np.zeros((count, d)), np.zeros((count, d, d))
        for cell, some in self.served(positions):
            means = self.means(cell, positions[some], 1 + d)
            mean = means[:, 0, 1:]
            shift = mean - (positions[some] - cell.middle) * self.sigmas
            shifts[some] = shift / self.sigmas
            matrices[some] = means[:, 1:, 1:] - _outer(mean) + _outer(shift)
        return shifts, matrices


class SeriesRules(FastRules):
    @cached_property
    def _latest(self) -> list[Series]:
        return []

    def series(self, points: Points, positions: Points) -> Series | None:
        """The one for these rows, if the density is a plain Gaussian one and the work is large."""
        is_plain = isinstance(self.kernel, Gaussian) and self.is_smooth() and self.factors is None
        if not is_plain or len(points.T) > 2 or len(points) <= FEW_ROWS or len(positions) == 0:
            return None
        if not self._latest or not np.array_equal(self._latest[0].points, points):
            self._latest[:] = [Series(points, self.kernel.sigmas)]
        return self._latest[0]

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        if not (series := self.series(points, positions)):
            return super().move(points, positions)
        moved, sizes = series.move(positions)
        rest = np.flatnonzero(sizes == 0)
        progress.finished(len(positions) - len(rest))
        moved[rest], sizes[rest] = super().move(points, positions[rest])
        return moved, sizes

    def response(self, points: Points, positions: Points) -> tuple[Points, Points]:
        if not (series := self.series(points, positions)):
            return super().response(points, positions)
        shifts, matrices = series.response(positions)
        rest = np.flatnonzero(np.abs(shifts).max(axis=1) < LEAST_SHIFT)
        shifts[rest], matrices[rest] = super().response(points, positions[rest])
        return shifts, matrices


class FastBandwidthRules(FastGeometry, BandwidthRules):
    rules_type = SeriesRules


def _powers(offsets: Points, count: int) -> tuple[Points, Points]:
    """A line for each power from 0 of the first column, and of the second if there is one."""
    columns = np.ascontiguousarray(offsets.T)
    powers = np.ones((count, *columns.shape))
    for power in range(1, count):
        np.multiply(powers[power - 1], columns, out=powers[power])
    return powers[:, 0], powers[:, 1] if len(columns) == 2 else powers[:1, 0].copy()


def _outer(rows: Points) -> Points:
    return rows[:, :, None] * rows[:, None, :]


def _runs(indices: Indices) -> list[Indices]:
    return [indices[at : at + AT_ONCE] for at in range(0, len(indices), AT_ONCE)]
