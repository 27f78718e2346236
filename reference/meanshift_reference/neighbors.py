"""Neighbour search: all of the oracle's speed, and none of its rules.

Each search splits the query positions into small boxes and drops the rows that cannot matter to a
box. Distances are direct differences summed in column order, and so are the distances to a box.
Rounding is monotonic, so a dropped row is one that the unpruned search would have rejected too:
pruning never changes a bit. No BLAS call is used, as its rounding can vary with the thread count.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import Counts, Distances, Indices, Mask, Points

Columns: TypeAlias = NDArray[np.float64]  # points held one column a row

BOX_POSITIONS = 64
BLOCK_PAIRS = 50_000


class Block(NamedTuple):
    """Squared distances from some positions to some rows, which are in row order."""

    positions: Indices
    rows: Indices
    squared: Distances


def window_means(
    points: Points, positions: Points, reach: float, in_window: Callable[[Distances], Mask]
) -> tuple[Points, Counts]:
    """Each position's window mean and window size. An empty window gives the position itself.

    `in_window` decides on squared distances, and accepts nothing beyond `reach`.
    """
    firsts, groups = distinct_rows(positions)
    means, sizes = positions[firsts], np.zeros(len(firsts), np.intp)
    columns = _by_column(points)
    for block in blocks_within(points, positions[firsts], reach):
        inside = in_window(block.squared)
        size = np.count_nonzero(inside, axis=1)
        members = np.broadcast_to(block.rows, inside.shape)[inside]
        filled, size = block.positions[size > 0], size[size > 0]
        sums = np.add.reduceat(columns.take(members, axis=1), np.cumsum(size) - size, axis=1)
        means[filled], sizes[filled] = (sums / size).T, size
    return means[groups], sizes[groups]


def blocks_within(points: Points, positions: Points, reach: float) -> Iterator[Block]:
    """Blocks that give each position, once, at least every row within `reach` of it."""

    def may_matter(columns: Columns, box: Columns) -> Mask:
        return _least_squared(columns, box) <= reach * reach

    return _search(points, positions, may_matter)


def nearest(centers: Points, positions: Points) -> tuple[Indices, Distances]:
    """Each position's nearest centre, the first on a tie, and the squared distance to it."""

    def may_matter(columns: Columns, box: Columns) -> Mask:
        return np.asarray(_least_squared(columns, box) <= _most_squared(columns, box).min())

    index, squared = np.empty(len(positions), np.intp), np.empty(len(positions))
    for block in _search(centers, positions, may_matter):
        index[block.positions] = block.rows[block.squared.argmin(axis=1)]
        squared[block.positions] = block.squared.min(axis=1)
    return index, squared


def kth_squared(points: Points, k: int) -> Distances:
    """Each row's squared distance to its k-th nearest row, counting itself as the first."""

    def may_matter(columns: Columns, box: Columns) -> Mask:
        farthest = np.partition(_most_squared(columns, box), k - 1)[k - 1]
        return np.asarray(_least_squared(columns, box) <= farthest)

    squared = np.empty(len(points))
    for block in _search(points, points, may_matter):
        block.squared.partition(k - 1, axis=1)
        squared[block.positions] = block.squared[:, k - 1]
    return squared


class Slabs:
    """Rows sorted along their widest column, for searches around one row at a time."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self.column = int(np.ptp(points, axis=0).argmax())
        self.order = np.argsort(points[:, self.column], kind="stable")
        self.columns = _by_column(points[self.order])

    def around(self, row: int, reach: float) -> tuple[Indices, Distances]:
        """At least every row within `reach` of this one, with its squared distance."""
        values, middle = self.columns[self.column], self.points[row, self.column]
        margin = reach * (1 + 1e-9)
        slab = slice(
            values.searchsorted(middle - margin, "left"),
            values.searchsorted(middle + margin, "right"),
        )
        return self.order[slab], _squared(self.points[row, :, None], self.columns[:, slab])[0]


def distinct_rows(points: Points) -> tuple[Indices, Indices]:
    """The first row of each group of equal rows, and each row's group."""
    order = np.lexsort(points.T)
    ordered = points[order]
    starts = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)]
    groups = np.empty(len(points), np.intp)
    groups[order] = np.cumsum(starts) - 1
    return order[starts], groups


def _search(
    points: Points, positions: Points, may_matter: Callable[[Columns, Columns], Mask]
) -> Iterator[Block]:
    """Halve the positions along their widest column, keeping the rows that may matter to each."""
    pending = [
        (
            np.arange(len(positions)),
            _by_column(positions),
            np.arange(len(points)),
            _by_column(points),
        )
    ]
    while pending:
        part, box, rows, columns = pending.pop()
        keep = may_matter(columns, box)
        rows, columns = rows[keep], columns.compress(keep, axis=1)
        if len(part) <= BOX_POSITIONS or len(part) * len(rows) <= BLOCK_PAIRS:
            step = max(1, BLOCK_PAIRS // max(1, len(rows)))
            for at in range(0, len(part), step):
                yield Block(part[at : at + step], rows, _squared(box[:, at : at + step], columns))
        else:
            middle = len(part) // 2
            order = np.argpartition(box[np.ptp(box, axis=1).argmax()], middle)
            for half in order[:middle], order[middle:]:
                pending.append((part[half], box.take(half, axis=1), rows, columns))


def _by_column(points: Points) -> Columns:
    return np.ascontiguousarray(points.T)


def _squared(positions: Columns, columns: Columns) -> Distances:
    total = np.zeros((positions.shape[1], columns.shape[1]))
    difference = np.empty_like(total)
    for position, column in zip(positions, columns, strict=True):
        np.subtract(column, position[:, None], out=difference)
        total += np.square(difference, out=difference)
    return total


def _least_squared(columns: Columns, box: Columns) -> Distances:
    low, high = box.min(axis=1, keepdims=True), box.max(axis=1, keepdims=True)
    return _sum_of_squares(np.maximum(np.maximum(low - columns, columns - high), 0))


def _most_squared(columns: Columns, box: Columns) -> Distances:
    low, high = box.min(axis=1, keepdims=True), box.max(axis=1, keepdims=True)
    return _sum_of_squares(np.maximum(columns - low, high - columns))


def _sum_of_squares(differences: Columns) -> Distances:
    # A loop, because `sum` may add the columns in another order than `_squared` does.
    total = np.zeros(differences.shape[1])
    for square in np.square(differences):
        total += square
    return total
