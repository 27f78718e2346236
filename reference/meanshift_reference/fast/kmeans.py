"""The arithmetic of k-means, quickly. Each method gives the bits of the one that it overrides."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Distances, Indices, Points
from ..kmeans.data import Data
from .neighbors.distances import squared_between, sum_of_squares
from .screening import EPSILON, LEAST_BLOCK, VALUES_A_BLOCK, Filter

FEW_PAIRS = 20_000  # of a row and a centre: so few are quicker without the filter
ROWS_A_CLUSTER = 32


class QuickData(Data):
    members: Indices = np.zeros(0, np.intp)  # a row of each cluster, kept from pass to pass

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.points, self.low, self.high)

    @cached_property
    def pairs(self) -> NDArray[np.complex128]:
        """As complex numbers, two columns are added in the time of one, and to the same bits."""
        columns = self.weighed(self.columns)
        pairs = np.zeros(((len(columns) + 1) // 2, len(self.points)), np.complex128)
        pairs.real, pairs.imag[: len(columns) // 2] = columns[::2], columns[1::2]
        return pairs

    def nearest(self, centers: Points) -> Indices:
        if len(self.points) * len(centers) <= FEW_PAIRS:
            return np.asarray(squared_between(centers.T, self.columns).argmin(axis=0))
        return self.filter.nearest(centers)

    def sums(self, labels: Indices, clusters: int) -> Points:
        sums = np.zeros((len(self.pairs), clusters), np.complex128)
        for total, pair in zip(sums, self.pairs, strict=True):
            np.add.at(total, labels, pair)
        return np.ascontiguousarray(sums.T).view(np.float64)[:, : len(self.columns)]

    @cached_property
    def mean_error(self) -> float:
        """The most that rounding can move a mean in any column."""
        return 2 * len(self.points) * EPSILON * float(np.maximum(-self.low, self.high).max())

    @cached_property
    def has_no_piles(self) -> bool:
        """Without masses, it takes three equal rows to round. Few rows are cheap to sort."""
        if self.masses is not None or self.points.size > FEW_PAIRS:
            return False
        keys = np.sort(np.add.accumulate(self.columns)[-1])
        return not (keys[2:] == keys[:-2]).any()

    def may_be_piles(self, labels: Indices, means: Points) -> list[int]:
        """The mean of equal rows is within rounding of any one of them."""
        if self.has_no_piles:
            return []
        if labels[self.members].tolist() != list(range(len(means))) or -1 in self.members.tolist():
            self.members = self.member_of_each(labels, len(means))
        gaps = np.abs(means - self.points.take(self.members, 0)).max(axis=1).tolist()
        return [cluster for cluster, gap in enumerate(gaps) if 0 < gap <= self.mean_error]

    def member_of_each(self, labels: Indices, clusters: int) -> Indices:
        """A row with mass, or -1 for a cluster that has none. The first rows mostly do."""
        members = np.full(clusters, -1)
        for count in ROWS_A_CLUSTER * clusters, len(labels):
            rows = np.arange(min(count, len(labels)))
            rows = rows if self.masses is None else rows[self.masses[:count] > 0]
            members[labels[rows]] = rows
            if members.min() >= 0:
                break
        return members

    def squared_to_row(self, row: int) -> Distances:
        return sum_of_squares(self.columns - self.columns[:, row, None])

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        """In runs of rows that fit in the processor's cache."""
        squared, size = np.empty(len(labels)), max(LEAST_BLOCK, VALUES_A_BLOCK // len(self.columns))
        for start in range(0, len(labels), size):
            rows = slice(start, start + size)
            squared[rows] = sum_of_squares(self.columns[:, rows] - centers.T.take(labels[rows], 1))
        return squared
