"""The searches of `Geometry`, without its tables of all pairs."""

from collections.abc import Iterator

from ..arrays import Distances, Indices, Points
from ..geometry import Block, Geometry, Search
from . import neighbors


class FastGeometry(Geometry):
    def nearest(self, centers: Points, points: Points) -> tuple[Indices, Distances]:
        return neighbors.nearest(centers, points)

    def kth_squared(self, rows: Points, k: int) -> Distances:
        return neighbors.kth_squared(rows, k)

    def distinct(self, rows: Points) -> tuple[Indices, Indices]:
        return neighbors.distinct_rows(rows)

    def blocks(self, points: Points, positions: Points, reach: float) -> Iterator[Block]:
        return (one for one in neighbors.blocks_within(points, positions, reach) if len(one.rows))

    def search(self, rows: Points) -> Search:
        return neighbors.Slabs(rows).around
