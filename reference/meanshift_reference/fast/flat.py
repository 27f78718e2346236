"""Flat mean shift without its tables of all pairs. A test holds it to the literal rules."""

from functools import cached_property

import numpy as np

from ..arrays import Counts, Points
from ..flat.chosen import ChosenEstimateRules, ChosenRules
from ..flat.rules import Modes
from . import neighbors
from .geometry import FastGeometry


class FastRules(FastGeometry, ChosenRules):
    @cached_property
    def _memory(self) -> neighbors.Memory:
        return neighbors.Memory()

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        return neighbors.window_means(
            points, positions, self.bandwidth, self.in_window, self._memory
        )

    def suppress(self, ranked: Modes) -> Points:
        around = self.search(ranked.positions)
        kept, discarded = [], np.zeros(len(ranked.positions), bool)
        for mode in range(len(discarded)):
            if not discarded[mode]:
                kept.append(mode)
                others, squared = around(mode, self.bandwidth)
                discarded[others[self.suppresses(squared)]] = True
        return ranked.positions[kept]


class FastEstimateRules(FastGeometry, ChosenEstimateRules):
    pass
