"""The example of each clause, the worked examples, and real data."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Again, Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column, faithful, iris, merchants, standardized, wine
from .shorthand import NOT_SKLEARN, estimate, fit, repeat

STAIRS = column(0, 2, 3, 3)
DOUBLING = column(0, 1, 3, 7, 15)


def cases() -> Iterator[Case]:
    yield from _input_and_seeds()
    yield from _climb()
    yield from _centers_and_labels()
    yield from _estimates()
    yield from _worked()
    yield from _real()


def _example(clause: str, exposes: str, X: Rows, h: float | None = None, **options: Any) -> Case:
    return fit(f"example/{clause.lower()}", clause, exposes, X, h, **options)


def _input_and_seeds() -> Iterator[Case]:
    yield _example("MS-PARAMS", "A bandwidth of 0 is used or replaced.", column(0, 1), 0)
    yield _example("MS-INPUT", "A NaN row is accepted.", column(0, math.nan), 1)
    yield _example("MS-TYPES", "An 8-bit sum wraps around.", column(250, 255), 8, dtype="uint8")
    yield _example(
        "MS-RANGE",
        "Distances lose their digits far from the origin.",
        column(1700000000, 1700000010),
        1,
    )
    yield _example("MS-AUTO", "The fit goes on with an estimate of 0.", column(1, 2, 40))
    yield _example("MS-SEEDS", "Given seeds are ignored.", column(0, 1, 10, 11), 2, seeds=[[0]])
    yield _example(
        "MS-BINS",
        "Bin seeds are not each cell's first row.",
        column(0, 1.5, 3, 3.25),
        2,
        bin_seeding=True,
    )
    yield _example(
        "MS-BIN-FREQ",
        "A sparse cell gives a seed.",
        column(0, 0.25, 10),
        1,
        bin_seeding=True,
        min_bin_freq=2,
    )


def _climb() -> Iterator[Case]:
    yield _example("MS-WINDOW", "The window test is strict.", column(0, 1), 1)
    yield _example("MS-MOVE", "The move is not to the plain mean.", column(0, 0, 3), 4)
    yield _example(
        "MS-EMPTY", "An empty window yields a mode.", column(5, 6), 2, seeds=column(100, 5)
    )
    yield _example(
        "MS-STOP",
        "The last move is not made, or the climb goes on.",
        STAIRS,
        2.5,
        seeds=[[0]],
        tol=1.5,
    )
    yield _example(
        "MS-TOL",
        "The default tolerance is another profile's.",
        column(0, 0.0002, 0.0003, 0.0003),
        0.00025,
        seeds=[[0]],
    )
    yield _example(
        "MS-LIMIT", "The limit on moves is out by one.", STAIRS, 2.5, seeds=[[0]], max_iter=1
    )
    yield _example("MS-ITERATIONS", "The iteration count is out by one.", STAIRS, 2.5, seeds=[[0]])


def _centers_and_labels() -> Iterator[Case]:
    yield _example(
        "MS-INTENSITY",
        "Intensity is counted again around the mode.",
        STAIRS + column(20, 20, 20),
        2.5,
        seeds=column(0, 20),
        max_iter=1,
    )
    yield _example(
        "MS-NO-MODE", "A fit without a mode gives an answer.", column(5, 6), 2, seeds=[[100]]
    )
    yield _example(
        "MS-EQUAL-MODES",
        "Equal modes take the last seed's intensity.",
        [[0, -1], [0, 0], [0, 1], [10, 0], [10, 0]],
        1.25,
        seeds=[[0, 0], [1, 0], [10, 0]],
        max_iter=1,
    )
    yield _example(
        "MS-RANK", "A tie is not broken by the second column, highest first.", [[0, 0], [0, 4]], 1
    )
    yield _example(
        "MS-SUPPRESS",
        "Suppression is strict, or averages the modes.",
        [[0, 1, 0], [0, -1, 0], [4, 0, 1], [4, 0, -1]],
        4,
    )
    yield _example(
        "MS-LABEL", "A tie goes to the higher number.", column(0, 2, 4), 1, seeds=column(0, 4)
    )
    yield _example(
        "MS-NOISE", "Noise does not get -1.", column(0, 1, 30), 2, seeds=[[0]], cluster_all=False
    )
    yield _example("MS-COUNTS", "The counts are the intensities.", column(0, 1, 30), 2, seeds=[[0]])
    yield _example(
        "MS-PREDICT",
        "Prediction has another profile's rule for noise.",
        column(0, 1),
        2,
        cluster_all=False,
        predict=column(2, 30),
    )
    yield repeat(
        "example/ms-determinism",
        "MS-DETERMINISM",
        "The order of a sum changes between fits.",
        Again(),
        X=column(0.1, 0.2, 0.3),
        bandwidth=1,
    )
    yield _example(
        "MS-SAVE",
        "A loaded model has lost `cluster_all`.",
        column(0, 1),
        2,
        cluster_all=False,
        reload=True,
        predict=[[30]],
    )


def _estimates() -> Iterator[Case]:
    yield estimate(
        "example/bw-params",
        "BW-PARAMS",
        "A quantile of 1 follows another profile.",
        DOUBLING,
        quantile=1,
    )
    yield estimate(
        "example/bw-sample",
        "BW-SAMPLE",
        "`n_samples` is not clamped to the rows.",
        DOUBLING,
        quantile=0.4,
        n_samples=100,
    )
    yield estimate(
        "example/bw-k", "BW-K", "The product is exact, so 10 times 0.3 gives 2.", column(*range(10))
    )
    yield estimate(
        "example/bw-estimate",
        "BW-ESTIMATE",
        "A row is not its own first neighbour.",
        DOUBLING,
        quantile=0.4,
    )
    squares = column(*(i * i for i in range(40)))
    for clause, exposes, X, size, seed in (
        ("RNG-STREAM", "The words are not SplitMix64's.", squares, 3, 1234567),
        ("RNG-DRAW", "A draw is a remainder, not a scaled uniform.", squares, 3, 0),
        ("RNG-SUBSET", "The shuffle swaps other places.", DOUBLING, 3, 0),
    ):
        yield estimate(
            f"example/{clause.lower()}",
            f"{clause} BW-SAMPLE",
            exposes,
            X,
            quantile=0.7,
            n_samples=size,
            random_state=seed,
            stream="splitmix64",
        )


def _worked() -> Iterator[Case]:
    parity: Rows = [
        [1, 2],
        [1.1, 2.2],
        [0.9, 1.9],
        [1, 2.1],
        [10, 10],
        [10.2, 9.9],
        [10.1, 10],
        [9.9, 9.8],
        [5, 5],
        [5.1, 4.9],
    ]
    yield fit(
        "worked/three-groups",
        "MS-RANK MS-MOVE",
        "Three plain groups come out wrong, or in another order.",
        parity,
        2,
    )
    yield estimate(
        "worked/three-groups-estimate", "BW-ESTIMATE", "The default estimate is wrong.", parity
    )
    cross: Rows = [[0.1, 0], [-0.1, 0], [0, 0.1], [0, -0.1], [0, 0]]
    crosses = cross + [[x + 20, y + 20] for x, y in cross]
    yield fit(
        "worked/two-crosses", "MS-RANK", "Equal clusters are numbered in row order.", crosses, 2
    )
    # Without noise, as in `sklearn`, the midpoint is a tie that rounding breaks.
    yield fit(
        "worked/two-crosses-predict",
        "MS-PREDICT MS-NOISE",
        "A new row far from every centre is not noise.",
        crosses,
        2,
        cluster_all=False,
        predict=[[10, 10]],
        profiles=NOT_SKLEARN,
    )
    lattices = [
        [x + 0.05 * (7 * k % 5) - 0.1, y + 0.05 * (3 * k % 5) - 0.1]
        for x, y in ((0, 0), (10, 0), (5, 9))
        for k in range(12)
    ]
    for h in (0.05, 0.5, 3, 30):
        yield fit(
            f"worked/lattices-at-{h}",
            "MS-WINDOW MS-SUPPRESS",
            "The number of clusters does not follow the bandwidth.",
            lattices,
            h,
        )
    yield estimate(
        "worked/lattices-estimate", "BW-ESTIMATE", "Repeated rows are not neighbours.", lattices
    )
    yield fit(
        "worked/faithful",
        "MS-AUTO",
        "A fit of Old Faithful with every default is wrong.",
        standardized(faithful()),
    )


def _real() -> Iterator[Case]:
    wrong = "A fit of real data is wrong."
    yield fit("real/iris", "MS-MOVE", wrong, iris(), 0.855)
    yield fit("real/iris-estimated-bins", "MS-AUTO MS-BINS", wrong, iris(), bin_seeding=True)
    yield fit("real/wine", "MS-MOVE", wrong, wine(), 120)
    yield fit(
        "real/wine-standardised-noise",
        "MS-NOISE",
        wrong,
        standardized(wine(), 2),
        3.1,
        cluster_all=False,
    )
    yield fit("real/faithful-minutes", "MS-MOVE", wrong, faithful(), 4.321)
    yield fit("real/merchants-bins", "MS-BINS", wrong, merchants(), 0.4, bin_seeding=True)
    for name, X in (("iris", iris()), ("wine", wine()), ("faithful", faithful())):
        yield estimate(
            f"real/{name}-estimate", "BW-ESTIMATE", "The estimate on real data is wrong.", X
        )
