"""The rows of one fit, with the arithmetic that the rules ask of them. It holds no rule."""

from functools import cached_property

import numpy as np

from .. import neighbors
from ..arrays import Counts, Distances, Indices, Points
from ..neighbors.distances import by_column, sum_of_squares


class Data:
    def __init__(self, points: Points) -> None:
        self.points = points
        self.columns = by_column(points)
        self.low, self.high = self.columns.min(axis=1), self.columns.max(axis=1)

    @cached_property
    def variances(self) -> Distances:
        return np.array([(column - column[0]).var() for column in self.columns])

    def nearest(self, centers: Points) -> Indices:
        return neighbors.nearest(centers, self.points)[0]

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Counts]:
        counts = np.bincount(labels, minlength=clusters)
        sums = np.array([np.bincount(labels, column, clusters) for column in self.columns])
        return (sums / np.maximum(counts, 1)).T.clip(self.low, self.high), counts

    def squared_to_row(self, row: int) -> Distances:
        return sum_of_squares(self.columns - self.columns[:, row, None])

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        return sum_of_squares(self.columns - centers.T.take(labels, axis=1))
