"""Mistakes in grid starts and snapping, as the accord profile has them."""

import numpy as np

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.kernel.chosen import ChosenRules
from meanshift_reference.kernel.kernels import Gaussian
from meanshift_reference.kernel.rules import Modes, Rules

from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-accord-mislabels", "KS-BASIN", "accord")
class Mislabels(Rules):
    """Labels are renumbered by size but the modes are not, as in Accord.NET 3.8."""

    def clusters(self, points: Points, modes: Modes) -> tuple[Points, Indices]:
        centers, numbers = super().clusters(points, modes)
        sizes = np.bincount(numbers[modes.reached])
        order = np.argsort(sizes, kind="stable")
        if len(sizes) == 3:  # .NET sorts three items by three swaps, which is not stable
            order = np.arange(3)
            for a, b in (0, 1), (0, 2), (1, 2):
                if sizes[order[a]] > sizes[order[b]]:
                    order[[a, b]] = order[[b, a]]
        return centers, order[numbers]


@CATALOGUE.add("kernel-accord-floored-grid", "KS-GRID", "accord", defensible=True)
class FlooredGrid(ChosenRules):
    """Grid starts are rounded down, and not towards zero."""

    def grid_starts(self, rows: Points) -> Points:
        return super().grid_starts(2 * np.floor(rows / 2))


@CATALOGUE.add("kernel-accord-snaps-last", "KS-SNAP", "accord", defensible=True)
class SnapsLast(ChosenRules):
    """A seed is compared with the known modes only when it stops, and not after every move."""

    def snap(self, path: Points, modes: Points) -> tuple[int, int]:
        return len(path) - 1, super().snap(path[-2:], modes)[1]


@CATALOGUE.add("kernel-accord-narrow-window", "KS-WINDOW", "accord", defensible=True)
class NarrowWindow(Rules):
    """The flat window has a radius of one bandwidth, and not three."""

    def radius(self) -> float:
        return super().radius() if isinstance(self.kernel, Gaussian) else min(super().radius(), 1)
