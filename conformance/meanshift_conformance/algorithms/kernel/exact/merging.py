"""Which tops are one mode, and in what order: KS-RANK, KS-MERGE and KS-PLATEAU."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from .density import Density, Position
from .numbers import Array, distances, norm
from .tops import Top

TIE = 1e-9
NEAR = 2.0**-7
LEVEL = 1e-6


def merge_radius(density: Density) -> float:
    if density.smooth or not density.choices.merges_ripples:
        return density.choices.merge_radius
    return min(0.5, density.R) if density.kernel.is_gaussian else density.R


def nearby(tops: Sequence[Top], reach: float) -> list[list[int]]:
    """For each top, the earlier ones that may be within `reach` of it."""
    places = np.array([top.at.y for top in tops], float)
    reach += 10 * max(top.at.error for top in tops) + 1e-9
    lines = (distances(places[:at], place) for at, place in enumerate(places))
    return [np.flatnonzero(line <= reach).tolist() for line in lines]


def rank(density: Density, tops: Sequence[Top]) -> tuple[list[Top], list[list[Top]]]:
    """The ranking of tops that are in seed order, and each stretch of it whose order is open."""
    by_height = sorted(tops, key=lambda top: -top.height)
    runs, stretches, unclear = [by_height[:1]], [by_height[:1]], set()
    for higher, lower in pairwise(by_height):
        drop = higher.height - lower.height
        clear = density.numbers.is_clear(drop - TIE, higher.height_bound + lower.height_bound)
        clear = clear and (drop > TIE or density.choices.ties == "first_seed")
        runs += [[]] if drop > TIE else []
        stretches += [[]] if drop > TIE and clear else []
        unclear |= set() if clear else {len(stretches) - 1}
        runs[-1].append(lower)
        stretches[-1].append(lower)
    place = {top: number for number, top in enumerate(tops)}
    ranking = [top for run in runs for top in sorted(run, key=place.__getitem__)]
    return ranking, [stretches[number] for number in unclear]


def check_rivals(density: Density, stretch: list[Top]) -> None:
    """Tops whose order is open must not compete, for each other or for a third between them."""
    for top, others in zip(stretch, nearby(stretch, 2 * merge_radius(density)), strict=True):
        for other in others:
            if norm(top.at.y - stretch[other].at.y) > top.at.error / 4:
                density.numbers.doubt("two tops that compete are equally high")
                return


def merge(density: Density, walk: Sequence[Top]) -> dict[Top, Top]:
    """The kept top that each one joins."""
    radius, numbers, joined = merge_radius(density), density.numbers, dict[Top, Top]()
    by_seed = density.choices.merging == "first"
    for top, near in zip(walk, nearby(walk, radius), strict=True):
        joined[top] = top
        for other in (walk[number] for number in near if joined[walk[number]] is walk[number]):
            r, bound = density.apart(top.at, other.at)
            if not (top.is_flat and other.is_flat):
                numbers.decide("two tops are a merge radius apart", r - radius, bound)
            if r <= radius:
                joined[top] = other
                break
        # Those that keep the first differ in which they join, and in whether a member will do.
        for other in (walk[number] for number in near if by_seed):
            if joined[other] is not joined[top] and norm(top.at.y - other.at.y) <= radius:
                numbers.doubt("a top is within the merge radius of two clusters")
    return joined


def join_plateaus(density: Density, kept: list[Top]) -> list[list[Top]]:
    first, choices = {top: place for place, top in enumerate(kept)}, density.choices
    if density.kernel.is_gaussian and choices.joins_plateaus and choices.centers == "summit":
        for a, b in combinations(kept, 2):
            if first[a] != first[b] and _are_linked(density, a, b):
                low, high = sorted((first[a], first[b]))
                first = {top: low if place == high else place for top, place in first.items()}
    return [[top for top in kept if first[top] == place] for place in sorted(set(first.values()))]


def _are_linked(density: Density, a: Top, b: Top) -> bool:
    slack = a.height_bound + b.height_bound
    if abs(a.height - b.height) > 100 * LEVEL + slack:
        return False
    r, bound = density.apart(a.at, b.at)
    if r > 2 + 4 * bound:
        return False
    way, heights = b.at.y - a.at.y, [a.height, b.height]
    for eighths in range(1, 8):
        y = a.at.y + way * (eighths / 8)
        for _ in range(4 if density.d > 1 else 0):
            y = _sideways(density, y, way)
        heights.append(density.height(y))
    span = math.inf if min(heights) == -math.inf else max(heights) - min(heights)
    doubt = "two summits may share a plateau"
    density.numbers.decide(doubt, span - LEVEL, LEVEL / 16 + a.height_bound)
    if span <= LEVEL and not (a.is_flat and b.is_flat):
        density.numbers.decide(doubt, r - 2, bound)
    return bool(span <= LEVEL and r <= 2)


def _sideways(density: Density, y: Array, way: Array) -> Array:
    to = density.move(Position(y, 0, exact=True)).to.y
    return np.asarray(to - way * ((to - y) @ way / (way @ way)))


def center(density: Density, group: list[Top]) -> Top:
    places = np.array([top.at.y for top in group])
    gaps = distances(places, places.sum(axis=0) / len(group))
    for gap in gaps:
        density.numbers.decide("a plateau has two middles", gap - min(gaps) - NEAR, NEAR / 8)
    return next(top for top, gap in zip(group, gaps, strict=True) if gap <= min(gaps) + NEAR)
