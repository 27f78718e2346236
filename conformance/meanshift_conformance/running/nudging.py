"""Inputs that differ from a given one so little that only a close decision can turn."""

import numpy as np

from ..formats.cases import Json, Precision
from ..formats.messages import TABLES
from ..judging.sameness import POINTS, Numbers, Rounding, numbers

# A nudge is this share of what counts as rounding, and so still several last places.
SHARE_OF_ROUNDING = 1 / 16


def tables_of(given: Json) -> dict[str, Numbers]:
    """Nothing, unless all are finite and as wide as the data."""
    tables = {name: numbers(given[name]) for name in TABLES if given.get(name) is not None}
    rows, found = tables.get("X"), {}
    for name, table in tables.items():
        if rows is None or table is None or table.ndim != 2 or not table.size:
            return {}
        if table.shape[1:] != rows.shape[1:] or not np.isfinite(table).all():
            return {}
        found[name] = table
    return found


def in_floats(given: Json) -> Json:
    """Whole numbers cannot be nudged, so the same values are sent as floats."""
    if "int" not in (given.get("dtype") or "") or "X" not in given:
        return given
    return {key: value for key, value in given.items() if key != "dtype"}


def nudged(given: Json, precision: Precision, turn: int) -> Json:
    """Each odd turn goes the opposite way to the one before, so that one of the two tips a tie.

    Equal rows stay equal and zeros stay zero, since a library may rightly or wrongly look for them.
    """
    tables = tables_of(given)
    if not tables:
        return given
    rounding, chance = Rounding.of(given, precision), np.random.RandomState(turn // 2)
    way = -SHARE_OF_ROUNDING if turn % 2 else SHARE_OF_ROUNDING
    rows = np.concatenate(list(tables.values()))
    distinct, which = np.unique(rows, axis=0, return_inverse=True)
    steps = way * chance.uniform(-1, 1, distinct.shape)[which.ravel()]
    with np.errstate(over="ignore"):
        moved = rows + steps * rounding.bound("centers", rows)
    moved = np.where((rows == 0) | ~np.isfinite(moved), rows, moved)
    parts = np.split(moved, np.cumsum([len(table) for table in tables.values()]))
    changed: Json = {name: part.tolist() for name, part in zip(tables, parts, strict=False)}
    weights = numbers(given.get("sample_weight"))
    if weights is not None and np.isfinite(weights).all() and (weights % 1).any():
        factors = 1 + way * rounding.share * chance.uniform(-1, 0, weights.shape)
        changed["sample_weight"] = (weights * factors).tolist()
    return given | changed


def shifted(given: Json, by: float) -> Json:
    """The input with `by` added to every value of its tables."""
    return given | {name: (table + by).tolist() for name, table in tables_of(given).items()}


def shifted_back(output: Json, by: float) -> Json:
    points = {name: numbers(output.get(name)) for name in POINTS}
    return output | {name: (at - by).tolist() for name, at in points.items() if at is not None}
