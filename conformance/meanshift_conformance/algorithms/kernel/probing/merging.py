"""The merge radius and the way of merging, from rows that have two tops at a chosen distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from .kernels import OTHER_UNIT
from .survey import Seen, Survey, Unreadable, edge, simplest

PLATEAU = 0.15  # sigmas: two summits that are nearer than this have a level way between them
GRID_MIDDLE = 3.0  # rows on its two sides have different grid starts


def _wings(radius: float, ratio: float, more: int = 0) -> list[float]:
    """Two piles that each just reach one wing. The heavier the wings, the farther the tops part."""
    counts = Fraction(min(ratio, 1 / ratio)).limit_denominator(32).as_integer_ratio()
    wing, pile = counts if ratio < 1 else counts[::-1]
    near, far = radius / 128, radius * 255 / 256
    piles, wings = [-near] * pile + [near] * pile, [-far] * wing + [far] * (wing + more)
    # The seeds with the shorter way go first, as a long one could snap before its end.
    return piles + wings if ratio <= 1 else wings + piles


@dataclass
class Bracket:
    """The widest gap between two mirrored tops that was merged, and the narrowest that was not."""

    survey: Survey
    middle: float
    floor: float
    low: float = 0
    high: float = math.inf
    below: list[float] | None = None
    above: list[float] | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def narrow(self, family: Callable[[float], list[float]], turns: int) -> None:
        """The tops of `family(t)` part as t goes from 0 to 1."""
        start, end = 0.0, 1.0
        for _ in range(turns):
            if self.high <= max(self.floor, 1.002 * self.low):
                return
            t = (start + end) / 2
            rows = [self.middle + x for x in family(t)]
            centers = np.sort(self.survey.ask(rows, **self.options).centers)
            start, end = (t, end) if len(centers) == 1 else (start, t)
            if len(centers) > 1 and (gap := float(np.diff(centers).min())) < self.high:
                self.high, self.above = gap, rows
            if len(centers) == 1 and (gap := 2 * abs(centers[0] - self.middle)) > self.floor:
                self.survey.merged.append(rows)
                if gap > self.low:
                    self.low, self.below = float(gap), rows

    def holds_in_another_unit(self, radius: float) -> bool:
        """An absolute tolerance can shift the tops, so only a clear difference counts."""
        for rows in filter(None, (self.below, self.above)):
            centers = np.sort(self.survey.ask(rows, OTHER_UNIT, **self.options).centers)
            if len(centers) > 1 and np.diff(centers).min() < 0.8 * radius:
                return False
        for rows in filter(None, (self.above,)):
            centers = self.survey.ask(rows, 1 / OTHER_UNIT, **self.options).centers
            gap = 2 * abs(centers[0] - self.middle)
            if len(centers) == 1 and gap > max(1.25 * self.high, self.floor):
                return False
        wider = [self.middle + x * 1.5 for x in (-1, -1, 1, 1)]
        return len(self.survey.ask(wider, 1 / 1024).centers) > 1 or self.survey.sigma > 1


def read_radius(survey: Survey) -> None:
    choices, sigma = survey.choices, survey.sigma
    cutoff, on_grid = choices.gaussian_cutoff, choices.seeds == "grid"
    floor = PLATEAU * sigma * (choices.joins_plateaus and cutoff > 2 * sigma)
    bracket = Bracket(survey, GRID_MIDDLE * on_grid, floor)
    widest = 1.3 * sigma + 0.6
    starters = [-1.01, 1.01] * on_grid  # these give a start to each side
    pile = 16 if on_grid else 2
    bracket.narrow(lambda t: [-t * widest] * pile + [t * widest] * pile + starters, 20)
    if cutoff <= 2 * sigma and not on_grid:
        bracket.narrow(lambda t: _wings(cutoff, 2 ** (10 * t - 5)), 9)
    is_wide = bracket.high > 1.02 * bracket.low > 0.1
    if is_wide and cutoff < math.inf and not on_grid and survey.offers("max_neighbors"):
        # With a cap of 1 no row moves, so the tops can be put at any distance.
        bracket = Bracket(replace(survey, merged=[]), 0, 0, options={"max_neighbors": 1})
        bracket.narrow(lambda t: [-0.6 * t] * 2 + [0.6 * t] * 2, 12)
    # From grid starts, the two climbs are not mirror images.
    slack = 20 * choices.tolerance * on_grid + 1e-6 * bracket.low + 64 * survey.u
    low, high = bracket.low - slack, min(bracket.high + slack, 1)
    finest = (
        10 * (choices.accuracy or choices.tolerance) if choices.centers == "end_point" else 1e-4
    )
    widened = min(cutoff, 0.5)
    if low > high / 100:
        radius = simplest(low, high, choices.merge_radius, widened)
    elif choices.centers == "summit" and low <= choices.merge_radius <= high:
        return
    else:  # no question came near it, so it only has to join the climbs to one top
        radius = simplest(max(low, min(finest, high) / 3), min(max(finest, 10 * low), high))
    if bracket.above is None or not bracket.holds_in_another_unit(radius):
        raise Unreadable
    survey.note(merge_radius=radius)
    if cutoff < math.inf and radius != widened:
        survey.note(merges_ripples=False)


def read_ripples(survey: Survey) -> None:
    choices = survey.choices
    radius, is_cut = choices.merge_radius, choices.gaussian_cutoff < math.inf
    if "merges_ripples" in survey.found:
        return
    if survey.offers("kernel") and "flat_support" in survey.found and radius < 0.85:
        seen = survey.ask(_wings(choices.flat_support, 5 / 3), kernel="uniform")
        if choices.seeds == "rows" or choices.flat_support > 2.1:
            survey.note(merges_ripples=len(seen.centers) == 1)
    elif survey.offers("max_neighbors") and choices.seeds == "rows" and abs(radius - 0.5) > 0.05:
        gap = (radius + 0.5) / 2
        seen = survey.ask([0, 0, gap, gap], max_neighbors=1)
        survey.note(merges_ripples=(len(seen.centers) == 1) == (radius < 0.5))
    if is_cut and survey.choices.merges_ripples:  # what was read is the widened radius
        survey.found.pop("merge_radius", None)


def _passing(survey: Survey, middle: float) -> list[list[list[float]]]:
    """A row comes down between two tops, within the merge radius of both, and bears right."""
    choices, sigma = survey.choices, survey.sigma
    is_widened = choices.merges_ripples and choices.gaussian_cutoff < math.inf
    top = 0.7 * (0.5 if is_widened else choices.merge_radius) / sigma
    if top < PLATEAU:
        return []
    half = sigma * edge(lambda a: a * math.tanh(a * top) < top, 1, 1 + top, 1e-6)[0]
    left, right = [[middle - half, 0.0]] * 32, [[middle + half, 0.0]] * 32
    heights = {min(height * sigma, choices.gaussian_cutoff / 2) for height in (1.4, 2)}
    rows = [[[middle + 0.02 * top * sigma, height]] for height in sorted(heights)]
    return [order for row in rows for order in (left + row + right, right + left + row)]


def read_merging(survey: Survey) -> None:
    choices = survey.choices
    length = min(survey.sigma, choices.gaussian_cutoff / 2)
    middle = GRID_MIDDLE * (choices.seeds == "grid")
    hill = [middle + length * x for x in (0.55, 0, 0.3, 1.7, 0.9)]
    answers: list[Seen] = [survey.ask(hill), survey.ask(hill[::-1])]
    for rows in survey.merged[:1] + survey.merged[-1:]:
        for spread in 0.02 * length, 0.15 * length:  # spreading a side lowers its top
            left = [[x, spread * (-1) ** i * (x < middle)] for i, x in enumerate(rows)]
            answers.append(survey.ask(left))
    answers += map(survey.ask, _passing(survey, middle))
    if choices.seeds == "grid":
        answers.append(survey.ask([0.83, 6.53, 5.23, 3.13]))
    reaches = {"gaussian": choices.gaussian_cutoff}
    reaches |= {"uniform": choices.flat_support} if "flat_support" in survey.found else {}
    for kernel, reach in reaches.items():
        options: dict[str, Any] = {} if kernel == "gaussian" else {"kernel": kernel}
        if reach < math.inf:  # a long move ends near a known top, but on a top of its own
            tables = [[0] * pile + [-0.97 * reach, 0.97 * reach] for pile in (8, 3)]
            tables += [_wings(reach, 1 / 4, more=1), [reach * x for x in (0, 0.7, 1.45, 1.45)]]
            answers += [survey.ask(rows, **options) for rows in tables]
    if survey.offers("max_neighbors"):
        answers.append(survey.ask([0, 0.1, 0.4, 0.4], max_neighbors=2))
    survey.pick("merging", answers)


def read_ties(survey: Survey) -> None:
    """The first seed's top is lower than another by less than a tie, but more than rounding."""
    choices, spread = survey.choices, 1e-5 * survey.sigma
    if survey.u > 1e-10:
        return
    if choices.numbering == "rank":
        middle = 6 * max(survey.sigma, 1)
        seen = survey.ask([0, 2 * spread, 2 * middle, 2 * middle])
    elif choices.merging == "strongest" and choices.seeds == "rows" and survey.merged:
        middle, rows = 0, enumerate(survey.merged[-1])
        seen = survey.ask([[x, spread * (-1) ** i * (x < 0)] for i, x in rows])
    else:
        return
    survey.note(ties="first_seed" if seen.centers[0] < middle else "any")
