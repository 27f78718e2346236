"""Make an input smaller and plainer, for as long as it keeps some property."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from ..formats.cases import Json
from .nudging import tables_of

Test = Callable[[Json], bool]
KEPT = ("X", "bandwidth", "n_clusters", "init", "at", "bandwidths", "random_state")
MOST_TRIES, MOST_SECONDS = 600, 30.0


def without_idle_options(given: Json, options: list[str], holds: Test) -> Json:
    for name in [name for name in given if name in options and name not in KEPT]:
        if holds(plainer := {key: value for key, value in given.items() if key != name}):
            given = plainer
    return given


def shrunk(given: Json, holds: Test) -> Json:
    """Fewer rows, clusters and columns, and then shorter numbers."""
    deadline, tries = time.monotonic() + MOST_SECONDS, 0
    is_smaller = bool(tables_of(given))
    while is_smaller:
        is_smaller = False
        for candidates in _fewer_rows, _fewer_clusters, _fewer_columns, _shorter:
            place, left = 0, candidates(given)
            while (candidate := next(left, None)) is not None:
                if (tries := tries + 1) > MOST_TRIES or time.monotonic() > deadline:
                    return given
                place += 1
                if candidate != given and holds(candidate):
                    given, is_smaller = candidate, True
                    left = candidates(given)
                    # What failed just now is left for the next round.
                    place = sum(next(left, None) is not None for _ in range(place // 2))
    return given


def _fewer_rows(given: Json) -> Iterator[Json]:
    for name in (name for name in ("X", "predict", "seeds", "at") if given.get(name)):
        count, least = len(given[name]), given.get("n_clusters", 1) if name == "X" else 1
        beside = [name, "sample_weight"] if name == "X" and "sample_weight" in given else [name]
        length = count // 2
        while length:
            for start in range(0, count, length) if count - length >= least else ():
                end = start + length
                yield given | {key: given[key][:start] + given[key][end:] for key in beside}
            length //= 2


def _fewer_clusters(given: Json) -> Iterator[Json]:
    count = given.get("n_clusters", 1)
    for gone in range(count if "init" in given else 1) if count > 1 else ():
        starts = (
            {"init": given["init"][:gone] + given["init"][gone + 1 :]} if "init" in given else {}
        )
        yield given | starts | {"n_clusters": count - 1}


def _fewer_columns(given: Json) -> Iterator[Json]:
    tables = tables_of(given)
    count = tables["X"].shape[1]
    if count > 1 and not isinstance(given.get("bandwidth"), list):
        for gone in slice(count // 2, None), *range(count):
            yield given | {name: np.delete(t, gone, axis=1).tolist() for name, t in tables.items()}


def _shorter(given: Json) -> Iterator[Json]:
    """The data is moved to the origin, and then all its values are rounded alike."""
    tables = tables_of(given)
    corner = tables["X"].min(axis=0).round()
    if np.abs(corner).max() > np.ptp(tables["X"]):
        yield given | {name: (t - corner).round(12).tolist() for name, t in tables.items()}
    for digits in range(6):
        rounded = {name: (table.round(digits) + 0.0).tolist() for name, table in tables.items()}
        if all(rounded[name] == given[name] for name in tables):
            break
        yield given | rounded
    if set(given.get("sample_weight", [1])) != {1}:
        yield given | {"sample_weight": [1] * len(given["X"])}
