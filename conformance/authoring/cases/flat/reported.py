"""Inputs of the kinds that people have reported against public libraries."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import NOT_SKLEARN, estimate, fit

SKLEARN = "https://github.com/scikit-learn/scikit-learn"
MLPACK = "https://github.com/mlpack/mlpack"
ACCORD = "https://github.com/accord-net/framework"


def _reported(name: str, clauses: str, mistake: str, source: str, X: Rows, **options: Any) -> Case:
    return fit(f"reported/{name}", clauses, f"{mistake} ({source}).", X, **options)


def cases() -> Iterator[Case]:
    yield _reported(
        "ms-auto-bandwidth-six-rows",
        "MS-AUTO",
        "Six rows give an estimate of 0, and the fit uses it",
        f"{SKLEARN}/issues/17727",
        [[0, 0], [1, 0], [0, 1], [20, 20], [21, 20], [20, 21]],
    )
    yield _reported(
        "ms-auto-bandwidth-repeated-rows",
        "MS-AUTO",
        "Repeats give an estimate of 0, and the fit uses it",
        f"{SKLEARN}/issues/28926",
        column(*[0.1] * 12, *[0.7] * 12, *[2.5] * 12),
        profiles=NOT_SKLEARN,
    )
    yield _reported(
        "ms-bin-seeds-many-columns",
        "MS-BINS",
        "In many columns a grid point sees no row of its cell",
        f"{SKLEARN}/issues/2356",
        [[base + step] + [base] * 8 for base in (0.375, 5.375) for step in (-0.0625, 0, 0.0625)],
        bandwidth=1.0,
        bin_seeding=True,
    )
    yield _reported(
        "ms-bin-seeds-large-values",
        "MS-BINS MS-RANGE",
        "Bin seeds in float32 miss their own rows",
        f"{SKLEARN}/issues/14812",
        column(3, 3.25, 3.5, 50000002, 50000002.25, 50000002.5),
        bandwidth=1.0,
        bin_seeding=True,
    )
    rows = column(1700000000, 1700000001, 1700000010, 1700000011)
    yield _reported(
        "ms-far-from-origin",
        "MS-RANGE",
        "Cancellation merges distant clusters",
        f"{SKLEARN}/issues/9354",
        rows,
        bandwidth=2.0,
        predict=rows,
    )
    yield _reported(
        "ms-rows-exactly-at-bandwidth",
        "MS-WINDOW",
        "Rows on the boundary are left out",
        f"{SKLEARN}/issues/4072",
        [[0, 0], [3, 4], [40, 0], [40, 5]],
        bandwidth=5.0,
    )
    yield _reported(
        "ms-equal-strength-modes",
        "MS-RANK",
        "Equally strong modes have no fixed order",
        f"{SKLEARN}/issues/12014",
        column(20, 0, 10, 21, 1, 11),
        bandwidth=2.0,
    )
    rows = column(0, 0.5, 1, 10, 10.5, 11, 30)
    yield _reported(
        "ms-noise-row-predict",
        "MS-PREDICT MS-NOISE",
        "The fit and the prediction disagree about noise",
        f"{SKLEARN}/issues/16171",
        rows,
        bandwidth=2.0,
        seeds=[[0], [10]],
        cluster_all=False,
        predict=rows,
    )
    yield _reported(
        "ms-lone-row",
        "MS-WINDOW",
        "An isolated row loses its cluster",
        f"{MLPACK}/issues/1526",
        [[2, 5], [2.25, 5], [9, -4]],
        bandwidth=0.5,
    )
    yield _reported(
        "ms-one-iteration",
        "MS-LIMIT",
        "Seeds that run out of moves are dropped",
        f"{MLPACK}/pull/1310",
        column(0, 1, 3, 4, 50, 52),
        bandwidth=5.0,
        max_iter=1,
    )
    yield _reported(
        "ms-zero-iterations",
        "MS-PARAMS",
        "A limit of 0 moves crashes or follows another profile",
        f"{MLPACK}/pull/1310",
        column(0, 1, 8, 9),
        bandwidth=2.0,
        max_iter=0,
    )
    rows = [
        [-9, 9],
        [9, 9],
        [9, 10],
        [0, -9],
        [1, -9],
        [0, -8],
        [1, -8],
        [-9, -9],
        [-8, -9],
        [-7, -9],
    ]
    yield _reported(
        "ms-labels-index-their-modes",
        "MS-LABEL MS-RANK",
        "The centres are sorted and the labels are not",
        f"{ACCORD}/issues/1382",
        rows,
        bandwidth=2.5,
        predict=rows,
    )
    yield _reported(
        "ms-auto-bandwidth-no-neighbours",
        "MS-AUTO BW-K",
        "Three rows give no neighbour to measure",
        f"{SKLEARN}/pull/5559",
        column(1, 2, 40),
    )
    yield estimate(
        "reported/bw-far-from-origin",
        "MS-RANGE BW-ESTIMATE",
        f"An offset changes the estimate ({SKLEARN}/issues/9354).",
        column(1000000000, 1000000001, 1000000003, 1000000007, 1000000012, 1000000020),
        quantile=0.5,
    )
