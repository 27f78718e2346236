"""The search itself: split the positions into boxes, each with the rows that may matter to it."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Distances, Indices, Mask, Points
from ...geometry import Block
from .distances import Columns, by_column, squared_between, sum_of_squares

BLOCK_PAIRS = 100_000  # distances computed at once: few enough to stay in the cache
BOX_POSITIONS = 64  # a box with more positions than this is usually worth splitting


class Box:
    """Some positions, their bounding box, and the rows that are still candidates, in row order."""

    def __init__(
        self, positions: Indices, places: Columns, rows: Indices, columns: Columns, nearer: int = 0
    ) -> None:
        self.positions, self.places = positions, places
        self.rows, self.columns = rows, columns
        self.nearer = nearer  # rows that were dropped for being too near, not too far
        self.low, self.high = places.min(axis=1, keepdims=True), places.max(axis=1, keepdims=True)
        self.widest = int((self.high - self.low).argmax())
        self.width = float(self.high[self.widest, 0] - self.low[self.widest, 0])

    def pairs(self) -> int:
        return len(self.positions) * len(self.rows)

    def is_large(self) -> bool:
        return len(self.positions) > BOX_POSITIONS and self.pairs() > BLOCK_PAIRS

    def least_squared(self) -> Distances:
        """For each row, a bound that no position in the box is nearer than."""
        closest = self.columns.clip(self.low, self.high)
        return sum_of_squares(np.subtract(self.columns, closest, out=closest))

    def most_squared(self) -> Distances:
        """For each row, a bound that no position in the box is farther than."""
        above = self.columns - self.low
        return sum_of_squares(np.maximum(above, self.high - self.columns, out=above))

    def keep(self, rows: Mask) -> None:
        if not rows.all():
            kept = rows.nonzero()[0]
            self.rows, self.columns = self.rows.take(kept), self.columns.take(kept, axis=1)

    def split(self) -> Iterator["Box"]:
        """Cut the widest column at its midpoint, which tends to fall between clusters."""
        values, count = self.places[self.widest], len(self.positions)
        below = int(np.count_nonzero(values < self.low[self.widest, 0] + self.width / 2))
        least = max(1, count // 8)  # so that outliers cannot make the search deep
        cut = min(max(below, least), count - least)
        order = np.argpartition(values, cut)
        for part in order[:cut], order[cut:]:
            places = self.places.take(part, axis=1)
            yield Box(self.positions[part], places, self.rows, self.columns, self.nearer)

    def runs(self) -> Iterator[slice]:
        """The positions, a block's worth at a time."""
        step = max(1, BLOCK_PAIRS // max(1, len(self.rows)))
        return (slice(at, at + step) for at in range(0, len(self.positions), step))

    def squared(self, run: slice) -> Distances:
        return squared_between(self.places[:, run], self.columns)

    def blocks(self) -> Iterator[Block]:
        return (Block(self.positions[run], self.rows, self.squared(run)) for run in self.runs())


def search(
    points: Points,
    positions: Points,
    prune: Callable[[Box], None],
    worth_splitting: Callable[[Box], bool],
) -> Iterator[Box]:
    """Pruned boxes that hold each position once. `worth_splitting` affects only the speed."""
    if len(positions) == 0:
        return
    everything = Box(
        np.arange(len(positions)), by_column(positions), np.arange(len(points)), by_column(points)
    )
    pending = [everything]
    while pending:
        box = pending.pop()
        prune(box)
        if len(box.positions) > 1 and worth_splitting(box):
            pending.extend(box.split())
        else:
            yield box
