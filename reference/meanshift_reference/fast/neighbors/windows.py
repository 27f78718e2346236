"""The rows within a fixed reach of each position, and their means."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Counts, Distances, Mask, Points
from .boxes import BLOCK_PAIRS, Block, Box, search
from .distances import sum_of_squares
from .distinct import distinct_rows

WIDE_BOX_POSITIONS = 12  # splitting a box costs about as much as the distances from this many
FEW_COLUMNS = 4  # with this many, summing a window again is quicker than looking for its twin
GATHERED_VALUES = 65_000  # values summed at once: few enough to stay in the cache


def window_means(
    points: Points, positions: Points, reach: float, in_window: Callable[[Distances], Mask]
) -> tuple[Points, Counts]:
    """Each position's window mean and window size. An empty window gives the position itself.

    `in_window` decides on squared distances. It accepts one unbroken range of them, and nothing
    beyond `reach`. A mean depends only on its window's rows, which are summed in row order.
    """

    def has_one_window(box: Box) -> bool:
        return (
            box.is_large() and box.width <= 2 * reach and bool(in_window(_squared_range(box)).all())
        )

    def worth_splitting(box: Box) -> bool:
        return _worth_splitting(box, reach) and not has_one_window(box)

    sum_windows = _window_sums if points.shape[1] <= FEW_COLUMNS else _shared_window_sums
    firsts, groups = distinct_rows(positions)
    starts = positions[firsts]
    sums, sizes = np.zeros(starts.shape), np.zeros(len(starts), np.intp)
    for box in search(points, starts, _pruner(reach), worth_splitting):
        candidates = points.take(box.rows, axis=0)
        if has_one_window(box):
            everything = np.ones((1, len(candidates)), bool)
            sums[box.positions], sizes[box.positions] = _window_sums(candidates, everything)
        elif len(candidates):
            for run in box.runs():
                inside, some = in_window(box.squared(run)), box.positions[run]
                sums[some], sizes[some] = sum_windows(candidates, inside)
    means = np.divide(sums, sizes[:, None], out=starts, where=sizes[:, None] > 0)
    return means[groups], sizes[groups]


def blocks_within(points: Points, positions: Points, reach: float) -> Iterator[Block]:
    """Blocks that give each position, once, at least every row within `reach` of it."""
    for box in search(points, positions, _pruner(reach), lambda box: _worth_splitting(box, reach)):
        yield from box.blocks()


def _pruner(reach: float) -> Callable[[Box], None]:
    return lambda box: box.keep(box.least_squared() <= reach * reach)


def _worth_splitting(box: Box, reach: float) -> bool:
    """A box that is wider than a window sheds many rows, so even a small one is worth it."""
    return box.is_large() or (
        len(box.positions) > WIDE_BOX_POSITIONS
        and box.pairs() * len(box.columns) > BLOCK_PAIRS
        and box.width > reach
    )


def _squared_range(box: Box) -> Distances:
    """A range that holds the squared distance from every position to every candidate."""
    low, high = box.columns.min(axis=1, keepdims=True), box.columns.max(axis=1, keepdims=True)
    return np.append(0.0, sum_of_squares(np.maximum(high - box.low, box.high - low)))


def _shared_window_sums(candidates: Points, inside: Mask) -> tuple[Points, Counts]:
    """Neighbouring positions often share a window, which need be summed only once."""
    bits = np.ascontiguousarray(np.packbits(inside, axis=1))
    keys = bits.view(f"V{bits.shape[1]}").ravel()
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    sums, sizes = _window_sums(candidates, inside[firsts])
    return sums[which], sizes[which]


def _window_sums(candidates: Points, inside: Mask) -> tuple[Points, Counts]:
    """Gather each window's own rows and sum those, so that other candidates change no bit."""
    members = np.flatnonzero(inside)
    lines = np.arange(len(inside) + 1) * len(candidates)
    edges = members.searchsorted(lines)
    sizes = edges[1:] - edges[:-1]
    members -= lines[:-1].repeat(sizes)
    sums = np.zeros((len(inside), candidates.shape[1]))
    filled = sizes.nonzero()[0]
    step = max(1, len(filled) * GATHERED_VALUES // max(1, len(members) * candidates.shape[1]))
    for at in range(0, len(filled), step):
        run = filled[at : at + step]
        first, last = edges[run[0]], edges[run[-1] + 1]
        sums[run] = np.add.reduceat(
            candidates.take(members[first:last], axis=0), edges[run] - first
        )
    return sums, sizes
