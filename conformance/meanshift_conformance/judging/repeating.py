"""Compare the answers to a case that is asked again."""

from collections.abc import Sequence

import msgspec

from ..formats.cases import Again, Case, Json, Precision
from ..formats.verdicts import Comparison
from .operations import operations
from .sameness import WHOLE, difference

DETERMINISM = "determinism"
LAST_BITS = "the last bits of the answer vary"
OCCASIONS = {"same": "on a repeat", "new": "in a new process", "threads": "with other threads"}
ADDITIONS = {
    "calls_before": "when other calls come before the fit",
    "calls_after": "when other calls follow the fit",
    "overwrite_data": "when the caller reuses the table of data",
    "container": "with the container that holds the data",
    "fit_first": "when the estimator was fitted before",
    "reload": "when the model is saved and loaded",
}
# These may change with the last bits of a sum, or follow from the others.
LOOSE = ("n_iter", "inertia", "counts")


def compare_repeats(
    case: Case, again: Again, outputs: Sequence[Json], precision: Precision = "float64"
) -> Comparison:
    """Other last bits break determinism alone, so they are never blamed on state."""
    first, *later = outputs
    left_out = ("input_unchanged", *(LOOSE if again.within else ()))
    first = {key: value for key, value in first.items() if key not in left_out}
    bounds = {name: again.within for name in first if name not in WHOLE}
    changes = f"the answer changes {_occasion(again)}"
    for output in later:
        for name, value in first.items():
            if value is not None and output.get(name) is None and name not in again.may_omit:
                return _failure(case, changes, name, first, output)
        numbered = not again.within
        if found := difference(
            case.input, first, output, precision, bounds=bounds, numbered=numbered
        ):
            return _failure(case, changes, found.output, first, output)
    if again.within or case.clauses[0].endswith("-STATE"):
        return Comparison(DETERMINISM, "pass")
    for output in later:
        for name, value in first.items():
            other = output.get(name)
            if None not in (value, other) and not _same_bytes(value, other):
                return _failure(case, LAST_BITS, name, first, output)
    return Comparison(DETERMINISM, "pass")


def _failure(case: Case, summary: str, name: str, first: Json, later: Json) -> Comparison:
    shown = {name: first[name]}, {name: later.get(name)}
    clause = case.clauses[0]
    if summary == LAST_BITS and not clause.endswith("-SAVE"):
        clause = operations()[case.operation].determinism_clause
    return Comparison(DETERMINISM, "fail", clause, summary, *shown)


def _occasion(again: Again) -> str:
    added = [ADDITIONS.get(name, f"with {name}") for name in again.adding]
    return " and ".join(added) or OCCASIONS[again.process]


def _same_bytes(one: object, other: object) -> bool:
    return msgspec.json.encode(one) == msgspec.json.encode(other)
