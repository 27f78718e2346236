"""Every refusal, and the nearest input that must not be refused."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import NON_FINITE, PLACES, Stream, column, spoiled
from .shorthand import NOT_SKLEARN, estimate, fit

ROWS: Rows = [[0, 1], [1, 0], [2, 2], [9, 8], [10, 11], [12, 9], [20, 3], [21, 5]]


def cases() -> Iterator[Case]:
    yield from _parameters()
    yield from _estimate_parameters()
    yield from _non_finite_data()
    yield from _shapes()
    yield from _no_answer()


def _parameter(name: str, exposes: str, h: float | None = 4, **options: Any) -> Case:
    return fit(f"params/{name}", "MS-PARAMS", exposes, ROWS, h, **options)


def _parameters() -> Iterator[Case]:
    for name, value in {"zero": 0, "negative": -4, "just-negative": -1e-9, **NON_FINITE}.items():
        yield _parameter(f"bandwidth-{name}", f"A bandwidth of {value} is used or replaced.", value)
        yield _parameter(f"tol-{name}", f"A tolerance of {value} is used or replaced.", tol=value)
    for name, count in {"zero": 0, "negative": -1}.items():
        yield _parameter(
            f"max-iter-{name}",
            f"A limit of {count} moves is not treated as the profile says.",
            max_iter=count,
        )
        yield _parameter(
            f"min-bin-freq-{name}",
            f"A `min_bin_freq` of {count} is accepted.",
            bin_seeding=True,
            min_bin_freq=count,
        )
    yield _parameter(
        "min-bin-freq-unused", "A bad parameter passes when it is not used.", min_bin_freq=0
    )
    yield _parameter(
        "tol-unused", "A bad parameter passes when it is not used.", tol=-1, max_iter=1
    )
    yield _parameter("max-iter-huge", "A large limit is refused or overflows.", max_iter=2**31 - 2)
    yield _parameter("tol-above-bandwidth", "A large tolerance is refused or clamped.", tol=100)
    yield _parameter(
        "defaults-spelt-out",
        "A default value is refused when given.",
        max_iter=300,
        bin_seeding=False,
        min_bin_freq=1,
        cluster_all=True,
    )
    yield _parameter("seeds-empty", "An empty table of seeds is taken for none given.", seeds=[])
    yield _parameter("seeds-one-column", "Seeds of one column are broadcast.", seeds=[[1], [10]])
    yield _parameter("seeds-extra-column", "A seed's extra column is ignored.", seeds=[[1, 1, 0]])
    yield fit(
        "params/seeds-for-one-column",
        "MS-PARAMS",
        "Rows of one column are broadcast against wider seeds.",
        column(0, 1, 5),
        4,
        seeds=[[1, 1]],
    )
    for name, value in NON_FINITE.items():
        for place in ("first", "last"):
            seeds = spoiled([[1, 1], [10, 9]], PLACES[place], value)
            yield _parameter(
                f"seeds-{name}-{place}",
                f"A seed holding {value} is dropped in silence.",
                seeds=seeds,
            )


def _estimate_parameters() -> Iterator[Case]:
    quantiles = {
        "zero": 0,
        "negative": -0.3,
        "just-negative": -1e-9,
        "just-above-zero": 1e-9,
        "just-below-one": 1 - 1e-9,
        "one": 1,
        "just-above-one": 1.000001,
        "a-percentage": 30,
    }
    for name, value in (quantiles | NON_FINITE).items():
        yield estimate(
            f"estimate/quantile-{name}",
            "BW-PARAMS",
            f"A quantile of {value} is on the wrong side of the range.",
            ROWS,
            quantile=value,
        )
    for name, count in {"zero": 0, "negative": -1}.items():
        yield estimate(
            f"estimate/n-samples-{name}",
            "BW-PARAMS",
            f"A sample of {count} rows is accepted.",
            ROWS,
            n_samples=count,
        )
    yield estimate(
        "estimate/bad-quantile-one-row",
        "BW-PARAMS",
        "A shortcut for one row skips the checks.",
        [[7]],
        quantile=2,
    )


def _non_finite_data() -> Iterator[Case]:
    for name, value in NON_FINITE.items():
        for where, place in PLACES.items():
            bad = spoiled(ROWS, place, value)
            exposes = f"The {where} row holds {value}, and is accepted."
            yield fit(f"input/{name}-{where}", "MS-INPUT", exposes, bad, 4)
            yield fit(
                f"input/predict-{name}-{where}",
                "MS-INPUT MS-PREDICT",
                exposes,
                ROWS,
                4,
                predict=bad,
            )
            yield estimate(f"input/estimate-{name}-{where}", "MS-INPUT", exposes, bad)
    bad = spoiled(ROWS, PLACES["last"], math.nan)
    unchecked = "The data is not checked on this path."
    yield fit("input/nan-with-seeds", "MS-INPUT", unchecked, bad, 4, seeds=[[1, 1]])
    yield fit("input/nan-with-bins", "MS-INPUT", unchecked, bad, 4, bin_seeding=True)
    yield fit("input/nan-with-noise", "MS-INPUT", unchecked, bad, 4, cluster_all=False)
    yield fit("input/nan-with-estimate", "MS-INPUT", unchecked, bad)
    yield fit("input/nan-in-float32", "MS-INPUT", unchecked, bad, 4, dtype="float32")
    yield fit("input/nan-alone", "MS-INPUT", unchecked, [[math.nan]], 4)
    yield fit(
        "input/predict-nan-as-noise",
        "MS-INPUT MS-PREDICT",
        unchecked,
        ROWS,
        4,
        cluster_all=False,
        predict=bad,
    )
    yield fit(
        "input/predict-nan-one-centre", "MS-INPUT MS-PREDICT", unchecked, ROWS, 99, predict=bad
    )
    yield estimate("input/estimate-nan-alone", "MS-INPUT", unchecked, [[math.nan]])
    yield estimate("input/estimate-nan-first-neighbour", "MS-INPUT", unchecked, bad, quantile=0.1)
    yield estimate(
        "input/estimate-nan-outside-sample",
        "MS-INPUT BW-SAMPLE",
        "Only the rows drawn are checked.",
        bad + ROWS * 4,
        n_samples=2,
        random_state=0,
    )
    long = spoiled(Stream(1).scatter(1100, 1, 9), PLACES["last"], math.nan)
    yield fit(
        "input/nan-after-1099-rows", "MS-INPUT", "Only the first rows are checked.", long, 2.5
    )
    wide = spoiled(Stream(2).scatter(3, 70, 2), PLACES["last"], math.nan)
    yield fit(
        "input/nan-after-69-columns", "MS-INPUT", "Only the first columns are checked.", wide, 2.5
    )


def _shapes() -> Iterator[Case]:
    empties: dict[str, Rows] = {"no-rows": [], "no-columns": [[], []]}
    for name, empty in empties.items():
        exposes = "An empty table gets an answer."
        yield fit(f"input/{name}", "MS-INPUT", exposes, empty, 4)
        yield fit(f"input/predict-{name}", "MS-INPUT MS-PREDICT", exposes, ROWS, 4, predict=empty)
        yield estimate(f"input/estimate-{name}", "MS-INPUT", exposes, empty)
    yield fit("input/one-row", "MS-INPUT", "One row is refused.", [[7]], 1)
    yield fit("input/one-wide-row", "MS-INPUT", "One row is read as a column.", [[7, -2, 30]], 1)
    yield fit(
        "input/one-row-bins",
        "MS-INPUT MS-BINS",
        "One row has no grid.",
        [[7, -2]],
        3,
        bin_seeding=True,
    )
    yield fit("input/all-zero", "MS-INPUT", "Zeros are taken for missing values.", [[0, 0]] * 3, 1)
    yield fit(
        "input/all-equal", "MS-INPUT", "Data without any spread is refused.", [[2.5, -4]] * 5, 1
    )
    yield estimate("input/estimate-one-row", "MS-INPUT BW-ESTIMATE", "One row is refused.", [[7]])
    yield fit(
        "predict/before-fit",
        "MS-PREDICT",
        "A model predicts before any fit.",
        ROWS,
        4,
        skip_fit=True,
        predict=ROWS,
    )
    yield fit(
        "predict/before-fit-with-seeds",
        "MS-PREDICT",
        "Seeds stand in for centres before any fit.",
        ROWS,
        4,
        seeds=[[1, 1]],
        skip_fit=True,
        predict=ROWS,
    )
    yield fit(
        "predict/one-column",
        "MS-PREDICT",
        "Rows of one column are broadcast.",
        ROWS,
        4,
        predict=[[1], [10]],
    )
    yield fit(
        "predict/extra-column",
        "MS-PREDICT",
        "An extra column is ignored.",
        ROWS,
        4,
        predict=[[1, 1, 0], [9, 9, 0]],
    )
    yield fit(
        "predict/missing-column",
        "MS-PREDICT",
        "A missing column is ignored.",
        [[0, 0, 0], [5, 5, 5]],
        4,
        predict=[[1, 1]],
    )
    yield fit(
        "predict/wider-than-one-column",
        "MS-PREDICT",
        "Centres of one column are broadcast.",
        column(0, 9),
        4,
        predict=[[1, 1]],
    )
    yield fit(
        "predict/wrong-width-one-centre",
        "MS-PREDICT",
        "A shortcut for one centre skips the checks.",
        ROWS,
        99,
        predict=[[1]],
    )


def _no_answer() -> Iterator[Case]:
    yield fit(
        "no-mode/every-cell-sparse",
        "MS-NO-MODE MS-BIN-FREQ",
        "With no seed left, the rows are used.",
        column(0, 0.25, 10),
        1,
        bin_seeding=True,
        min_bin_freq=3,
    )
    yield fit(
        "no-mode/every-window-empty",
        "MS-NO-MODE MS-EMPTY",
        "Seeds that see no row become centres.",
        ROWS,
        4,
        seeds=[[-9, 0], [5, 30]],
    )
    yield fit(
        "no-mode/all-noise",
        "MS-NO-MODE",
        "With no mode, every row is called noise.",
        ROWS,
        4,
        seeds=[[-9, 0]],
        cluster_all=False,
    )
    zero = "The fit goes on with an estimate of 0, or with a bandwidth of its own."
    yield fit("auto/one-row", "MS-AUTO", zero, [[7]])
    yield fit("auto/equal-rows", "MS-AUTO", zero, [[3, 1]] * 10)
    yield fit("auto/zero-with-bins", "MS-AUTO", zero, column(0, 1, 5), bin_seeding=True)
    yield fit(
        "auto/zero-with-seeds", "MS-AUTO", zero, column(0, 1, 5), seeds=[[1]], profiles=NOT_SKLEARN
    )
