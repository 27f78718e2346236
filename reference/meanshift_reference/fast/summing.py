"""Two quick ways to add up each cluster's rows, times their masses, in row order."""

import numpy as np

from ..arrays import Indices, Points
from ..kmeans.data import Data

VALUES_A_RUN = 32_000  # few enough to stay in the cache


class ColumnSums:
    """For narrow rows. As complex numbers, two columns are added in the time of one."""

    def __init__(self, data: Data) -> None:
        columns = data.weighed(data.columns)
        self.width = len(columns)
        self.pairs = np.zeros(((self.width + 1) // 2, len(data.points)), np.complex128)
        self.pairs.real, self.pairs.imag[: self.width // 2] = columns[::2], columns[1::2]

    def sums(self, labels: Indices, clusters: int) -> Points:
        sums = np.zeros((len(self.pairs), clusters), np.complex128)
        for total, pair in zip(sums, self.pairs, strict=True):
            np.add.at(total, labels, pair)
        return np.ascontiguousarray(sums.T).view(np.float64)[:, : self.width]


class RowSums:
    """For wide rows. A cluster is added up again only if it has gained or lost a row."""

    def __init__(self, data: Data) -> None:
        self.points, self.masses = data.points, data.masses
        self.labels, self.known = np.zeros(0, np.intp), data.points[:0]

    def sums(self, labels: Indices, clusters: int) -> Points:
        if len(self.known) == clusters:
            moved = labels != self.labels
            changed = np.flatnonzero(np.bincount(np.append(labels[moved], self.labels[moved])))
        else:
            changed, self.known = np.arange(clusters), np.empty((clusters, self.points.shape[1]))
        # NumPy sorts small integers much faster.
        order = np.argsort(labels.astype(np.min_scalar_type(clusters)), kind="stable")
        edges = np.append(0, np.bincount(labels, minlength=clusters).cumsum())
        for cluster in changed:
            self.known[cluster] = self.total(order[edges[cluster] : edges[cluster + 1]])
        self.labels = labels.copy()
        return self.known.copy()

    def total(self, rows: Indices) -> Points:
        total, size = np.zeros(self.points.shape[1]), 1 + VALUES_A_RUN // self.points.shape[1]
        for at in range(0, len(rows), size):
            run = self.points.take(rows[at : at + size], axis=0)
            if self.masses is not None:
                run *= self.masses[rows[at : at + size], None]
            run[0] += total
            total = np.add.reduce(run)  # in order, since this is not the axis of adjacent values
        return total
