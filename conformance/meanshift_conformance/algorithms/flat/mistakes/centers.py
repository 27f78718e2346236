"""Mistakes on the way from modes to centres."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Distances, Mask, Points
from meanshift_reference.climbing import Climbs, Step, Watcher
from meanshift_reference.fast import neighbors
from meanshift_reference.flat.rules import Clustering, Modes, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import EachMode, chebyshev, direct, first_of_each, manhattan


@CATALOGUE.add("strict-suppression", "MS-SUPPRESS", defensible=True)
class StrictSuppression(Choosing, merge_edge="open"):
    """The suppression test uses < where it needs <=."""


@CATALOGUE.add("averaging-suppression", "MS-SUPPRESS", defensible=True)
class AveragingSuppression(Rules):
    """Nearby modes are averaged, but the strongest must be kept unchanged."""

    def suppress(self, ranked: Modes) -> Points:
        left, centers = ranked.positions, []
        while len(left):
            near = self.suppresses(direct(left, left[0])) | (np.arange(len(left)) == 0)
            centers.append(left[near].mean(axis=0))
            left = left[~near]
        return np.array(centers)


@CATALOGUE.add("discarded-modes-suppress", "MS-SUPPRESS", defensible=True)
class DiscardedModesSuppress(Rules):
    """A discarded mode goes on to discard others, but only kept modes may."""

    def suppress(self, ranked: Modes) -> Points:
        modes = ranked.positions
        beaten = [self.suppresses(direct(modes[:at], mode)).any() for at, mode in enumerate(modes)]
        return modes[~np.array(beaten)]


@CATALOGUE.add("suppression-by-last-kept-only", "MS-SUPPRESS")
class SuppressionByLastKeptOnly(EachMode):
    """A mode is compared only with the last one kept, where it needs all of them."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return super().to_kept(kept[-1:], mode)


@CATALOGUE.add("suppression-within-half", "MS-SUPPRESS", defensible=True)
class SuppressionWithinHalf(Choosing, merge_radius=0.5):
    """Modes are merged within h/2, where it should be h."""


@CATALOGUE.add("suppression-within-double", "MS-SUPPRESS", defensible=True)
class SuppressionWithinDouble(EachMode):
    """Modes are merged when their windows overlap, within 2h, where it should be h."""

    def suppresses(self, squared: Distances) -> Mask:
        return super().suppresses(squared / 4)


@CATALOGUE.add("suppression-within-tolerance", "MS-SUPPRESS", defensible=True)
class SuppressionWithinTolerance(EachMode):
    """Modes are merged only within the tolerance, where it should be the bandwidth."""

    def suppresses(self, squared: Distances) -> Mask:
        return np.sqrt(squared) <= self.tolerance()


@CATALOGUE.add("suppression-bandwidth-not-squared", "MS-SUPPRESS")
class SuppressionBandwidthNotSquared(EachMode):
    """Suppression compares a squared distance with h, where it needs h squared."""

    def suppresses(self, squared: Distances) -> Mask:
        return squared <= self.bandwidth


@CATALOGUE.add("suppression-with-slack", "MS-SUPPRESS", defensible=True)
class SuppressionWithSlack(EachMode):
    """Suppression allows a small relative slack, so a mode just beyond h is discarded."""

    def suppresses(self, squared: Distances) -> Mask:
        return super().suppresses(squared / (1 + 1e-9))


@CATALOGUE.add("square-suppression", "MS-SUPPRESS")
class SquareSuppression(EachMode):
    """Suppression tests column by column, where it needs the Euclidean distance."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return chebyshev(kept, mode)


@CATALOGUE.add("manhattan-suppression", "MS-SUPPRESS")
class ManhattanSuppression(EachMode):
    """Suppression adds absolute differences, where it needs the Euclidean distance."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return manhattan(kept, mode)


