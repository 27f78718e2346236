"""The searches of `Geometry`, without its tables of all pairs."""

from ..arrays import Distances, Indices, Points
from ..geometry import Geometry
from . import neighbors


class FastGeometry(Geometry):
    def nearest(self, centers: Points, points: Points) -> tuple[Indices, Distances]:
        return neighbors.nearest(centers, points)

    def kth_squared(self, rows: Points, k: int) -> Distances:
        return neighbors.kth_squared(rows, k)

    def distinct(self, rows: Points) -> tuple[Indices, Indices]:
        return neighbors.distinct_rows(rows)
