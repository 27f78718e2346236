"""Why a row of a flat fit has its label. Every decision here is asked of the oracle's rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.climbing import Step
from meanshift_reference.fast.neighbors.distances import by_column, squared_between
from meanshift_reference.flat.chosen import ChosenRules

from ...errors import CannotJudgeError
from .pacing import Show, climbing


class Fate(NamedTuple):
    """What became of a mode."""

    rank: int  # from 1
    position: Points
    intensity: int
    center: int  # the centre that it is, or that suppressed it
    kept: bool
    distance: float  # to that centre


class Climb(NamedTuple):
    seed: int
    positions: Points  # the seed, and then the end of each move
    steps: list[Step]
    shifts: list[float]
    fate: Fate | None  # None if its first window was empty


class Call(NamedTuple):
    """A decision, and the distance by which it went the way that it did."""

    margin: float
    clause: str
    text: str


@dataclass(frozen=True)
class RowStory:
    row: int
    label: int
    nearest: list[tuple[int, float]]  # the nearest two centres, with their distances
    own: Climb | None  # None if the row is not a seed
    founder: Climb  # of a seed that ended at the nearest centre
    calls: list[Call]


# With these, a seed's path or a row's label is not the one that a story tells of.
UNTOLD = ("lone_row", "joins_early", "stopping", "makes_last_move", "at_limit", "labels")


class Explanation:
    def __init__(
        self,
        rules: ChosenRules,
        points: Points,
        show: Show = lambda _: None,
        numbers: Sequence[int] = (),
    ) -> None:
        for step in rules.choices.differences(FlatChoices()):
            if step.name in UNTOLD:
                raise CannotJudgeError(
                    f"explain cannot follow a profile whose {step.name} is not the standard one"
                )
        self.rules, self.points = rules, points
        self.numbers = numbers or range(len(points))  # what to call each row
        self.seeds = rules.choose_seeds(points)
        with climbing(rules, points, self.seeds, show):
            self.climbs = rules.climb(points, self.seeds)
        self.ranked = rules.rank(rules.modes(self.climbs))
        self.centers = rules.suppress(self.ranked)
        self.labels = rules.label(points, self.centers)
        self.sizes: list[int] = rules.count(self.labels, self.centers).tolist()

    def fate(self, position: Points) -> Fate:
        at = int(_equal_rows(self.ranked.positions, position)[0])
        squared = _squared(position, self.centers)
        # Centres are in rank order, so the first within reach is the one that suppressed it.
        center = int(self.rules.suppresses(squared).argmax())
        kept = bool((self.centers[center] == position).all())
        intensity = int(self.ranked.intensities[at])
        return Fate(at + 1, position, intensity, center, kept, float(np.sqrt(squared[center])))

    def climb(self, seed: int) -> Climb:
        steps = [s for s in self.rules.steps(self.points, self.seeds[[seed]]) if len(s.seeds)]
        positions = np.vstack([self.seeds[seed], *(step.ends for step in steps)])
        shifts = [float(self.rules.shift(step.starts, step.ends)[0]) for step in steps]
        fate = self.fate(self.climbs.ends[seed]) if steps else None
        return Climb(seed, positions, steps, shifts, fate)

    def story(self, row: int) -> RowStory:
        point = self.points[row]
        squared = _squared(point, self.centers)
        order = np.argsort(squared, kind="stable")[:2]
        nearest = [(int(center), float(np.sqrt(squared[center]))) for center in order]
        equal = _equal_rows(self.seeds, point)
        own = self.climb(row if row in equal else int(equal[0])) if len(equal) else None
        founder = self._founder(nearest[0][0], point, own)
        calls = list(self._label_calls(nearest))
        for climb in [founder] if own is None or own is founder else [own, founder]:
            calls += self._climb_calls(climb)
        return RowStory(row, int(self.labels[row]), nearest, own, founder, sorted(calls))

    def _founder(self, center: int, point: Points, own: Climb | None) -> Climb:
        """Of the seeds that gave the centre its place and its intensity, the nearest."""
        if own and own.fate and own.fate.kept and own.fate.center == center:
            return own
        seeds = _equal_rows(self.climbs.ends, self.centers[center])
        intensity = self.fate(self.centers[center]).intensity
        seeds = seeds[self.climbs.last_window_sizes[seeds] == intensity]
        return self.climb(int(seeds[_squared(point, self.seeds[seeds]).argmin()]))

    def _label_calls(self, nearest: list[tuple[int, float]]) -> Iterator[Call]:
        (first, near), *others = nearest
        for second, far in others:
            yield Call(far - near, "MS-LABEL", f"centre {first} is taken before centre {second}")
        if not self.rules.cluster_all:
            text = f"the row is near enough to centre {first} not to be noise"
            if self.rules.is_noise(np.array([near]) ** 2)[0]:
                text = f"the row is too far from centre {first}, and is noise"
            yield Call(abs(near - self.rules.bandwidth), "MS-NOISE", text)

    def _climb_calls(self, climb: Climb) -> Iterator[Call]:
        """The closest call of each kind."""
        starts = climb.positions[: max(1, len(climb.steps))]
        yield min(self._window_call(climb.seed, move, at) for move, at in enumerate(starts, 1))
        if climb.fate is None:
            return
        margins = np.abs(np.array(climb.shifts) - self.rules.tolerance())
        move = int(margins.argmin())
        verb = "stops" if climb.steps[move].converged[0] else "does not converge"
        yield Call(float(margins[move]), "MS-STOP", f"seed {climb.seed} {verb} at move {move + 1}")
        yield from self._mode_calls(climb.fate)

    def _window_call(self, seed: int, move: int, position: Points) -> Call:
        squared = _squared(position, self.points)
        margins = np.abs(np.sqrt(squared) - self.rules.bandwidth)
        row = int(margins.argmin())
        side = "inside" if self.rules.in_window(squared)[row] else "outside"
        text = f"row {self.numbers[row]} is {side} the window of seed {seed} at move {move}"
        return Call(float(margins[row]), "MS-WINDOW", text)

    def _mode_calls(self, fate: Fate) -> Iterator[Call]:
        # A kept mode met the centres before it; a suppressed one met its suppressor too.
        met = self.centers[: fate.center + (not fate.kept)]
        if len(met):
            margins = np.abs(np.sqrt(_squared(fate.position, met)) - self.rules.bandwidth)
            center = int(margins.argmin())
            verb = "suppresses" if center == fate.center else "spares"
            text = f"centre {center} {verb} the mode of rank {fate.rank}"
            yield Call(float(margins[center]), "MS-SUPPRESS", text)
        positions, intensities = self.ranked.positions, self.ranked.intensities
        tied = np.flatnonzero(intensities == fate.intensity)
        tied = tied[tied != fate.rank - 1]
        if len(tied):
            gaps = np.abs(positions[tied, 0] - fate.position[0])
            ranks = sorted([fate.rank, int(tied[gaps.argmin()]) + 1])
            text = f"ranks {ranks[0]} and {ranks[1]} tie on intensity, so position orders them"
            yield Call(float(gaps.min()), "MS-RANK", text)


def _squared(position: Points, others: Points) -> Distances:
    """With the oracle's own rounding, so that a row on an edge falls on the same side."""
    return np.asarray(squared_between(by_column(position[None]), by_column(others))[0])


def _equal_rows(points: Points, point: Points) -> Indices:
    return np.flatnonzero((points == point).all(axis=1))
