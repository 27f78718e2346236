"""Small witnesses for each step of the fit, with as few options as can show it."""

from collections.abc import Iterator
from typing import Any

from ...cases import Case
from ...messages import Rows
from ...samples import column
from .expecting import SKLEARN, fit

STAIRS = column(0, 2, 3, 3)


def cases() -> Iterator[Case]:
    yield from _seeds()
    yield from _bins()
    yield from _window_and_move()
    yield from _stop_and_limit()


def _seeds() -> Iterator[Case]:
    pairs = column(0, 1, 10, 11)
    yield fit(
        "seeds/win-over-bins",
        "MS-SEEDS",
        "Bin seeds replace or join the given seeds.",
        pairs,
        3,
        seeds=[[0]],
        bin_seeding=True,
    )
    yield fit(
        "seeds/ignore-min-bin-freq",
        "MS-SEEDS MS-BIN-FREQ",
        "`min_bin_freq` filters given seeds.",
        pairs,
        3,
        seeds=column(0, 10),
        bin_seeding=True,
        min_bin_freq=3,
    )
    yield fit(
        "seeds/are-not-rows",
        "MS-SEEDS MS-MOVE",
        "A seed counts in its own window.",
        column(0, 1),
        3,
        seeds=[[2.5]],
        max_iter=1,
    )
    yield fit(
        "seeds/are-not-snapped",
        "MS-SEEDS",
        "A seed starts from its nearest row, or is clipped to the data.",
        column(0, 1.5, 2.75),
        2,
        seeds=[[-1]],
        tol=1.25,
    )
    yield fit(
        "seeds/fractional-on-integers",
        "MS-SEEDS MS-TYPES",
        "Seeds are cast to the data's integer type.",
        column(0, 3),
        1.4,
        seeds=[[1.9]],
        dtype="int64",
    )
    yield fit(
        "seeds/repeated",
        "MS-INTENSITY MS-SEEDS",
        "Seeds that reach a mode add to its intensity.",
        column(0, 1, 10),
        3,
        seeds=column(10, 10, 10, 0),
    )
    yield fit(
        "seeds/more-than-rows",
        "MS-SEEDS",
        "Only as many seeds as rows are used.",
        column(0, 10),
        3,
        seeds=column(0, 1, -1, 9),
    )
    yield fit(
        "seeds/as-many-as-rows",
        "MS-SEEDS",
        "The rows replace an equal number of given seeds.",
        column(0, 10),
        3,
        seeds=column(0, 1),
    )
    yield fit(
        "seeds/with-estimate",
        "MS-AUTO MS-SEEDS",
        "The bandwidth is estimated from the seeds.",
        column(0, 1, 3, 7, 15, 16, 18, 29),
        seeds=column(1, 17),
    )
    yield fit(
        "seeds/far-one-changes-nothing",
        "MS-EMPTY",
        "A seed that sees no row becomes a centre, or jumps to a row.",
        column(5, 6, 50),
        2,
        seeds=column(5, 45),
    )
    yield fit(
        "seeds/empty-window-near-origin",
        "MS-EMPTY",
        "An empty window sends the seed to the origin, where it climbs on.",
        column(0, 1, 20),
        2,
        seeds=column(10, 20),
    )
    yield fit(
        "seeds/empty-window-between",
        "MS-EMPTY",
        "Dropping a seed shifts the intensities of the rest, or ends the loop.",
        column(0, 0, 0, 10, 20, 20),
        2,
        seeds=column(10, -50, 0, 50, 20),
    )
    yield fit(
        "seeds/empty-window-counts-no-move",
        "MS-ITERATIONS MS-EMPTY",
        "A seed that sees no row counts moves.",
        column(5),
        2,
        seeds=column(5, 50),
    )
    for name, rows in {"first": column(30, 0, 1, 2), "last": column(0, 1, 2, 30)}.items():
        yield fit(
            f"seeds/lone-row-{name}",
            "MS-SEEDS",
            f"The {name} row is no seed, or a mode of one row is dropped.",
            rows,
            3,
        )
    yield fit(
        "seeds/row-in-a-climbed-window",
        "MS-SEEDS",
        "Rows that another seed has seen are not seeds.",
        column(0, 0, 0, 9, 18, 18, 18, 18, 22, 22),
        10,
    )