@CATALOGUE.add("suppression-before-ranking", "MS-SUPPRESS", defensible=True)
class SuppressionBeforeRanking(Rules):
    """Modes are suppressed in the order of their seeds, and ranked only afterwards."""

    def modes(self, climbs: Climbs) -> Modes:
        modes = super().modes(climbs)
        kept = self.suppress(Modes(climbs.ends, climbs.moves).select(climbs.moves > 0))
        return modes.select(neighbors.nearest(modes.positions, kept)[0])


@CATALOGUE.add("lone-modes-dropped", "MS-SUPPRESS", defensible=True)
class LoneModesDropped(Rules):
    """A mode of one row is dropped as noise, but it is a cluster like any other."""

    def rank(self, modes: Modes) -> Modes:
        shared = modes.intensities > 1
        return super().rank(modes.select(shared) if shared.any() else modes)


@CATALOGUE.add("modes-not-ranked", "MS-RANK", defensible=True)
class ModesNotRanked(Choosing, merge_keeps="first"):
    """Modes stay in the order of their seeds, as in mlpack, but must be ranked by intensity."""


@CATALOGUE.add("modes-sorted-by-coordinates", "MS-RANK", defensible=True)
class ModesSortedByCoordinates(Rules):
    """Modes are sorted by their coordinates, lowest first, but must be ranked by intensity."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort(modes.positions.T[::-1]))


@CATALOGUE.add("weakest-mode-first", "MS-RANK")
class WeakestModeFirst(Rules):
    """Modes are ranked in ascending order, where the highest must come first."""

    def rank(self, modes: Modes) -> Modes:
        return super().rank(modes).select(np.arange(len(modes.positions))[::-1])


@CATALOGUE.add("rank-ties-in-seed-order", "MS-RANK", defensible=True)
class RankTiesInSeedOrder(Choosing, rank_ties="seeds"):
    """Modes of equal intensity keep the order of their seeds, but must go by coordinates."""


@CATALOGUE.add("rank-ties-ascending", "MS-RANK", defensible=True)
class RankTiesAscending(Rules):
    """Among modes of equal intensity the lowest coordinates come first, not the highest."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort([*modes.positions.T[::-1], -modes.intensities]))


@CATALOGUE.add("rank-ties-by-last-column", "MS-RANK", defensible=True)
class RankTiesByLastColumn(Rules):
    """Ties in intensity are broken from the last column, but column 0 comes first."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort([*modes.positions.T, modes.intensities])[::-1])


@CATALOGUE.add("rank-ties-by-first-column-only", "MS-RANK", defensible=True)
class RankTiesByFirstColumnOnly(Rules):
    """Ties in intensity are broken by column 0 alone, but later columns count too."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort([-modes.positions[:, 0], -modes.intensities]))


@CATALOGUE.add("rank-ties-by-magnitude", "MS-RANK", defensible=True)
class RankTiesByMagnitude(Rules):
    """Ties in intensity are broken by the bits of coordinates, which misorders negative ones."""

    def rank(self, modes: Modes) -> Modes:
        bits = np.ascontiguousarray(modes.positions).view(np.int64)
        return modes.select(np.lexsort([*bits.T[::-1], modes.intensities])[::-1])


@CATALOGUE.add("rank-as-text", "MS-RANK")
class RankAsText(Rules):
    """Intensities are sorted as text, so 9 ranks above 10."""

    def rank(self, modes: Modes) -> Modes:
        keys = [*modes.positions.T[::-1], modes.intensities.astype(str)]
        return modes.select(np.lexsort(keys)[::-1])


@CATALOGUE.add("centres-by-cluster-size", "MS-RANK", defensible=True)
class CentersByClusterSize(Rules):
    """The centres are renumbered by the size of their clusters, but must stay in rank order."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        centers = found.centers[np.argsort(-found.counts, kind="stable")]
        labels = self.label(points, centers)
        return replace(found, centers=centers, labels=labels, counts=self.count(labels, centers))


@CATALOGUE.add("intensity-around-the-mode", "MS-INTENSITY", defensible=True)
class IntensityAroundTheMode(Rules):
    """Intensity is counted anew around the mode, but it is the size of the last move's window."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        climbs = super().climb(points, seeds, watch)
        return replace(climbs, last_window_sizes=self.move(points, climbs.ends)[1])


