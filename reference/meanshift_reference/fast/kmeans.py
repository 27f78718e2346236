"""The arithmetic of k-means, quickly. Each method gives the bits of the one that it overrides."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..kmeans.chosen import ChosenRules
from ..kmeans.data import Data
from .neighbors.distances import by_column, squared_between, sum_of_squares
from .screening import EPSILON, NARROW, UNDERFLOW, Filter, plain_search
from .summing import ColumnSums, RowSums

FEW_PAIRS = 20_000  # of a row and a centre: so few are quicker without the filter
VERY_FEW_PAIRS = 400  # and so few, in the fewest calls to NumPy
FEW_VALUES = 20_000  # in the data: seeding is then quicker without estimates
VALUES_A_RUN = 32_000  # few enough to stay in the cache
ROWS_A_CLUSTER = 32
SHORT_LINE = 1000
STRIP = 16  # columns
WIDE = 12  # columns: too many to loop over, for a few rows
VERY_WIDE = 32  # columns: such data is never copied by column


class FastRules(ChosenRules):
    @cached_property
    def last_summed(self) -> list[Distances]:
        return []

    def running_sums(self, weights: Distances) -> Distances:
        """Greedy seeding draws several times from the same weights."""
        if not self.last_summed or self.last_summed[0] is not weights:
            self.last_summed[:] = weights, super().running_sums(weights)
        return self.last_summed[1]


class QuickData(Data):
    def __init__(self, points: Points, masses: Distances | None = None) -> None:
        super().__init__(points, masses)
        self.members: Indices = np.zeros(0, np.intp)  # a row of each cluster, from pass to pass
        # For the rows last drawn in seeding, weights that none of their own are below.
        self.floors: dict[int, Distances] = {}

    @property
    def is_very_wide(self) -> bool:
        return len(self.points.T) >= VERY_WIDE

    def by_column(self) -> Points:
        return self.points.T if self.is_very_wide else super().by_column()

    def each_column(self) -> Iterator[Distances]:
        """Columns that lie in the same lines of the cache are fetched together."""
        for at in range(0, len(self.columns), STRIP):
            strip = self.columns[at : at + STRIP]
            yield from by_column(strip.T.copy()) if self.is_very_wide else strip

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.points, self.low, self.high)

    @cached_property
    def summer(self) -> ColumnSums | RowSums:
        return RowSums(self) if self.is_very_wide else ColumnSums(self)

    def nearest(self, centers: Points) -> Indices:
        pairs, is_wide = len(self.points) * len(centers), len(self.columns) >= WIDE
        if pairs <= VERY_FEW_PAIRS or (is_wide and pairs * len(self.columns) <= 2 * FEW_VALUES):
            return plain_search(centers, self.points)
        if pairs <= FEW_PAIRS and not is_wide:
            return first_least(squared_between(centers.T, self.columns))
        return self.filter.nearest(centers)

    def sums(self, labels: Indices, clusters: int) -> Points:
        return self.summer.sums(labels, clusters)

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

    def lowered(self, weights: Distances, row: int) -> Distances:
        """Only the rows that an estimate leaves in doubt, or puts nearer, are measured."""
        if self.points.size <= FEW_VALUES or weights[0] == np.inf:
            return super().lowered(weights, row)
        if row not in self.floors:
            self.estimate([row])
        rows = np.flatnonzero(self.floors[row] < weights)
        nearer = self.squared_from(rows, self.points[row])
        if self.masses is not None:
            nearer *= self.masses[rows]
        lowered = weights.copy()
        lowered[rows] = np.minimum(weights[rows], nearer)
        return lowered

    def lowers_most(self, weights: Distances, rows: list[int]) -> int:
        """Only the rows whose estimated totals are too close to call are tried."""
        if self.points.size <= FEW_VALUES:
            totals = np.minimum(weights, self.weighed(self.squared_to_rows(rows))).sum(axis=1)
            return rows[int(totals.argmin())]
        error = self.estimate(rows)
        least = {row: np.minimum(floor, weights).sum() for row, floor in self.floors.items()}
        best = min(least, key=least.__getitem__)
        # Its true total is more than that by at most the errors of the rows that it may lower.
        most = least[best] + error * self.mass_of(self.floors[best] < weights)
        most *= 1 + 2 * (len(weights) + 2) * EPSILON  # for the rounding of the totals
        close = [row for row in least if least[row] <= most + len(weights) * UNDERFLOW]
        return close[0] if len(close) == 1 else super().lowers_most(weights, close)

    def mass_of(self, rows: Mask) -> float:
        return float(np.count_nonzero(rows) if self.masses is None else self.masses[rows].sum())

    def estimate(self, rows: list[int]) -> float:
        """Set `floors` for these rows, and give the most that a distance exceeds its floor by."""
        centers = self.points[rows]
        floors, error = self.filter.product(centers).floors(centers)
        self.floors = dict(zip(rows, self.weighed(floors), strict=True))
        return error

    def squared_to_rows(self, rows: list[int]) -> Distances:
        if len(self.columns) < WIDE:
            return squared_between(self.columns[:, rows], self.columns)
        return np.array([self.squared_to_row(row) for row in rows])

    def squared_to_row(self, row: int) -> Distances:
        if self.points.size <= FEW_VALUES:
            return self.measure(slice(None), self.points[row, None])
        return self.squared_from(None, self.points[row])

    def squared_from(self, rows: Indices | None, center: Distances) -> Distances:
        """From some rows, or from all, to one centre."""
        squared = np.empty(len(self.points if rows is None else rows))
        for run in self.runs(len(squared)):
            squared[run] = self.measure(run if rows is None else rows[run], center[None])
        return squared

    def squared_to_own(self, centers: Points, labels: Indices) -> Distances:
        if self.points.size <= FEW_VALUES:
            return self.measure(slice(None), centers.take(labels, axis=0))
        squared = np.empty(len(labels))
        for run in self.runs(len(labels)):
            squared[run] = self.measure(run, centers.take(labels[run], axis=0))
        return squared

    def measure(self, rows: Indices | slice, others: Points) -> Distances:
        """From these rows to one point, or each to a point of its own."""
        if isinstance(rows, slice):
            columns = self.columns[:, rows]
        elif len(self.columns) <= NARROW:
            columns = self.columns.take(rows, axis=1)
        else:
            columns = self.points.take(rows, axis=0).T
        return sum_of_squares(np.subtract(columns, others.T, order="C"))

    def squared_to_each(self, centers: Points) -> Distances:
        squared = np.empty((len(self.points), len(centers)))
        size = max(1, 2 * VALUES_A_RUN // len(centers))
        for at in range(0, len(squared), size):
            columns = by_column(self.points[at : at + size])
            squared[at : at + size] = squared_between(centers.T, columns).T
        return squared

    def runs(self, rows: int) -> Iterator[slice]:
        size = max(1, VALUES_A_RUN // len(self.columns))
        return (slice(at, at + size) for at in range(0, rows, size))


def first_least(table: Distances) -> Indices:
    """`argmin` along the first axis, where NumPy's own is slow on long lines."""
    if table.shape[1] <= SHORT_LINE:
        return np.asarray(table.argmin(axis=0))
    countdown = np.arange(len(table), 0, -1, dtype=np.min_scalar_type(len(table)))
    marks = (table == table.min(axis=0)) * countdown[:, None]
    return len(table) - np.asarray(marks.max(axis=0), np.intp)
