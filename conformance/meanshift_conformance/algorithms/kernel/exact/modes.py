"""From seeds to clusters, in the `standard` profile."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from ....exact.admitting import Undecided
from .climbing import FLAT_TOP, LOOSEST, PROBE, RISE, SETTLED, Climb, Summit, Summits, climb
from .density import Density, Position
from .kernels import GAUSSIAN
from .numbers import UNIT_ROUNDOFF, Vector, along, decide, distance, mean, minus, mp

TIE = 1e-9
NEAR = 2.0**-7
LEVEL = 1e-6


class Clustering(NamedTuple):
    """`label_of` gives the cluster of a seed or a new row, by its basin."""

    centers: list[Position]
    bound: float
    climbs: list[Climb]
    label_of: Callable[[Position], int]


def nearest(
    density: Density, at: Position, places: Sequence[Position], labels: Sequence[int]
) -> int:
    """The label of the nearest place, the first on a tie."""
    measured = [density.apart(at, place) for place in places]
    best = min(range(len(places)), key=lambda place: measured[place][0])
    least, least_bound = measured[best]
    for (r, bound), label in zip(measured, labels, strict=True):
        if label != labels[best]:
            decide("the nearest of two", r - least, bound + least_bound)
    return labels[best]


def cluster(density: Density, seeds: list[Position], tol: float, max_iter: int) -> Clustering:
    """A flat top has no sharp summit. It is decided if the earliest and latest stops agree."""
    climbs = {seed: climb(density, seed, tol, max_iter) for seed in dict.fromkeys(seeds)}
    late = _Modes(density, climbs, tol, max_iter, SETTLED)
    if late.has_flat_top:
        early = _Modes(density, climbs, tol, max_iter, RISE / PROBE)
        if any(early.label_of(seed) != late.label_of(seed) for seed in climbs) or any(
            distance(a.y, b.y) > LOOSEST / 4
            for a, b in zip(early.centers, late.centers, strict=True)
        ):
            raise Undecided("the answer depends on where the moves stop on a flat top")
    errors = [summit.at.error for summit in late.ranking]
    bound = max(*errors, *(2 * one.largest_error for one in climbs.values()))
    return Clustering(late.centers, bound, [climbs[seed] for seed in seeds], late.label_of)


class _Modes:
    def __init__(
        self,
        density: Density,
        climbs: dict[Position, Climb],
        tol: float,
        max_iter: int,
        level: float,
    ) -> None:
        self.density, self.tol, self.max_iter = density, tol, max_iter
        self.summits = Summits(density, level)
        self.reached = {seed: self.summits.of(one.end) for seed, one in climbs.items()}
        self.has_flat_top = any(summit.gain > FLAT_TOP for summit in self.summits.found)
        self.ranking = self._rank(list(self.summits.found))
        joined = self._merge()
        groups = self._join_plateaus(list(dict.fromkeys(joined.values())))
        numbers = {kept: number for number, group in enumerate(groups) for kept in group}
        self.labels = {summit: numbers[kept] for summit, kept in joined.items()}
        self.centers = [self._center(group) for group in groups]

    def label_of(self, seed: Position) -> int:
        """KS-BASIN and KS-PREDICT."""
        summit = self.reached.get(seed)
        summit = summit or self.summits.of(climb(self.density, seed, self.tol, self.max_iter).end)
        if summit in self.labels:
            return self.labels[summit]
        places = [one.at for one in self.labels]
        return nearest(self.density, summit.at, places, list(self.labels.values()))

    def _height_bound(self, summit: Summit) -> float:
        """A top is level, so an error in its place counts only to second order."""
        if summit.at.exact:
            return 4 * self.density.n * UNIT_ROUNDOFF
        misplaced = 0 if summit.gain > FLAT_TOP else summit.at.error**2 * (1 - summit.gain) / 8
        return misplaced + 4 * (self.density.d + 2) * self.density.rho

    def _rank(self, summits: list[Summit]) -> list[Summit]:
        """KS-RANK. `summits` are in the order of their first seeds."""
        by_height = sorted(summits, key=lambda summit: -summit.height)
        runs = [[by_height[0]]]
        for higher, lower in pairwise(by_height):
            drop = higher.height - lower.height
            decide("a rank", drop - TIE, self._height_bound(higher) + self._height_bound(lower))
            if drop > TIE:
                runs.append([])
            runs[-1].append(lower)
        return [summit for run in runs for summit in sorted(run, key=summits.index)]

    def _merge(self) -> dict[Summit, Summit]:
        """KS-MERGE: the kept summit that each one joins."""
        density = self.density
        radius = (
            NEAR
            if density.smooth
            else min(0.5, density.R)
            if density.kernel is GAUSSIAN
            else density.R
        )
        kept: list[Summit] = []
        joined = {}
        for summit in self.ranking:
            for other in kept:
                r, bound = density.apart(summit.at, other.at)
                if min(summit.gain, other.gain) <= FLAT_TOP:
                    decide("a merge", r - radius, bound)
                if r <= radius:
                    joined[summit] = other
                    break
            else:
                kept.append(summit)
                joined[summit] = summit
        return joined

    def _join_plateaus(self, kept: list[Summit]) -> list[list[Summit]]:
        """KS-PLATEAU."""
        first = {summit: place for place, summit in enumerate(kept)}
        for a, b in combinations(kept, 2) if self.density.kernel is GAUSSIAN else ():
            if first[a] != first[b] and self._are_linked(a, b):
                low, high = sorted((first[a], first[b]))
                first = {summit: low if place == high else place for summit, place in first.items()}
        return [[s for s in kept if first[s] == place] for place in sorted(set(first.values()))]

    def _are_linked(self, a: Summit, b: Summit) -> bool:
        r, bound = self.density.apart(a.at, b.at)
        if r > 2 + 4 * bound or abs(a.height - b.height) > 100 * LEVEL:
            return False
        way = minus(b.at.y, a.at.y)
        heights = [a.height, b.height]
        for eighths in range(1, 8):
            y = along(a.at.y, way, mp.mpf(eighths) / 8)
            for _ in range(4 if self.density.d > 1 else 0):
                y = self._sideways(y, way)
            heights.append(self.density.height(y))
        span = max(heights) - min(heights)
        decide("a level way", span - LEVEL, LEVEL / 16 + self._height_bound(a))
        if span <= LEVEL and not (a.gain > FLAT_TOP < b.gain):
            decide("the length of a link", r - 2, bound)
        return bool(span <= LEVEL and r <= 2)

    def _sideways(self, y: Vector, way: Vector) -> Vector:
        to = self.density.move(Position(y, 0, exact=True)).to.y
        return along(to, way, -mp.fdot(minus(to, y), way) / mp.fdot(way, way))

    def _center(self, group: list[Summit]) -> Position:
        middle = mean([summit.at.y for summit in group])
        gaps = [distance(summit.at.y, middle) for summit in group]
        for gap in gaps:
            decide("the middle of a plateau", gap - min(gaps) - NEAR, NEAR / 8)
        return next(s.at for s, gap in zip(group, gaps, strict=True) if gap <= min(gaps) + NEAR)
