"""Correct implementations with other arithmetic. The suite must accuse none of them."""

from collections.abc import Iterator

import numpy as np

from meanshift_reference.arrays import Counts, Distances, Indices, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.kernel.chosen import ChosenRules
from meanshift_reference.kernel.frame import Frame
from meanshift_reference.kernel.rules import Rules

from ...interface.catalogue import Catalogue

CATALOGUE = Catalogue("kernel")


@CATALOGUE.add("kernel-plain-moves")
class PlainMoves(ChosenRules):
    """The literal rules: plain moves, which stop as early as the specification allows."""

    def summits(self, points: Points, ends: Points) -> Points:
        return ChosenRules.summits(self, points, ends)

    def limits(self, points: Points, starts: Points) -> Points:
        return Rules.limits(self, points, starts)

    def distinct_summits(self, summits: Points) -> tuple[Indices, Indices]:
        return Rules.distinct_summits(self, summits)


@CATALOGUE.add("kernel-uncentered")
class Uncentered(Rules):
    """Leaves the origin where it is, and sums the weighted rows last to first."""

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        frame = super().frame(points, bandwidth)
        return frame if self.standardize else frame._replace(origin=np.zeros_like(frame.origin))

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(points, positions)
        for window in self.windows(points, positions):
            weights = self.weights(window, points.shape[1])[:, ::-1]
            for at, line in zip(window.positions, weights, strict=True):
                if line.any():
                    means[at] = line / line.sum() @ points[window.rows[::-1]]
        return means, sizes


@CATALOGUE.add("kernel-accord-uncentered", profile="accord")
class AccordUncentered(Uncentered):
    """The accord profile, with the weighted rows summed last to first."""


@CATALOGUE.add("kernel-float32", precision="float32")
class Float32(Rules):
    """Holds the data, the distances and each new position in float32."""

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        return Frame(*map(_narrow, super().frame(points, bandwidth)))

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(_narrow(points), _narrow(positions))
        return _narrow(means), sizes

    def blocks(self, points: Points, positions: Points, reach: float) -> Iterator[neighbors.Block]:
        for block in super().blocks(_narrow(points), positions, reach):
            yield block._replace(squared=_narrow(block.squared))


def _narrow(values: Points) -> Points:
    return values.astype(np.float32).astype(np.float64)
