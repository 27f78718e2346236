"""Kernel mean shift with the same results in less time. Tests hold it to the literal rules."""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..kernel.chosen import ChosenRules
from ..kernel.density import NEAR
from ..kernel.summits import PROBE, given_up
from . import neighbors
from .geometry import FastGeometry

FAR = 9.4  # sigmas: where some row is NEAR, those beyond this weigh under 1e-18 of it
SAME_PLACE = 2.0**-30
MOST_STRIDES = 10_000
MOST_DOUBLINGS = 52


class FastRules(FastGeometry, ChosenRules):
    def blocks(self, points: Points, positions: Points, reach: float) -> Iterator[neighbors.Block]:
        """Rows that are too light to change a bit of a sum are not searched."""
        near, far = NEAR / self.kernel.sigmas, FAR / self.kernel.sigmas
        if self.factors is not None or reach <= far or len(points) * len(positions) <= 100_000:
            yield from super().blocks(points, positions, reach)
            return
        is_near = neighbors.nearest(points, positions)[1] <= near * near
        for which, within in (np.flatnonzero(is_near), far), (np.flatnonzero(~is_near), reach):
            for block in super().blocks(points, positions[which], within):
                yield block._replace(positions=which[block.positions])

    def capped(self, u: Distances, rows: Indices, d: int) -> Mask:
        """The cost of the last row that is kept decides, so the rest need no sorting."""
        if self.max_neighbors is None or self.max_neighbors >= len(rows):
            return np.ones(u.shape, bool)
        costs = self.cost(u, rows, d)
        last = np.partition(costs, self.max_neighbors - 1, axis=1)[:, [self.max_neighbors - 1]]
        kept = costs <= last
        spare = np.count_nonzero(kept, axis=1) - self.max_neighbors
        if len(over := np.flatnonzero(spare)):
            tied = costs[over] == last[over]
            from_the_end = tied[:, ::-1].cumsum(axis=1)[:, ::-1]
            kept[over] &= ~tied | (from_the_end > spare[over, None])
        return kept

    def summits(self, points: Points, ends: Points) -> Points:
        return super().summits(points, self.gathered(points, ends))

    def distinct_summits(self, summits: Points) -> tuple[Indices, Indices]:
        """Summits that differ only by rounding are ranked and merged as one."""
        return places(summits) if self.choices.centers == "summit" else self.distinct(summits)

    def higher_probe(self, points: Points, positions: Points) -> tuple[Points, Mask]:
        """Seeds that have met are probed once."""
        firsts, groups = places(positions)
        probes, higher = super().higher_probe(points, positions[firsts])
        return probes[groups], higher[groups]

    def gathered(self, points: Points, ends: Points) -> Points:
        """Close end points by a top that pulls firmly go on from one place."""
        if not self.is_smooth() or self.choices.centers == "end_point":
            return ends
        sigmas = self.kernel.sigmas
        firsts, groups = places(ends, 2.0**-7 / sigmas / math.sqrt(ends.shape[1]))
        shifts, matrices = self.response(points, ends[firsts])
        pull = 1 - np.linalg.eigvalsh(matrices)[:, -1]
        firm = (pull > 0.05) & (np.linalg.norm(shifts, axis=1) * sigmas < pull * pull / 8)
        return np.where(firm[groups, None], ends[firsts][groups], ends)

    def limits(self, points: Points, starts: Points) -> Points:
        """KS-SUMMIT by strides, until only rounding is left."""
        positions, last = starts.copy(), np.zeros(starts.shape)
        longest = np.full(len(starts), 2.0**-3 / self.kernel.sigmas if self.is_smooth() else PROBE)
        going = np.arange(len(starts))
        for _ in range(MOST_STRIDES):
            if len(going) == 0:
                return positions
            firsts, groups = places(positions[going])
            leaders = going[firsts]
            strides = self.strides(points, positions[leaders], longest[leaders])[groups]
            positions[going] = positions[leaders][groups] + strides
            longest[going[(strides * last[going]).sum(axis=1) < 0]] /= 2  # it overshot
            last[going] = strides
            going = going[strides.any(axis=1)]
        return given_up(positions, len(going))

    def strides(self, points: Points, positions: Points, longest: Distances) -> Points:
        """Many moves at once: the sum of m, Jm, JJm and so on, for as long as it stays short.

        On a flat top, plain moves would need millions of turns to do the same.
        """
        shifts, matrices = self.response(points, positions)
        rates, axes = np.linalg.eigh(matrices)
        parts = np.einsum("pc,pca->pa", shifts, axes)
        noise = 2.0**-50 * (16 + np.abs(positions).max(axis=1, keepdims=True))
        parts[np.abs(parts) <= noise] = 0
        sums, powers = parts.copy(), rates
        with np.errstate(over="ignore", invalid="ignore"):
            doubling = np.ones(len(positions), bool)
            for _ in range(MOST_DOUBLINGS):
                doubled = np.where(parts == 0, 0, sums * (1 + powers))
                doubling &= np.linalg.norm(doubled, axis=1) <= longest
                doubling &= (doubled != sums).any(axis=1)
                if not doubling.any():
                    break
                sums[doubling], powers = doubled[doubling], powers * powers
        return np.asarray(np.einsum("pa,pca->pc", sums, axes))


def places(positions: Points, side: float = SAME_PLACE) -> tuple[Indices, Indices]:
    """The first of each group of positions that all but coincide, and each position's group."""
    return neighbors.distinct_rows(np.round(positions / side))
