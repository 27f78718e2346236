"""The rows within a fixed reach of each position, and their means."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Counts, Distances, Mask, Points
from . import progress
from .boxes import BLOCK_PAIRS, Block, Box, search
from .distances import by_column, squared_between, sum_of_squares
from .distinct import distinct_rows
from .sums import Limbs

WIDE_BOX_POSITIONS = 12  # splitting a box costs about as much as the distances from this many
FEW_VALUES = 20_000  # differences: taking this many is quicker than any search
RING_POSITIONS = 32
RING_PAIRS = 60_000
MARGIN = 1e-9  # far more than rounding can take from a distance, as a share of it


def window_means(
    points: Points, positions: Points, reach: float, in_window: Callable[[Distances], Mask]
) -> tuple[Points, Counts]:
    """Each position's window mean and window size. An empty window gives the position itself.

    `in_window` decides on squared distances. It accepts one unbroken range of them, and nothing
    beyond `reach`. A mean is the float nearest to the exact mean of its window's rows.
    """
    columns = by_column(points)
    limbs = Limbs(columns)
    if len(positions) * points.size <= FEW_VALUES:
        inside = in_window(squared_between(by_column(positions), columns))
        progress.finished(len(positions))
        return limbs.means(inside.astype(float) @ limbs.table, positions)

    firsts, groups = distinct_rows(positions)
    starts = positions[firsts]
    progress.finished(len(positions) - len(starts))
    sums = np.zeros((len(starts), limbs.table.shape[1]))
    core = reach * (1 - MARGIN)
    is_solid = in_window(np.array([0.0, core * core])).all()

    def prune(box: Box) -> None:
        if box.width > reach or not is_solid:
            box.keep(box.least_squared() <= reach * reach)
            return
        middle = (box.low + box.high) / 2
        radius = float(sum_of_squares(box.places - middle).max()) ** 0.5 + reach * MARGIN
        squared = sum_of_squares(box.columns - middle)
        ring = squared <= ((reach + radius) * (1 + MARGIN)) ** 2
        if radius < core:
            within = squared <= (core - radius) ** 2
            rows = box.rows.compress(within)
            box.settled = box.settled + np.ones(len(rows)) @ limbs.table.take(rows, axis=0)
            ring ^= within
        box.keep(ring)

    def worth_splitting(box: Box) -> bool:
        if box.width > reach:
            return _worth_splitting(box, reach)
        return len(box.positions) > RING_POSITIONS and box.pairs() > RING_PAIRS

    for box in search(points, starts, prune, worth_splitting):
        table = limbs.table.take(box.rows, axis=0)
        for run in box.runs():
            some = box.positions[run]
            sums[some] = in_window(box.squared(run)).astype(float) @ table + box.settled
            progress.finished(len(some))
    means, sizes = limbs.means(sums, starts)
    return means[groups], sizes[groups]


def blocks_within(points: Points, positions: Points, reach: float) -> Iterator[Block]:
    """Blocks that give each position, once, at least every row within `reach` of it."""
    for box in search(points, positions, _pruner(reach), lambda box: _worth_splitting(box, reach)):
        for block in box.blocks():
            yield block
            progress.finished(len(block.positions))


def _pruner(reach: float) -> Callable[[Box], None]:
    return lambda box: box.keep(box.least_squared() <= reach * reach)


def _worth_splitting(box: Box, reach: float) -> bool:
    """A box that is wider than a window sheds many rows, so even a small one is worth it."""
    return box.is_large() or (
        len(box.positions) > WIDE_BOX_POSITIONS
        and box.pairs() * len(box.columns) > BLOCK_PAIRS
        and box.width > reach
    )
