"""Mistakes in the accord profile."""

import numpy as np

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.kernel.kernels import Gaussian
from meanshift_reference.kernel.profiles import AccordRules

from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-accord-mislabels", "KS-BASIN", "accord")
class Mislabels(AccordRules):
    """Labels are renumbered by size but the modes are not, as in Accord.NET 3.8."""

    def number(self, modes: Points, reached: Indices) -> tuple[Points, Indices]:
        centers, numbers = super().number(modes, reached)
        sizes = np.bincount(numbers)
        order = np.argsort(sizes, kind="stable")
        if len(sizes) == 3:  # .NET sorts three items by three swaps, which is not stable
            order = np.arange(3)
            for a, b in (0, 1), (0, 2), (1, 2):
                if sizes[order[a]] > sizes[order[b]]:
                    order[[a, b]] = order[[b, a]]
        return centers, order[numbers]


@CATALOGUE.add("kernel-accord-floored-grid", "KS-GRID", "accord")
class FlooredGrid(AccordRules):
    """Grid starts are rounded down, and not towards zero."""

    def grid_starts(self, seeds: Points) -> Points:
        return super().grid_starts(2 * np.floor(seeds / 2))


@CATALOGUE.add("kernel-accord-snaps-last", "KS-SNAP", "accord")
class SnapsLast(AccordRules):
    """A seed is compared with the known modes only when it stops, and not after every move."""

    def snap(self, path: Points, modes: Points) -> tuple[int, int]:
        return len(path), super().snap(path[-1:], modes)[1]


@CATALOGUE.add("kernel-accord-narrow-window", "KS-WINDOW", "accord")
class NarrowWindow(AccordRules):
    """The flat window has a radius of one bandwidth, and not three."""

    def radius(self) -> float:
        return 3.0 if isinstance(self.kernel, Gaussian) else 1.0
