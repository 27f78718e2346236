"""Positions halved again and again, with a ball around each group."""

from typing import NamedTuple

import numpy as np

from ...arrays import Distances, Indices
from .distances import Columns, sum_of_squares


class Level(NamedTuple):
    """Group `i` runs from `edges[i]` to `edges[i + 1]`, within `radii[i]` of `middles[:, i]`."""

    edges: Indices
    middles: Columns
    widths: Columns
    radii: Distances


class Groups:
    """Level `depth` has `2 ** depth` groups. Levels are made as they are asked for.

    Halving moves positions only within their group, so one order serves every level.
    """

    def __init__(self, places: Columns) -> None:
        self._order, self._places = np.arange(places.shape[1]), places
        self._levels: list[Level] = []

    def level(self, depth: int) -> Level:
        while len(self._levels) <= depth:
            if self._levels:
                self._halve(self._levels[-1])
            self._levels.append(self._measure(2 ** len(self._levels)))
        return self._levels[depth]

    def members(self, depth: int, group: int) -> Indices:
        if depth == 0:
            return self._order
        edges = self.level(depth).edges
        return self._order[edges[group] : edges[group + 1]]

    def _measure(self, groups: int) -> Level:
        edges = np.arange(groups + 1) * len(self._order) // groups
        low = np.minimum.reduceat(self._places, edges[:-1], axis=1)
        widths = np.maximum.reduceat(self._places, edges[:-1], axis=1) - low
        middles = low + widths / 2
        squared = sum_of_squares(self._places - middles.repeat(edges[1:] - edges[:-1], axis=1))
        return Level(edges, middles, widths, np.sqrt(np.maximum.reduceat(squared, edges[:-1])))

    def _halve(self, level: Level) -> None:
        """Order each group along its widest column. One sort serves all the groups."""
        groups, sizes = np.arange(len(level.radii)), level.edges[1:] - level.edges[:-1]
        widest = level.widths.argmax(axis=0)
        middle, width = level.middles[widest, groups], level.widths[widest, groups]
        values = self._places[widest.repeat(sizes), np.arange(len(self._order))]
        shares = (values - middle.repeat(sizes)) / np.where(width > 0, width, 1).repeat(sizes)
        turn = np.argsort(shares + 4 * groups.repeat(sizes))
        self._order, self._places = self._order.take(turn), self._places.take(turn, axis=1)
