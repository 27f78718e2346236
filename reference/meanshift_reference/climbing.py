"""The climb that every kind of mean shift shares: move all seeds until each one stops."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Counts, Distances, Indices, Mask, Points


@dataclass(frozen=True)
class Step:
    """One move of every seed that was still climbing and had a window."""

    seeds: Indices
    starts: Points
    ends: Points
    window_sizes: Counts
    converged: Mask


@dataclass(frozen=True)
class Climbs:
    """How each seed's climb ended."""

    ends: Points
    last_window_sizes: Counts  # 0 for a seed that never moved
    moves: Counts
    ran_out: Mask


Watcher = Callable[[Step], None]


class Climber(ABC):
    @abstractmethod
    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        """Where each position goes next, and the size of the window that sends it there."""

    @abstractmethod
    def has_converged(self, shift: Distances) -> Mask:
        """Whether a move of this length is a seed's last."""

    @abstractmethod
    def moves_allowed(self) -> int:
        """The most moves that one seed may make."""

    def steps(self, points: Points, seeds: Points) -> Iterator[Step]:
        """MS-MOVE, MS-EMPTY, MS-STOP, MS-LIMIT: the paths of all seeds, a move at a time."""
        climbing, positions = np.arange(len(seeds)), seeds
        for _ in range(self.moves_allowed()):
            if len(climbing) == 0:
                return
            means, sizes = self.move(points, positions)
            moved = sizes > 0
            climbing, starts, ends = climbing[moved], positions[moved], means[moved]
            converged = self.has_converged(self.shift(starts, ends))
            yield Step(climbing, starts, ends, sizes[moved], converged)
            climbing, positions = climbing[~converged], ends[~converged]

    def shift(self, starts: Points, ends: Points) -> Distances:
        """The length of each move; `hypot` cannot underflow, however small the tolerance."""
        return np.asarray(np.hypot.reduce(ends - starts, axis=1, initial=0.0))

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        """Follow the paths, keeping only how they end. `watch` sees every step."""
        ends = seeds.copy()
        sizes, moves = np.zeros(len(seeds), np.intp), np.zeros(len(seeds), np.intp)
        converged = np.zeros(len(seeds), bool)
        for step in self.steps(points, seeds):
            ends[step.seeds], sizes[step.seeds] = step.ends, step.window_sizes
            converged[step.seeds] = step.converged
            moves[step.seeds] += 1
            if watch:
                watch(step)
        return Climbs(ends, sizes, moves, ~converged & (moves == self.moves_allowed()))
