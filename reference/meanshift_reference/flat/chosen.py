"""Flat mean shift under any profile: each departure from the standard rules, by clause."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from .. import parameters
from ..arrays import Distances, Indices, Mask, Points
from ..choices.flat import FlatChoices
from ..climbing import Climbs, Step, Watcher
from ..errors import InvalidInputError
from ..geometry import squared_distances
from .bandwidth import EstimateRules
from .rules import NOISE, Clustering, Modes, Rules


@dataclass(frozen=True)
class ChosenRules(Rules):
    choices: FlatChoices = field(default_factory=FlatChoices)

    def cluster(self, points: Points, climbs: Climbs) -> Clustering:
        """MS-SEEDS, MS-LABEL: every row may be lone, and a label may follow the row's climb."""
        if self.has_lone_noise and not climbs.moves.any():
            return Clustering(points[:0], np.full(len(points), NOISE), climbs.moves[:0], 0, climbs)
        found = super().cluster(points, climbs)
        labels = self.relabel(found.labels, found.centers, climbs)
        if labels is found.labels:
            return found
        return replace(found, labels=labels, counts=self.count(labels, found.centers))

    @property
    def rows_are_seeds(self) -> bool:
        """MS-SEEDS: bin seeds may be the default."""
        if self.bin_seeding is None and self.choices.seeds == "bins":
            return False
        return super().rows_are_seeds

    @property
    def has_lone_noise(self) -> bool:
        return self.rows_are_seeds and self.choices.lone_row == "noise"

    def bin_seeds(self, points: Points) -> Points:
        """MS-BINS: a cell's seed may be a point of the grid. MS-AUTO: the bandwidth may be 0."""
        if self.bandwidth == 0:
            return points
        if self.choices.bin_seed == "grid_point":
            cells = np.round(self.in_cells(points))
            firsts = self.first_rows_of_full_cells(cells)
            return points if len(firsts) == len(points) else cells[firsts] * self.bandwidth
        if self.choices.bin_seed == "corner":
            cells = np.floor(self.in_cells(points))
            cells = cells[self.first_rows_of_full_cells(cells)]
            return cells[np.lexsort(cells.T[::-1])] * self.bandwidth
        return super().bin_seeds(points)

    def in_window(self, squared: Distances) -> Mask:
        """MS-WINDOW: a row at exactly the bandwidth may be outside."""
        if self.choices.window_edge == "open":
            return squared < self.bandwidth * self.bandwidth
        return super().in_window(squared)

    def tolerance(self) -> float:
        """MS-TOL: the default may have another size, and may be in the data's units."""
        if self.tol is None and self.choices.tolerance_unit == "absolute":
            return self.choices.tolerance
        if self.tol is None and self.choices.tolerance != FlatChoices.tolerance:
            return self.choices.tolerance * self.bandwidth
        return super().tolerance()

    def has_converged(self, shift: Distances) -> Mask:
        """MS-STOP: a move of exactly the tolerance may stop a seed, which may wait for the rest."""
        if self.choices.stop_edge == "closed":
            short = shift <= self.tolerance()
        else:
            short = super().has_converged(shift)
        return short & short.all() if self.choices.stops_together else short

    def moves_allowed(self) -> int:
        """MS-LIMIT: the default may differ, and one more move may be allowed."""
        limit = self.choices.max_iter if self.max_iter is None else super().moves_allowed()
        return limit + 1 if self.choices.extra_move else limit

    def steps(self, points: Points, seeds: Points) -> Iterator[Step]:
        """MS-STOP: the move that stops a seed may be left unmade."""
        for step in super().steps(points, seeds):
            if self.choices.makes_last_move:
                yield step
            else:
                yield replace(step, ends=np.where(step.converged[:, None], step.starts, step.ends))

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        """MS-SEEDS, MS-MOVE: lone rows may be held back, and climbs may be cut short."""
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
        """MS-ITERATIONS: the last move may go uncounted."""
        moves = super().n_iter(climbs)
        return moves if self.choices.counts_last_move else moves - 1

    def gives_mode(self, climbs: Climbs) -> Mask:
        """MS-LIMIT: a seed that ran out of moves may be dropped."""
        if self.choices.at_limit == "dropped":
            return super().gives_mode(climbs) & ~climbs.ran_out
        return super().gives_mode(climbs)

    def modes(self, climbs: Climbs) -> Modes:
        """MS-NO-MODE: and then none may be left."""
        if climbs.moves.any() and not self.gives_mode(climbs).any():
            raise InvalidInputError("every seed ran out of moves and was dropped; raise max_iter")
        return super().modes(climbs)

    def merge_equal(self, modes: Modes) -> Modes:
        """MS-EQUAL-MODES: the last one's intensity may stand for them all."""
        if self.choices.equal_modes == "highest":
            return super().merge_equal(modes)
        firsts, groups = self.distinct(modes.positions)
        intensities = np.zeros(len(firsts), np.intp)
        intensities[groups] = modes.intensities  # the last one written stays
        return Modes(modes.positions[firsts], intensities).select(np.argsort(firsts))

    def rank(self, modes: Modes) -> Modes:
        """MS-RANK: the seeds' order may decide everything, or only the ties."""
        if self.choices.merge_keeps == "first":
            return modes
        if self.choices.rank_ties == "seeds":
            return modes.select(np.argsort(-modes.intensities, kind="stable"))
        return super().rank(modes)

    def suppresses(self, squared: Distances) -> Mask:
        """MS-SUPPRESS: the merge radius may be less than the bandwidth, and its edge open."""
        radius = self.choices.merge_radius * self.bandwidth
        if self.choices.merge_edge == "open":
            return squared < radius * radius
        if self.choices.merge_radius < 1:
            return squared <= radius * radius
        return super().suppresses(squared)

    def relabel(self, labels: Indices, centers: Points, climbs: Climbs) -> Indices:
        """MS-LABEL, MS-SEEDS: a row may go by its own climb, and a lone row may be noise."""
        if self.choices.labels == "climb" and self.rows_are_seeds:
            reached, _ = self.nearest(centers, climbs.ends)
            labels = np.where(self.gives_mode(climbs) & (labels != NOISE), reached, labels)
        if self.has_lone_noise:
            labels = np.where(climbs.moves == 0, NOISE, labels)
        return labels

    def predict(self, points: Points, centers: Points) -> Indices:
        """MS-PREDICT: there may be no centre, and a far row may still get the nearest one."""
        if len(centers) == 0:
            return np.full(len(points), NOISE)
        if not self.choices.predicts_noise:
            return replace(self, cluster_all=True).label(points, centers)
        return super().predict(points, centers)


@dataclass(frozen=True)
class ChosenEstimateRules(EstimateRules):
    choices: FlatChoices = field(default_factory=FlatChoices)

    @property
    def share(self) -> float:
        """BW-K: the default quantile may differ."""
        return self.choices.quantile if self.quantile is None else self.quantile

    def check_quantile(self) -> None:
        """BW-PARAMS: 0 and 1 may be allowed."""
        if not self.choices.quantile_ends:
            super().check_quantile()
        elif not (parameters.is_number(self.share) and 0 <= self.share <= 1):
            parameters.refuse("quantile", "from 0 to 1", self.share)

    def kth_distances(self, rows: Points, k: int) -> Distances:
        """BW-ESTIMATE: a row may be left out of its own neighbours."""
        place = k if self.choices.counts_itself else min(k + 1, len(rows))
        return super().kth_distances(rows, place)
