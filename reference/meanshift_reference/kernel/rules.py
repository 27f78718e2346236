"""Kernel mean shift in the `standard` profile, one method a clause.

But for `frame`, every method takes and gives lengths in bandwidths.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..climbing import Climber, Watcher
from ..fast import neighbors
from .frame import Frame, deviations, middle
from .kernels import KERNELS, Kernel
from .merging import Merging
from .summits import Summits, places


class Landmarks(NamedTuple):
    """Places whose cluster is known."""

    positions: Points
    labels: Indices

    def label(self, positions: Points) -> Indices:
        return self.labels[neighbors.nearest(self.positions, positions)[0]]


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
    max_iter: int = 300
    tol: float | None = None
    labeling: str = "basin"
    standardize: bool = False

    kernels: ClassVar[dict[str, Kernel]] = KERNELS
    lacks: ClassVar[tuple[str, ...]] = ()  # parameters that the profile refuses

    def fit(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Clustering:
        """The seeds are the rows, or in a hierarchy the centres of the level below."""
        climbs = self.climb(points, seeds, watch)
        summits, reached = self.summits(points, climbs.ends)
        centers, landmarks = self.modes(points, summits)
        labels = self.label(seeds, summits, centers, landmarks)
        n_iter, unfinished = int(climbs.moves.max()), int((~reached).sum())
        return Clustering(centers, labels, landmarks, climbs.ends, n_iter, unfinished)

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        """KS-SCALE: each column is measured in its own bandwidth."""
        return Frame(middle(points), bandwidth * self.column_scales(points))

    def column_scales(self, points: Points) -> Distances:
        """KS-STANDARDIZE: the bandwidth is then in sample standard deviations."""
        return deviations(points) if self.standardize else np.ones(points.shape[1])

    def adapted(self, points: Points) -> Self:
        """KS-ADAPTIVE: a row's bandwidth goes as one over the root of the pilot density there."""
        pilot = replace(self, cutoff=None, max_neighbors=None).log_heights(points, points)
        return replace(self, factors=np.exp((pilot.mean() - pilot) / 2))

    def tolerance(self) -> float:
        """KS-STOP: in bandwidths, and by default a thousandth of one."""
        return 1e-3 if self.tol is None else self.tol

    def has_converged(self, shift: Distances) -> Mask:
        """KS-STOP: a climb ends after a move shorter than the tolerance."""
        return shift < self.tolerance()

    def moves_allowed(self) -> int:
        """KS-LIMIT: or after `max_iter` moves."""
        return self.max_iter

    def modes(self, points: Points, summits: Points) -> tuple[Points, Landmarks]:
        """KS-RANK, KS-MERGE, KS-PLATEAU: the centres, and the cluster of each distinct summit."""
        distinct = summits[np.sort(places(summits)[0])]
        ranked = distinct[self.rank(points, distinct)]
        kept, joined = np.unique(self.merge(ranked), return_inverse=True)
        _, numbers = np.unique(self.join_plateaus(points, ranked[kept]), return_inverse=True)
        return self.centers(ranked[kept], numbers), Landmarks(ranked, numbers[joined])

    def label(
        self, seeds: Points, summits: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-BASIN, KS-NEAREST: the mode that a seed climbs to, or the one nearest to it."""
        if self.labeling == "nearest":
            return neighbors.nearest(centers, seeds)[0]
        return landmarks.label(summits)

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-PREDICT: a new row climbs the fitted density, and joins the nearest known summit."""
        if self.labeling == "nearest":
            return self.label(new, new, centers, landmarks)
        return landmarks.label(self.summits(points, self.climb(points, new).ends)[0])
