"""Mistakes that show only on larger data: narrow integers, caps and chunks."""

from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Counts, Distances, Indices, Points
from meanshift_reference.climbing import Climbs, Watcher
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.rules import Clustering, Modes, Rules

from .catalogue import CATALOGUE
from .hooks import EachCenter, EachMode, EachWindow, direct


@CATALOGUE.add("intensity-in-8-bits", "MS-INTENSITY")
class IntensityIn8Bits(Rules):
    """A window's size is held in 8 bits, and wraps around past 255."""

    def rank(self, modes: Modes) -> Modes:
        return super().rank(Modes(modes.positions, modes.intensities % 2**8))


@CATALOGUE.add("intensity-in-16-bits", "MS-INTENSITY")
class IntensityIn16Bits(Rules):
    """A window's size is held in 16 bits, and wraps around past 65,535."""

    def rank(self, modes: Modes) -> Modes:
        return super().rank(Modes(modes.positions, modes.intensities % 2**16))


@CATALOGUE.add("row-numbers-in-16-bits", "MS-WINDOW")
class RowNumbersIn16Bits(Rules):
    """Row numbers are held in 16 bits, so rows past 65,535 are taken for earlier ones."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return super().move(points[np.arange(len(points)) % 2**16], positions)


@CATALOGUE.add("labels-in-8-bits", "MS-LABEL")
class LabelsIn8Bits(Rules):
    """Labels are held in 8 bits, and wrap around past 255."""

    def label(self, points: Points, centers: Points) -> Indices:
        return np.fmod(super().label(points, centers), 2**8)


@CATALOGUE.add("counts-in-16-bits", "MS-COUNTS")
class CountsIn16Bits(Rules):
    """Counts are held in 16 bits, and wrap around past 65,535."""

    def count(self, labels: Indices, centers: Points) -> Counts:
        return super().count(labels, centers) % 2**16


@CATALOGUE.add("moves-in-8-bits", "MS-ITERATIONS")
class MovesIn8Bits(Rules):
    """The count of moves is held in 8 bits, and wraps around past 255."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(climbs) % 2**8


@CATALOGUE.add("bin-counts-in-8-bits", "MS-BIN-FREQ")
class BinCountsIn8Bits(Rules):
    """A cell's count is held in 8 bits, so a full cell can pass for a sparse one."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        _, firsts, counts = np.unique(cells, return_index=True, return_counts=True, axis=0)
        return np.sort(firsts[counts % 2**8 >= self.min_bin_freq])


@CATALOGUE.add("cells-in-32-bits", "MS-BINS")
class CellsIn32Bits(Rules):
    """A cell's index is cast to 32 bits, so far cells are taken for one."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        return super().first_rows_of_full_cells(cells.clip(-(2**31), 2**31 - 1))


@CATALOGUE.add("cells-wrap-at-16-bits", "MS-BINS")
class CellsWrapAt16Bits(Rules):
    """A cell's key holds 16 bits of each index, so cells 65,536 apart are taken for one."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        return super().first_rows_of_full_cells(cells % 2**16)


@CATALOGUE.add("window-capped", "MS-WINDOW")
class WindowCapped(EachWindow):
    """A window holds only its nearest 1,024 rows, but it has no limit."""

    def window(self, points: Points, position: Points) -> Points:
        window = super().window(points, position)
        if len(window) <= 1024:
            return window
        return window[np.argsort(direct(window, position), kind="stable")[:1024]]


@CATALOGUE.add("window-from-a-sample", "MS-WINDOW")
class WindowFromASample(Rules):
    """Past 10,000 rows, windows see only every second row, but every row must count."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return super().move(points[:: 1 + (len(points) > 10_000)], positions)


@CATALOGUE.add("window-misses-last-chunk", "MS-WINDOW")
class WindowMissesLastChunk(Rules):
    """Rows are searched 512 at a time, and those after the last full chunk are missed."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return super().move(points[: len(points) // 512 * 512 or None], positions)


@CATALOGUE.add("seeds-miss-last-chunk", "MS-SEEDS")
class SeedsMissLastChunk(Rules):
    """Seeds climb 256 at a time, and those after the last full chunk are missed."""

    def choose_seeds(self, points: Points) -> Points:
        seeds = super().choose_seeds(points)
        return seeds[: len(seeds) // 256 * 256 or None]


@CATALOGUE.add("seeds-capped", "MS-SEEDS")
class SeedsCapped(Rules):
    """Only the first 2,000 seeds climb, but every seed must."""

    def choose_seeds(self, points: Points) -> Points:
        return super().choose_seeds(points)[:2000]


@CATALOGUE.add("bin-seeds-on-large-data", "MS-SEEDS", defensible=True)
class BinSeedsOnLargeData(Rules):
    """Past 1,000 rows bin seeds are used unasked, but every row must be a seed."""

    def choose_seeds(self, points: Points) -> Points:
        if self.seeds is None and len(points) > 1000:
            return self.bin_seeds(points)
        return super().choose_seeds(points)


@CATALOGUE.add("centres-capped", "MS-SUPPRESS")
class CentersCapped(Rules):
    """At most 1,000 centres are kept, but their number has no limit."""

    def suppress(self, ranked: Modes) -> Points:
        return super().suppress(ranked)[:1000]


@CATALOGUE.add("suppression-by-recent-only", "MS-SUPPRESS")
class SuppressionByRecentOnly(EachMode):
    """A mode is compared only with the last 64 that were kept, where it needs all of them."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return super().to_kept(kept[-64:], mode)


