"""The probe of equal modes: seeds that end at one point, with last windows of two sizes."""

import math
from collections.abc import Iterator

from ....formats.cases import Json
from ....formats.messages import Rows
from .limiting import LENGTHS, H, trail
from .pairs import arms, ghost, question, weight
from .subject import FlatSubject, power_of_two, same_order

LONG_MOVE = 2.0**-6  # longer than any default tolerance
ASIDE = 63 / 64  # how far a trail runs from 0
FAR = [-8.0] * 7  # with it, a grid from the least values parts the rows at 0


def _rows(subject: FlatSubject, gap: float, move: float, pile: int) -> Rows:
    """A seed at 0 sees two pairs of arms, and those that get there by one `move` see neither.

    A rival that lies `gap` away sees one pair, so its intensity is in between. So is that of a far
    pile, where the rival might join the mode at 0.
    """
    seed = [] if subject.seeds_on_grid else [[0.0]]
    shared: Rows = [[0, -move], *seed, [0, 0, -move], [0, move], [0, 0, move]]
    shared += [[0, 0, 0, -gap], [0, 0, 0, gap]] * pile
    out = (len(shared) + 2) * gap / 2
    held = [[0, 0, 0, *row] for side in (1, -1) for row in arms(side * out, out, gap)]
    return [*shared, *held, *[FAR] * (len(shared) + 3 if subject.choices.joins_early else 2)]


def _gap(subject: FlatSubject, move: float) -> float:
    """Where numbering does not show the ranking, merging must."""
    radius = 1 if subject.found.get("numbering") == "rank" else subject.choices.merge_radius
    return power_of_two(min(0.99 * radius, move / (4 if move > 2**-18 else 64)))


def _near(subject: FlatSubject, move: float, h: float = 1, **options: float) -> tuple[Json, float]:
    """The question and its gap, where the seeds start beside 0, or get there in one more move."""
    gap = _gap(subject, move)
    rows = _rows(subject, gap, move, weight(gap))
    if subject.offers("seeds"):
        seeds: Rows = [[0, -move], [0], [0, move], [0, 0, 0, -gap], FAR]
        return question(rows, h, seeds=seeds) | options, gap
    if subject.seeds_on_grid:
        rows = [ghost(0, -1), *rows, ghost(0, 0, 0, -1), ghost(0, 1)]
    return question(rows, h) | options, gap


def _after_a_trail(subject: FlatSubject, moves: int) -> tuple[Json, float]:
    """Heavy piles draw a seed off a trail, and its last allowed move ends at 0."""
    given, path = trail(subject, moves)
    at = path[moves - 3 - subject.seeds_on_grid] / H + math.sqrt(1 - ASIDE**2) - 2**-10
    # That seed must be the last to end there, unless later ones join it and take its intensity.
    way = 1 if subject.choices.joins_early else -1
    rails = [[way * (x / H - at), *(y / H for y in rest), -ASIDE] for x, *rest in given["X"]]
    start = [ghost(way * math.floor(-at), *[0] * 5, -1)] if subject.seeds_on_grid else []
    gap = _gap(subject, LONG_MOVE / 16)
    rows = _rows(subject, gap, LONG_MOVE, max(weight(gap), 12 * math.isqrt(len(rails))))
    if subject.seeds_on_grid:
        rows += [ghost(0, 0, 0, -1), ghost(0, 1)]
    return question(start + rails + rows if way == 1 else rows + rails + start, H), gap


def _questions(subject: FlatSubject) -> Iterator[tuple[Json, float]]:
    """Only a tolerance or a limit can stop a seed whose window would change."""
    choices = subject.choices
    if choices.at_limit == "counts" and subject.offers("max_iter"):
        for moves in 1, 2:
            yield _near(subject, LONG_MOVE, max_iter=moves - choices.extra_move)
    if choices.makes_last_move:
        yield _near(subject, LONG_MOVE, tol=2 * LONG_MOVE)
        is_absolute = choices.tolerance_unit == "absolute"
        h = power_of_two(choices.tolerance / LONG_MOVE) if is_absolute else 1
        yield _near(subject, power_of_two(0.9 * choices.tolerance / h), h)
    longest = LENGTHS[0 if choices.stops_together else -1]
    if choices.at_limit == "counts" and subject.found.get("max_iter", math.inf) < longest:
        yield _after_a_trail(subject, choices.max_iter + choices.extra_move)


def equal_modes(subject: FlatSubject) -> None:
    view = same_order if subject.found.get("numbering") == "rank" else None
    finest = 2.0 ** (-10 if subject.is_float32 else -30)
    for given, gap in _questions(subject) if subject.choices.merge_keeps == "strongest" else ():
        if gap >= finest:
            subject.rule_out(["equal_modes"], [given], view, gap / 4)
        if "equal_modes" in subject.found:
            return
