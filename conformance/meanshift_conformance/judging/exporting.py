"""What of a case can be checked by a harness that only compares numbers."""

from typing import Any

import numpy as np
from msgspec import structs

from meanshift_reference.choices.profile import Profile

from ..formats.cases import Case, Expectation, Json, Precision
from .claiming import unclaimed
from .expecting import expectation_of
from .operations import operations

# What an expected output may hold, beside the operation's own outputs.
OTHER_KEYS = ("unordered_centers", "bandwidth_one_of")
NUMBERED = ("labels", "predicted", "counts")


def plain_expectation(case: Case, profile: Profile, precision: Precision) -> Expectation | None:
    """`None` if it takes the runner to judge the case, or if the profile leaves it open."""
    if case.random_states or case.again or case.is_essential or unclaimed(case, profile):
        return None
    expectation = expectation_of(case, profile)
    if expectation is None or not expectation.holds_at(precision):
        return None
    if expectation.output is None:
        return expectation
    operation = operations()[case.operation]
    fields = operation.output_type.__struct_fields__
    output = {k: value for k, value in expectation.output.items() if k in (*fields, *OTHER_KEYS)}
    choices = vars(profile.record(operation.algorithm))
    if "centers" in output and "any" in (choices.get("numbering"), choices.get("label_ties")):
        output = _left_open(case.input, output, choices.get("numbering") == "any")
    has_centers = "centers" in output or "unordered_centers" in output
    if not output or ("centers" in fields and not has_centers):
        return None
    tolerance = expectation.tolerance and {
        precision: {name: _by_last_axes(bound, output.get(name)) for name, bound in bounds.items()}
        for precision, bounds in expectation.tolerance.items()
    }
    return structs.replace(expectation, output=output, tolerance=tolerance)


def _by_last_axes(bound: Any, value: Any) -> Any:
    """A bound with the shape of the output's innermost lists, and no length left to broadcast."""
    if value is None or np.ndim(bound) == 0:
        return bound
    return np.broadcast_to(bound, np.shape(value)[-np.ndim(bound) :]).tolist()


def _left_open(given: Json, output: Json, any_order: bool) -> Json:
    """Without the order of the centres, if that is free, and the labels that a tie decides."""
    is_tied = _has_a_tie([*given["X"], *given.get("predict", [])], output["centers"])
    names = {"centers": "unordered_centers"} if any_order else {}
    return {
        names.get(k, k): value for k, value in output.items() if not (is_tied and k in NUMBERED)
    }


@np.errstate(all="ignore")
def _has_a_tie(rows: list[list[float]], centers: list[list[float]]) -> bool:
    if len(centers) < 2:
        return False
    gaps = np.array(rows, float)[:, None] - np.array(centers, float)
    distances = np.sort(np.hypot.reduce(gaps, axis=2, initial=0))
    return not (distances[:, 0] < distances[:, 1] * (1 - 1e-6)).all()
