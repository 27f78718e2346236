"""Fit a case to a library's sound design, and say what that design is."""

from collections.abc import Iterator

import numpy as np

from ...formats.cases import Design, Json
from .fits import groups_of
from .mean_shift import GAP

TABLES = ("X", "predict", "fit_first", "init", "seeds")
CALLS = ("calls_before", "calls_after")


def restriction(design: Design, given: Json) -> str | None:
    """Why the library would refuse this request, if it would."""
    rows, k = len(given["X"]), given.get("n_clusters")
    met = {"one row": rows == 1, "k = 1": k == 1, "k = n": k == rows}
    for name in design.refuses:
        if met[name]:
            return f"it refuses {name}"
    columns = len(given["X"][0]) if rows else design.fewest_columns
    if not design.fewest_columns <= columns <= (design.most_columns or columns):
        return f"it takes only {_columns(design)}"
    return None


def fitted(design: Design, operation: str, given: Json) -> Json:
    """With columns of 0 added, and every row repeated, as far as the library needs."""
    if len(given["X"][0]) < design.fewest_columns:
        given = widened(given, design.fewest_columns)
    if "bandwidth" in given and _smallest_group(operation, given) < design.least_rows:
        given = given | {"X": [row for row in given["X"] for _ in range(design.least_rows)]}
    return given


def widened(given: Json, columns: int) -> Json:
    def padded(rows: list[list[float]]) -> list[list[float]]:
        return [row + [0] * (columns - len(row)) for row in rows]

    tables = {name: padded(given[name]) for name in TABLES if name in given}
    calls = {
        name: [widened(one, columns) for one in given[name]] for name in CALLS if name in given
    }
    return given | tables | calls


def has_too_small_a_group(design: Design, operation: str, given: Json) -> bool:
    if "bandwidth" not in given or not (design.least_share or design.least_rows > 1):
        return False
    least = max(design.least_rows, design.least_share * len(given["X"]))
    return _smallest_group(operation, given) < least


def _smallest_group(operation: str, given: Json) -> int:
    rows = np.array(given["X"], np.float64)
    return min(map(len, groups_of(rows, GAP[operation] * given["bandwidth"])))


def described(design: Design) -> Iterator[str]:
    """Each part of the design, as the predicate of a sentence about the library."""
    if design.labels_only:
        yield "gives no centres, so only its labels were judged"
    if design.refuses:
        yield f"refuses {' and '.join(design.refuses)}"
    if design.fewest_columns > 1 or design.most_columns:
        yield f"takes only {_columns(design)}"
    if design.samples_past == 0:
        yield "fits by random batches of rows"
    elif design.samples_past:
        yield f"fits a random sample of the rows, when they are well over {design.samples_past:,}"
    if design.least_rows > 1:
        yield f"makes no cluster of fewer than {design.least_rows} rows"
    if design.least_share:
        yield f"makes no cluster of a group that is well under {design.least_share:.1%} of the rows"


def _columns(design: Design) -> str:
    fewest, most = design.fewest_columns, design.most_columns
    if most is None:
        return f"{fewest} columns or more"
    if most == 1:
        return "one column"
    return f"{most} columns" if most == fewest else f"{fewest} to {most} columns"
