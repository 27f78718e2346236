"""Probes of the way from modes to centres."""

import math
from functools import partial

from ....formats.cases import Json
from .inquiry import TINY_UNIT, Inquiry, column, same_order
from .labelling import bridged

NARROWEST_CROSS = 0.88


def _two_modes(
    inquiry: Inquiry, gap: float, h: float = 1, stronger: bool = False, swapped: bool = False
) -> tuple[Json, list[list[float]]]:
    """A question with two modes `gap` times h apart, and those modes. Any others lie far off.

    The second has the higher coordinate. It can be made `stronger`, and with `swapped` comes first.
    """
    if gap >= NARROWEST_CROSS:
        # Two pairs of rows that cross, each just out of the other's sight.
        low, arm = max(0, 1 - gap), 31 / 64
        ends = [low, low + gap]
        first = [[ends[0], side, 0] for side in (arm, -arm)]
        second = [[ends[1], 0, side] for side in (arm, -arm)] * (1 + stronger)
        others = [[-7.5, 0, 0]] * 2  # so that a grid from the least value parts the two
    else:
        # Each mode sees both, and its own far rows. Those climb away to heavier piles.
        ends, arm = [-gap / 2, gap / 2], math.sqrt(1 - gap * gap / 2)
        first, second, others = [[ends[0], 0, 0]], [[ends[1], 0, 0]], [[-8, 0, 0]] * 2
        for x, copies in (-gap, 1), (0.75 * gap, 2) if stronger else (gap, 1):
            for side in 1, -1:
                others += [[x, side * arm, 0]] * copies + [
                    [x, side * (arm + 0.875), 0]
                ] * 6 * copies
    rows = [*second, *first, *others] if swapped else [*first, *second, *others]
    # The last column keeps the modes off the grid, so that a bin seed must move to reach one.
    given: Json = {"X": [[value * h for value in (*row, 1 / 16)] for row in rows], "bandwidth": h}
    modes = [[end * h, 0, 0, h / 16] for end in ends]
    if inquiry.choices.seeds == "bins" and inquiry.offers("seeds"):
        given["seeds"] = modes[::-1] if swapped else modes  # no grid point reaches close ones
    return given, modes


def _merges(inquiry: Inquiry, h: float, gap: float) -> bool | None:
    given, modes = _two_modes(inquiry, gap, h)
    got = inquiry.fit(**given)
    kept = sum(got.has_center(mode, gap * h / 8) for mode in modes) if got else 0
    return {1: True, 2: False}.get(kept)


def radius(inquiry: Inquiry) -> None:
    """One that is too fine to measure is given as the finest that can be."""
    finest = 0.002 if inquiry.is_float32 else 1e-6
    merges, wider, tiny = (partial(_merges, inquiry, h) for h in (1, 64, TINY_UNIT))
    if merges(1.001) is not False:
        return
    if inquiry.turns_at(merges, 1):
        share: float | None = 1.0
    elif merges(NARROWEST_CROSS):
        share = inquiry.bisect(merges, NARROWEST_CROSS, 1.001)
    elif merges(finest):
        share = inquiry.bisect(merges, finest, NARROWEST_CROSS)
    else:
        # A small constant would merge these in a tiny unit.
        if merges(finest) is False and not tiny(finest):
            inquiry.found["merge_radius"] = finest
        return
    if share and share <= 1 and inquiry.turns_at(wider, share):
        inquiry.found["merge_radius"] = share
        # Only at a power of two is the gap exactly the radius.
        if math.frexp(share)[0] == 0.5 and (on_it := merges(share)) is not None:
            inquiry.found["merge_edge"] = "closed" if on_it else "open"


def order(inquiry: Inquiry) -> None:
    """Which of two close modes is kept."""
    names, gap = ["merge_keeps", "rank_ties"], 0.9375 * inquiry.choices.merge_radius
    shapes = (True, False), (False, False), (False, True)
    inquiry.rule_out(names, [_two_modes(inquiry, gap, 1, *shape)[0] for shape in shapes])


def numbering(inquiry: Inquiry) -> None:
    """Piles whose order by size, place, first row and rows labelled all differ."""
    piles = column(*[16] * 2, *[40] * 8, *[-24] * 3, *[8] * 2, *[32] * 2, *[-16] * 5)
    given = {"X": piles + bridged(0, 1, -8), "bandwidth": 1}
    got = inquiry.fit(**given)
    if not (got and inquiry.explains({}, given, got)):
        return
    # With so fine a radius that merging did not show the ranking, the numbering may.
    unread = [name for name in ("merge_keeps", "rank_ties") if name not in inquiry.found]
    if unread:
        inquiry.rule_out(unread, [given], same_order)
    in_order = inquiry.explains({}, given, got, same_order)
    inquiry.found["numbering"] = "rank" if in_order else "any"


def equal_modes(inquiry: Inquiry) -> None:
    """In one move, a strong seed and then weak ones reach the origin. A rival ranks between."""
    if inquiry.found.get("numbering") != "rank":
        return
    rival = [[20, 0]] * 4
    rows = [[0, 0], [0, 3.9375], [0, -3.9375], [1, 0], [-1, 0], *rival]
    given = {"X": rows, "bandwidth": 4}
    ways: list[Json] = [{"max_iter": int(not inquiry.choices.extra_move)}, {"tol": 2}]
    starts: list[Json] = [{}, {"seeds": [[0, 0], [1, 0], [20, 0]]}]
    questions = [given | way | start for way in ways for start in starts]
    inquiry.rule_out(["equal_modes"], questions, same_order)
