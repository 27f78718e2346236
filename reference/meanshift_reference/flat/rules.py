"""Flat-kernel mean shift in the `standard` profile, one method a clause."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Counts, Distances, Indices, Mask, Points
from ..climbing import Climber, Climbs, Watcher
from ..errors import InvalidInputError
from ..fast import neighbors

NOISE = -1


@dataclass(frozen=True)
class Modes:
    positions: Points
    intensities: Counts

    def select(self, which: Indices | Mask) -> "Modes":
        return Modes(self.positions[which], self.intensities[which])


@dataclass(frozen=True)
class Clustering:
    centers: Points
    labels: Indices
    counts: Counts
    n_iter: int
    climbs: Climbs


@dataclass(frozen=True)
class Rules(Climber):
    bandwidth: float
    max_iter: int = 300
    tol: float | None = None
    bin_seeding: bool = False
    min_bin_freq: int = 1
    cluster_all: bool = True
    seeds: Points | None = None

    least_max_iter: ClassVar[int] = 1

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        """The algorithm. The estimator checks the input and picks the bandwidth before it."""
        seeds = self.choose_seeds(points)
        climbs = self.climb(points, seeds, watch)
        centers = self.suppress(self.rank(self.modes(climbs)))
        labels = self.label(points, centers)
        return Clustering(centers, labels, self.count(labels, centers), self.n_iter(climbs), climbs)

    def choose_seeds(self, points: Points) -> Points:
        """MS-SEEDS: given seeds; else bin seeds if asked for; else every row."""
        if self.seeds is not None:
            return self.seeds
        return self.bin_seeds(points) if self.bin_seeding else points

    def bin_seeds(self, points: Points) -> Points:
        """MS-BINS: the first row of each full enough cell of a grid that starts at the minima."""
        cells = np.floor((points - points.min(axis=0)) / self.bandwidth)
        return points[self.first_rows_of_full_cells(cells)]

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        """MS-BIN-FREQ: a cell with fewer than `min_bin_freq` rows gives no seed."""
        firsts, groups = neighbors.distinct_rows(cells)
        return np.sort(firsts[np.bincount(groups) >= self.min_bin_freq])

    def in_window(self, squared: Distances) -> Mask:
        """MS-WINDOW: the rows at a distance of at most the bandwidth."""
        return squared <= self.bandwidth * self.bandwidth

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        """MS-MOVE: to the plain mean of the window."""
        return neighbors.window_means(points, positions, self.bandwidth, self.in_window)

    def tolerance(self) -> float:
        """MS-TOL: the given distance, or a thousandth of the bandwidth."""
        return 1e-3 * self.bandwidth if self.tol is None else self.tol

    def has_converged(self, shift: Distances) -> Mask:
        """MS-STOP: a seed stops after a move shorter than the tolerance."""
        return shift < self.tolerance()

    def moves_allowed(self) -> int:
        """MS-LIMIT: a seed stops after `max_iter` moves, and still counts."""
        return self.max_iter

    def n_iter(self, climbs: Climbs) -> int:
        """MS-ITERATIONS: the most moves that any seed made."""
        return int(climbs.moves.max())

    def modes(self, climbs: Climbs) -> Modes:
        """MS-INTENSITY, MS-NO-MODE: each end point, with the window size of its last move."""
        if not climbs.moves.any():
            raise InvalidInputError(
                "no seed has a row within the bandwidth, so there is no mode;"
                " use a larger bandwidth, a smaller min_bin_freq or other seeds"
            )
        return self.merge_equal(
            Modes(climbs.ends, climbs.last_window_sizes).select(climbs.moves > 0)
        )

    def merge_equal(self, modes: Modes) -> Modes:
        """MS-EQUAL-MODES: modes at one position count once, with the highest intensity."""
        strongest_first = modes.select(np.argsort(-modes.intensities, kind="stable"))
        firsts, _ = neighbors.distinct_rows(strongest_first.positions)
        return strongest_first.select(firsts)

    def rank(self, modes: Modes) -> Modes:
        """MS-RANK: by intensity, then by each column in turn, highest first."""
        keys = [modes.intensities, *modes.positions.T]
        return modes.select(np.lexsort(keys[::-1])[::-1])

    def suppresses(self, squared: Distances) -> Mask:
        """MS-SUPPRESS: a kept mode discards those at a distance of at most the bandwidth."""
        return squared <= self.bandwidth * self.bandwidth

    def suppress(self, ranked: Modes) -> Points:
        """MS-SUPPRESS: walk the ranking; the modes that are kept are the centres, unchanged."""
        search = neighbors.Slabs(ranked.positions)
        kept, discarded = [], np.zeros(len(ranked.positions), bool)
        for mode in range(len(discarded)):
            if not discarded[mode]:
                kept.append(mode)
                others, squared = search.around(mode, self.bandwidth)
                discarded[others[self.suppresses(squared)]] = True
        return ranked.positions[kept]

    def label(self, points: Points, centers: Points) -> Indices:
        """MS-LABEL: the nearest centre, the lowest number on a tie."""
        labels, squared = neighbors.nearest(centers, points)
        return np.where(self.is_noise(squared), NOISE, labels)

    def is_noise(self, squared: Distances) -> Mask:
        """MS-NOISE: with `cluster_all` off, a row farther than the bandwidth from every centre."""
        return (squared > self.bandwidth * self.bandwidth) & (not self.cluster_all)

    def count(self, labels: Indices, centers: Points) -> Counts:
        """MS-COUNTS: the rows that bear each centre's label."""
        return np.bincount(labels[labels != NOISE], minlength=len(centers))

    def predict(self, points: Points, centers: Points) -> Indices:
        """MS-PREDICT: new rows are labelled as the fitted rows were."""
        return self.label(points, centers)
