"""The rows of one fit, with the arithmetic that the rules ask of them. It holds no rule.

Every sum is taken in a fixed order that owes nothing to BLAS or to the clusters' numbers.
"""

from functools import cached_property

import numpy as np

from ..arrays import Counts, Distances, Indices, Points
from ..neighbors.distances import by_column, squared_between, sum_of_squares
from .filtering import Filter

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
        return Filter(self.points, (self.low + self.high) / 2)

    def nearest(self, centers: Points) -> Indices:
        """Each row's nearest centre by direct differences, the first on a tie."""
        if len(self.points) * len(centers) <= FEW_PAIRS:
            return np.asarray(squared_between(centers.T, self.columns).argmin(axis=0))
        return self.filter.nearest(centers)

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Counts]:
        """Each cluster's mean and size. The mean of an empty one means nothing."""
        counts = np.bincount(labels, minlength=clusters)
        sums = np.array([np.bincount(labels, column, clusters) for column in self.columns])
        # Rounding must not move a constant column, where the tolerance may be 0.
        means = np.maximum((sums / np.maximum(counts, 1)).T, self.low, order="C")
        return np.minimum(means, self.high), counts

    def squared_to_row(self, row: int) -> Distances:
        return sum_of_squares(self.columns - self.columns[:, row, None])

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        """Each row's squared distance to the centre that its label names."""
        return sum_of_squares(self.columns - centers.T.take(labels, axis=1))
