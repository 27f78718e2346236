"""Distances and equal rows, found the plain way. `fast` has quicker forms with the same results."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Distances, Indices, Points

# For one row and a reach: at least the rows within that reach of it, and their squared distances.
Search: TypeAlias = Callable[[int, float], tuple[Indices, Distances]]


class Block(NamedTuple):
    """Squared distances from some positions to some rows, which are in row order."""

    positions: Indices
    rows: Indices
    squared: Distances


def squared_distances(positions: Points, points: Points) -> Distances:
    """From each position to each point. Differences come first, so no digits are lost."""
    return np.asarray(np.square(positions[:, None] - points).sum(axis=2))


class Geometry:
    def nearest(self, centers: Points, points: Points) -> tuple[Indices, Distances]:
        """Each point's nearest centre, the first on a tie, and its squared distance."""
        squared = squared_distances(points, centers)
        return squared.argmin(axis=1), squared.min(axis=1)

    def kth_squared(self, rows: Points, k: int) -> Distances:
        """The squared distance from each row to its k-th nearest row, which may be itself."""
        return np.sort(squared_distances(rows, rows), axis=1)[:, k - 1]

    def distinct(self, rows: Points) -> tuple[Indices, Indices]:
        """The first of each group of equal rows, and each row's group."""
        _, firsts, groups = np.unique(rows, return_index=True, return_inverse=True, axis=0)
        return firsts, groups.ravel()

    def blocks(self, points: Points, positions: Points, reach: float) -> Iterator[Block]:
        """The squared distances from each position to at least the rows within `reach`."""
        if len(positions):
            squared = squared_distances(positions, points)
            yield Block(np.arange(len(positions)), np.arange(len(points)), squared)

    def search(self, rows: Points) -> Search:
        return lambda row, _: (np.arange(len(rows)), squared_distances(rows[[row]], rows)[0])
