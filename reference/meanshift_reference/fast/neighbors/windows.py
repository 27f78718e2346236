"""The rows within a fixed reach of each position."""

from collections.abc import Iterator

from ...arrays import Points
from ...geometry import Block
from . import progress
from .boxes import BLOCK_PAIRS, Box, search

WIDE_BOX_POSITIONS = 12  # splitting a box costs about as much as the distances from this many


def blocks_within(points: Points, positions: Points, reach: float) -> Iterator[Block]:
    """Blocks that give each position, once, at least every row within `reach` of it."""

    def prune(box: Box) -> None:
        box.keep(box.least_squared() <= reach * reach)

    def worth_splitting(box: Box) -> bool:
        """A box that is wider than a window sheds many rows, so even a small one is worth it."""
        return box.is_large() or (
            len(box.positions) > WIDE_BOX_POSITIONS
            and box.pairs() * len(box.columns) > BLOCK_PAIRS
            and box.width > reach
        )

    for box in search(points, positions, prune, worth_splitting):
        for block in box.blocks():
            yield block
            progress.finished(len(block.positions))
