"""Kernel mean shift under any profile: each departure from the standard rules, by clause.

A seed's *top* is its summit, or its end point if the choices go no further.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..choices.kernel import KernelChoices
from ..climbing import Climbs, Step, Watcher
from ..errors import InvalidInputError
from .frame import Frame
from .kernels import KERNELS, Gaussian, Kernel, Polynomial
from .rules import Clustering, Landmarks, Modes, Rules

NOISE = -1


class OpenPolynomial(Polynomial):
    def weight(self, u: Distances) -> Distances:
        """KS-WINDOW: a row at exactly the support has no weight."""
        return np.where(u < self.support**2, super().weight(u), 0.0)


def kernels_of(choices: KernelChoices) -> dict[str, Kernel]:
    """KS-KERNEL: the kernels that these choices accept, by name."""
    flat = (OpenPolynomial if choices.flat_edge == "open" else Polynomial)(1, choices.flat_support)
    kernels = KERNELS | {"uniform": flat, "gaussian": Gaussian(choices.sigmas)}
    kernels["epanechnikov"] = flat if choices.epanechnikov == "flat" else KERNELS["biweight"]
    if not choices.takes_biweight:
        del kernels["biweight"]
    return kernels


@dataclass(frozen=True)
class ChosenRules(Rules):
    choices: KernelChoices = field(default_factory=KernelChoices)

    def fit(self, points: Points, rows: Points, watch: Watcher | None = None) -> Clustering:
        """KS-BASIN, KS-GRID: the seeds are clustered, and they need not be the rows."""
        labels, end_points = np.full(len(rows), NOISE), rows.copy()
        clustered = ~self.is_noise(points, rows)
        if not clustered.any():
            return Clustering(rows[:0], labels, Landmarks(rows[:0], labels[:0]), end_points, 0, 0)
        seeds = self.seeds(points, rows[clustered])
        found = super().fit(points, seeds, watch)
        rows_climbed, by_seed = self.choices.seeds == "rows", self.labelled_by() == "nearest_seed"
        landmarks = Landmarks(seeds, found.labels) if by_seed else found.landmarks
        if rows_climbed and not by_seed:
            labels[clustered] = found.labels
        else:
            labels[clustered] = self.predict(points, rows[clustered], found.centers, landmarks)
        if rows_climbed and not self.snaps():
            end_points[clustered] = found.end_points
        else:
            end_points[clustered] = found.centers[labels[clustered]]
        return replace(found, labels=labels, landmarks=landmarks, end_points=end_points)

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        """KS-GRID: a grid hangs from the data's origin, which standardising moves to the mean."""
        frame = super().frame(points, bandwidth)
        if self.choices.seeds == "rows":
            return frame
        origin = points.mean(axis=0) if self.standardize else np.zeros(points.shape[1])
        return frame._replace(origin=origin)

    def radius(self) -> float:
        """KS-WINDOW: the Gaussian may have a cut-off of its own."""
        if isinstance(self.kernel, Gaussian):
            return min(super().radius(), self.choices.gaussian_cutoff)
        return super().radius()

    def uncut(self) -> Self:
        """KS-ADAPTIVE: the pilot density lacks that cut-off too."""
        return replace(super().uncut(), choices=replace(self.choices, gaussian_cutoff=math.inf))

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
        return corners[np.sort(self.distinct(corners)[0])]

    def tolerance(self) -> float:
        """KS-STOP: the default may differ."""
        if self.tol:
            return super().tolerance()
        return self.choices.accuracy or self.choices.tolerance

    def shift(self, starts: Points, ends: Points) -> Distances:
        """KS-STOP: a move may be measured in the data's units."""
        if self.choices.tolerance_unit == "data" and not self.choices.accuracy:
            return super().shift(starts * self.unit, ends * self.unit)
        return super().shift(starts, ends)

    def moves_allowed(self) -> int:
        """KS-LIMIT: the default may differ."""
        return super().moves_allowed() if self.max_iter else self.choices.max_iter

    def summits(self, points: Points, ends: Points) -> Points:
        """KS-SUMMIT, KS-SADDLE: a top may be the end point itself, or may be a saddle."""
        if self.choices.centers == "end_point":
            return ends
        if not self.choices.leaves_saddles:
            return self.limits(points, ends)
        return super().summits(points, ends)

    def snaps(self) -> bool:
        return self.choices.merging in ("snap", "shortcut")

    def modes(self, points: Points, seeds: Points, watch: Watcher | None) -> Modes:
        """KS-SNAP: a seed may be compared with the known modes on its way."""
        if self.snaps():
            return self.snapped(points, seeds, watch)
        return super().modes(points, seeds, watch)

    def merged(self, points: Points, climbs: Climbs) -> Modes:
        """KS-LIMIT: where an end point is the top, the limit can keep a seed from its mode."""
        modes = super().merged(points, climbs)
        if self.choices.centers == "end_point":
            return modes._replace(unfinished=int(climbs.ran_out.sum()))
        return modes

    def merge_order(self, points: Points, summits: Points) -> Indices:
        """KS-MERGE: the tops may be walked in the seeds' order."""
        if self.choices.merging == "first":
            return np.arange(len(summits))
        return super().merge_order(points, summits)

    def merge_radius(self) -> float:
        """KS-MERGE: the radius may differ, and a window's edge may leave it as it is."""
        if self.is_smooth() or not self.choices.merges_ripples:
            return self.choices.merge_radius
        return super().merge_radius()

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
        for seed, top in enumerate(self.summits(points, climbs.ends)):
            moves, mode = self.snap(np.array(paths[seed]), kept)
            if mode == len(kept):  # a summit can be near a mode when the end point was not
                mode = self.snap(np.array([top, top]), kept)[1]
            if mode == len(kept):
                kept = np.vstack([kept, top])
                if climbs.ran_out[seed] and self.choices.centers == "end_point":
                    unfinished += 1
            reached.append(mode)
            n_iter = max(n_iter, moves)
        known = Landmarks(kept, np.arange(len(kept)))
        return Modes(known, kept, np.array(reached), climbs.ends, n_iter, unfinished)

    def snap(self, path: Points, modes: Points) -> tuple[int, int]:
        """KS-SNAP: the moves made and the mode reached: a known one nearby, else a new one."""
        for moves in range(1, len(path)):
            apart = np.linalg.norm(modes - path[moves], axis=1)
            if self.choices.merging == "shortcut":
                half_move = np.linalg.norm(path[moves] - path[moves - 1]) / 2
                if (apart < max(self.merge_radius(), float(half_move))).any():
                    return moves, int(apart.argmin())
            elif len(near := np.flatnonzero(apart < self.merge_radius())):
                return moves, int(near[-1])
        return len(path) - 1, len(modes)

    def join_plateaus(self, points: Points, kept: Points) -> Indices:
        """KS-PLATEAU: a level top may stay many modes."""
        if self.choices.joins_plateaus and self.choices.centers == "summit":
            return super().join_plateaus(points, kept)
        return np.arange(len(kept))

    def clusters(self, points: Points, modes: Modes) -> tuple[Points, Indices]:
        """KS-RANK: the centres may be numbered in another order."""
        centers, numbers = super().clusters(points, modes)
        order = self.order(points, centers, numbers[modes.reached])
        return centers[order], np.argsort(order)[numbers]

    def order(self, points: Points, centers: Points, reached: Indices) -> Indices:
        """KS-RANK: by rank, or by the first seed to reach each. `any` allows the former."""
        if self.choices.numbering in ("found", "newest"):
            found = np.argsort(np.unique(reached, return_index=True)[1])
            return found if self.choices.numbering == "found" else found[::-1]
        if self.choices.merging == "strongest":  # that walk was by rank
            return np.arange(len(centers))
        return self.rank(points, centers)

    def labelled_by(self) -> str:
        """KS-BASIN, KS-NEAREST: `labeling` comes before the choice, which may refine `basin`."""
        refined = self.labeling == "basin" and self.choices.labels == "nearest_seed"
        return self.choices.labels if refined or self.labeling is None else super().labelled_by()

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-PREDICT: there may be no centre, and a row may take its nearest seed's label."""
        if len(centers) == 0:
            return np.full(len(new), NOISE)
        if self.labelled_by() == "nearest_seed":
            return landmarks.labels[self.nearest(landmarks.positions, new)[0]]
        return super().predict(points, new, centers, landmarks)
