"""From rows to clusters."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from .climbing import Climb, Stopping
from .density import Density, Position
from .merging import center, check_rivals, join_plateaus, merge, merge_radius, rank
from .numbers import LOOSEST, distances, norm
from .snapping import grid_starts, snap
from .together import Ascent, climbs_together
from .tops import PROBE, RISE, SLOW, Top, Tops

NOISE = -1
Labels = list[int]  # the right label, and then any other that rounding allows


class Landmarks:
    """Places whose cluster is known. `is_open` says that their order is not."""

    def __init__(
        self, density: Density, places: Sequence[Position], labels: Sequence[int], is_open: bool
    ) -> None:
        self.density, self.places, self.labels, self.is_open = density, places, labels, is_open
        self.ys = np.array([place.y for place in places], float)
        self.error = max((place.error for place in places), default=0)

    def nearest(self, at: Position) -> Labels:
        """The first on a tie."""
        if not self.places:
            return [NOISE]
        density, rough = self.density, distances(self.ys, at.y.astype(float))
        slack = 10 * (self.error + at.error + density.rho * (1 + rough.min()))
        near = np.flatnonzero(rough <= rough.min() + slack).tolist()
        measured = [(*density.apart(at, self.places[one]), self.labels[one]) for one in near]
        least, least_bound, best = min(measured, key=lambda one: one[0])
        others = {
            label
            for r, bound, label in measured
            if not density.numbers.is_clear(r - least, bound + least_bound)
            or (self.is_open and r == least)
        }
        return [best, *sorted(others - {best})]


class Clustering:
    """`centers` are in their order. `open_order` says that rounding could change it."""

    def __init__(
        self, stopping: Stopping, rows: list[Position], standardize: bool, level: float = 1e-14
    ) -> None:
        self.stopping, self.density = stopping, stopping.density
        density, choices = self.density, self.density.choices
        self.tops, self.open_order = Tops(density, level), False
        self.has_noise = choices.lone_row == "noise" and np.inf > density.R
        clustered = {
            i: row for i, row in enumerate(rows) if not (self.has_noise and density.is_alone(row))
        }
        self.seeds, self.noise = list(clustered.values()), set(range(len(rows))) - set(clustered)
        if self.seeds and choices.seeds == "grid":
            self.seeds = grid_starts(density, self.seeds, standardize)
        self.snaps = choices.merging in ("snap", "shortcut")
        self.climbs: dict[tuple[float, ...], Climb] = {}
        self.centers: list[Top] = []
        self.numbers: dict[Top, int] = {}
        self.reached = self._reach()
        if self.seeds:
            self._number()
        labels = [self.numbers[top] for top in self.reached]
        # By row, if the rows are the seeds.
        self.own = dict(
            zip(clustered if choices.seeds == "rows" else count(), labels, strict=False)
        )
        self.by_seed = Landmarks(density, self.seeds, labels, False)
        tops, centers = [top.at for top in self.numbers], [top.at for top in self.centers]
        ties_open = (choices.ties, choices.merging) == ("any", "strongest")
        self.by_top = Landmarks(density, tops, [*self.numbers.values()], ties_open)
        any_order = self.open_order or choices.numbering == "any"
        self.by_center = Landmarks(density, centers, range(len(centers)), any_order)

    @property
    def bound(self) -> float:
        """On a centre."""
        errors = [2 * climb.largest_error for climb in self.climbs.values()]
        return max([self.density.rho, *errors, *(top.at.error for top in self.numbers)])

    def label(self, at: Position, labeling: str | None, row: int | None) -> Labels:
        """KS-BASIN, KS-NEAREST and KS-PREDICT. `row` is the number of a fitted row."""
        choices = self.density.choices
        if row in self.noise:
            return [NOISE]
        if (labeling or choices.labels) == "nearest":
            return self.by_center.nearest(at)
        if choices.labels == "nearest_seed":
            return self.by_seed.nearest(at)
        if row is not None and choices.seeds == "rows":
            return [self.own[row]]
        top = self.tops.of(self.stopping.climb(at))
        return [self.numbers[top]] if top in self.numbers else self.by_top.nearest(top.at)

    def _reach(self) -> list[Top]:
        """Each seed's top, or the mode that it snaps to."""
        if climbs_together(self.density):
            return Ascent(self.density, self.tops).summits()
        reached, modes, done = [], list[Top](), dict[tuple[object, ...], Top]()
        for seed in self.seeds:
            key = (*seed.y, len(modes))  # an equal seed can snap to a mode that was found since
            if key not in done:
                if self.snaps:
                    done[key], climb = snap(self.stopping, self.tops, seed, modes)
                else:
                    done[key] = self.tops.of(climb := self.stopping.climb(seed))
                self.climbs.setdefault(tuple(seed.y), climb)
            reached.append(done[key])
        return reached

    def _number(self) -> None:
        density, choices = self.density, self.density.choices
        walk, stretches = list(dict.fromkeys(self.reached)), list[list[Top]]()
        for top in walk:  # seeds that stop on two sides of a summit must still be merged
            apart = 2 * self.tops.may_stop * top.gain / max(1 - top.gain, 1e-9)
            if top.gain < 1 and not top.is_flat and apart >= merge_radius(density):
                density.numbers.doubt("seeds may stop more than the merge radius apart")
        if choices.merging == "strongest":
            walk, stretches = rank(density, walk)
            for stretch in stretches:
                check_rivals(density, stretch)
        joined = {top: top for top in walk} if self.snaps else merge(density, walk)
        groups = join_plateaus(density, list(dict.fromkeys(joined.values())))
        middles = [center(density, group) for group in groups]
        middle = {top: one for one, group in zip(middles, groups, strict=True) for top in group}
        found = list(dict.fromkeys(middle[joined[top]] for top in self.reached))
        if choices.merging != "strongest":
            middles, stretches = rank(density, middles)
        self.centers = {"found": found, "newest": found[::-1]}.get(choices.numbering, middles)
        self.open_order = choices.numbering == "rank" and any(
            len({middle[joined[top]] for top in stretch}) > 1 for stretch in stretches
        )
        number = {top: place for place, top in enumerate(self.centers)}
        self.numbers = {top: number[middle[kept]] for top, kept in joined.items()}


def cluster(stopping: Stopping, rows: list[Position], standardize: bool = False) -> Clustering:
    """A flat top has no sharp summit. It is decided if the earliest and latest stops agree."""
    late, numbers = Clustering(stopping, rows, standardize), stopping.density.numbers
    if not numbers.judging and any(top.is_flat for top in late.tops.found):
        early = Clustering(stopping, rows, standardize, RISE / PROBE)
        pairs = zip(early.centers, late.centers, strict=False)
        if early.own != late.own or any(norm(a.at.y - b.at.y) > LOOSEST / 4 for a, b in pairs):
            numbers.doubt(SLOW)
        # With no probe to carry it on, a seed may rest wherever its move is short enough.
        if not late.tops.probed and Clustering(stopping, rows, standardize, 1e-6).own != late.own:
            numbers.doubt(SLOW)
    return late
