"""Mistakes in the window and the move."""

from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Counts, Distances, Mask, Points
from meanshift_reference.climbing import Climbs, Watcher
from meanshift_reference.errors import InvalidInputError
from meanshift_reference.flat.rules import Modes, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import EachWindow, chebyshev, direct, first_of_each, manhattan


@CATALOGUE.add("strict-window", "MS-WINDOW", defensible=True)
class StrictWindow(Choosing, window_edge="open"):
    """The window test uses < where it needs <=."""


@CATALOGUE.add("window-bandwidth-not-squared", "MS-WINDOW")
class BandwidthNotSquared(EachWindow):
    """The window compares a squared distance with h, where it needs h squared."""

    def in_window(self, squared: Distances) -> Mask:
        return squared <= self.bandwidth


@CATALOGUE.add("window-distance-not-squared", "MS-WINDOW")
class DistanceNotSquared(EachWindow):
    """The window compares a plain distance with h squared, where it needs h."""

    def in_window(self, squared: Distances) -> Mask:
        return np.sqrt(squared) <= self.bandwidth * self.bandwidth


@CATALOGUE.add("bandwidth-as-diameter", "MS-WINDOW", defensible=True)
class BandwidthAsDiameter(Rules):
    """The window reaches h/2, but the bandwidth is its radius."""

    def in_window(self, squared: Distances) -> Mask:
        return super().in_window(4 * squared)


@CATALOGUE.add("window-of-three-bandwidths", "MS-WINDOW", defensible=True)
class ThreeBandwidths(EachWindow):
    """The window reaches 3h, as in Accord.NET, where it should reach h."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return super().to_rows(rows, position) / 9


@CATALOGUE.add("square-window", "MS-WINDOW")
class SquareWindow(EachWindow):
    """The window is a box, tested column by column, where it should be a ball."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return chebyshev(rows, position)


@CATALOGUE.add("manhattan-window", "MS-WINDOW")
class ManhattanWindow(EachWindow):
    """The window adds absolute differences, where it needs the Euclidean distance."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return manhattan(rows, position)


@CATALOGUE.add("window-without-itself", "MS-WINDOW")
class WindowWithoutItself(EachWindow):
    """Rows at distance 0 are left out of a window that has other rows."""

    def window(self, points: Points, position: Points) -> Points:
        window = super().window(points, position)
        others = window[(window != position).any(axis=1)]
        return others if len(others) else window


@CATALOGUE.add("repeated-rows-count-once", "MS-WINDOW")
class RepeatedRowsCountOnce(Rules):
    """Repeated rows count once in a window, but each copy must count."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        return super().climb(points[first_of_each(points)], seeds, watch)


@CATALOGUE.add("window-with-slack", "MS-WINDOW", defensible=True)
class WindowWithSlack(EachWindow):
    """The window test allows a small relative slack, so rows just beyond h get in."""

    def in_window(self, squared: Distances) -> Mask:
        return super().in_window(squared / (1 + 1e-9))


@CATALOGUE.add("window-misses-last-row", "MS-WINDOW")
class WindowMissesLastRow(Rules):
    """The search for a window's rows stops one short of the last row."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return super().move(points[: max(1, len(points) - 1)], positions)


@CATALOGUE.add("strict-pruning", "MS-WINDOW")
class StrictPruning(EachWindow):
    """A quick test on one column uses <, and drops a row that lies exactly h along it."""

    def window(self, points: Points, position: Points) -> Points:
        near = np.abs(points[:, -1] - position[-1]) < self.bandwidth
        return super().window(points[near], position)


@CATALOGUE.add("stale-neighbours", "MS-WINDOW")
class StaleNeighbours(Rules):
    """Candidate rows are gathered once, within 2h of the seed, but a climb can go farther."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        climbs = super().climb(points, seeds, watch)
        reach = 2 * self.bandwidth
        for at in np.flatnonzero(self.shift(seeds, climbs.ends) > self.bandwidth):
            near = points[direct(points, seeds[at]) <= reach * reach]
            for name, value in vars(super().climb(near, seeds[[at]])).items():
                getattr(climbs, name)[at] = value[0]
        return climbs


@CATALOGUE.add("blurring", "MS-WINDOW", defensible=True)
class Blurring(Rules):
    """Windows are taken over the moved points, but the rows must never move."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return super().move(positions if len(positions) == len(points) else points, positions)


@CATALOGUE.add("seeds-as-rows", "MS-SEEDS")
class SeedsAsRows(Rules):
    """Given seeds are counted in windows as if they were rows."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        rows = points if self.seeds is None else np.vstack([points, self.seeds])
        return super().move(rows, positions)