def _bins() -> Iterator[Case]:
    def binned(name: str, exposes: str, X: Rows, h: float, least: int = 1, **more: float) -> Case:
        clauses = "MS-BINS" if least == 1 else "MS-BIN-FREQ MS-BINS"
        options: dict[str, Any] = {"bin_seeding": True, **more}
        if least > 1:
            options["min_bin_freq"] = least
        return fit(f"bins/{name}", clauses, exposes, X, h, **options)

    for name, rows in {"low": column(1, 10, 18, 19), "high": column(10, 1, 18, 19)}.items():
        yield binned(
            f"first-row-is-{name}",
            "A cell's seed is its last or least row, its mean or its corner.",
            rows,
            10.3,
            max_iter=1,
        )
    yield binned(
        "first-row-decides",
        "The seed of a cell is not its first row.",
        column(1, 1, 1, 1, 10, 13, 21, 28, 28, 28),
        10.3,
    )
    yield binned(
        "grid-starts-at-the-minimum",
        "The grid starts at 0 or at the first row.",
        column(13, 7, 48, 52, 84, 88),
        10,
        2,
    )
    yield binned(
        "minimum-of-each-column",
        "One minimum serves every column.",
        [[0, 107], [1, 113], [41, 119], [42, 122], [81, 128], [82, 126]],
        10,
        2,
    )
    yield binned(
        "negative-rows", "Cell indices are truncated towards 0.", column(-23, -4, 4, 6, -14), 10, 2
    )
    yield binned(
        "row-on-an-edge", "A row on an edge falls in the lower cell.", column(0, 8, 9, 23), 4, 2
    )
    yield binned(
        "last-row-on-an-edge",
        "The largest row is folded into the cell below.",
        column(0, 1, 7, 8),
        4,
        2,
    )
    yield binned(
        "half-goes-to-even",
        "A half is rounded up or away from 0 in `sklearn`.",
        column(-11, -10, -2, 1, 9, 10, 22, 25),
        4,
        2,
    )
    yield binned(
        "cells-differ-by-order",
        "A cell's key is a sum or a concatenation of its indices.",
        [[0, 0], [15, 115], [115, 15], [15, 125], [115, 25], [1, 1]],
        10.5,
    )
    yield binned(
        "last-column-parts-cells",
        "Cells ignore a late column.",
        [[0, 0, 0, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 0, 37]],
        10,
    )
    yield binned("one-cell", "A single cell gives no seed.", column(0, 1, 3), 10)
    yield binned(
        "one-row-a-cell",
        "With a cell for each row, `sklearn` still starts from grid points.",
        [[4, 4, 4, 4, 4, 4, 4], [56, 4, 4, 4, 4, 4, 4]],
        10,
    )
    yield binned(
        "frequency-met-exactly",
        "A cell needs more rows than `min_bin_freq`.",
        column(0, 1, 2, 31, 32, 61),
        10,
        3,
    )
    yield binned(
        "frequency-counts-repeats",
        "Repeated rows count once in a cell.",
        column(0, 0, 31, 32, 61),
        10,
        2,
    )
    yield binned(
        "sparse-rows-stay-in-windows",
        "Rows of sparse cells are removed from the data.",
        column(0, 3, 4, 11, 61),
        10,
        3,
    )
    yield binned(
        "sparse-first-cell",
        "Dropping a cell shifts the seeds of the rest.",
        column(0, 31, 61, 32, 62, 63),
        10,
        2,
    )
    yield fit(
        "bins/frequency-without-bins",
        "MS-BIN-FREQ",
        "`min_bin_freq` acts without bin seeding, as a least cluster size.",
        column(0, 1, 30),
        3,
        min_bin_freq=2,
    )
    yield fit(
        "bins/off-by-default", "MS-SEEDS", "Bin seeding is on by default.", column(0, 9, 17, 18), 10
    )
    yield fit(
        "bins/sparse-rows-are-noise",
        "MS-NOISE MS-BIN-FREQ",
        "Rows that gave no seed escape the noise rule.",
        column(0, 1, 31),
        10,
        bin_seeding=True,
        min_bin_freq=2,
        cluster_all=False,
    )


