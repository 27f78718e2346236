"""Flat-kernel mean shift, one method a clause. `choices` holds what a profile chooses."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Counts, Distances, Indices, Mask, Points
from ..choices.flat import FlatChoices
from ..climbing import Climber, Climbs, Step, Watcher
from ..errors import InvalidInputError
from .geometry import Geometry, squared_distances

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


def within(length: Distances, limit: float, edge: str) -> Mask:
    return length <= limit if edge == "closed" else length < limit


@dataclass(frozen=True)
class Rules(Geometry, Climber):
    bandwidth: float
    max_iter: int | None = None
    tol: float | None = None
    bin_seeding: bool | None = None
    min_bin_freq: int = 1
    cluster_all: bool = True
    seeds: Points | None = None
    choices: FlatChoices = field(default_factory=FlatChoices)

    def fit(self, points: Points, watch: Watcher | None = None) -> Clustering:
        """The algorithm. The estimator checks the input and picks the bandwidth before it."""
        seeds = self.choose_seeds(points)
        climbs = self.climb(points, seeds, watch)
        if self.has_lone_noise and not climbs.moves.any():
            return Clustering(points[:0], np.full(len(points), NOISE), climbs.moves[:0], 0, climbs)
        centers = self.suppress(self.rank(self.modes(climbs)))
        labels = self.label_rows(points, centers, climbs)
        return Clustering(centers, labels, self.count(labels, centers), self.n_iter(climbs), climbs)

    @property
    def rows_are_seeds(self) -> bool:
        binned = self.choices.seeds == "bins" if self.bin_seeding is None else self.bin_seeding
        return self.seeds is None and not binned

    @property
    def has_lone_noise(self) -> bool:
        return self.rows_are_seeds and self.choices.lone_row == "noise"

    def choose_seeds(self, points: Points) -> Points:
        """MS-SEEDS: given seeds; else bin seeds if asked for; else every row."""
        if self.seeds is not None:
            return self.seeds
        return points if self.rows_are_seeds else self.bin_seeds(points)

    def bin_seeds(self, points: Points) -> Points:
        """MS-BINS: one seed for each cell that is full enough."""
        if self.bandwidth == 0:
            return points
        match self.choices.bin_seed:
            case "first_row":
                cells = np.floor(self.in_cells(points - points.min(axis=0)))
                return points[self.first_rows_of_full_cells(cells)]
            case "grid_point":
                cells = np.round(self.in_cells(points))
                firsts = self.first_rows_of_full_cells(cells)
                return points if len(firsts) == len(points) else cells[firsts] * self.bandwidth
            case "corner":
                cells = np.floor(self.in_cells(points))
                cells = cells[self.first_rows_of_full_cells(cells)]
                return cells[np.lexsort(cells.T[::-1])] * self.bandwidth

    def in_cells(self, lengths: Points) -> Points:
        """MS-BINS: a cell's side is the bandwidth."""
        return lengths / self.bandwidth

    def first_rows_of_full_cells(self, cells: Points) -> Indices:
        """MS-BIN-FREQ: a cell with fewer than `min_bin_freq` rows gives no seed."""
        firsts, groups = self.distinct(cells)
        return np.sort(firsts[np.bincount(groups) >= self.min_bin_freq])

    def in_window(self, squared: Distances) -> Mask:
        """MS-WINDOW: the rows within the bandwidth."""
        return within(squared, self.bandwidth * self.bandwidth, self.choices.window_edge)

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
        unit = self.bandwidth if self.choices.tolerance_unit == "bandwidth" else 1
        return self.choices.tolerance * unit if self.tol is None else self.tol

    def has_converged(self, shift: Distances) -> Mask:
        """MS-STOP: a seed stops after a move shorter than the tolerance, or waits for the rest."""
        short = within(shift, self.tolerance(), self.choices.stop_edge)
        return short & short.all() if self.choices.stops_together else short

    def moves_allowed(self) -> int:
        """MS-LIMIT: a seed stops after `max_iter` moves."""
        limit = self.choices.max_iter if self.max_iter is None else self.max_iter
        return limit + self.choices.extra_move

    def steps(self, points: Points, seeds: Points) -> Iterator[Step]:
        """MS-STOP: a profile may leave the move that stops a seed unmade."""
        for step in super().steps(points, seeds):
            if self.choices.makes_last_move:
                yield step
            else:
                yield replace(step, ends=np.where(step.converged[:, None], step.starts, step.ends))

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        """MS-SEEDS, MS-MOVE: a profile may hold lone rows back, and cut climbs short."""
        climbs = super().climb(points, seeds, watch)
        if self.has_lone_noise:
            climbs.moves[self.is_lone(seeds)] = 0
        if self.choices.joins_early:
            self.join(points, seeds, climbs)
        return climbs

    def is_lone(self, rows: Points) -> Mask:
        """MS-SEEDS: no other row lies at a distance of at most the bandwidth, or just above it."""
        if len(rows) == 1:
            return np.array([True])
        reach = self.bandwidth
        if self.choices.lone_reach == "next_float32":
            digits, exponent = math.frexp(reach)
            reach = math.ldexp(np.nextafter(np.float32(digits), np.float32(2)), exponent)
        return self.kth_squared(rows, 2) > reach * reach

    def join(self, points: Points, seeds: Points, climbs: Climbs) -> None:
        """MS-MOVE: a move that ends within half its length of an earlier mode ends the climb."""
        steps = list(super().steps(points, seeds))
        if not climbs.moves.any():
            return
        movers = np.concatenate([step.seeds for step in steps])
        ends = np.concatenate([step.ends for step in steps])
        reach = np.concatenate([self.shift(step.starts, step.ends) / 2 for step in steps])
        joins, may_found = np.full(len(movers), -1), self.gives_mode(climbs)
        while may_found.any():
            founder = may_found.argmax()
            gaps = np.sqrt(squared_distances(climbs.ends[[founder]], ends)[0])
            nearer = (movers > founder) & (gaps < reach)
            reach[nearer], joins[nearer] = gaps[nearer], founder
            may_found[movers[nearer]] = may_found[founder] = False
            may_found &= (climbs.ends != climbs.ends[founder]).any(axis=1)
        numbers = np.repeat(np.arange(len(steps)) + 1, [len(step.seeds) for step in steps])
        joining = np.flatnonzero(joins >= 0)
        joiners, firsts = np.unique(movers[joining], return_index=True)
        founders = joins[joining[firsts]]
        climbs.ends[joiners], climbs.ran_out[joiners] = climbs.ends[founders], False
        climbs.last_window_sizes[joiners] = climbs.last_window_sizes[founders]
        climbs.moves[joiners] = numbers[joining[firsts]]

    def n_iter(self, climbs: Climbs) -> int:
        """MS-ITERATIONS: the most moves that any seed made."""
        return int(climbs.moves.max()) - (not self.choices.counts_last_move)

    def gives_mode(self, climbs: Climbs) -> Mask:
        """MS-EMPTY, MS-LIMIT: every seed that moved, unless those at the limit are dropped."""
        return (climbs.moves > 0) & ~(climbs.ran_out & (self.choices.at_limit == "dropped"))

    def modes(self, climbs: Climbs) -> Modes:
        """MS-INTENSITY, MS-NO-MODE: each end point, with the window size of its last move."""
        modes = Modes(climbs.ends, climbs.last_window_sizes).select(self.gives_mode(climbs))
        if len(modes.positions):
            return self.merge_equal(modes)
        if climbs.moves.any():
            raise InvalidInputError("every seed ran out of moves and was dropped; raise max_iter")
        raise InvalidInputError(
            "no seed has a row within the bandwidth, so there is no mode;"
            " use a larger bandwidth, a smaller min_bin_freq or other seeds"
        )

    def merge_equal(self, modes: Modes) -> Modes:
        """MS-EQUAL-MODES: modes at one position count once, in the place of the first."""
        firsts, groups = self.distinct(modes.positions)
        intensities = np.zeros(len(firsts), np.intp)
        if self.choices.equal_modes == "highest":
            np.maximum.at(intensities, groups, modes.intensities)
        else:
            intensities[groups] = modes.intensities  # the last one written stays
        return Modes(modes.positions[firsts], intensities).select(np.argsort(firsts))

    def rank(self, modes: Modes) -> Modes:
        """MS-RANK: by intensity, then by each column in turn, highest first."""
        if self.choices.merge_keeps == "first":
            return modes
        if self.choices.rank_ties == "seeds":
            return modes.select(np.argsort(-modes.intensities, kind="stable"))
        keys = [modes.intensities, *modes.positions.T]
        return modes.select(np.lexsort(keys[::-1])[::-1])

    def suppresses(self, squared: Distances) -> Mask:
        """MS-SUPPRESS: a kept mode discards those within the merge radius, by default h."""
        radius = self.choices.merge_radius * self.bandwidth
        return within(squared, radius * radius, self.choices.merge_edge)

    def suppress(self, ranked: Modes) -> Points:
        """MS-SUPPRESS: walk the ranking; the modes that are kept are the centres, unchanged."""
        kept = ranked.positions[:1]
        for mode in ranked.positions[1:]:
            if not self.suppresses(squared_distances(mode[None], kept)).any():
                kept = np.vstack([kept, mode])
        return kept

    def label_rows(self, points: Points, centers: Points, climbs: Climbs) -> Indices:
        """MS-LABEL, MS-SEEDS: a profile may go by a row's own climb, and call a lone row noise."""
        labels = self.label(points, centers)
        if self.choices.labels == "climb" and self.rows_are_seeds:
            reached, _ = self.nearest(centers, climbs.ends)
            labels = np.where(self.gives_mode(climbs) & (labels != NOISE), reached, labels)
        if self.has_lone_noise:
            labels = np.where(climbs.moves == 0, NOISE, labels)
        return labels

    def label(self, points: Points, centers: Points) -> Indices:
        """MS-LABEL: the nearest centre, the lowest number on a tie."""
        labels, squared = self.nearest(centers, points)
        return np.where(self.is_noise(squared), NOISE, labels)

    def is_noise(self, squared: Distances) -> Mask:
        """MS-NOISE: with `cluster_all` off, a row farther than the bandwidth from every centre."""
        return (squared > self.bandwidth * self.bandwidth) & (not self.cluster_all)

    def count(self, labels: Indices, centers: Points) -> Counts:
        """MS-COUNTS: the rows that bear each centre's label."""
        return np.bincount(labels[labels != NOISE], minlength=len(centers))

    def predict(self, points: Points, centers: Points) -> Indices:
        """MS-PREDICT: new rows are labelled by the nearest centre too."""
        if len(centers) == 0:
            return np.full(len(points), NOISE)
        rules = self if self.choices.predicts_noise else replace(self, cluster_all=True)
        return rules.label(points, centers)
