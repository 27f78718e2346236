"""Small witnesses for labels, noise and prediction."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import fit


def cases() -> Iterator[Case]:
    yield from _labels()
    yield from _predict()
    yield from _fitted_noise()


def _labels() -> Iterator[Case]:
    yield fit(
        "label/nearest-not-basin",
        "MS-LABEL",
        "A row takes the label of its own climb.",
        column(0, 0, 0, 0, 0, 0, 9, 17, 18, 20, 26, 27),
        9.7,
    )
    yield fit(
        "label/nearest-not-first-in-reach",
        "MS-LABEL",
        "A row takes the first centre within h.",
        column(0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 15, 15, 15, 15),
        10,
    )
    yield fit(
        "label/tie-to-the-lower-coordinate",
        "MS-LABEL",
        "A tie goes to the higher coordinate or the later seed.",
        column(0, 0, 2, 4, 14),
        1,
        seeds=column(4, 0),
    )
    yield fit(
        "label/tie-among-three",
        "MS-LABEL",
        "A tie goes to the last or the middle centre.",
        [[40, 0], [4, 0], [0, 4], [-4, 0], [0, 0], [0, -40], [8, 8], [-8, 4]],
        1,
        seeds=[[0, 4], [-4, 0], [40, 0], [4, 0]],
    )
    yield fit(
        "label/tie-without-seeds",
        "MS-LABEL",
        "A tie goes to the higher number.",
        [[0, 3, 0], [0, -3, 0], [8, 0, 3], [8, 0, -3], [16, 3, 0], [16, -3, 0]],
        8,
    )
    comb = column(*range(0, 514, 2))
    yield fit(
        "label/ties-among-129-centres",
        "MS-LABEL",
        "A tree search breaks ties in its own order.",
        comb,
        1,
        seeds=comb[::2],
    )
    # Row 0 is nearest to a different centre in each of three metrics.
    metrics: Rows = [[0, 0], [20, 0], [-17, 8], [14, -14]]
    yield fit(
        "label/euclidean", "MS-LABEL", "Labels use another metric.", metrics, 2, seeds=metrics[1:]
    )
    yield fit(
        "label/far-row-keeps-a-label",
        "MS-LABEL MS-NOISE",
        "Far rows are noise by default, or take centre 0.",
        column(0, 0, 10, 5000),
        2,
        seeds=column(0, 10),
    )
    yield fit(
        "counts/centre-without-rows",
        "MS-COUNTS",
        "A centre that labels no row is dropped, or its count is.",
        [[-9, 0], [9, 0], [-11, 0], [11, 0], [-14, 0], [14, 0]],
        10,
        seeds=[[0, 0], [-14, 0], [14, 0]],
    )
    yield fit(
        "noise/row-on-the-boundary",
        "MS-NOISE",
        "A row at exactly h is noise.",
        column(-4, 4, 18),
        4,
        seeds=[[0]],
        cluster_all=False,
    )
    yield fit(
        "noise/none",
        "MS-NOISE",
        "Small clusters are noise.",
        column(0, 1, 2, 30),
        3,
        cluster_all=False,
    )
    yield fit(
        "noise/without-seeds",
        "MS-NOISE MS-COUNTS",
        "Noise gets a cluster's number, or is counted in one.",
        column(0, 9, 14, 15, 16, 17, 18, 50),
        10,
        cluster_all=False,
    )
    round_: Rows = [[0, 0], [7, 7], [-7, -7], [8, -8], [40, 1], [40, 30]]
    yield fit(
        "noise/euclidean",
        "MS-NOISE",
        "The noise test uses another metric.",
        round_,
        10,
        seeds=[[0, 0], [40, 0]],
        cluster_all=False,
    )
    yield fit(
        "noise/radius-below-one",
        "MS-NOISE",
        "The noise test mixes a distance with a square.",
        column(-0.2, 0.2, 0.3),
        0.25,
        seeds=[[0]],
        cluster_all=False,
    )
    yield fit(
        "noise/most-rows",
        "MS-NOISE MS-COUNTS",
        "Noise is taken for the largest cluster.",
        column(-50, -40, 0, 10, 10, 40, 50),
        2,
        seeds=column(0, 10),
        cluster_all=False,
    )


def _predict() -> Iterator[Case]:
    def predicted(
        name: str, exposes: str, X: Rows, h: float | None, new: Rows, noise: bool = False
    ) -> Case:
        if noise:
            return fit(
                f"predict/{name}",
                "MS-PREDICT MS-NOISE",
                exposes,
                X,
                h,
                cluster_all=False,
                predict=new,
            )
        return fit(f"predict/{name}", "MS-PREDICT MS-LABEL", exposes, X, h, predict=new)

    rows = column(0, 1, 2, 10, 11, 30)
    yield predicted("the-fitted-rows", "Prediction differs from the fitted labels.", rows, 3, rows)
    yield predicted(
        "as-many-rows-as-fitted",
        "The fitted labels come back for any rows of that shape.",
        rows,
        3,
        rows[::-1],
    )
    yield predicted(
        "one-row", "A single row is refused or loses its shape.", [[0, 0], [9, 1]], 3, [[8, 2]]
    )
    yield predicted(
        "repeated-rows", "New rows are sorted or made distinct.", rows, 3, column(29, 1, 29, 12, 1)
    )
    yield predicted(
        "far-rows-keep-a-label",
        "Far rows are noise although `cluster_all` is on.",
        rows,
        3,
        column(-900, 900, 19),
    )
    yield predicted(
        "nearest-centre-not-row",
        "A new row takes the label of the nearest fitted row, or climbs.",
        column(0, 0, 0, 9, 20),
        10,
        column(11.5, 10.5),
    )
    yield predicted("tie", "A tie goes to the higher number.", column(0, 0, 4, 12), 1, column(2, 8))
    yield predicted(
        "ties-among-70-centres",
        "A tree search breaks ties in its own order.",
        column(*range(0, 280, 4)),
        1,
        column(*range(2, 276, 4)),
    )
    yield predicted(
        "euclidean", "Prediction uses another metric.", [[20, 0], [-17, 8], [14, -14]], 2, [[0, 0]]
    )
    yield predicted(
        "row-on-the-boundary",
        "A new row at exactly h is noise.",
        column(0),
        4,
        column(-4, 4, 5),
        True,
    )
    yield predicted(
        "noise-is-euclidean",
        "The noise test uses another metric.",
        [[0, 0]],
        10,
        [[7, 7], [8, -8], [0, 11]],
        True,
    )
    yield predicted(
        "noise-below-one",
        "The noise test mixes a distance with a square.",
        column(0),
        0.25,
        column(0.2, 0.3),
        True,
    )
    yield predicted(
        "noise-from-centres-not-rows",
        "Noise is judged by the nearest fitted row.",
        column(0, 8),
        10,
        column(15, -5, -7),
        True,
    )
    yield predicted(
        "only-noise",
        "A batch of nothing but noise is refused or labelled.",
        rows,
        3,
        column(-50, 90),
        True,
    )
    spread = column(0, 1, 3, 7, 15, 16, 18, 29)
    yield predicted(
        "noise-at-the-estimate",
        "Prediction estimates h again from the new rows.",
        spread,
        None,
        column(32, 32.5, 25.5, 26, 100, 200, 300),
        True,
    )


def _fitted_noise() -> Iterator[Case]:
    yield fit(
        "noise/tie-within-reach",
        "MS-LABEL MS-NOISE",
        "With `cluster_all` off, a tie goes to the higher number.",
        column(-3, -3, -3, 3, 9, 9, 9),
        8,
        bin_seeding=True,
        cluster_all=False,
    )
    pair: Rows = [[1, 0], [-1, 0]]
    on: Rows = [*pair, [0.0, -2048], [0, 8192]]
    outside: Rows = [*pair, [0, -2047.9999], [0, -2048.00000002]]
    for name, exposes, rows in (
        ("on-the-boundary", "A row at exactly h is noise.", on),
        ("just-outside", "The noise test has slack.", outside),
    ):
        yield fit(f"noise/fitted-row-{name}", "MS-NOISE", exposes, rows, 2048, cluster_all=False)