def _window_and_move() -> Iterator[Case]:
    yield fit(
        "window/row-on-the-boundary",
        "MS-WINDOW",
        "The window test uses < where it needs <=.",
        column(0, 1),
        1,
    )
    yield fit(
        "window/boundary-below-a-seed",
        "MS-WINDOW",
        "The lower end of the window is open.",
        column(0),
        4,
        seeds=[[4]],
    )
    yield fit(
        "window/boundary-above-a-seed",
        "MS-WINDOW",
        "The upper end of the window is open.",
        column(4),
        4,
        seeds=[[0]],
    )
    yield fit(
        "window/boundary-after-a-move",
        "MS-WINDOW",
        "Only the first window includes its boundary.",
        column(0, 2, 5, 21),
        4,
    )
    yield fit(
        "window/boundary-in-the-last-column",
        "MS-WINDOW",
        "A box test before the distance is strict.",
        [[1, 2, 0], [1, 2, 0.5]],
        0.5,
    )
    yield fit(
        "window/boundary-3-4-5",
        "MS-WINDOW",
        "The window is strict off the axes.",
        [[0, 0], [3, 4]],
        5,
    )
    yield fit(
        "window/boundary-among-many",
        "MS-WINDOW",
        "A tree search leaves out the boundary.",
        column(*(10 * (i // 2) + 2 * (i % 2) for i in range(80))),
        2,
    )
    yield fit("window/not-a-box", "MS-WINDOW", "The window is a box.", [[0, 0], [8, 8]], 10)
    yield fit(
        "window/not-a-diamond",
        "MS-WINDOW",
        "The distance is a sum of absolute differences.",
        [[0, 0], [7, 7]],
        10,
    )
    yield fit(
        "window/radius-above-one",
        "MS-WINDOW",
        "A distance is compared with h squared, or h is a diameter.",
        column(0, 3, 20, 25),
        4,
    )
    yield fit(
        "window/radius-below-one",
        "MS-WINDOW",
        "A squared distance is compared with h.",
        column(0, 0.2, 2, 2.3),
        0.25,
    )
    yield fit(
        "window/repeats-count",
        "MS-WINDOW MS-MOVE",
        "Repeated rows count once.",
        column(0, 0, 0, 1, 9, 10),
        3,
    )
    yield fit(
        "window/rows-never-move",
        "MS-WINDOW",
        "The rows move with the seeds, as in blurring mean shift.",
        column(0, 9, 17, 24, 33, 41),
        10,
    )
    yield fit(
        "window/rows-leave",
        "MS-WINDOW",
        "A row stays in the window once it is inside.",
        column(0, 9, 14, 17, 18, 19, 19),
        10.3,
        seeds=[[0]],
    )
    yield fit(
        "move/plain-mean",
        "MS-MOVE",
        "The move is to a median, a midrange, a row or a weighted mean.",
        [[0, 1], [1, 6], [6, 4]],
        10,
    )
    yield fit(
        "move/whole-step",
        "MS-MOVE",
        "A move is damped or overshoots.",
        column(0, 2, 3),
        2.4,
        max_iter=1,
    )
    yield fit(
        "move/mean-at-the-origin",
        "MS-MOVE MS-EMPTY",
        "A mode at the origin is taken for an empty window.",
        [[-1, 1], [1, -1], [20, 20]],
        3,
    )
    yield fit(
        "move/square-table",
        "MS-MOVE",
        "Rows and columns are swapped.",
        [[0, 1, 7], [2, 0, 9], [30, 4, 1]],
        5,
    )
    yield fit(
        "move/constant-column",
        "MS-MOVE",
        "A column without spread is dropped or divided by 0.",
        [[5, 0], [5, 1], [5, 3], [5, 20]],
        4,
    )


def _stop_and_limit() -> Iterator[Case]:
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
