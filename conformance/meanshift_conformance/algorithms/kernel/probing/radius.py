"""The merge radius, from rows that have two mirrored tops at a chosen distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...questioning import Unreadable, simplest
from .kernels import OTHER_UNIT
from .subject import KernelSubject
from .tables import seeded, wings

PLATEAU = 0.15  # sigmas: two summits that are nearer than this have a level way between them


def _gap(
    subject: KernelSubject, rows: list[float], h: float = 1, **options: Any
) -> tuple[float, bool]:
    """Between the two innermost tops, and whether both are centres."""
    centers = subject.ask(seeded(subject, rows), h, **options).centers + subject.on_grid
    inner = centers[np.abs(centers).argmin()]
    others = np.abs(centers[centers * inner < 0] - inner)
    if len(others) and (others.min() < 3 * abs(inner) or len(centers) == 2):
        return float(others.min()), True
    return 2 * abs(float(inner)), False


@dataclass
class Bracket:
    """The widest gap that was merged, and the narrowest that was not."""

    subject: KernelSubject
    floor: float

    @property
    def low(self) -> float:
        return max((gap for gap in self.subject.merged if gap > self.floor), default=0)

    @property
    def high(self) -> float:
        return min(self.subject.parted, default=math.inf)

    def narrow(self, family: Callable[[float], list[float]], turns: int) -> float:
        """The tops of `family(t)` part as t goes from 0 to 1. Returns the last t that merged."""
        start, end = 0.0, 1.0
        for _ in range(turns):
            if self.high <= max(self.floor, 1.002 * self.low):
                break
            t = (start + end) / 2
            gap, are_parted = _gap(self.subject, family(t))
            start, end = (start, t) if are_parted else (t, end)
            (self.subject.parted if are_parted else self.subject.merged)[gap] = family(t)
        return start

    def holds_in_another_unit(self, radius: float) -> bool:
        """An absolute tolerance can shift the tops, so only a clear difference counts."""
        subject, above = self.subject, self.subject.parted[self.high]
        for rows in filter(None, (subject.merged.get(self.low), above)):
            gap, are_parted = _gap(subject, rows, OTHER_UNIT)
            if are_parted and gap < 0.8 * radius:
                return False
        gap, are_parted = _gap(subject, above, 1 / OTHER_UNIT)
        if not are_parted and gap > max(1.25 * self.high, self.floor):
            return False
        far = 1e6 if subject.u < 1e-10 else 1e3  # a radius may grow with the spread of the data
        beside_far_rows = subject.ask([0, 0, subject.far, subject.far, *[far] * 4]).centers
        if (beside_far_rows < far / 2).sum() < 2:
            return False
        return subject.sigma > 1 or _gap(subject, [-1.5, -1.5, 1.5, 1.5], 1 / 1024)[1]


def read_radius(subject: KernelSubject) -> None:
    choices, sigma, cutoff = subject.choices, subject.sigma, subject.choices.gaussian_cutoff
    bracket = Bracket(subject, PLATEAU * sigma * (choices.joins_plateaus and cutoff > 2 * sigma))
    widest, ends = 1.3 * sigma + 0.6, choices.centers == "end_point"
    if cutoff > 2 * sigma:
        bracket.narrow(lambda t: [-t * widest] * 2 + [t * widest] * 2, 20)
    if cutoff < 3 * sigma:
        share = bracket.narrow(lambda t: wings(cutoff, 2 ** (10 * t - 5)), 8)
        bracket.narrow(lambda t: wings(cutoff, 2 ** (10 * share - 5), t), 12 if share else 0)
    if cutoff <= 2 * sigma and ends and not bracket.low and not subject.on_grid:
        # Two seeds between piles come slowly to one summit, and stop on its two sides.
        near, most = cutoff / 100, min(sigma, 0.98 * cutoff)
        bracket.narrow(lambda t: [-near, near] + [-t * most, t * most] * 32, 16)
    if (
        not 64 * subject.u < bracket.high < math.inf
    ):  # it merges all, or not even what rounding parts
        raise Unreadable
    slack = 1e-6 * bracket.low + 64 * subject.u
    low, high = bracket.low - slack, min(bracket.high + slack, 1)
    finest = 10 * (choices.accuracy or choices.tolerance) if ends else 1e-4
    widened = min(cutoff, 0.5)
    if low > high / 100:
        radius = simplest(low, high, choices.merge_radius, widened)
    elif not ends and low <= choices.merge_radius <= high:
        return
    else:  # no question came near it, so it only has to join the climbs to one top
        radius = simplest(max(low, min(finest, high) / 3), min(max(finest, 10 * low), high))
    if not bracket.holds_in_another_unit(radius):
        raise Unreadable
    subject.note(merge_radius=radius)
    if cutoff < math.inf and radius != widened:
        subject.note(merges_ripples=False)


def read_ripples(subject: KernelSubject) -> None:
    choices = subject.choices
    radius, is_cut = choices.merge_radius, choices.gaussian_cutoff < math.inf
    if "merges_ripples" in subject.found:
        return
    if "flat_support" in subject.found and radius < 0.85 * choices.flat_support:
        are_parted = _gap(subject, wings(choices.flat_support, 5 / 3), kernel="uniform")[1]
        subject.note(merges_ripples=not are_parted)
    elif subject.offers("max_neighbors") and abs(radius - 0.5) > 0.05:
        half = (radius + 0.5) / 4  # with a cap of 1, each row is a top
        are_parted = _gap(subject, [-half, -half, half, half], max_neighbors=1)[1]
        subject.note(merges_ripples=are_parted == (radius > 0.5))
    if is_cut and subject.choices.merges_ripples:  # what was read is the widened radius
        subject.found.pop("merge_radius", None)
