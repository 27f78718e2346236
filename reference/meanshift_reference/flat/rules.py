"""Flat-kernel mean shift in the standard profile, one method a clause.

The loop of moves is in `climbing.py`. Where other profiles differ, `chosen.py` overrides a method.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Counts, Distances, Indices, Mask, Points
from ..climbing import Climber, Climbs, Watcher
from ..errors import InvalidInputError
from ..geometry import Geometry, squared_distances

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
class Rules(Geometry, Climber):
    """A parameter that is `None` was not given."""

    bandwidth: float
    max_iter: int | None = None
    tol: float | None = None
    bin_seeding: bool | None = None
    min_bin_freq: int = 1
    cluster_all: bool = True
    seeds: Points | None = None

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        """The algorithm. The estimator checks the input and picks the bandwidth before it."""
        climbs = self.climb(points, self.choose_seeds(points), watch)
        return self.cluster(points, climbs)

    def cluster(self, points: Points, climbs: Climbs) -> Clustering:
        """From the ends of the climbs to the centres and the labels."""
        centers = self.suppress(self.rank(self.modes(climbs)))
        labels = self.label(points, centers)
        return Clustering(centers, labels, self.count(labels, centers), self.n_iter(climbs), climbs)

    @property
    def rows_are_seeds(self) -> bool:
        return self.seeds is None and not self.bin_seeding

    def choose_seeds(self, points: Points) -> Points:
        """MS-SEEDS: given seeds; else bin seeds if asked for; else every row."""
        if self.seeds is not None:
            return self.seeds
        return points if self.rows_are_seeds else self.bin_seeds(points)

    def bin_seeds(self, points: Points) -> Points:
        """MS-BINS: the first row of each cell that is full enough."""
        cells = np.floor(self.in_cells(points - points.min(axis=0)))
        return points[self.first_rows_of_full_cells(cells)]

    def in_cells(self, lengths: Points) -> Points:
        """MS-BINS: a cell's side is the bandwidth."""
        return lengths / self.bandwidth

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        """MS-BIN-FREQ: a cell with fewer than `min_bin_freq` rows gives no seed."""
        firsts, groups = self.distinct(cells)
        return np.sort(firsts[np.bincount(groups) >= self.min_bin_freq])

    def in_window(self, squared: Distances) -> Mask:
        """MS-WINDOW: the rows within the bandwidth."""
        return squared <= self.bandwidth * self.bandwidth

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        """MS-MOVE: to the plain mean of the window. With an empty one there is no move."""
        windows = self.in_window(squared_distances(positions, points))
        means = [
            points[window].mean(axis=0) if window.any() else position
            for window, position in zip(windows, positions, strict=True)
        ]
        return np.array(means), windows.sum(axis=1)

    def tolerance(self) -> float:
        """MS-TOL: the given distance, or by default a thousandth of the bandwidth."""
        return 1e-3 * self.bandwidth if self.tol is None else self.tol

    def has_converged(self, shift: Distances) -> Mask:
        """MS-STOP: a seed stops after a move shorter than the tolerance."""
        return shift < self.tolerance()

    def moves_allowed(self) -> int:
        """MS-LIMIT: a seed stops after `max_iter` moves."""
        return 300 if self.max_iter is None else self.max_iter

    def n_iter(self, climbs: Climbs) -> int:
        """MS-ITERATIONS: the most moves that any seed made."""
        return int(climbs.moves.max())

    def gives_mode(self, climbs: Climbs) -> Mask:
        """MS-EMPTY, MS-LIMIT: every seed that moved, even one that ran out of moves."""
        return climbs.moves > 0

    def modes(self, climbs: Climbs) -> Modes:
        """MS-INTENSITY, MS-NO-MODE: each end point, with the window size of its last move."""
        modes = Modes(climbs.ends, climbs.last_window_sizes).select(self.gives_mode(climbs))
        if len(modes.positions) == 0:
            raise InvalidInputError(
                "no seed has a row within the bandwidth, so there is no mode;"
                " use a larger bandwidth, a smaller min_bin_freq or other seeds"
            )
        return self.merge_equal(modes)

    def merge_equal(self, modes: Modes) -> Modes:
        """MS-EQUAL-MODES: modes at one position count once, with their highest intensity."""
        firsts, groups = self.distinct(modes.positions)
        intensities = np.zeros(len(firsts), np.intp)
        np.maximum.at(intensities, groups, modes.intensities)
        return Modes(modes.positions[firsts], intensities).select(np.argsort(firsts))

    def rank(self, modes: Modes) -> Modes:
        """MS-RANK: by intensity, then by each column in turn, highest first."""
        keys = [modes.intensities, *modes.positions.T]
        return modes.select(np.lexsort(keys[::-1])[::-1])

    def suppresses(self, squared: Distances) -> Mask:
        """MS-SUPPRESS: a kept mode discards those within the bandwidth."""
        return squared <= self.bandwidth * self.bandwidth

    def suppress(self, ranked: Modes) -> Points:
        """MS-SUPPRESS: walk the ranking; the modes that are kept are the centres, unchanged."""
        kept = ranked.positions[:1]
        for mode in ranked.positions[1:]:
            if not self.suppresses(squared_distances(mode[None], kept)).any():
                kept = np.vstack([kept, mode])
        return kept

    def label(self, points: Points, centers: Points) -> Indices:
        """MS-LABEL: the nearest centre, the lowest number on a tie."""
        labels, squared = self.nearest(centers, points)
        return np.where(self.is_noise(squared), NOISE, labels)

    def is_noise(self, squared: Distances) -> Mask:
        """MS-NOISE: with `cluster_all` off, a row farther than the bandwidth from every centre."""
        if self.cluster_all:
            return np.zeros(squared.shape, bool)
        return squared > self.bandwidth * self.bandwidth

    def count(self, labels: Indices, centers: Points) -> Counts:
        """MS-COUNTS: the rows that bear each centre's label."""
        return np.bincount(labels[labels != NOISE], minlength=len(centers))

    def predict(self, points: Points, centers: Points) -> Indices:
        """MS-PREDICT: new rows are labelled as the fitted rows were."""
        return self.label(points, centers)
