"""Small witnesses for the end of a climb."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column, trail
from .shorthand import SKLEARN, fit

STAIRS = column(0, 2, 3, 3)


def cases() -> Iterator[Case]:
    yield fit(
        "stop/move-equal-to-tol",
        "MS-STOP",
        "A move of exactly the tolerance follows another profile.",
        column(0, 2, 5, 21),
        4,
        seeds=[[0]],
        tol=1,
    )
    yield fit(
        "stop/move-equal-to-tol-from-rows",
        "MS-STOP MS-ITERATIONS",
        "A move of exactly the tolerance follows another profile.",
        column(0, 2),
        4,
        tol=1,
    )
    yield fit(
        "stop/move-equal-to-tol-in-a-chain",
        "MS-STOP",
        "A move of exactly the tolerance follows another profile.",
        column(0, 4, 7, 21),
        4,
        seeds=[[-2]],
        tol=2,
    )
    diagonal: Rows = [[0, 0], [2, 2], [3, 3], [3, 3]]
    yield fit(
        "stop/length-not-largest-column",
        "MS-STOP",
        "A move is measured by one column, or by their mean.",
        diagonal,
        3.5,
        seeds=[[0, 0]],
        tol=1.3,
    )
    yield fit(
        "stop/length-not-sum-of-columns",
        "MS-STOP",
        "A move is measured by a sum over columns, or by its square.",
        diagonal,
        3.5,
        seeds=[[0, 0]],
        tol=1.5,
    )
    yield fit(
        "stop/move-in-the-last-column",
        "MS-STOP",
        "Only the first columns of a move are measured.",
        [[0, 0, 0, x] for (x,) in STAIRS],
        2.5,
    )
    yield fit(
        "stop/move-downwards",
        "MS-STOP",
        "A signed move is compared with the tolerance.",
        column(0, -2, -3, -3),
        2.5,
        seeds=[[0]],
    )
    yield fit(
        "stop/each-seed-on-its-own",
        "MS-STOP",
        "A stopped seed moves on while another climbs.",
        column(0, 2, 3, 3, 50, 52, 53, 53),
        2.5,
        seeds=column(0, 48),
        tol=1.5,
    )
    yield fit(
        "stop/same-size-other-window",
        "MS-STOP",
        "A climb ends when its window stops growing.",
        column(0, 17, 17, 17, 21, 27),
        10,
        seeds=[[8]],
    )
    yield fit(
        "stop/tol-is-not-relative",
        "MS-TOL",
        "A given tolerance is scaled by the bandwidth.",
        STAIRS,
        2.5,
        seeds=[[0]],
        tol=0.5,
    )
    yield fit(
        "stop/tol-below-the-default",
        "MS-TOL",
        "A small tolerance is raised to the default.",
        column(0, 0.0001),
        1,
        tol=1e-5,
    )
    yield fit(
        "stop/tiny-tol",
        "MS-TOL",
        "A tiny tolerance is raised to a floor.",
        column(0, 1e-10),
        1,
        tol=1e-11,
    )
    yield fit(
        "iterations/no-seed-moves",
        "MS-ITERATIONS",
        "A move of length 0 does not count.",
        column(0, 10),
        2,
    )
    for name, seeds in {"first": (0, 20, 3), "middle": (20, 0, 3), "last": (20, 3, 0)}.items():
        yield fit(
            f"iterations/longest-climb-{name}",
            "MS-ITERATIONS",
            "The count is one seed's, a sum or a mean.",
            [*STAIRS, [20]],
            2.5,
            seeds=column(*seeds),
        )
    yield fit(
        "iterations/of-a-discarded-mode",
        "MS-ITERATIONS",
        "Only the climbs of kept modes count.",
        column(0, 9, 14, 21, 21, 21, 21, 30),
        10,
    )
    ramp = column(0, 9, 14, 14, 17, 17, 19, 19, 21, 21, 23, 23, 25, 25)
    for limit in (1, 2, 3, 4, 5):
        yield fit(
            f"limit/{limit}-moves",
            "MS-LIMIT MS-ITERATIONS",
            "The limit on moves is out by one.",
            ramp,
            10.3,
            seeds=[[0]],
            max_iter=limit,
        )
    yield fit(
        "limit/from-rows",
        "MS-LIMIT",
        "The limit on moves is out by one, or unfinished seeds are dropped.",
        ramp,
        10.3,
        max_iter=1,
    )
    yield fit(
        "limit/past-16-bits",
        "MS-LIMIT",
        "The limit on moves is held in 8 or 16 bits.",
        ramp,
        10.3,
        max_iter=2**16 + 1,
    )
    yield fit(
        "limit/some-seeds-finish",
        "MS-LIMIT",
        "Unfinished seeds are dropped if any other has stopped.",
        [*ramp, [90]],
        10.3,
        seeds=column(90, 0),
        max_iter=2,
    )
    yield fit(
        "limit/for-each-seed",
        "MS-LIMIT",
        "The seeds share one allowance of moves.",
        ramp + [[x + 100] for (x,) in ramp],
        10.3,
        seeds=column(0, 100),
        max_iter=3,
    )
    yield fit(
        "limit/zero-is-one-move",
        "MS-LIMIT",
        "With `max_iter` = 0, `sklearn` makes no move.",
        STAIRS,
        2.5,
        seeds=[[0]],
        max_iter=0,
        profiles=SKLEARN,
    )
    yield from _own_moves_and_tolerance()
    yield from _last_moves()
    yield from _beside_a_pile()


def _own_moves_and_tolerance() -> Iterator[Case]:
    adopted = "A seed that lands on another's path takes its mode, though it has fewer moves left."
    yield fit(
        "limit/joins-an-earlier-path",
        "MS-LIMIT MS-MOVE",
        adopted,
        column(21, 19, 15, 19, 9, 13),
        6.3,
        max_iter=2,
    )
    yield fit(
        "limit/joins-an-earlier-path-sooner",
        "MS-LIMIT MS-MOVE",
        adopted,
        column(6, 9, 5, 20, 17, 11, 12),
        6.3,
        max_iter=1,
    )
    yield fit(
        "iterations/unfinished-after-finished",
        "MS-ITERATIONS",
        "A seed that reached the limit does not count once another has stopped.",
        column(60, 15, 11, 1, 8),
        6.3,
        max_iter=2,
    )
    yield fit(
        "tol/given-with-the-estimate",
        "MS-TOL MS-AUTO",
        "A given tolerance is lost when the bandwidth is estimated.",
        column(0, 14, 31, 11, 2, 18, 16, 15),
        tol=2.3,
    )
    yield fit(
        "tol/above-the-bandwidth",
        "MS-TOL",
        "A tolerance is clamped to the bandwidth.",
        column(0, -3),
        4,
        seeds=[[4]],
        tol=8,
    )


def _fork(move: list[float], h: float) -> Rows:
    """Two rows that meet at 0 after this move. If they go on, they reach a third, and shift far."""
    third = math.sqrt(h * h - math.fsum(x * x for x in move) / 2)
    return [[*move, 0], [*(-x for x in move), 0], [0] * len(move) + [float(f"{third:.13g}")]]


def _last_moves() -> Iterator[Case]:
    def forked(name: str, exposes: str, move: list[float], h: float, **options: Any) -> Case:
        clauses = "MS-TOL MS-STOP" if name.startswith("tol") else "MS-STOP MS-TOL"
        return fit(f"{name}-moves-the-centre", clauses, exposes, _fork(move, h), h, **options)

    default = "The default tolerance is not the profile's."
    for name, share in (("short", 0.00099), ("long", 0.00101)):
        for h in (1, 100):
            yield forked(f"tol/{name}-at-{h}", default, [share * h], h)
        yield forked(f"tol/{name}-absolute", default, [share], 8)
    yield forked("tol/long-at-1e-20", "The tolerance has a floor.", [1.01e-23], 1e-20)
    scaled = "A given tolerance is ignored, scaled or squared."
    yield forked("tol/given-short", scaled, [1.9], 8, tol=2)
    yield forked("tol/given-long", scaled, [2.1], 8, tol=2)
    boundary = "A move of exactly the tolerance follows another profile."
    rows: Rows = [[1, 0], [-1, 0], [0, 3.9375]]
    yield fit("stop/equal-moves-the-centre", "MS-STOP", boundary, rows, 4, tol=1)
    metric = "A move is not measured by its Euclidean length."
    yield forked("stop/short-diagonal", metric, [0.0006, 0.0006], 1)
    yield forked("stop/long-diagonal", metric, [0.0008, 0.0008], 1)
    yield forked("stop/long-in-70-columns", metric, [0.000121] * 69, 1)
    yield fit(
        "range/short-move-far-from-the-origin",
        "MS-RANGE MS-STOP",
        "A move counts as none when it is small beside the position, as in `allclose`.",
        [[*row, 10**11] for row in _fork([0.06], 1)],
        1,
    )
    yield fit(
        "stop/each-row-on-its-own",
        "MS-STOP",
        "A stopped seed moves on while another climbs.",
        [*_fork([0.0009], 1), [5, 0], [5.5, 0]],
        1,
    )


def _beside_a_pile() -> Iterator[Case]:
    """The pile's seed stops at once, so there is a mode even where the other seed is dropped."""
    h = 10000.37
    pile: list[float] = [-80000]
    for moves in 290, 310:
        yield fit(
            f"limit/trail-of-{moves}-beside-a-pile",
            "MS-LIMIT MS-ITERATIONS",
            "The default limit is another, or a seed that reaches it is dropped.",
            [*trail(moves, h), pile, pile],
            h,
            seeds=[[0], pile],
        )
