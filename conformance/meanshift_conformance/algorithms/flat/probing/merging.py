"""Probes of the way from modes to centres."""

from fractions import Fraction
from functools import partial

import numpy as np

from . import pairs
from .labelling import bridged
from .subject import CLOSE, TINY_UNIT, FlatSubject, column, power_of_two, same_order

FINEST = 1e-9


def _merges(subject: FlatSubject, h: float, gap: float) -> bool | None:
    given, modes = pairs.two_modes(subject, gap, h)
    if not (got := subject.fit(**given)):
        return None
    kept = sum(got.has_center(mode, gap * h / 8) for mode in modes)
    is_astray = got.has_center(np.mean(modes, axis=0), gap * h / 8)
    return None if is_astray else {1: True, 2: False}.get(kept)


def radius(subject: FlatSubject) -> None:
    """One that is too fine to measure is given as the finest that can be."""
    floors = [0.002] if subject.is_float32 else [1e-6, FINEST]
    merges, wider, tiny = (partial(_merges, subject, h) for h in (1, 64, TINY_UNIT))
    if merges(1.001) is not False:
        return
    share, high = None, 1.001
    for floor in pairs.NARROWEST_CROSS, *floors:
        if (below := merges(0.99 * floor)) is not False:
            share = subject.bisect(merges, 0.99 * floor, high) if below else None
            break
        high = 0.99 * floor
        # A small constant would merge these in a tiny unit.
        if floor in floors and not tiny(high):
            subject.found["merge_radius"] = floor
    if share and share <= 1 and subject.turns_at(wider, share):
        subject.found["merge_radius"] = share
        _edge(subject, share)
    elif share:
        subject.found.pop("merge_radius", None)


def _edge(subject: FlatSubject, share: float) -> None:
    """In a unit that makes the radius a whole number, a gap can be exactly the radius."""
    length, unit = Fraction(str(share)).as_integer_ratio()
    times = next((n for n in range(1, 99, 2) if share * (n * unit) == n * length), 0)
    if not times or length > 9999 or (subject.is_float32 and share != power_of_two(share)):
        return
    given, modes = pairs.two_modes(subject, share, times * unit)
    for row in *given["X"], *modes:
        row[0] = round(row[0] * 64) / 64
    if got := subject.fit(**given):
        # A mean that rounding moved shows nothing about the edge.
        kept, exact = (
            sum(got.has_center(mode, length * within) for mode in modes) for within in (0.1, 2**-54)
        )
        if kept == exact > 0:
            subject.found["merge_edge"] = "closed" if kept == 1 else "open"


def order(subject: FlatSubject) -> None:
    """Which of two close modes is kept."""
    names, gap = ["merge_keeps", "rank_ties"], 0.9375 * subject.choices.merge_radius
    shapes = (True, False), (False, False), (False, True)
    questions = [pairs.two_modes(subject, gap, 1, *shape)[0] for shape in shapes]
    subject.rule_out(names, questions, close=min(CLOSE, gap / 8))


def numbering(subject: FlatSubject) -> None:
    """Piles whose order by size, place, first row and rows labelled all differ."""
    piles = column(*[16] * 2, *[40] * 8, *[-24] * 3, *[8] * 2, *[32] * 2, *[-16] * 5)
    given = {"X": piles + bridged(0, 1, -8), "bandwidth": 1}
    got = subject.fit(**given)
    if not (got and subject.explains({}, given, got)):
        return
    # With so fine a radius that merging did not show the ranking, the numbering may.
    unread = [name for name in ("merge_keeps", "rank_ties") if name not in subject.found]
    if unread:
        subject.rule_out(unread, [given], same_order)
    in_order = subject.explains({}, given, got, same_order)
    subject.found["numbering"] = "rank" if in_order else "any"
