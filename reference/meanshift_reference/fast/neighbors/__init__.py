"""Neighbour search: the speed of mean shift, and none of its rules.

Each search splits the query positions into small boxes and drops the rows that cannot matter to a
box. Distances are direct differences summed in column order, and so are the distances to a box.
Rounding is monotonic, so a dropped row is one that the unpruned search would have rejected too:
pruning never changes a bit. `rings` takes further shortcuts for window means, and says why they
change none either.

MS-DETERMINISM: the rounding of a matrix product can vary with the thread count, so no result rests
on one unless it is exact or its rounding is bounded.
"""

from ...geometry import Block
from .closest import kth_squared, nearest
from .distinct import distinct_rows
from .means import Memory, window_means
from .progress import watching
from .slabs import Slabs
from .windows import blocks_within

__all__ = [
    "Block",
    "Memory",
    "Slabs",
    "blocks_within",
    "distinct_rows",
    "kth_squared",
    "nearest",
    "watching",
    "window_means",
]
