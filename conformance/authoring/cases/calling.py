"""Containers and state: the same cases for every estimator. Each asks twice, and compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from meanshift_conformance.formats.cases import Again, Case, Json
from meanshift_conformance.formats.messages import CONTAINERS, Rows
from meanshift_conformance.registry.algorithms import ALGORITHMS

from ..writer import unanswered

WITHIN = 0.05  # a fortieth of the bandwidth: far above rounding, and far below a misread table


def _groups(*centers: Sequence[float]) -> Rows:
    """Tight groups of unequal sizes, with their rows mixed, in sixteenths."""
    return [
        [x + ((turn * (column + 2) + number) % 5 - 2) / 16 for column, x in enumerate(center)]
        for turn in range(len(centers) + 2)
        for number, center in enumerate(centers)
        if turn < number + 3
    ]


ROWS = _groups([0, 40, -20], [30, 5, 60], [-50, 90, 10])
NEW: Rows = [[29, 6, 58], [-48, 91, 9], [1, 39, -21], [31, 4, 61], [0, 41, -19]]
# A square table has the same shape when it is read by columns.
SQUARE = [[0, 40, -20], [30, 5, 60], [0.25, 40, -20.25]]
OTHERS: dict[str, Rows] = {
    "same-shape": _groups([35, 0, 70], [-60, 80, 0], [5, 45, -30])[::-1],
    "fewer-rows": [[7, 7, 7], [70, 0, 0], [0, 70, 0], [7, 7, 8]],
    "more-rows": _groups([9, 9, 9], [90, 0, 0], [0, 90, 0], [0, 0, 90], [-90, 0, 0]),
    "other-columns": _groups([0, 0], [20, 50], [70, 10]),
}
EXAMPLE = [[0, 10], [1, 10], [20, 30]]


@dataclass(frozen=True)
class Family:
    """`usual` finds the groups, `other` something else, and `tables` are given as a table too.

    `refits` is the clause by which a fit owes nothing to an earlier one.
    """

    prefix: str
    operation: str
    refits: str
    usual: Json
    few: Json
    other: Json
    tables: Json
    estimates: str = ""


FAMILIES = {
    "flat": Family(
        "MS",
        "mean_shift",
        refits="MS-DETERMINISM",
        usual={"bandwidth": 2},
        few={"bandwidth": 2},
        other={"bandwidth": 500},
        tables={"bandwidth": 2, "seeds": ROWS[:4]},
        estimates="estimate_bandwidth",
    ),
    "kernel": Family(
        "KS",
        "kernel_mean_shift",
        refits="KS-INPUT",
        usual={"bandwidth": 2},
        few={"bandwidth": 2},
        other={"bandwidth": 500},
        tables={},
        estimates="select_bandwidth",
    ),
    "kmeans": Family(
        "KM",
        "kmeans",
        refits="KM-DETERMINISM",
        usual={"n_clusters": 3, "random_state": 7},
        few={"n_clusters": 2, "random_state": 7},
        other={"n_clusters": 2, "random_state": 8},
        tables={"n_clusters": 3, "init": NEW[:3]},
    ),
}


def cases(algorithm: str) -> Iterator[Case]:
    family, folder = FAMILIES[algorithm], "" if algorithm == "flat" else f"{algorithm}/"
    profiles = ALGORITHMS[algorithm].stored_profiles
    for topic, drafts in ("containers", _containers(family)), ("state", _state(family)):
        clause = f"{family.prefix}-{topic.upper()}"
        for name, operation, exposes, given, again in drafts:
            id = folder + (f"{topic}/{name}" if name else f"example/{clause.lower()}")
            yield unanswered(id, operation, clause, exposes, given, profiles, again=again, format=2)
    for name, operation, exposes, given, again in _refits(family):
        id = f"{folder}determinism/{name}"
        yield unanswered(id, operation, family.refits, exposes, given, profiles, again=again)


Drafts = Iterator[tuple[str, str, str, Json, Again]]


def _containers(family: Family) -> Drafts:
    inputs = {
        "": {"X": ROWS} | family.usual,
        "-predict": {"X": ROWS, "predict": NEW} | family.usual,
    }
    if family.tables:
        inputs["-given-start"] = {"X": ROWS} | family.tables
    if "random_state" in family.usual:
        inputs["-no-seed"] = {"X": ROWS, "n_clusters": 1}
    for container in CONTAINERS:
        again = Again(adding={"container": container}, within=WITHIN)
        name, exposes = container.replace("_", "-"), f"Data in the form {container} is misread."
        for path, given in inputs.items():
            yield name + path, family.operation, exposes, given, again
        if container in ("column_major", "data_frame"):
            yield f"{name}-square", family.operation, exposes, {"X": SQUARE} | family.few, again
        if container == "column_major":
            yield "", family.operation, exposes, {"X": EXAMPLE} | family.few, again
        if family.estimates:
            yield f"{name}-estimate", family.estimates, exposes, {"X": ROWS}, again


def _state(family: Family) -> Drafts:
    def fit(rows: Rows, estimator: int = 1) -> Json:
        return {"estimator": estimator, "method": "fit", "X": rows}

    def predict(rows: Rows, estimator: int) -> Json:
        return {"estimator": estimator, "method": "predict", "X": rows}

    alike, other = OTHERS["same-shape"], fit(ROWS) | {"parameters": family.other}
    sequences: dict[str, Json] = {
        **{f"then-{name}": {"calls_after": [fit(rows)]} for name, rows in OTHERS.items()},
        "then-other-parameters": {"calls_after": [other]},
        "then-predictions": {"calls_after": [predict(alike, 0), fit(alike), predict(NEW, 1)]},
        "after-same-shape": {"calls_before": [fit(alike), predict(NEW, 1)]},
        "after-other-parameters": {"calls_before": [other]},
        "in-turns": {
            "calls_before": [fit(alike, 0), other],
            "calls_after": [fit(alike), fit(OTHERS["more-rows"], 2), predict(NEW, 1)],
        },
    }
    exposes = "Estimators share a buffer, a cache or a parameter."
    for name, calls in sequences.items():
        given, again = {"X": ROWS} | family.usual, Again(adding=calls)
        yield name, family.operation, exposes, given, again
        yield f"{name}-predict", family.operation, exposes, given | {"predict": NEW}, again
    if "random_state" in family.usual:
        again = Again(adding=sequences["then-same-shape"], within=WITHIN)
        yield "no-seed", family.operation, exposes, {"X": ROWS, "n_clusters": 1}, again
    again = Again(adding={"calls_after": [fit([[50, 0], [70, 0], [71, 0]])]})
    yield "", family.operation, exposes, {"X": EXAMPLE} | family.few, again
    exposes = "The model keeps a view of the caller's table."
    again = Again(adding={"overwrite_data": True})
    yield "data-reused", family.operation, exposes, {"X": EXAMPLE[1:]} | family.few, again
    given = {"X": ROWS, "predict": NEW} | family.usual
    yield "data-reused-predict", family.operation, exposes, given, again


def _refits(family: Family) -> Drafts:
    """The earlier table has the same shape, end rows and bounds, and yet other clusters."""
    one_value, swapped = [list(row) for row in ROWS], [list(row) for row in ROWS]
    one_value[7][1] = ROWS[0][1]
    swapped[5][1], swapped[7][1] = ROWS[7][1], ROWS[5][1]  # each column keeps its values
    exposes = "A cache is keyed on a sample or a summary of the data."
    for name, earlier in ("one-inner-value", one_value), ("inner-values-swapped", swapped):
        given, again = {"X": ROWS} | family.usual, Again(adding={"fit_first": earlier})
        yield f"refit-{name}", family.operation, exposes, given, again
