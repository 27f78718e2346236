"""KM-WEIGHTS: sample weights in each step of a fit."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from meanshift_conformance.formats.cases import Again, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import NON_FINITE, Stream, column
from .shorthand import (
    NOT_SKLEARN,
    Cases,
    any_run,
    first_decided,
    fit,
    grouped,
    portable,
    repeat,
    sample,
)

CLAUSE = "KM-WEIGHTS"
ROWS: Rows = [[0, 1], [2, 0], [3, 5], [11, 2], [13, 7], [17, 4], [6, 19], [9, 23], [4, 26]]
INIT: Rows = [[0, 0], [4, 3], [1, 9]]
WEIGHTS: dict[str, list[float]] = {
    "ones": [1] * 9,
    "equal": [3] * 9,
    "whole": [1, 4, 2, 1, 1, 7, 3, 1, 2],
    "fractions": [0.3, 1.7, 0.25, 2.5, 0.1, 1.1, 0.6, 3.9, 0.45],
    "zeros": [0, 2, 1, 1, 0, 3, 1, 1, 0],
    "summing-to-one": [x / 32 for x in (1, 5, 2, 6, 1, 7, 3, 4, 3)],
    "tiny": [x * 1e-12 for x in (1, 4, 2, 1, 1, 7, 3, 1, 2)],
    "huge": [x * 1e12 for x in (1, 4, 2, 1, 1, 7, 3, 1, 2)],
    "lopsided": [1e6, 1, 1, 1e-6, 1, 1, 1, 1e6, 1],
}


def cases() -> Iterator[Cases]:
    yield from _means()
    yield from _seeding()
    yield from _empties()
    yield from _tolerance()
    yield from _refusals()
    yield from _repeats()


def _means() -> Iterator[Cases]:
    exposes = "A mean or the inertia ignores, rounds or rescales the sample weights."
    for name, weights in WEIGHTS.items():
        yield fit(f"weights/{name}", CLAUSE, exposes, ROWS, INIT, sample_weight=weights)
        id, solve = f"weights/{name}-one-cluster", partial(grouped, groups=[0] * 9)
        yield solve(id, CLAUSE, exposes, ROWS, sample_weight=weights)
        options: Json = {"n_clusters": 2, "random_state": 1, "sample_weight": weights}
        yield any_run(f"weights/{name}-any-run", CLAUSE, exposes, ROWS, **options)
    options = {"sample_weight": WEIGHTS["fractions"]}
    exposes = "The sample weights are converted to the data's integer type."
    yield fit("weights/integer-data", CLAUSE, exposes, ROWS, INIT, dtype="int32", **options)
    exposes = "A later block of rows gets the sample weights of the first."
    stream = Stream(1)
    rows, weights = stream.scatter(530, 1, 9999), [stream.between(0, 9) for _ in range(530)]
    yield fit(
        "weights/530-rows", CLAUSE, exposes, rows, rows[:3], max_iter=3, sample_weight=weights
    )


def _seeding() -> Iterator[Cases]:
    def drawn(name: str, exposes: str, rows: Rows, weights: list[float]) -> Cases:
        options: Any = {"n_init": 1, "max_iter": 1, "sample_weight": weights}
        return sample(f"weights/{name}", CLAUSE, exposes, rows, 3, "centers", 150, **options)

    exposes = "The first row, or a draw, ignores the sample weights."
    yield drawn("order", exposes, column(0, 1, 5), [40, 20, 0.5])
    exposes = "A row of weight 0 is drawn."
    yield drawn("order-without-zeros", exposes, column(90, 0, 1, -70, 5), [0, 2, 1, 0, 1])
    exposes = "A draw does not go by the running sums of the weighted distances."
    for name in ("whole", "fractions", "zeros"):
        id = f"weights/{name}-portable"
        options: Json = {"sample_weight": WEIGHTS[name], "n_init": 2}
        case = partial(portable, id, CLAUSE, exposes, ROWS, 4, **options)
        yield first_decided(partial(case, random_state=seed) for seed in range(30))
    exposes = "Restarts are compared by an inertia that ignores the sample weights."
    given: Any = {"n_init": 6, "sample_weight": [9, 8, 1, 1.5]}
    rows = column(0, 10, 30, 45)
    yield sample("weights/best-restart", CLAUSE, exposes, rows, 3, "inertia", 40, **given)


def _empties() -> Iterator[Cases]:
    tables: dict[str, tuple[str, Rows, Rows, list[float]]] = {
        "light-far-row": (
            "The farthest row is found by its weighted distance.",
            column(0, 1, 6, 11),
            column(1, 90),
            [2, 1, 50, 0.5],
        ),
        "absent-far-row": (
            "A row of weight 0 is not treated as the profile says.",
            column(0, 1, 3, 7, 40),
            column(2, 99),
            [1, 2, 1, 1, 0],
        ),
        "cluster-of-no-weight": (
            "A cluster whose rows all have the weight 0 is not taken for empty.",
            column(-9, 0, 1, 3, 20, 21),
            column(1, 20),
            [1, 2, 1, 1, 0, 0],
        ),
        "heavy-far-row": (
            "A row of weight 2 is not treated as the profile says by three empty clusters.",
            column(0, 1, 3, 7, 18),
            column(1, 70, 80, 90),
            [1, 1, 1, 1, 2],
        ),
    }
    for name, (exposes, rows, init, weights) in tables.items():
        case = partial(fit, f"weights/{name}", f"{CLAUSE} KM-EMPTY", exposes, rows, init)
        case = partial(case, max_iter=1, sample_weight=weights)
        yield first_decided([case, partial(case, profiles=NOT_SKLEARN)])


def _tolerance() -> Iterator[Cases]:
    about = (
        f"{CLAUSE} KM-TOL",
        "The variance does not count the sample weights as the profile says.",
    )
    rows, init = column(0, 2, 3, 10, 13, 60), column(0, 3, 60)
    for name, weight, tol in (("light", 0.01, 0.1), ("heavy", 5, 0.025)):
        weights = [1, 1, 1, 1, 1, weight]
        yield fit(
            f"weights/{name}-row-in-variance", *about, rows, init, tol=tol, sample_weight=weights
        )


def _refusals() -> Iterator[Cases]:
    bad: dict[str, list[float]] = {
        "none": [],
        "one-short": [1] * 8,
        "one-too-many": [1] * 10,
        "all-zero": [0] * 9,
        "negative": [1.0] * 8 + [-0.5],
        "one-positive": [0.0] * 8 + [1],
    }
    bad |= {name: [1] * 4 + [value] + [1] * 4 for name, value in NON_FINITE.items()}
    for name, weights in bad.items():
        exposes = "Bad sample weights are used, or replaced."
        options = {"profiles": NOT_SKLEARN} if name == "one-positive" else {}
        id = f"weights/refused-{name}"
        yield any_run(id, CLAUSE, exposes, ROWS, n_clusters=2, sample_weight=weights, **options)


def _repeats() -> Iterator[Cases]:
    given = {"X": ROWS, "n_clusters": 3, "random_state": 7, "sample_weight": WEIGHTS["fractions"]}
    exposes = "A weighted fit changes the caller's weights, or does not repeat."
    yield repeat("weights/repeat", f"KM-DETERMINISM {CLAUSE}", exposes, Again(), **given)
    exposes, again = "`fit_predict` drops the sample weights.", Again(adding={"fit_predict": True})
    yield repeat("weights/fit-predict", CLAUSE, exposes, again, **given)