@CATALOGUE.add("gaussian-weights", "MS-MOVE", defensible=True)
class GaussianWeights(EachWindow):
    """The rows of a window get Gaussian weights, where the mean must be plain."""

    def mean(self, window: Points, position: Points) -> Points:
        weights = np.exp(-direct(window, position) / self.bandwidth / self.bandwidth / 2)
        return np.asarray((window * weights[:, None]).sum(axis=0) / weights.sum())


@CATALOGUE.add("parabolic-weights", "MS-MOVE", defensible=True)
class ParabolicWeights(EachWindow):
    """Rows are weighted by the Epanechnikov kernel itself, where its derivative is flat."""

    def mean(self, window: Points, position: Points) -> Points:
        weights = 1 - direct(window, position) / self.bandwidth / self.bandwidth
        if not weights.sum() > 0:
            return position
        return np.asarray((window * weights[:, None]).sum(axis=0) / weights.sum())


@CATALOGUE.add("median-move", "MS-MOVE")
class MedianMove(EachWindow):
    """A seed moves to the median of its window, where it needs the mean."""

    def mean(self, window: Points, position: Points) -> Points:
        return np.asarray(np.median(window, axis=0))


@CATALOGUE.add("position-in-its-mean", "MS-MOVE")
class PositionInItsMean(EachWindow):
    """The sum of a window starts from the position, which so counts as one more row."""

    def mean(self, window: Points, position: Points) -> Points:
        return super().mean(np.vstack([position, window]), position)


@CATALOGUE.add("half-move", "MS-MOVE", defensible=True)
class HalfMove(Rules):
    """A seed goes only half of the way to the mean of its window."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(points, positions)
        return (means + positions) / 2, sizes


@CATALOGUE.add("epsilon-in-divisor", "MS-MOVE")
class EpsilonInDivisor(Rules):
    """A small number is added to the window's size before dividing, which biases every mean."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(points, positions)
        return means * (sizes / (sizes + 1e-12))[:, None], sizes


@CATALOGUE.add("snap-to-known-mode", "MS-MOVE", defensible=True)
class SnapToKnownMode(Rules):
    """A seed that ends within h of an earlier seed's mode takes that mode, as in Accord.NET."""

    def modes(self, climbs: Climbs) -> Modes:
        known: list[int] = []
        source = np.arange(len(climbs.ends))
        for seed in np.flatnonzero(climbs.moves):
            near = np.flatnonzero(direct(climbs.ends[known], climbs.ends[seed]) < self.bandwidth**2)
            if len(near):
                source[seed] = known[near[-1]]
            else:
                known.append(int(seed))
        ends, sizes = climbs.ends[source], climbs.last_window_sizes[source]
        return super().modes(replace(climbs, ends=ends, last_window_sizes=sizes))


@CATALOGUE.add("empty-window-stays", "MS-EMPTY", defensible=True)
class EmptyWindowStays(Rules):
    """A seed with an empty window becomes a mode where it stands, but it must give none."""

    def modes(self, climbs: Climbs) -> Modes:
        return super().modes(replace(climbs, moves=np.maximum(climbs.moves, 1)))


@CATALOGUE.add("empty-window-to-origin", "MS-EMPTY")
class EmptyWindowToOrigin(Rules):
    """An empty window sends its seed to the origin, but it must end the climb."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(points, positions)
        return np.where(sizes[:, None] > 0, means, 0), np.maximum(sizes, 1)


@CATALOGUE.add("empty-window-to-nearest-row", "MS-EMPTY", defensible=True)
class EmptyWindowToNearestRow(EachWindow):
    """An empty window sends its seed to the nearest row, but it must end the climb."""

    def window(self, points: Points, position: Points) -> Points:
        window = super().window(points, position)
        return window if len(window) else points[[direct(points, position).argmin()]]


@CATALOGUE.add("empty-window-refused", "MS-EMPTY", defensible=True)
class EmptyWindowRefused(Rules):
    """One seed with an empty window stops the whole fit, but only that seed should be dropped."""

    def modes(self, climbs: Climbs) -> Modes:
        if not climbs.moves.all():
            raise InvalidInputError("a seed has an empty window")
        return super().modes(climbs)


@CATALOGUE.add("empty-window-ends-all-climbs", "MS-EMPTY")
class EmptyWindowEndsAllClimbs(Rules):
    """An empty window breaks out of the loop over seeds, so later seeds never climb."""

    def modes(self, climbs: Climbs) -> Modes:
        return super().modes(replace(climbs, moves=climbs.moves * np.cumprod(climbs.moves > 0)))