@CATALOGUE.add("intensity-counts-seeds", "MS-INTENSITY", defensible=True)
class IntensityCountsSeeds(Rules):
    """Intensity is the number of seeds that reached a mode, not the size of its last window."""

    def merge_equal(self, modes: Modes) -> Modes:
        firsts, groups = neighbors.distinct_rows(modes.positions)
        return Modes(modes.positions[firsts], np.bincount(groups))


@CATALOGUE.add("intensity-of-first-window", "MS-INTENSITY")
class IntensityOfFirstWindow(Rules):
    """Intensity is the size of a seed's first window, where it should be its last."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        climbs = super().climb(points, seeds, watch)
        return replace(climbs, last_window_sizes=self.move(points, seeds)[1])


@CATALOGUE.add("intensity-of-largest-window", "MS-INTENSITY")
class IntensityOfLargestWindow(Rules):
    """Intensity is the size of a seed's largest window, where it should be its last."""

    def steps(self, points: Points, seeds: Points) -> Iterator[Step]:
        largest = np.zeros(len(seeds), np.intp)
        for step in super().steps(points, seeds):
            largest[step.seeds] = np.maximum(largest[step.seeds], step.window_sizes)
            yield replace(step, window_sizes=largest[step.seeds])


@CATALOGUE.add("equal-modes-last-wins", "MS-EQUAL-MODES", defensible=True)
class EqualModesLastWins(Choosing, equal_modes="last"):
    """Equal modes take the last seed's intensity, as in scikit-learn, not the highest."""


@CATALOGUE.add("equal-modes-first-wins", "MS-EQUAL-MODES", defensible=True)
class EqualModesFirstWins(Rules):
    """Equal modes take the intensity of the first of their seeds."""

    def merge_equal(self, modes: Modes) -> Modes:
        return modes.select(first_of_each(modes.positions))


@CATALOGUE.add("equal-modes-highest-wins", "MS-EQUAL-MODES", "sklearn", defensible=True)
class EqualModesHighestWins(Choosing, equal_modes="highest"):
    """Equal modes take the highest intensity, where this profile takes the last seed's."""


@CATALOGUE.add("equal-modes-added", "MS-EQUAL-MODES", defensible=True)
class EqualModesAdded(Rules):
    """The intensities of equal modes are added up, but only one of them counts."""

    def merge_equal(self, modes: Modes) -> Modes:
        firsts, groups = neighbors.distinct_rows(modes.positions)
        return Modes(modes.positions[firsts], np.bincount(groups, modes.intensities).astype(int))


@CATALOGUE.add("no-mode-falls-back-to-rows", "MS-NO-MODE", defensible=True)
class NoModeFallsBackToRows(Rules):
    """When no seed gives a mode the rows become the seeds, but the fit must be refused."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        climbs = super().climb(points, seeds, watch)
        return climbs if climbs.moves.any() else super().climb(points, points, watch)


@CATALOGUE.add("near-modes-merged", "MS-EQUAL-MODES", defensible=True)
class NearModesMerged(Rules):
    """Modes that agree to four decimals of h take the first one's place, though they differ."""

    def merge_equal(self, modes: Modes) -> Modes:
        firsts, groups = neighbors.distinct_rows(np.round(modes.positions / self.bandwidth, 4))
        return super().merge_equal(Modes(modes.positions[firsts[groups]], modes.intensities))


@CATALOGUE.add("suppression-of-nearest-only", "MS-SUPPRESS")
class SuppressionOfNearestOnly(Rules):
    """A kept mode discards only among its 32 nearest, where it must discard all within h."""

    def suppress(self, ranked: Modes) -> Points:
        kept, discarded = [], np.zeros(len(ranked.positions), bool)
        for mode, position in enumerate(ranked.positions):
            if not discarded[mode]:
                kept.append(mode)
                squared = direct(ranked.positions, position)
                within = np.flatnonzero(self.suppresses(squared))
                discarded[within[np.argsort(squared[within], kind="stable")[:32]]] = True
        return ranked.positions[kept]
