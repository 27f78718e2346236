"""Small witnesses for the choice of seeds."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import SKLEARN, fit


def cases() -> Iterator[Case]:
    yield from _seeds()
    yield from _bins()
    yield from _cell_edges_and_order()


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
        "seeds/bins-turned-off",
        "MS-SEEDS",
        "Bin seeds are used though `bin_seeding` is given as off.",
        [[0] * 6, [0.4375] * 6] * 2,  # one cell of any grid, and two windows
        1,
        bin_seeding=False,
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


def _cell_edges_and_order() -> Iterator[Case]:
    def binned(name: str, exposes: str, X: Rows, h: float) -> Case:
        return fit(f"bins/{name}", "MS-BINS", exposes, X, h, bin_seeding=True)

    yield binned(
        "last-edge-moves-the-centre",
        "The largest row is folded into the cell below, as in a histogram.",
        column(0, 2, 4, 8),
        4,
    )
    yield binned(
        "row-just-below-an-edge",
        "An epsilon is added before a cell's index is rounded down.",
        column(0, 10.2999999999, 18),
        10.3,
    )
    yield binned(
        "one-cell-is-one-seed",
        "With a single cell, the rows become the seeds.",
        [[-2, 1, -2], [1, -1, 2], [2, 1, 1]],
        4.3,
    )
    yield binned(
        "used-in-70-columns",
        "Bin seeding is switched off for wide data.",
        [[0] * 69 + row for row in column(4, 19, 3, 14, 18)],
        10.3,
    )
    yield binned(
        "one-cell-fewer-than-rows",
        "With nearly a cell for each row, the rows become the seeds.",
        column(15, 4, 20, 3, *range(41, 440, 21)),
        4.15,
    )
    for name, exposes, rows, least in (
        ("no-cell-of-two", "With a cell for each row, the rows are the seeds.", column(0, 31), 2),
        ("frequency-above-the-rows", "`min_bin_freq` is clamped.", column(0, 1), 3),
    ):
        clauses = "MS-BIN-FREQ MS-NO-MODE"
        yield fit(f"bins/{name}", clauses, exposes, rows, 10, bin_seeding=True, min_bin_freq=least)
    yield fit(
        "bins/frequency-with-the-estimate",
        "MS-BIN-FREQ MS-AUTO",
        "`min_bin_freq` is lost when the bandwidth is estimated.",
        column(25, 25, 12, 34, 4, 7, 19, 33),
        bin_seeding=True,
        min_bin_freq=2,
    )
    # Both cells' seeds move to (1.5, 0, 0, 0): the first from two rows, the fuller from four.
    two_cells: Rows = [[2.25, 0, 0, 0], [0.75, 0, 0, 0], [1.5, *[1.875] * 3], [1.5, *[-1.875] * 3]]
    yield fit(
        "bins/fuller-cell-stays-last",
        "MS-BINS MS-EQUAL-MODES",
        "Bin seeds are ordered by the size of their cells.",
        two_cells + [[x, 0, 0, 0] for x in (41, 41, 41, -41)],
        4,
        bin_seeding=True,
        max_iter=0,
        profiles=SKLEARN,
    )
    yield fit(
        "bins/indices-joined-as-text",
        "MS-BINS",
        "The cells (1, 11) and (11, 1) have the same key.",
        [[0, 0], [0, 0], [5, 45], [45, 5]],
        4,
        bin_seeding=True,
    )
    yield fit(
        "bins/half-moves-the-centre",
        "MS-BINS",
        "A half is not rounded to the even grid point.",
        [[9, -8], [7, -1], [9, -2], [8, -6]],
        4,
        bin_seeding=True,
        profiles=SKLEARN,
    )
    yield fit(
        "bins/negative-zero-is-zero",
        "MS-BINS",
        "The index -0 is another cell than 0.",
        column(-2, 5, 6, -4, 0),
        4,
        bin_seeding=True,
        profiles=SKLEARN,
    )
    others: Rows = [[1.5, 3.375], [1.5, -3.375], [41, 0], [41, 0], [41, 0], [-41, 0]]
    pair: Rows = [[2.25, 0], [0.75, 0]]
    for name, clauses, exposes, rows in (
        ("bins/order-decides-equal-modes", "MS-BINS", "Bin seeds are reordered.", pair),
        ("equal-modes/weak-bin-last", "MS-EQUAL-MODES", "The last seed loses.", pair[::-1]),
    ):
        yield fit(
            name,
            clauses,
            exposes,
            rows + others,
            4,
            bin_seeding=True,
            max_iter=0,
            profiles=SKLEARN,
        )
    corners = "The climbs start from the corners of grid cells, not from the rows."
    yield fit("fuzzed/rows-between-corners", "MS-SEEDS", corners, column(1, 5, -1, -5), 3)
