"""Distances and equal rows by SciPy and NumPy, so that a fault in the oracle's search shows."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from meanshift_reference.arrays import Distances, Indices, Points

from ....judging.rounding import InconclusiveError, squares
from .rings import Enclosure, narrowed, rings, widened

BLOCK_PAIRS = 100_000
MOST_PAIRS = 20_000_000


def blocks(ones: Points, others: Points) -> Iterator[tuple[slice, Distances]]:
    """A few of `ones` at a time, with their squared distances to all the others."""
    step = max(1, BLOCK_PAIRS // max(1, len(others)))
    for at in range(0, len(ones), step):
        yield slice(at, at + step), cdist(ones[at : at + step], others, "sqeuclidean")


def nearest(centers: Points, rows: Points) -> tuple[Indices, Distances]:
    """The lowest number on a tie."""

    def shed(ball: Enclosure, _: Indices, core: None) -> tuple[Indices, None]:
        return ball.sort(0.0, widened(math.sqrt(ball.squared.min())) + ball.radius)[1], core

    numbers = np.empty(len(rows), np.intp)
    for ring in rings(rows, centers, None, shed):
        for some, squared in blocks(rows.take(ring.members, axis=0), ring.points):
            numbers[ring.members[some]] = ring.rows[squared.argmin(axis=1)]
    return numbers, squares(rows - centers[numbers])


def kth_squared(rows: Points, k: int) -> Distances:
    """Each row is its own first neighbour."""

    def shed(ball: Enclosure, _: Indices, rank: int) -> tuple[Indices, int]:
        """A member's k-th distance is within the radius of the middle's."""
        kth = math.sqrt(np.partition(ball.squared, rank)[rank])
        nearer, kept = ball.sort(narrowed(kth) - ball.radius, widened(kth) + ball.radius)
        return kept, rank - len(nearer)

    firsts, groups = distinct_rows(rows)
    at, found = rows[firsts], np.empty(len(firsts))
    for ring in rings(at, rows, k - 1, shed):
        for some, squared in blocks(at.take(ring.members, axis=0), ring.points):
            squared.partition(ring.core)
            found[ring.members[some]] = squared[:, ring.core]
    return found[groups]


def distinct_rows(rows: Points) -> tuple[Indices, Indices]:
    """The first of each group of equal rows, and each row's group."""
    order = np.lexsort(rows.T)
    starts = np.append(True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1))
    groups = np.empty(len(rows), np.intp)
    groups[order] = np.cumsum(starts) - 1
    return order[starts], groups


def pairs_within(ones: Points, others: Points, reach: float) -> tuple[Indices, Indices, Distances]:
    """The numbers of each close pair, and its squared distance."""
    first, second = KDTree(ones), KDTree(others)
    if len(ones) * len(others) > MOST_PAIRS < first.count_neighbors(second, reach):
        raise InconclusiveError("too many modes lie close to the centres to compare them all")
    pairs = first.sparse_distance_matrix(second, reach, output_type="ndarray")
    one, other = pairs["i"], pairs["j"]
    return one, other, squares(ones[one] - others[other])
