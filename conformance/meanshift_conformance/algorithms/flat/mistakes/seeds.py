"""Mistakes in choosing the seeds."""

from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.flat.rules import Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import direct, first_of_each, single


def _cells(points: Points, side: float) -> Points:
    return np.asarray(np.floor((points - points.min(axis=0)) / side))


@CATALOGUE.add("given-seeds-ignored", "MS-SEEDS")
class GivenSeedsIgnored(Rules):
    """Given seeds are ignored."""

    def choose_seeds(self, points: Points) -> Points:
        return Rules.choose_seeds(replace(self, seeds=None), points)


@CATALOGUE.add("bin-seeding-beats-seeds", "MS-SEEDS")
class BinSeedingBeatsSeeds(Rules):
    """With both given, bin_seeding is used, but the given seeds must win."""

    def choose_seeds(self, points: Points) -> Points:
        return self.bin_seeds(points) if self.bin_seeding else super().choose_seeds(points)


@CATALOGUE.add("bin-seeding-ignored", "MS-SEEDS")
class BinSeedingIgnored(Rules):
    """Every row is a seed, even with bin_seeding on."""

    def bin_seeds(self, points: Points) -> Points:
        return points


@CATALOGUE.add("always-bin-seeding", "MS-SEEDS")
class AlwaysBinSeeding(Rules):
    """Bin seeds are used even with bin_seeding off."""

    @property
    def rows_are_seeds(self) -> bool:
        return False


@CATALOGUE.add("last-seed-skipped", "MS-SEEDS")
class LastSeedSkipped(Rules):
    """The loop over the seeds stops one short."""

    def choose_seeds(self, points: Points) -> Points:
        seeds = super().choose_seeds(points)
        return seeds[: max(1, len(seeds) - 1)]


@CATALOGUE.add("visited-rows-not-seeded", "MS-SEEDS", defensible=True)
class VisitedRowsNotSeeded(Rules):
    """A seed within h of an earlier one is skipped to save time, but every seed must climb."""

    def choose_seeds(self, points: Points) -> Points:
        left, chosen = super().choose_seeds(points), []
        while len(left):
            chosen.append(left[0])
            left = left[direct(left, left[0]) > self.bandwidth * self.bandwidth]
        return np.reshape(chosen, (-1, points.shape[1]))


@CATALOGUE.add("bins-at-lower-corners", "MS-BINS", defensible=True)
class BinsAtLowerCorners(Choosing, bin_seed="corner"):
    """Bin seeds are the lower corners of a grid through the origin, as in mlpack."""


@CATALOGUE.add("always-corner-seeds", "MS-SEEDS", defensible=True)
class AlwaysCornerSeeds(Choosing, seeds="bins", bin_seed="corner"):
    """The seeds are the lower corners of grid cells, as in mlpack, where every row must be one."""


@CATALOGUE.add("bins-at-nearest-grid-points", "MS-BINS", defensible=True)
class BinsAtNearestGridPoints(Choosing, bin_seed="grid_point"):
    """Bin seeds are the nearest grid points, as in scikit-learn, not each cell's first row."""


@CATALOGUE.add("bins-from-the-origin", "MS-BINS", defensible=True)
class BinsFromTheOrigin(Rules):
    """The grid starts at 0, where it should start at each column's least value."""

    def bin_seeds(self, points: Points) -> Points:
        return points[self.first_rows_of_full_cells(np.floor(points / self.bandwidth))]


@CATALOGUE.add("bins-from-one-minimum", "MS-BINS", defensible=True)
class BinsFromOneMinimum(Rules):
    """The grid starts at the least value of the whole table, not at that of each column."""

    def bin_seeds(self, points: Points) -> Points:
        cells = np.floor((points - points.min()) / self.bandwidth)
        return points[self.first_rows_of_full_cells(cells)]


@CATALOGUE.add("bins-rounded", "MS-BINS", defensible=True)
class BinsRounded(Rules):
    """A cell's index is rounded to nearest, where it must be rounded down."""

    def bin_seeds(self, points: Points) -> Points:
        cells = np.round((points - points.min(axis=0)) / self.bandwidth)
        return points[self.first_rows_of_full_cells(cells)]


