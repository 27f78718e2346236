"""Close positions in groups, each with the ring of rows that its members may disagree on.

On dense data, this makes the work go with a window's rim and not with its area.
"""

import math
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.spatial.distance import cdist

from meanshift_reference.arrays import Distances, Indices, Points

Core = TypeVar("Core")  # what is known of the rows inside a ring

LARGE_GROUP = 100_000  # pairs of a position and a row
FEWEST_TO_SPLIT = 64
# What a length is widened by. Both are far more than rounding and underflow can take from it.
RELATIVE_SLACK = 1e-9
ABSOLUTE_SLACK = 1e-150


class Ring(NamedTuple, Generic[Core]):
    members: Indices
    rows: Indices
    points: Points  # of those rows
    core: Core


class Enclosure(NamedTuple):
    """Every member lies within `radius` of a middle, which is `squared` from each row."""

    radius: float
    squared: Distances

    def sort(self, inner: float, outer: float) -> tuple[Indices, Indices]:
        """The rows that are nearer than `inner` to every member, and those that are left once
        these are dropped, and the ones that are farther than `outer` from every member."""
        inner = max(0.0, narrowed(inner) - self.radius)
        outer = widened(outer + self.radius)
        inside = self.squared < inner * inner
        return inside.nonzero()[0], (inside != (self.squared <= outer * outer)).nonzero()[0]


Shed = Callable[[Enclosure, Indices, Core], tuple[Indices, Core]]


def rings(at: Points, points: Points, core: Core, shed: Shed[Core]) -> Iterator[Ring[Core]]:
    """Each position is a member of one. `shed` picks the rows to keep, and gives the new core."""
    pending = [Ring(np.arange(len(at)), np.arange(len(points)), points, core)]
    while pending:
        ring = pending.pop()
        count = len(ring.members)
        if count < FEWEST_TO_SPLIT or count * len(ring.rows) < LARGE_GROUP:
            yield ring
            continue
        for members in _halves(at, ring.members):
            kept, core = shed(_ball(at.take(members, axis=0), ring.points), ring.rows, ring.core)
            pending.append(Ring(members, ring.rows.take(kept), ring.points.take(kept, 0), core))


def widened(length: float) -> float:
    return length * (1 + RELATIVE_SLACK) + ABSOLUTE_SLACK


def narrowed(length: float) -> float:
    return length * (1 - RELATIVE_SLACK) - ABSOLUTE_SLACK


def _ball(places: Points, points: Points) -> Enclosure:
    columns = places.T.copy()
    middle = (columns.min(axis=1) + columns.max(axis=1))[None] / 2
    radius = math.sqrt(cdist(middle, places, "sqeuclidean").max())
    return Enclosure(widened(radius), cdist(middle, points, "sqeuclidean")[0])


def _halves(at: Points, members: Indices) -> tuple[Indices, Indices]:
    """Cut the widest column at its midpoint, unless that leaves one side with next to nothing."""
    columns = at.take(members, axis=0).T.copy()
    low, high = columns.min(axis=1), columns.max(axis=1)
    widest, least = (high - low).argmax(), max(1, len(members) // 8)
    below = int(np.count_nonzero(columns[widest] < (low[widest] + high[widest]) / 2))
    cut = min(max(below, least), len(members) - least)
    members = members.take(np.argpartition(columns[widest], cut))
    return members[:cut], members[cut:]
