"""The rows of one fit, with the arithmetic that the rules ask of them. It holds no rule.

Every sum is taken in a fixed order that owes nothing to BLAS or to the clusters' numbers.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Counts, Distances, Indices, Points
from ..fast.neighbors.distances import by_column, squared_between, sum_of_squares
from ..fast.screening import LEAST_BLOCK, VALUES_A_BLOCK, Filter

FEW_PAIRS = 20_000  # of a row and a centre: so few are quicker without the filter


class Data:
    def __init__(self, points: Points) -> None:
        self.points = points
        self.columns = by_column(points)
        self.low, self.high = self.columns.min(axis=1), self.columns.max(axis=1)

    @cached_property
    def variances(self) -> Distances:
        # Less the first row, so that a constant column gives exactly 0.
        return np.array([(column - column[0]).var() for column in self.columns])

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.points, self.low, self.high)

    @cached_property
    def pairs(self) -> NDArray[np.complex128]:
        """As complex numbers, two columns are added in the time of one, and to the same bits."""
        pairs = np.zeros(((len(self.columns) + 1) // 2, len(self.points)), np.complex128)
        pairs.real, pairs.imag[: len(self.columns) // 2] = self.columns[::2], self.columns[1::2]
        return pairs

    def nearest(self, centers: Points) -> Indices:
        """Each row's nearest centre by direct differences, the first on a tie."""
        if len(self.points) * len(centers) <= FEW_PAIRS:
            return np.asarray(squared_between(centers.T, self.columns).argmin(axis=0))
        return self.filter.nearest(centers)

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Counts]:
        """Each cluster's mean and size. The mean of an empty one means nothing."""
        counts = np.bincount(labels, minlength=clusters)
        sums = self.sums(labels, clusters)
        # Rounding must not move a constant column, where the tolerance may be 0.
        means = np.maximum(sums / np.maximum(counts, 1)[:, None], self.low)
        return np.minimum(means, self.high), counts

    def sums(self, labels: Indices, clusters: int) -> Points:
        """Each cluster's rows, added in row order."""
        sums = np.zeros((len(self.pairs), clusters), np.complex128)
        for total, pair in zip(sums, self.pairs, strict=True):
            np.add.at(total, labels, pair)
        return np.ascontiguousarray(sums.T).view(np.float64)[:, : len(self.columns)]

    def blocks(self) -> list[slice]:
        """Runs of rows that fit in the processor's cache."""
        size = max(LEAST_BLOCK, VALUES_A_BLOCK // len(self.columns))
        return [slice(start, start + size) for start in range(0, len(self.points), size)]

    def squared_to_row(self, row: int) -> Distances:
        return sum_of_squares(self.columns - self.columns[:, row, None])

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        """Each row's squared distance to the centre that its label names."""
        squared = np.empty(len(labels))
        for rows in self.blocks():
            squared[rows] = sum_of_squares(self.columns[:, rows] - centers.T.take(labels[rows], 1))
        return squared