@CATALOGUE.add("labels-miss-last-chunk", "MS-LABEL")
class LabelsMissLastChunk(Rules):
    """Rows are labelled 4,096 at a time, and those after the last full chunk keep the label 0."""

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        found = super().fit(points, watch)
        found.labels[len(points) // 4096 * 4096 or len(points) :] = 0
        return replace(found, counts=self.count(found.labels, found.centers))


@CATALOGUE.add("predict-misses-last-chunk", "MS-PREDICT")
class PredictMissesLastChunk(Rules):
    """predict labels 1,024 rows at a time, and those after the last full chunk keep the label 0."""

    def predict(self, points: Points, centers: Points) -> Indices:
        labels = super().predict(points, centers)
        labels[len(points) // 1024 * 1024 or len(points) :] = 0
        return labels


@CATALOGUE.add("moves-capped", "MS-LIMIT")
class MovesCapped(Rules):
    """A seed never makes more than 300 moves, even with a larger max_iter."""

    def moves_allowed(self) -> int:
        return super().moves_allowed() - max(0, (self.max_iter or 0) - 300)


@CATALOGUE.add("window-misses-last-columns", "MS-WINDOW")
class WindowMissesLastColumns(EachWindow):
    """Distances add four columns at a time, and miss those after the last full four."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        seen = slice(len(position) // 4 * 4 or None)
        return super().to_rows(rows[:, seen], position[seen])


@CATALOGUE.add("window-columns-capped", "MS-WINDOW")
class WindowColumnsCapped(EachWindow):
    """Windows look only at the first 64 columns."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return super().to_rows(rows[:, :64], position[:64])


@CATALOGUE.add("label-columns-capped", "MS-LABEL")
class LabelColumnsCapped(EachCenter):
    """Labels look only at the first 16 columns."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return super().to_center(rows[:, :16], center[:16])


@CATALOGUE.add("bin-columns-capped", "MS-BINS")
class BinColumnsCapped(Rules):
    """A cell's key holds only the first 8 columns."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        return super().first_rows_of_full_cells(cells[:, :8])


@CATALOGUE.add("rank-columns-capped", "MS-RANK", defensible=True)
class RankColumnsCapped(Rules):
    """Ties in intensity are broken by the first three columns only."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort([*-modes.positions.T[2::-1], -modes.intensities]))


@CATALOGUE.add("estimate-samples-unasked", "BW-SAMPLE", defensible=True)
class EstimateSamplesUnasked(EstimateRules):
    """Without n_samples at most 2,000 rows are used, but all of them must be."""

    def sample(self, points: Points) -> Points:
        return EstimateRules.sample(replace(self, n_samples=self.n_samples or 2000), points)


@CATALOGUE.add("estimate-misses-last-chunk", "BW-ESTIMATE")
class EstimateMissesLastChunk(EstimateRules):
    """The estimate takes 500 rows at a time, and misses those after the last full chunk."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return super().kth_distances(rows, k)[: len(rows) // 500 * 500 or None]


@CATALOGUE.add("k-capped", "BW-K")
class KCapped(EstimateRules):
    """k is never above 1,000, but it has no limit."""

    def k(self, n: int) -> int:
        return min(1000, super().k(n))


@CATALOGUE.add("limit-in-16-bits", "MS-LIMIT")
class LimitIn16Bits(Rules):
    """max_iter is held in 16 bits, so a large limit wraps around to a small one."""

    def moves_allowed(self) -> int:
        return super().moves_allowed() % 2**16


@CATALOGUE.add("cells-numbered-in-a-float", "MS-BINS")
class CellsNumberedInAFloat(Rules):
    """A cell's key is its number in the whole grid, which is rounded past 2^53."""

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        keys = np.zeros(len(cells))
        for indices in (cells - cells.min(axis=0)).T:
            keys = keys * (indices.max() + 1) + indices
        return super().first_rows_of_full_cells(keys[:, None])


@CATALOGUE.add("suppression-by-first-only", "MS-SUPPRESS")
class SuppressionByFirstOnly(EachMode):
    """A mode is compared only with the first 256 that were kept, where it needs all of them."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return super().to_kept(kept[:256], mode)
