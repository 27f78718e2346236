"""The profiles: each overrides only the clauses where a peer chose differently."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from ..arrays import Distances, Indices, Points
from ..climbing import Step, Watcher
from ..errors import InvalidInputError
from ..fast import neighbors
from .frame import Frame
from .kernels import Gaussian, Kernel, Polynomial
from .rules import Clustering, Landmarks, Rules


class AccordRules(Rules):
    kernels: ClassVar[dict[str, Kernel]] = {
        "uniform": Polynomial(1, support=3),
        "gaussian": Gaussian(),
        "epanechnikov": Polynomial(1, support=3),
    }
    lacks = ("adaptive", "cutoff")

    def fit(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Clustering:
        starts = self.grid_starts(seeds)
        modes: list[Distances] = []
        reached, n_iter, unfinished = np.full(len(starts), -1), 0, 0
        for start, path, converged in self.paths(points, starts, watch):
            moves, mode = self.snap(path, np.reshape(modes, (-1, points.shape[1])))
            if mode == len(modes):
                modes.append(path[-1])
                unfinished += not converged
            reached[start], n_iter = mode, max(n_iter, moves)
        if not modes:
            raise InvalidInputError(
                "no grid start has a row within 3 bandwidths, so there is no mode;"
                " use a larger bandwidth or the standard profile"
            )
        centers, numbers = self.number(np.array(modes), reached[reached >= 0])
        landmarks = Landmarks(starts[reached >= 0], numbers)
        labels = self.predict(points, seeds, centers, landmarks)
        return Clustering(centers, labels, landmarks, centers[labels], n_iter, unfinished)

    def frame(self, points: Points, bandwidth: float | Distances) -> Frame:
        """KS-GRID: the grid is fixed to the origin, which standardising moves to the mean."""
        origin = points.mean(axis=0) if self.standardize else np.zeros(points.shape[1])
        return super().frame(points, bandwidth)._replace(origin=origin)

    def radius(self) -> float:
        """KS-WINDOW: three bandwidths, whatever the kernel."""
        return 3.0

    def moves_allowed(self) -> int:
        """KS-LIMIT: never more than 100."""
        return min(self.max_iter, 100)

    def grid_starts(self, seeds: Points) -> Points:
        """KS-GRID: multiples of two bandwidths, towards zero, in order of first appearance."""
        corners = 2 * np.trunc(seeds / 2)
        return corners[np.sort(neighbors.distinct_rows(corners)[0])]

    def paths(
        self, points: Points, starts: Points, watch: Watcher | None
    ) -> Iterator[tuple[int, Points, bool]]:
        """Each start that moved, its position after every move, and whether it converged."""
        paths: list[list[Distances]] = [[] for _ in starts]

        def record(step: Step) -> None:
            for start, end in zip(step.seeds, step.ends, strict=True):
                paths[start].append(end)
            if watch:
                watch(step)

        ran_out = self.climb(points, starts, record).ran_out
        return ((at, np.array(path), not ran_out[at]) for at, path in enumerate(paths) if path)

    def snap(self, path: Points, modes: Points) -> tuple[int, int]:
        """KS-SNAP: the moves made and the mode reached: the newest nearby one, else a new one."""
        for moves, position in enumerate(path, 1):
            near = np.flatnonzero(np.square(modes - position).sum(axis=1) < 1)
            if len(near):
                return moves, int(near[-1])
        return len(path), len(modes)

    def number(self, modes: Points, reached: Indices) -> tuple[Points, Indices]:
        """KS-RANK: newest first."""
        return modes[::-1], len(modes) - 1 - reached

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        """KS-BASIN, KS-PREDICT: the mode that the nearest start reached."""
        return self.label(new, new, centers, landmarks)


PROFILES: dict[str, type[Rules]] = {"standard": Rules, "accord": AccordRules}