@CATALOGUE.add("bins-twice-as-wide", "MS-BINS")
class BinsTwiceAsWide(Rules):
    """The cells have the side 2h, where they need h."""

    def bin_seeds(self, points: Points) -> Points:
        return points[self.first_rows_of_full_cells(_cells(points, 2 * self.bandwidth))]


@CATALOGUE.add("bin-seed-is-last-row", "MS-BINS", defensible=True)
class BinSeedIsLastRow(Rules):
    """A cell's seed is its last row, where it should be its first."""

    def bin_seeds(self, points: Points) -> Points:
        return super().bin_seeds(points[::-1])[::-1]


@CATALOGUE.add("bin-seed-is-cell-mean", "MS-BINS", defensible=True)
class BinSeedIsCellMean(Rules):
    """A cell's seed is the mean of its rows, where it should be its first row."""

    def bin_seeds(self, points: Points) -> Points:
        cells = _cells(points, self.bandwidth)
        _, groups = neighbors.distinct_rows(cells)
        means = np.transpose([np.bincount(groups, c) / np.bincount(groups) for c in points.T])
        return np.asarray(means[groups[self.first_rows_of_full_cells(cells)]])


@CATALOGUE.add("bin-seed-is-cell-middle", "MS-BINS", defensible=True)
class BinSeedIsCellMiddle(Rules):
    """A cell's seed is its middle, where it should be its first row."""

    def bin_seeds(self, points: Points) -> Points:
        cells = _cells(points, self.bandwidth)
        middles = (cells[self.first_rows_of_full_cells(cells)] + 0.5) * self.bandwidth
        return np.asarray(middles + points.min(axis=0))


@CATALOGUE.add("bins-keyed-by-joined-digits", "MS-BINS")
class BinsKeyedByJoinedDigits(Rules):
    """A cell's key is its indices joined without a separator, so (1, 11) and (11, 1) collide."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        keys = ["".join(f"{index + 0:.0f}" for index in cell) for cell in cells.tolist()]
        groups = np.unique(keys, return_inverse=True)[1]
        return super().first_rows_of_full_cells(groups[:, None].astype(float))


@CATALOGUE.add("bins-keyed-by-weighted-sum", "MS-BINS")
class BinsKeyedByWeightedSum(Rules):
    """A cell's key is a hash such as 31i + j, and cells with the same key are taken for one."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        keys = (cells * 31.0 ** np.arange(cells.shape[1])[::-1]).sum(axis=1, keepdims=True)
        return super().first_rows_of_full_cells(keys)


@CATALOGUE.add("bins-round-half-away", "MS-BINS", "sklearn", defensible=True)
class BinsRoundHalfAway(Rules):
    """A half is rounded away from 0, as C's round does, where this profile rounds it to even."""

    def bin_seeds(self, points: Points) -> Points:
        cells = np.trunc(points / self.bandwidth + np.copysign(0.5, points))
        firsts = self.first_rows_of_full_cells(cells)
        return points if len(firsts) == len(points) else cells[firsts] * self.bandwidth


@CATALOGUE.add("bins-without-fallback", "MS-BINS", "sklearn", defensible=True)
class BinsWithoutFallback(Rules):
    """With as many cells as rows the grid points are used, where this profile uses the rows."""

    def bin_seeds(self, points: Points) -> Points:
        cells = np.round(points / self.bandwidth)
        return cells[self.first_rows_of_full_cells(cells)] * self.bandwidth


@CATALOGUE.add("bin-seeds-sorted", "MS-BINS", "sklearn", defensible=True)
class BinSeedsSorted(Rules):
    """Bin seeds are sorted, but they must be in the order in which their cells first appear."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        firsts = super().first_rows_of_full_cells(cells)
        return firsts[np.lexsort(cells[firsts].T[::-1])]


@CATALOGUE.add("bins-split-by-negative-zero", "MS-BINS", "sklearn")
class BinsSplitByNegativeZero(Rules):
    """Cells are keyed by their bytes or text, so the index -0 is another cell than 0."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        return super().first_rows_of_full_cells(np.hstack([cells, np.signbit(cells)]))


