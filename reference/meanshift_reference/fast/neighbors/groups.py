"""Positions halved again and again, with a ball around each group."""

from typing import NamedTuple

import numpy as np

from ...arrays import Distances, Indices
from .distances import Columns, sum_of_squares


class Level(NamedTuple):
    """Group `i` holds `order[edges[i]:edges[i + 1]]`, within `radii[i]` of `middles[:, i]`."""

    order: Indices
    edges: Indices
    places: Columns  # in that order
    middles: Columns
    widths: Columns
    radii: Distances

    @classmethod
    def of(cls, order: Indices, places: Columns, groups: int) -> "Level":
        edges = np.arange(groups + 1) * len(order) // groups
        low = np.minimum.reduceat(places, edges[:-1], axis=1)
        widths = np.maximum.reduceat(places, edges[:-1], axis=1) - low
        middles = low + widths / 2
        squared = sum_of_squares(places - middles.repeat(edges[1:] - edges[:-1], axis=1))
        radii = np.sqrt(np.maximum.reduceat(squared, edges[:-1]))
        return cls(order, edges, places, middles, widths, radii)

    def halved(self) -> "Level":
        """Cut each group at the median of its widest column. One sort serves all the groups."""
        groups, sizes = np.arange(len(self.radii)), self.edges[1:] - self.edges[:-1]
        widest = self.widths.argmax(axis=0)
        middle, width = self.middles[widest, groups], self.widths[widest, groups]
        values = self.places[widest.repeat(sizes), np.arange(len(self.order))]
        shares = (values - middle.repeat(sizes)) / np.where(width > 0, width, 1).repeat(sizes)
        turn = np.argsort(shares + 4 * groups.repeat(sizes))
        return Level.of(self.order.take(turn), self.places.take(turn, axis=1), 2 * len(groups))
