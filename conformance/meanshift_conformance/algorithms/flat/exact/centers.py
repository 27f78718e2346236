"""From modes to centres, and from centres to labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ....exact.admitting import Undecided
from .climb import Mode, Position
from .rounding import Bounds, Length, decimal
from .table import Point, Table

_table = lru_cache(maxsize=8)(Table)


def merge_equal(modes: Sequence[Mode], profile: str) -> list[Mode]:
    """MS-EQUAL-MODES. In floats, equal modes may differ in a last bit and stay apart.

    The strongest then suppresses the rest, which is the same unless the last one is weaker.
    """
    groups: dict[Point, list[Mode]] = defaultdict(list)
    for mode in modes:
        groups[mode.position.at].append(mode)
    merged = []
    for at, group in groups.items():
        strongest = max(mode.intensity for mode in group)
        exact = tuple(map(all, zip(*(mode.position.exact for mode in group), strict=True)))
        intensity = group[-1].intensity if profile == "sklearn" else strongest
        if intensity != strongest and not all(exact):
            raise Undecided("equal modes: not provably equal in floats")
        position = Position(at, strongest, exact)
        lone = all(mode.lone for mode in group)
        merged.append(replace(group[0], position=position, intensity=intensity, lone=lone))
    return merged


def keep_centers(modes: Sequence[Mode], h: Length, bounds: Bounds) -> list[Position]:
    """MS-RANK and MS-SUPPRESS. The order among discarded modes cannot matter, so is not checked."""
    ranking = sorted(modes, key=lambda mode: (mode.intensity, mode.position.at), reverse=True)
    table = _table(tuple(mode.position.at for mode in ranking))
    size = max(mode.position.size for mode in modes)
    error = 2 * bounds.mean_error(size)
    discarded: set[int] = set()
    kept = []
    for place, mode in enumerate(ranking):
        if place in discarded:
            continue
        for later, rival in enumerate(islice(ranking, place + 1, None), place + 1):
            if rival.intensity < mode.intensity or _leads_by_a_margin(mode, rival, 0, size, bounds):
                break
            if later not in discarded:
                _require_order(mode, rival, size, bounds)
        kept.append(mode.position)
        near = table.ball(mode.position.at, h.value)
        for square in near.closest_calls:
            bounds.require_margin("suppression", square, error, h)
        for other in set(near.on_boundary) - discarded:
            exact = all(mode.position.exact + ranking[other].position.exact)
            bounds.require_exact_boundary("suppression", h, exact)
        discarded.update(near.inside.tolist())
    return kept


def _leads_by_a_margin(mode: Mode, rival: Mode, column: int, size: int, bounds: Bounds) -> bool:
    lead = mode.position.at[column] - rival.position.at[column]
    return decimal(lead) > 2 * bounds.column_error(column, size)


def _require_order(mode: Mode, rival: Mode, size: int, bounds: Bounds) -> None:
    a, b = mode.position, rival.position
    for column in range(bounds.width):
        if _leads_by_a_margin(mode, rival, column, size, bounds):
            return
        untouched = (mode.lone and rival.lone) or (a.exact[column] and b.exact[column])
        if a.at[column] != b.at[column] or not untouched:
            raise Undecided(f"rank: column {column} nearly ties at {float(a.at[column])}")


def label(
    rows: Sequence[Point], centers: Sequence[Position], h: Length, noise: bool, bounds: Bounds
) -> list[int]:
    """MS-LABEL, and MS-NOISE if `noise`."""
    table = _table(tuple(center.at for center in centers))
    error = bounds.mean_error(max(center.size for center in centers))

    def label_of(row: Point) -> int:
        nearest = table.nearest(row)
        exact = all(all(centers[number].exact) for number in nearest.rows)
        if noise and nearest.square == h.value**2:
            bounds.require_exact_boundary("noise", h, exact)
        elif noise:
            bounds.require_margin("noise", nearest.square, error, h)
            if nearest.square > h.value**2:
                return -1
        if len(nearest.rows) > 1 and not (exact and bounds.squares_are_exact(nearest.square)):
            raise Undecided("label: a tie, but not provably so in floats")
        if nearest.runner_up is not None:
            slack = 2 * bounds.square_error(nearest.runner_up, error, h.value)
            if decimal(nearest.runner_up - nearest.square) <= slack:
                raise Undecided("label: two centres are nearly as near")
        return nearest.rows[0]

    labels = {row: label_of(row) for row in dict.fromkeys(rows)}
    return [labels[row] for row in rows]
