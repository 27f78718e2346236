"""The nearest centre, and the k-th nearest row."""

import numpy as np

from ...arrays import Distances, Indices, Points
from .boxes import Box, search
from .distances import squared_between
from .distinct import distinct_rows

FEW_CENTERS = 24  # trying this many is quicker than splitting a box to shed some


def nearest(centers: Points, positions: Points) -> tuple[Indices, Distances]:
    """Each position's nearest centre, the first on a tie, and the squared distance to it."""

    def prune(box: Box) -> None:
        if len(box.rows) > FEW_CENTERS:
            box.keep(box.least_squared() <= box.most_squared().min())

    def worth_splitting(box: Box) -> bool:
        return box.is_large() and len(box.rows) > FEW_CENTERS

    index, least = np.empty(len(positions), np.intp), np.empty(len(positions))
    for box in search(centers, positions, prune, worth_splitting):
        for run in box.runs():
            some = box.positions[run]
            if len(some) > len(box.rows):  # the same bits, in longer lines
                squared = squared_between(box.columns, box.places[:, run]).T
            else:
                squared = box.squared(run)
            index[some], least[some] = box.rows[squared.argmin(axis=1)], squared.min(axis=1)
    return index, least


def kth_squared(points: Points, k: int) -> Distances:
    """Each row's squared distance to its k-th nearest row, counting itself as the first."""

    def prune(box: Box) -> None:
        """Keep only the ring where the k-th row may lie, and count the rows inside it."""
        least, most, rank = box.least_squared(), box.most_squared(), k - 1 - box.nearer
        nearer = most < np.partition(least, rank)[rank]
        box.keep(~nearer & (least <= np.partition(most, rank)[rank]))
        box.nearer += int(np.count_nonzero(nearer))

    firsts, groups = distinct_rows(points)
    squared = np.empty(len(firsts))
    for box in search(points, points[firsts], prune, Box.is_large):
        rank = k - 1 - box.nearer
        for block in box.blocks():
            block.squared.partition(rank, axis=1)
            squared[block.positions] = block.squared[:, rank]
    return squared[groups]
