"""Small witnesses for the end of a climb."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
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
