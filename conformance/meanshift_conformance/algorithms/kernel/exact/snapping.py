"""Grid starts, and seeds that join a mode on their way: KS-GRID and KS-SNAP."""

from copy import copy
from dataclasses import replace

from ....exact_shared.admitting import Refusal, refuse_unless
from .climbing import Climb, Stopping
from .density import Density, Position
from .merging import merge_radius
from .numbers import Array, numbered, widened
from .tops import Top, Tops

CLOSE_CALL = "a seed is at the edge of a mode's reach"


def grid_starts(density: Density, rows: list[Position], standardize: bool) -> list[Position]:
    zero = density.z.sum(axis=0) / density.n
    zero = zero if standardize else density.inward(widened([0] * density.d))
    cells = [_cell(density, row.y - zero) for row in rows]
    starts = [density.seed(zero + cells[first] * 2) for first in numbered(cells)[0]]
    starts = [start for start in starts if density.move(start).J is not None]
    refuse_unless(bool(starts), "invalid_input")
    return starts


def has_grid_start(density: Density, standardize: bool) -> bool:
    """With no doubt raised over a row on a line of the grid."""
    lenient = copy(density)
    lenient.numbers = replace(density.numbers, judging=True, doubts=[])
    try:
        return bool(grid_starts(lenient, [density.seed(z) for z in density.z], standardize))
    except Refusal:
        return False


def _cell(density: Density, z: Array) -> Array:
    for x in z:
        line, bound = 2 * max(1, round(abs(x) / 2)), 0 if density.exact else density.rho
        density.numbers.decide("a row is on a line of the grid", abs(x) - line, bound)
    return density.numbers.array([int(x / 2) for x in z])


def snap(stopping: Stopping, tops: Tops, seed: Position, modes: list[Top]) -> tuple[Top, Climb]:
    """The mode that a seed reaches. A new one is added to `modes`."""
    density, climb = stopping.density, Climb(seed, largest_error=seed.error, stopped=True)
    for climb in stopping.path(seed):
        if mode := _in_reach(density, climb.end, modes, climb):
            return mode, climb
    top = tops.of(climb)
    if mode := None if tops.are_ends else _in_reach(density, top.at, modes, Climb(top.at)):
        return mode, climb
    modes.append(top)
    return top, climb


def _in_reach(density: Density, at: Position, modes: list[Top], climb: Climb) -> Top | None:
    reach, order = merge_radius(density), modes[::-1]
    shortcut = density.choices.merging == "shortcut"
    if shortcut:
        reach = max(reach, climb.last.length / 2 if climb.last else 0)
        order.sort(key=lambda mode: density.apart(at, mode.at)[0])
    for place, mode in enumerate(order):
        r, bound = density.apart(at, mode.at)
        density.numbers.decide(CLOSE_CALL, r - reach, bound)
        if r < reach:
            for rival in order[place + 1 : place + 2] if shortcut else ():
                density.numbers.decide(CLOSE_CALL, density.apart(at, rival.at)[0] - r, 2 * bound)
            return mode
    return None
