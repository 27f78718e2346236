"""The rows of one fit, with the plain arithmetic that the rules ask of them.

Every sum is taken in a fixed order that owes nothing to BLAS or to the clusters' numbers.
`fast/kmeans.py` gives the same bits sooner.
"""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from ..arrays import Distances, Indices, Points

TINY = 1e-300  # below any mass, so that only a sum of 0 is divided by it


class Data:
    """A row's mass is its sample weight. Without `masses`, each is 1."""

    def __init__(self, points: Points, masses: Distances | None = None) -> None:
        self.points, self.masses = points, masses
        self.columns = self.by_column()
        self.low, self.high = self.columns.min(axis=1), self.columns.max(axis=1)

    def by_column(self) -> Points:
        return np.ascontiguousarray(self.points.T)

    def each_column(self) -> Iterator[Distances]:
        return iter(self.columns)

    def only(self, rows: Indices | slice) -> "Data":
        return type(self)(self.points[rows], None if self.masses is None else self.masses[rows])

    def weighed(self, values: Distances) -> Distances:
        """Each row's value times its mass."""
        return values if self.masses is None else values * self.masses

    @cached_property
    def variances(self) -> Distances:
        # Less the first row, so that a constant column gives exactly 0.
        offsets = (column - column[0] for column in self.each_column())
        if self.masses is None:
            return np.array([column.var() for column in offsets])
        average = partial(np.average, weights=self.masses)
        return np.array([average(np.square(column - average(column))) for column in offsets])

    def squared_to(self, others: Points) -> Distances:
        """Each row's squared distance to one point, or to a point of its own."""
        squared = np.zeros(len(self.points))
        for column, other in zip(self.columns, others.T, strict=True):
            squared += np.square(column - other)
        return squared

    def squared_to_row(self, row: int) -> Distances:
        return self.squared_to(self.points[row])

    def lowered(self, weights: Distances, row: int) -> Distances:
        """The weights of seeding, once this row is a centre too."""
        return np.minimum(weights, self.weighed(self.squared_to_row(row)))

    def lowers_most(self, weights: Distances, rows: list[int]) -> int:
        """The first of these rows that, as a centre, leaves the least weight in all."""
        return min(rows, key=lambda row: self.lowered(weights, row).sum())

    def squared_to_each(self, centers: Points) -> Distances:
        """A line for each row, with its squared distance to each centre."""
        return np.column_stack([self.squared_to(center) for center in centers])

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        return self.squared_to(centers[labels])

    def nearest(self, centers: Points) -> Indices:
        """Each row's nearest centre, the first on a tie."""
        return np.asarray(self.squared_to_each(centers).argmin(axis=1))

    def means(self, labels: Indices, clusters: int) -> tuple[Points, Distances]:
        """Each cluster's mean and mass. The mean of one with no mass means nothing."""
        totals = np.bincount(labels, self.masses, clusters).astype(np.float64)
        means = self.sums(labels, clusters) / np.maximum(totals, TINY)[:, None]
        # Rounding must not move a constant column, where the tolerance may be 0.
        means = np.minimum(np.maximum(means, self.low), self.high)
        # Nor may it move a centre off its equal rows, for an empty cluster would then take them.
        for cluster in self.may_be_piles(labels, means):
            rows = self.points[self.weighed(labels == cluster) > 0]
            if len(rows) and (rows == rows[0]).all():
                np.copyto(means[cluster], rows[0], where=means[cluster] != rows[0])
        return means, totals

    def sums(self, labels: Indices, clusters: int) -> Points:
        """Each cluster's rows, times their masses, added in row order."""
        return np.transpose([np.bincount(labels, self.weighed(x), clusters) for x in self.columns])

    def may_be_piles(self, labels: Indices, means: Points) -> list[int]:
        """The clusters whose rows may all be equal, and yet not equal to their mean."""
        return list(range(len(means)))
