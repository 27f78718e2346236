"""Witnesses for shortcuts that are nearly always harmless, and for slips that need two options."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Again, Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import NOT_SKLEARN, SKLEARN, fit, repeat


def cases() -> Iterator[Case]:
    yield from _bins()
    yield from _climbs()
    yield from _modes()


def _bins() -> Iterator[Case]:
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
    yield repeat(
        "determinism/refit-moves-the-grid",
        "MS-DETERMINISM",
        "The grid still starts at the minima of an earlier fit.",
        Again(adding={"fit_first": column(0, 1)}),
        X=column(24, 21, 9, 12),
        bandwidth=10.3,
        bin_seeding=True,
    )


def _climbs() -> Iterator[Case]:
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


def _modes() -> Iterator[Case]:
    yield fit(
        "intensity/rows-on-the-boundary",
        "MS-INTENSITY MS-WINDOW",
        "Rows at exactly h count in the mean, but not in the intensity.",
        column(-6, 0, 0, 6, 48, 48, 48, 96),
        6,
    )
    # One move takes the row (0, 0) to a mode of five rows, 2e-10 from the mode of its neighbours.
    near: Rows = [[1, 0], [0, 0], [-1, 0], [0, 3.937500001], [0, -3.9375]]
    for name, limit, profiles in (("", 1, NOT_SKLEARN), ("-one-move", 0, SKLEARN)):
        yield fit(
            f"equal-modes/nearly-is-not-equal{name}",
            "MS-EQUAL-MODES",
            "Modes that nearly coincide are merged before they are ranked.",
            near,
            4,
            max_iter=limit,
            profiles=profiles,
        )
    yield fit(
        "equal-modes/repeated-seed-is-last",
        "MS-EQUAL-MODES",
        "Repeats of a seed are dropped, so another seed comes last.",
        [[0, -6], [0, 0], [0, 0], [0, 6], [48, 0], [48, 0], [48, 0], [96, 0]],
        8,
        seeds=[[6, 0], [0, 0], [6, 0], [48, 0]],
        max_iter=0,
        profiles=SKLEARN,
    )
    yield fit(
        "suppress/crowd-of-modes",
        "MS-SUPPRESS",
        "A kept mode discards only its nearest few.",
        column(*range(290)),
        70.3,
        max_iter=1,
    )
    yield fit(
        "noise/tie-within-reach",
        "MS-LABEL MS-NOISE",
        "With `cluster_all` off, a tie goes to the higher number.",
        column(-3, -3, -3, 3, 9, 9, 9),
        8,
        bin_seeding=True,
        cluster_all=False,
    )
