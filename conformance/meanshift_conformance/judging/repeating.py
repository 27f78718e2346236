"""Compare the answers to a case that is asked again."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from ..formats.cases import Again, Case, Json
from ..formats.verdicts import Comparison

DETERMINISM = "determinism"
OCCASIONS = {"same": "on a repeat", "new": "in a new process", "threads": "with other threads"}
# These may change with the last bits of a sum, or follow from the others.
LOOSE = ("n_iter", "inertia", "counts")


def compare_repeats(case: Case, again: Again, outputs: Sequence[Json]) -> Comparison:
    first, *later = outputs
    for output in later:
        for name, value in first.items():
            other = output.get(name)
            absent = value is None or (other is None and name in again.may_omit)
            if absent or name == "input_unchanged" or _agree(name, first, output, again.within):
                continue
            summary = f"the answer changes {_occasion(again)}"
            shown = {name: value}, {name: other}
            return Comparison(DETERMINISM, "fail", case.clauses[0], summary, *shown)
    return Comparison(DETERMINISM, "pass")


def _occasion(again: Again) -> str:
    return "with " + " and ".join(again.adding) if again.adding else OCCASIONS[again.process]


def _agree(name: str, one: Json, other: Json, within: float | None) -> bool:
    if msgspec.json.encode(one[name]) == msgspec.json.encode(other.get(name)):
        return True
    if within is None:
        return False
    if name in LOOSE:
        return True
    try:
        ours, theirs = _unnumbered(name, one), _unnumbered(name, other)
    except (ValueError, TypeError, IndexError, KeyError):  # rows of unequal length, and the like
        return False
    return ours.shape == theirs.shape and bool(np.isclose(ours, theirs, 0, within, True).all())


def _unnumbered(name: str, output: Json) -> Any:
    """An output as numbers that do not depend on the order of the centres."""
    values = np.asarray(output[name], float)
    if name == "centers":
        return np.sort(values, axis=0)
    if name in ("labels", "predicted"):
        centers = np.asarray(output["centers"], float)
        noise = np.full_like(centers[:1], np.nan)
        return np.concatenate([centers, noise])[values.astype(int)]
    return values
