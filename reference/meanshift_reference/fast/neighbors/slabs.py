"""Searches around one row at a time, for walks in which each step depends on the last."""

from typing import NamedTuple

import numpy as np

from ...arrays import Distances, Indices, Points
from .distances import Columns, by_column, sum_of_squares


class _Sorted(NamedTuple):
    order: Indices
    columns: Columns
    starts: Indices  # each row's slab, as a range of `order`
    stops: Indices


class Slabs:
    """Rows sorted along one column, so that a row's neighbours lie in a slab around it."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self._by_reach: dict[float, _Sorted] = {}

    def around(self, row: int, reach: float) -> tuple[Indices, Distances]:
        """At least every row within `reach` of this one, with its squared distance.

        The first search with each `reach` sorts the rows.
        """
        if reach not in self._by_reach:
            self._by_reach = {reach: self._sort(reach)}
        order, columns, starts, stops = self._by_reach[reach]
        slab = slice(starts[row], stops[row])
        return order[slab], sum_of_squares(columns[:, slab] - self.points[row, :, None])

    def _sort(self, reach: float) -> _Sorted:
        """Sort along the column whose slabs hold the fewest rows."""
        margin = reach * (1 + 1e-9)  # more than rounding can take from a distance

        def crowding(column: Distances) -> int:
            ordered = np.sort(column)
            return int(ordered.searchsorted(ordered + margin, "right").sum())

        column = min(self.points.T, key=crowding)
        order = np.argsort(column, kind="stable")
        starts = column[order].searchsorted(column - margin, "left")
        stops = column[order].searchsorted(column + margin, "right")
        return _Sorted(order, by_column(self.points[order]), starts, stops)
