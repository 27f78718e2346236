"""From the end of a climb to the top of its hill. Every length here is in bandwidths."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Distances, Indices, Mask, Points
from ..fast import neighbors
from .density import Density

PROBE = 2.0**-10
LEAST_GAIN = 2.0**-40
SAME_PLACE = 2.0**-30
MOST_STRIDES = 10_000
MOST_RESTARTS = 100
MOST_DOUBLINGS = 52


@dataclass(frozen=True)
class Summits(Density):
    def summits(self, points: Points, ends: Points) -> tuple[Points, Mask]:
        """KS-SUMMIT, KS-SADDLE: each end point's local maximum, and whether it was reached."""
        tops, reached = self.gathered(points, ends), np.zeros(len(ends), bool)
        pending = np.arange(len(ends))
        for _ in range(MOST_RESTARTS):
            limits, settled = self.limits(points, tops[pending])
            firsts, groups = places(limits)
            higher, found = self.higher_probe(points, limits[firsts])
            tops[pending], reached[pending] = higher[groups], settled & ~found[groups]
            pending = pending[settled & found[groups]]
            if len(pending) == 0:
                break
        return tops, reached

    def gathered(self, points: Points, ends: Points) -> Points:
        """To save work: close end points by a top that pulls firmly go on from one place."""
        if not self.is_smooth():
            return ends.copy()
        firsts, groups = places(ends, 2.0**-7 / math.sqrt(ends.shape[1]))
        shifts, matrices = self.response(points, ends[firsts])
        pull = 1 - np.linalg.eigvalsh(matrices)[:, -1]
        firm = (pull > 0.05) & (np.linalg.norm(shifts, axis=1) < pull * pull / 8)
        return np.where(firm[groups, None], ends[firsts][groups], ends)

    def limits(self, points: Points, starts: Points) -> tuple[Points, Mask]:
        """KS-SUMMIT: where endless moves would lead, and whether that was found."""
        positions, last = starts.copy(), np.zeros(starts.shape)
        longest = np.full(len(starts), 2.0**-3 if self.is_smooth() else PROBE)
        going = np.arange(len(starts))
        for _ in range(MOST_STRIDES):
            if len(going) == 0:
                break
            firsts, groups = places(positions[going])
            leaders = going[firsts]
            strides = self.strides(points, positions[leaders], longest[leaders])[groups]
            positions[going] = positions[leaders][groups] + strides
            longest[going[(strides * last[going]).sum(axis=1) < 0]] /= 2  # it overshot
            last[going] = strides
            going = going[strides.any(axis=1)]
        return positions, ~np.isin(np.arange(len(starts)), going)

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

    def higher_probe(self, points: Points, positions: Points) -> tuple[Points, Mask]:
        """KS-SADDLE: the first probe that is higher, else the position; and which it was."""
        result, found = positions.copy(), np.zeros(len(positions), bool)
        to_beat = self.log_heights(points, positions) + LEAST_GAIN
        for direction in self.probe_directions(points, positions):
            for probes in positions + PROBE * direction, positions - PROBE * direction:
                higher = ~found & (self.log_heights(points, probes) > to_beat)
                result[higher], found = probes[higher], found | higher
        return result, found

    def probe_directions(self, points: Points, positions: Points) -> list[Points]:
        """KS-SADDLE: the leading eigenvector of J; then, if the density has creases, each axis."""
        rates, axes = np.linalg.eigh(self.response(points, positions)[1])
        leading = axes[:, :, -1] * (rates[:, -1:] > 0.5)
        first = (np.abs(leading) > PROBE).argmax(axis=1)
        leading *= np.sign(leading[np.arange(len(leading)), first])[:, None]
        return [leading] if self.is_smooth() else [leading, *np.eye(positions.shape[1])]


def places(positions: Points, side: float = SAME_PLACE) -> tuple[Indices, Indices]:
    """The first of each group of positions that all but coincide, and each position's group."""
    return neighbors.distinct_rows(np.round(positions / side))
