"""Every refusal, and the nearest input that must not be refused."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.messages import Rows

from ...samples import NON_FINITE, PLACES, Stream, column, spoiled
from .shorthand import Cases, any_run, fit, grouped

ROWS: Rows = [[0, 1], [1, 0], [2, 3], [9, 8], [10, 12], [13, 9]]
INIT: Rows = [[1, 1], [8, 7]]


def cases() -> Iterator[Cases]:
    yield from _parameters()
    yield from _given_centers()
    yield from _data()
    yield from _predictions()
    yield from _unseeded()


def _seeded(id: str, clause: str, exposes: str, X: Rows = ROWS, **options: Any) -> Cases:
    return any_run(id, clause, exposes, X, **{"n_clusters": 2, "random_state": 0} | options)


def _unseeded() -> Iterator[Cases]:
    exposes = "Bad data passes in a library that takes neither a seed nor centres."
    for name, value in NON_FINITE.items():
        rows = [*ROWS, [value, 1]]
        yield any_run(f"input/{name}-no-seed", "KM-INPUT", exposes, rows, n_clusters=2)
    yield any_run("input/no-rows-no-seed", "KM-INPUT", exposes, [], n_clusters=1)


def _parameters() -> Iterator[Cases]:
    tolerances = {"zero": 0, "negative": -1, "just-negative": -1e-12, **NON_FINITE}
    counts = {"zero": 0, "negative": -1}
    bad: dict[str, Any] = {
        "n_clusters": counts,
        "max_iter": counts,
        "n_init": counts,
        "tol": tolerances,
    }
    for key, values in bad.items():
        for name, value in values.items():
            id = f"params/{key.replace('_', '-')}-{name}"
            exposes = f"`{key}` = {value} is not treated as the profile says."
            yield _seeded(id, "KM-PARAMS", exposes, ROWS, **{key: value})
    exposes = "A bad parameter passes when it is not used."
    unused: dict[str, dict[str, Any]] = {
        "n-init": {"n_init": 0},
        "tol": {"tol": -1, "max_iter": 1},
    }
    for name, options in unused.items():
        yield fit(f"params/{name}-unused", "KM-PARAMS", exposes, ROWS, INIT, **options)
    valid: dict[str, dict[str, Any]] = {
        "least": {"n_clusters": 1, "max_iter": 1, "n_init": 1},
        "max-iter-huge": {"max_iter": 2**31 - 2, "tol": 1e-4},
        "n-init-large": {"n_init": 70},
        "tol-huge": {"tol": 1e9},
        "tol-tiny": {"tol": 1e-20},
        "random-state-largest": {"random_state": 2**31 - 1},
    }
    for name, options in valid.items():
        exposes = "A value at the end of its range is refused, clamped or overflows."
        yield _seeded(f"params/{name}", "KM-PARAMS", exposes, **options)
    exposes = "The default number of clusters is not 8."
    rows = column(0, 1, 3, 7, 15, 31, 63, 127, 255)
    yield any_run("params/default-clusters", "KM-PARAMS", exposes, rows, random_state=0)
    yield any_run("params/default-clusters-seven-rows", "KM-INPUT KM-PARAMS", exposes, rows[:7])
    yield any_run("params/unseeded", "KM-PARAMS", "A seed is demanded.", ROWS, n_clusters=2)


def _given_centers() -> Iterator[Cases]:
    tables: dict[str, Rows] = {
        "empty": [],
        "too-few": INIT[:1],
        "too-many": [*INIT, [5, 5]],
        "one-column": column(1, 8),
        "extra-column": [[*row, 0] for row in INIT],
    }
    for name, value in NON_FINITE.items():
        tables[f"{name}-first"] = spoiled(INIT, PLACES["first"], value)
        tables[f"{name}-last"] = spoiled(INIT, PLACES["last"], value)
    for name, init in tables.items():
        exposes = "Centres that are not a finite table of the right shape are used or replaced."
        yield fit(f"params/init-{name}", "KM-PARAMS", exposes, ROWS, init, n_clusters=2)
    exposes = "Centres are accepted with rows and columns exchanged."
    init = [[0, 5, 9], [1, 5, 8]]
    yield fit("params/init-transposed", "KM-PARAMS", exposes, ROWS, init, n_clusters=3)


def _data() -> Iterator[Cases]:
    for name, value in NON_FINITE.items():
        exposes = f"Data with {value} in it is clustered."
        for where, place in PLACES.items():
            yield _seeded(f"input/{name}-{where}", "KM-INPUT", exposes, spoiled(ROWS, place, value))
        rows = spoiled(ROWS, PLACES["middle"], value)
        yield fit(f"input/{name}-given-centres", "KM-INPUT", exposes, rows, INIT)
        yield _seeded(f"input/{name}-one-cluster", "KM-INPUT", exposes, rows, n_clusters=1)
        yield _seeded(f"input/{name}-float32", "KM-INPUT", exposes, rows, dtype="float32")
    rows = spoiled(Stream(1).scatter(300, 1, 9), (290, 0), math.nan)
    yield _seeded("input/nan-in-a-late-row", "KM-INPUT", "Only some rows are checked.", rows)
    rows = column(*[0, 1] * 550, math.nan)
    yield _seeded("input/nan-after-1100-rows", "KM-INPUT", "Only some rows are checked.", rows)
    rows = spoiled(Stream(2).scatter(3, 70, 9), (1, 67), math.nan)
    yield _seeded("input/nan-in-a-late-column", "KM-INPUT", "Only some columns are checked.", rows)
    exposes = "Empty data is clustered."
    yield _seeded("input/no-rows", "KM-INPUT", exposes, [], n_clusters=1)
    yield _seeded("input/no-columns", "KM-INPUT", exposes, [[], [], []])
    exposes = "Fewer rows than clusters are accepted."
    yield _seeded("input/one-row-short", "KM-INPUT", exposes, n_clusters=7)
    yield _seeded("input/one-wide-row", "KM-INPUT", exposes, [[0, 1, 5, 9]])
    yield fit("input/one-row-short-given-centres", "KM-INPUT", exposes, ROWS[:1], INIT)
    exposes = "As many rows as clusters are refused."
    yield grouped("input/just-enough-rows", "KM-INPUT", exposes, ROWS, range(6))
    yield grouped("input/one-row", "KM-INPUT", exposes, [[3]], [0])
    yield grouped("input/one-row-of-three-columns", "KM-INPUT", exposes, [[3, -1, 4]], [0])
    yield fit("input/just-enough-rows-given-centres", "KM-INPUT", exposes, ROWS[2:4], INIT)
    yield fit("input/one-row-given-centre", "KM-INPUT", exposes, ROWS[2:3], INIT[:1])


def _predictions() -> Iterator[Cases]:
    tables: dict[str, tuple[str, Rows]] = {
        "no-rows": ("KM-INPUT", []),
        "one-column": ("KM-PREDICT", column(1, 9)),
        "extra-column": ("KM-PREDICT", [[1, 1, 0], [9, 9, 0]]),
        "twice-the-columns": ("KM-PREDICT", [[1, 1, 9, 9]]),
    }
    for name, value in NON_FINITE.items():
        tables[name] = "KM-INPUT", spoiled(ROWS, PLACES["last"], value)
    for name, (clause, rows) in tables.items():
        yield _seeded(f"predict/{name}", clause, "Bad rows are given labels.", predict=rows)
    exposes = "A model that was never fitted predicts."
    yield _seeded("predict/not-fitted", "KM-PREDICT", exposes, predict=ROWS, skip_fit=True)
    id = "predict/not-fitted-given-centres"
    yield fit(id, "KM-PREDICT", exposes, ROWS, INIT, predict=ROWS, skip_fit=True)