@CATALOGUE.add("bin-seeds-in-float32", "MS-BINS", "sklearn")
class BinSeedsInFloat32(Rules):
    """Bin seeds are held in float32, as in scikit-learn, so large ones miss their rows."""

    def bin_seeds(self, points: Points) -> Points:
        seeds = super().bin_seeds(points)
        return seeds if len(seeds) == len(points) else single(seeds)


@CATALOGUE.add("strict-min-bin-freq", "MS-BIN-FREQ")
class StrictMinBinFreq(Rules):
    """A cell with exactly min_bin_freq rows gives no seed, but it must."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        stricter = replace(self, min_bin_freq=self.min_bin_freq + (self.min_bin_freq > 1))
        return Rules.first_rows_of_full_cells(stricter, cells)


@CATALOGUE.add("min-bin-freq-ignored", "MS-BIN-FREQ")
class MinBinFreqIgnored(Rules):
    """Every occupied cell gives a seed, whatever min_bin_freq is."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        return first_of_each(cells)


@CATALOGUE.add("bins-count-distinct-rows", "MS-BIN-FREQ")
class BinsCountDistinctRows(Rules):
    """Repeated rows count once towards min_bin_freq, but each copy must count."""

    def bin_seeds(self, points: Points) -> Points:
        return super().bin_seeds(points[first_of_each(points)])


@CATALOGUE.add("min-bin-freq-without-bins", "MS-BIN-FREQ")
class MinBinFreqWithoutBins(Rules):
    """min_bin_freq removes seeds even with bin_seeding off, where it must have no effect."""

    def choose_seeds(self, points: Points) -> Points:
        if self.bin_seeding or self.seeds is not None:
            return super().choose_seeds(points)
        _, groups = neighbors.distinct_rows(_cells(points, self.bandwidth))
        return np.asarray(points[np.bincount(groups)[groups] >= self.min_bin_freq])


@CATALOGUE.add("bins-fold-the-last-edge", "MS-BINS", defensible=True)
class BinsFoldTheLastEdge(Rules):
    """A row on the last edge joins the cell below, as in a histogram, but it starts a new one."""

    def bin_seeds(self, points: Points) -> Points:
        last = np.maximum(np.ceil(np.ptp(points, axis=0) / self.bandwidth) - 1, 0)
        cells = np.minimum(_cells(points, self.bandwidth), last)
        return points[self.first_rows_of_full_cells(cells)]


@CATALOGUE.add("bins-with-epsilon", "MS-BINS", defensible=True)
class BinsWithEpsilon(Rules):
    """1e-9 is added to a cell's index before it is rounded down, which moves the edges."""

    def bin_seeds(self, points: Points) -> Points:
        cells = np.floor((points - points.min(axis=0)) / self.bandwidth + 1e-9)
        return points[self.first_rows_of_full_cells(cells)]


@CATALOGUE.add("bins-fallback-before-frequency", "MS-BINS", "sklearn", defensible=True)
class BinsFallbackBeforeFrequency(Rules):
    """The rows are the seeds if each has its own cell, but sparse cells must be dropped first."""

    def choose_seeds(self, points: Points) -> Points:
        apart = len(first_of_each(np.round(points / self.bandwidth))) == len(points)
        return points if apart and self.seeds is None else super().choose_seeds(points)


@CATALOGUE.add("min-bin-freq-clamped", "MS-BIN-FREQ")
class MinBinFreqClamped(Rules):
    """min_bin_freq is lowered to the number of rows, where such a fit must be refused."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        clamped = replace(self, min_bin_freq=min(self.min_bin_freq, len(cells)))
        return Rules.first_rows_of_full_cells(clamped, cells)


@CATALOGUE.add("repeated-seeds-dropped", "MS-EQUAL-MODES", "sklearn", defensible=True)
class RepeatedSeedsDropped(Rules):
    """Only the first copy of a seed climbs, but in this profile a later one sets the intensity."""

    def choose_seeds(self, points: Points) -> Points:
        seeds = super().choose_seeds(points)
        return seeds[first_of_each(seeds)] if len(seeds) else seeds
