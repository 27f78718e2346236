"""Kernel mean shift in the standard profile, one method a clause.

The move is in `density.py`, the way from its end to a summit in `summits.py`, and what makes two
summits one mode in `merging.py`. Where other profiles differ, `chosen.py` overrides a method.
But for `frame`, every method takes and gives lengths in bandwidths.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..climbing import Climber, Climbs, Watcher
from .frame import Frame, deviations, middle
from .merging import Merging
from .summits import Summits


class Landmarks(NamedTuple):
    """Places whose cluster is known."""

    positions: Points
    labels: Indices


class Modes(NamedTuple):
    """What the climbs found, before plateaus are joined."""

    summits: Landmarks  # each with the index of the kept one that it joined
    kept: Points
    reached: Indices  # each seed's kept summit
    end_points: Points
    n_iter: int
    unfinished: int = 0  # seeds that the limit kept from their modes


@dataclass(frozen=True)
class Clustering:
    centers: Points
    labels: Indices
    landmarks: Landmarks
    end_points: Points
    n_iter: int
    unfinished: int


@dataclass(frozen=True)
class Rules(Summits, Merging, Climber):
    """A parameter that is `None` was not given."""

    max_iter: int | None = None
    tol: float | None = None
    labeling: str | None = None
    standardize: bool = False
    unit: Distances | float = 1.0  # a bandwidth, in the data's units

    def fit(self, points: Points, rows: Points, watch: Watcher | None = None) -> Clustering:
        """The algorithm. `rows` are the points, or in a hierarchy the lower level's centres."""
        modes = self.modes(points, rows, watch)
        centers, numbers = self.clusters(points, modes)
        landmarks = Landmarks(modes.summits.positions, numbers[modes.summits.labels])
        if self.labelled_by() == "nearest":
            labels = self.predict(points, rows, centers, landmarks)
        else:
            labels = numbers[modes.reached]
        return Clustering(
            centers, labels, landmarks, modes.end_points, modes.n_iter, modes.unfinished
        )

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        """KS-SCALE: each column is measured in its own bandwidth."""
        return Frame(middle(points), bandwidth * self.column_scales(points))

    def column_scales(self, points: Points) -> Distances:
        """KS-STANDARDIZE: the bandwidth is then in sample standard deviations."""
        return deviations(points) if self.standardize else np.ones(points.shape[1])

    def adapted(self, points: Points) -> Self:
        """KS-ADAPTIVE: a row's bandwidth goes as one over the root of the pilot density there."""
        pilot = self.uncut().log_heights(points, points)
        return replace(self, factors=np.exp((pilot.mean() - pilot) / 2))

    def uncut(self) -> Self:
        """KS-ADAPTIVE: the pilot density has no cut-off and no cap."""
        return replace(self, cutoff=None, max_neighbors=None)

    def tolerance(self) -> float:
        """KS-STOP: the given one, or a thousandth of a bandwidth."""
        return self.tol or 1e-3

    def has_converged(self, shift: Distances) -> Mask:
        """KS-STOP: a climb ends after a move shorter than the tolerance."""
        return shift < self.tolerance()

    def moves_allowed(self) -> int:
        """KS-LIMIT: or after `max_iter` moves."""
        return self.max_iter or 300

    def modes(self, points: Points, seeds: Points, watch: Watcher | None) -> Modes:
        """Every seed climbs to its end, and only then are any compared."""
        return self.merged(points, self.climb(points, seeds, watch))

    def merged(self, points: Points, climbs: Climbs) -> Modes:
        """KS-SUMMIT, KS-MERGE: each climb's summit joins the first kept one that is near."""
        summits = self.summits(points, climbs.ends)
        firsts, groups = self.distinct_summits(summits)
        walk = np.sort(firsts)
        walk = walk[self.merge_order(points, summits[walk])]
        kept, joined = np.unique(self.merge(summits[walk]), return_inverse=True)
        reached = joined[np.argsort(groups[walk])][groups]
        known, n_iter = Landmarks(summits[walk], joined), int(climbs.moves.max())
        return Modes(known, summits[walk[kept]], reached, climbs.ends, n_iter)

    def distinct_summits(self, summits: Points) -> tuple[Indices, Indices]:
        """KS-MERGE: equal summits are walked once."""
        return self.distinct(summits)

    def merge_order(self, points: Points, summits: Points) -> Indices:
        """KS-MERGE: the summits are walked by rank."""
        return self.rank(points, summits)

    def clusters(self, points: Points, modes: Modes) -> tuple[Points, Indices]:
        """KS-PLATEAU, KS-RANK: the centres, still by rank, and the cluster of each kept summit."""
        _, numbers = np.unique(self.join_plateaus(points, modes.kept), return_inverse=True)
        return self.centers(modes.kept, numbers), numbers

    def labelled_by(self) -> str:
        """KS-BASIN, KS-NEAREST: the mode that a row climbs to, unless the nearest is asked for."""
        return self.labeling or "basin"

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-PREDICT: the nearest centre, or that of the known summit nearest to the row's own."""
        if self.labelled_by() == "nearest":
            return self.nearest(centers, new)[0]
        summits = self.summits(points, self.climb(points, new).ends)
        return landmarks.labels[self.nearest(landmarks.positions, summits)[0]]
