"""The oracle's rules with every sum and distance left to an `Arithmetic`, for `variants`."""

from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Counts, Indices, Mask, Points
from meanshift_reference.climbing import Watcher
from meanshift_reference.errors import InvalidInputError
from meanshift_reference.fast import neighbors
from meanshift_reference.fast.flat import FastEstimateRules, FastRules
from meanshift_reference.flat.rules import NOISE, Clustering, Modes

from ...judging.rounding import RANGES

Numbers: TypeAlias = NDArray[Any]
BLOCK = 200_000  # differences held at once
SMALLEST, LARGEST = RANGES["float32"]


def within(measures: Numbers, limit: Any, edge: str) -> Mask:
    return np.asarray(measures <= limit if edge == "closed" else measures < limit)


class Arithmetic(MeanShift):
    """Left to right, in float64, comparing squares. A subclass changes some of that."""

    dtype: ClassVar[Any] = np.float64

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = {"arithmetic": cls}
        cls.rules_type = type("Rules", (_Rules,), own)
        cls.estimate_type = type("EstimateRules", (_EstimateRules,), own)

    @classmethod
    def total(cls, terms: Numbers) -> Any:
        """The sum along the first axis."""
        return np.add.accumulate(terms)[-1]

    @classmethod
    def mean(cls, rows: Numbers, position: Any) -> Any:
        """The mean of the rows that lie around `position`."""
        return cls.total(rows) / len(rows)

    @classmethod
    def measure(cls, differences: Numbers) -> Any:
        """What stands for a length in comparisons. The first axis holds the columns."""
        return cls.total(differences * differences)

    @classmethod
    def length(cls, measure: Numbers) -> Any:
        return np.sqrt(measure)

    @classmethod
    def in_cells(cls, lengths: Numbers, side: Any) -> Any:
        return lengths / side

    @classmethod
    def origin(cls, points: Numbers) -> Any:
        """The point that is taken from every row first."""
        return np.zeros_like(points[0])

    @classmethod
    def numbers(cls, values: ArrayLike, least: float = 0) -> Numbers:
        """MS-RANGE: in float32, refuse values above its range, or all below `least`."""
        largest = np.abs(values).max()
        if cls.dtype == np.float32 and not least <= largest <= LARGEST:
            raise InvalidInputError("a square may overflow or underflow in float32")
        return np.asarray(values, cls.dtype)

    @classmethod
    def between(cls, positions: Numbers, points: Numbers) -> Any:
        """For each position in turn, the measures of its distances to the points."""
        step, columns = max(1, BLOCK // points.size), np.ascontiguousarray(points.T)
        for at in range(0, len(positions), step):
            yield from cls.measure(columns[:, None] - positions[at : at + step].T[:, :, None])


class _Rules(FastRules):
    arithmetic: ClassVar[type[Arithmetic]]

    @property
    def h(self) -> Numbers:
        return self.arithmetic.numbers(self.bandwidth, SMALLEST if self.bandwidth > 0 else 0)

    @property
    def reach(self) -> Any:
        return self.arithmetic.measure(self.h[None])

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        points = self.arithmetic.numbers(points)
        seeds, origin = self.choose_seeds(points), self.arithmetic.origin(points)
        seeds = self.arithmetic.numbers(seeds) if len(seeds) else seeds
        climbs = self.climb(points - origin, seeds - origin, watch)
        if self.has_lone_noise and not climbs.moves.any():
            return super().fit(points)
        centers = self.suppress(self.rank(self.modes(climbs)))
        labels = self.relabel(self.label(points - origin, centers), centers, climbs)
        counts, placed = self.count(labels, centers), (centers + origin).astype(np.float64)
        return Clustering(placed, labels, counts, self.n_iter(climbs), climbs)

    def in_cells(self, lengths: Points) -> Numbers:
        return np.asarray(self.arithmetic.in_cells(lengths, self.h))

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        firsts, groups = neighbors.distinct_rows(positions)
        means, sizes, reach = positions[firsts], np.zeros(len(firsts), np.intp), self.reach
        for at, measures in enumerate(self.arithmetic.between(positions[firsts], points)):
            window = points[within(measures, reach, self.choices.window_edge)]
            if len(window):
                means[at], sizes[at] = self.arithmetic.mean(window, means[at]), len(window)
        return means[groups], sizes[groups]

    def shift(self, starts: Points, ends: Points) -> Numbers:
        return np.asarray(self.arithmetic.length(self.arithmetic.measure((ends - starts).T)))

    def suppress(self, ranked: Modes) -> Points:
        left, kept = ranked.positions, []
        radius = self.arithmetic.measure(self.h[None] * self.choices.merge_radius)
        while len(left):
            kept.append(left[0])
            measures = self.arithmetic.measure((left[1:] - left[0]).T)
            left = left[1:][~within(measures, radius, self.choices.merge_edge)]
        return np.array(kept)

    def label(self, points: Points, centers: Points) -> Indices:
        labels, far = self.nearest_and_far(points, centers)
        return np.where(far & (not self.cluster_all), NOISE, labels)

    def predict(self, points: Points, centers: Points) -> Indices:
        return super().predict(self.arithmetic.numbers(points), centers.astype(self.h.dtype))

    def nearest_and_far(self, points: Points, centers: Points) -> tuple[Indices, Mask]:
        labels, least = np.zeros(len(points), np.intp), np.full_like(points[:, 0], np.inf)
        for number, measures in enumerate(self.arithmetic.between(centers, points)):
            labels[measures < least] = number
            least = np.minimum(least, measures)
        return labels, least > self.reach


class _EstimateRules(FastEstimateRules):
    arithmetic: ClassVar[type[Arithmetic]]

    def kth_distances(self, rows: Points, k: int) -> Numbers:
        """Their mean alone, so that it too is taken in this arithmetic."""
        arithmetic = self.arithmetic
        if not self.choices.counts_itself:
            k = min(k + 1, len(rows))
        rows = arithmetic.numbers(rows, SMALLEST if np.ptp(rows) > 0 else 0)
        rows = rows - arithmetic.origin(rows)
        kth = [np.partition(measures, k - 1)[k - 1] for measures in arithmetic.between(rows, rows)]
        distances = arithmetic.length(np.array(kth))
        return np.array([arithmetic.mean(distances, distances[0])])
