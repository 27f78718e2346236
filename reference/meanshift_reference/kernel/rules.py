"""Kernel mean shift under any choices, one method a clause.

But for `frame`, every method takes and gives lengths in bandwidths. A seed's *top* is its summit,
or its end point if the choices go no further.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..climbing import Climber, Step, Watcher
from ..errors import InvalidInputError
from ..fast import neighbors
from .frame import Frame, deviations, middle
from .merging import Merging
from .summits import Summits

NOISE = -1


class Landmarks(NamedTuple):
    """Places whose cluster is known."""

    positions: Points
    labels: Indices

    def label(self, positions: Points) -> Indices:
        if len(self.labels) == 0:
            return np.full(len(positions), NOISE)
        return self.labels[neighbors.nearest(self.positions, positions)[0]]


class Modes(NamedTuple):
    """What the climbs found, before plateaus are joined and the clusters are numbered."""

    tops: Landmarks  # each with the index of the kept one that it joined
    kept: Points
    reached: Indices  # each seed's kept top
    end_points: Points
    n_iter: int
    unfinished: int  # tops that are only where the limit ended a climb


@dataclass(frozen=True)
class Clustering:
    centers: Points
    labels: Indices
    landmarks: Landmarks
    end_points: Points
    n_iter: int
    unfinished: int  # seeds that were still on their way


@dataclass(frozen=True)
class Rules(Summits, Merging, Climber):
    max_iter: int | None = None
    tol: float | None = None
    labeling: str | None = None
    standardize: bool = False
    unit: Distances | float = 1.0  # a bandwidth, in the data's units

    def fit(self, points: Points, rows: Points, watch: Watcher | None = None) -> Clustering:
        """`rows` are the points, or in a hierarchy the centres of the level below."""
        labels, end_points = np.full(len(rows), NOISE), rows.copy()
        clustered = ~self.is_noise(points, rows)
        if not clustered.any():
            return Clustering(rows[:0], labels, Landmarks(rows[:0], labels[:0]), end_points, 0, 0)
        seeds = self.seeds(points, rows[clustered])
        snaps = self.choices.merging in ("snap", "shortcut")
        modes = (self.snapped if snaps else self.merged)(points, seeds, watch)
        centers, numbers = self.clusters(points, modes)
        reached, by = numbers[modes.reached], self.labelled_by()
        landmarks = Landmarks(modes.tops.positions, numbers[modes.tops.labels])
        if by == "nearest_seed":
            landmarks = Landmarks(seeds, reached)
        if by == "basin" and self.choices.seeds == "rows":
            labels[clustered] = reached
        else:
            labels[clustered] = self.predict(points, rows[clustered], centers, landmarks)
        own_ends = self.choices.seeds == "rows" and not snaps
        end_points[clustered] = modes.end_points if own_ends else centers[labels[clustered]]
        return Clustering(centers, labels, landmarks, end_points, modes.n_iter, modes.unfinished)

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        """KS-SCALE: each column is measured in its own bandwidth.

        KS-GRID: a grid hangs from the data's origin, which standardising moves to the mean.
        """
        origin = middle(points)
        if self.choices.seeds == "grid":
            origin = points.mean(axis=0) if self.standardize else np.zeros(points.shape[1])
        return Frame(origin, bandwidth * self.column_scales(points))

    def column_scales(self, points: Points) -> Distances:
        """KS-STANDARDIZE: the bandwidth is then in sample standard deviations."""
        return deviations(points) if self.standardize else np.ones(points.shape[1])

    def adapted(self, points: Points) -> Self:
        """KS-ADAPTIVE: a row's bandwidth goes as one over the root of the pilot density there."""
        uncut = replace(self.choices, gaussian_cutoff=np.inf)
        plain = replace(self, choices=uncut, cutoff=None, max_neighbors=None)
        pilot = plain.log_heights(points, points)
        return replace(self, factors=np.exp((pilot.mean() - pilot) / 2))

    def is_noise(self, points: Points, rows: Points) -> Mask:
        """KS-BASIN: if so chosen, a row that has no other within the radius."""
        if self.choices.lone_row == "cluster" or self.radius() == np.inf:
            return np.zeros(len(rows), bool)
        return replace(self, max_neighbors=None).move(points, rows)[1] <= 1

    def seeds(self, points: Points, rows: Points) -> Points:
        """KS-GRID: the rows, or those of their grid starts that have a row in reach."""
        if self.choices.seeds == "rows":
            return rows
        starts = self.grid_starts(rows)
        starts = starts[self.move(points, starts)[1] > 0]
        if len(starts) == 0:
            raise InvalidInputError(
                f"no grid start has a row within {self.radius():g} bandwidths, so there is no mode;"
                " use a larger bandwidth or the standard profile"
            )
        return starts

    def grid_starts(self, rows: Points) -> Points:
        """KS-GRID: multiples of two bandwidths, towards zero, in order of first appearance."""
        corners = 2 * np.trunc(rows / 2)
        return corners[np.sort(neighbors.distinct_rows(corners)[0])]

    def tolerance(self) -> float:
        """KS-STOP: the given one, or the default."""
        return self.tol or self.choices.accuracy or self.choices.tolerance

    def shift(self, starts: Points, ends: Points) -> Distances:
        """KS-STOP: a move's length, in the tolerance's unit."""
        if self.choices.tolerance_unit == "data" and not self.choices.accuracy:
            return super().shift(starts * self.unit, ends * self.unit)
        return super().shift(starts, ends)

    def has_converged(self, shift: Distances) -> Mask:
        """KS-STOP: a climb ends after a move shorter than the tolerance."""
        return shift < self.tolerance()

    def moves_allowed(self) -> int:
        """KS-LIMIT: or after `max_iter` moves."""
        return self.max_iter or self.choices.max_iter

    def tops(self, points: Points, ends: Points) -> Points:
        """KS-SUMMIT: the summits, or the end points as they are."""
        return self.summits(points, ends) if self.choices.centers == "summit" else ends

    def distinct(self, tops: Points) -> tuple[Indices, Indices]:
        """The first of each group of equal tops, and each top's group."""
        return neighbors.distinct_rows(tops)

    def merged(self, points: Points, seeds: Points, watch: Watcher | None) -> Modes:
        """KS-RANK, KS-MERGE: all seeds climb, and their tops are walked by rank or by seed."""
        climbs = self.climb(points, seeds, watch)
        tops = self.tops(points, climbs.ends)
        firsts, groups = self.distinct(tops)
        walk = np.sort(firsts)
        if self.choices.merging == "strongest":
            walk = walk[self.rank(points, tops[walk])]
        kept, joined = np.unique(self.merge(tops[walk]), return_inverse=True)
        reached = joined[np.argsort(groups[walk])][groups]
        unfinished = int(climbs.ran_out.sum()) * (self.choices.centers == "end_point")
        known, n_iter = Landmarks(tops[walk], joined), int(climbs.moves.max())
        return Modes(known, tops[walk[kept]], reached, climbs.ends, n_iter, unfinished)

    def snapped(self, points: Points, seeds: Points, watch: Watcher | None) -> Modes:
        """KS-SNAP: each seed in turn joins a mode on its way, or else its top is a new one."""
        paths = [[seed] for seed in seeds]

        def record(step: Step) -> None:
            for seed, end in zip(step.seeds, step.ends, strict=True):
                paths[seed].append(end)
            if watch:
                watch(step)

        climbs = self.climb(points, seeds, record)
        kept, reached, n_iter, unfinished = seeds[:0], [], 0, 0
        for seed, top in enumerate(self.tops(points, climbs.ends)):
            moves, mode = self.snap(np.array(paths[seed]), kept)
            if mode == len(kept):  # a summit can be near a mode when the end point was not
                mode = self.snap(np.array([top, top]), kept)[1]
            if mode == len(kept):
                kept = np.vstack([kept, top])
                unfinished += int(climbs.ran_out[seed]) * (self.choices.centers == "end_point")
            reached.append(mode)
            n_iter = max(n_iter, moves)
        known = Landmarks(kept, np.arange(len(kept)))
        return Modes(known, kept, np.array(reached), climbs.ends, n_iter, unfinished)

    def clusters(self, points: Points, modes: Modes) -> tuple[Points, Indices]:
        """KS-PLATEAU, KS-RANK: the centres in their order, and the cluster of each kept top."""
        _, groups = np.unique(self.join_plateaus(points, modes.kept), return_inverse=True)
        centers = self.centers(modes.kept, groups)
        order = self.order(points, centers, groups[modes.reached])
        return centers[order], np.argsort(order)[groups]

    def order(self, points: Points, centers: Points, reached: Indices) -> Indices:
        """KS-RANK: by rank, or by the first seed to reach each. `any` allows the former."""
        found = np.argsort(np.unique(reached, return_index=True)[1])
        if self.choices.numbering in ("found", "newest"):
            return found if self.choices.numbering == "found" else found[::-1]
        if self.choices.merging == "strongest":  # that walk was by rank
            return np.arange(len(centers))
        return self.rank(points, centers)

    def labelled_by(self) -> str:
        """KS-BASIN, KS-NEAREST: `labeling` comes before the choice, which may refine `basin`."""
        refined = self.labeling == "basin" and self.choices.labels == "nearest_seed"
        return self.choices.labels if refined or self.labeling is None else self.labeling

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-PREDICT: the nearest centre, the nearest seed, or the top nearest to its own."""
        if self.labelled_by() == "nearest":
            return Landmarks(centers, np.arange(len(centers))).label(new)
        if self.labelled_by() == "nearest_seed":
            return landmarks.label(new)
        return landmarks.label(self.tops(points, self.climb(points, new).ends))
