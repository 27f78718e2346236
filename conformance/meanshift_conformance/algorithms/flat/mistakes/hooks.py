"""Correct rules cut finer than the oracle's, so that a mistake can replace one small step."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from meanshift_reference.arrays import Counts, Distances, Indices, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.flat.rules import NOISE, Rules

Measure = Callable[[Points, Points], Distances]  # squared distances from rows to one position

_memories: WeakKeyDictionary[type, dict[Any, Any]] = WeakKeyDictionary()


def memory(owner: object) -> dict[Any, Any]:
    """Stands for a global variable, but lasts only as long as one backend."""
    return _memories.setdefault(type(owner), {})


def direct(rows: Points, position: Points) -> Distances:
    return np.asarray(np.square(rows - position).sum(axis=1))


def manhattan(rows: Points, position: Points) -> Distances:
    return np.asarray(np.abs(rows - position).sum(axis=1) ** 2)


def chebyshev(rows: Points, position: Points) -> Distances:
    return np.asarray(np.abs(rows - position).max(axis=1) ** 2)


def identity(rows: Points, position: Points) -> Distances:
    norms = np.square(rows).sum(axis=1) + np.square(position).sum()
    return np.asarray(np.maximum(norms - 2 * (rows * position).sum(axis=1), 0))


def single(values: Any) -> NDArray[np.float64]:
    """Rounded to float32."""
    return np.asarray(values, np.float32).astype(np.float64)


def in_single(rows: Points, position: Points) -> Distances:
    return direct(single(rows), single(position))


def nearest(measure: Measure, points: Points, centers: Points) -> tuple[Indices, Distances]:
    labels, least = np.zeros(len(points), np.intp), measure(points, centers[0])
    for number, center in enumerate(centers[1:], 1):
        squared = measure(points, center)
        labels[squared < least] = number
        least = np.minimum(least, squared)
    return labels, least


def kth(measure: Measure, rows: Points, others: Points, k: int) -> Distances:
    """Each row's distance to the k-th nearest of the others."""
    firsts, groups = neighbors.distinct_rows(rows)
    squared = [np.partition(measure(others, row), k - 1)[k - 1] for row in rows[firsts]]
    return np.asarray(np.sqrt(squared)[groups])


def first_of_each(points: Points) -> Indices:
    return np.sort(neighbors.distinct_rows(points)[0])


class EachWindow(Rules):
    """Moves one position at a time."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return direct(rows, position)

    def window(self, points: Points, position: Points) -> Points:
        return points[self.in_window(self.to_rows(points, position))]

    def mean(self, window: Points, position: Points) -> Points:
        return np.asarray(window.mean(axis=0))

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        firsts, groups = neighbors.distinct_rows(positions)
        means, sizes = positions[firsts], np.zeros(len(firsts), np.intp)
        for at, position in enumerate(positions[firsts]):
            window = self.window(points, position)
            if len(window):
                means[at], sizes[at] = self.mean(window, position), len(window)
        return means[groups], sizes[groups]


class EachMode(Rules):
    """Suppresses by comparing each mode with those kept so far."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return direct(kept, mode)

    def suppress(self, ranked: Any) -> Points:
        kept: Points = ranked.positions[:1]
        for mode in ranked.positions[1:]:
            if not self.suppresses(self.to_kept(kept, mode)).any():
                kept = np.vstack([kept, mode])
        return kept


class EachCenter(Rules):
    """Labels by trying each centre in turn."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return direct(rows, center)

    def label(self, points: Points, centers: Points) -> Indices:
        labels, squared = nearest(self.to_center, points, centers)
        return np.where(self.is_noise(squared), NOISE, labels)
