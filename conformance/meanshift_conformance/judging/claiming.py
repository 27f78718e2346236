"""Which cases lie outside what a profile claims."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.profile import Profile

from ..formats.cases import Case, Expectation
from .expecting import expectation_of, has_no_answer

EVERYTHING = Claims()
TABLES = ("X", "seeds", "init", "predict", "at")
UNCLAIMED = {
    "checks_data": "to refuse bad data",
    "checks_parameters": "to refuse bad parameters",
    "smallest_length": "lengths this small",
    "largest_value": "values this large",
    "largest_offset": "data this far from the origin",
    "robust": "the robust tier",
}
POSITIVE = ("bandwidth", "n_clusters", "max_iter", "tol", "n_init")
BAD_INPUT = {
    "non_finite": "NaN or infinity",
    "empty_input": "empty data",
    "dimension_mismatch": "tables whose shapes do not match",
    "not_fitted": "a prediction before any fit",
    "invalid_input": "data for which no result exists",
    "model_file": "a damaged model file",
    **{name: f"a bad {name}" for name in POSITIVE},
    "other_parameters": "a bad value of another parameter",
}


@dataclass(frozen=True)
class Extent:
    """`length` is the bandwidth, or without one the median gap between a column's values."""

    length: float
    value: float

    @property
    def offset(self) -> float:
        return self.value / self.length


def unclaimed(case: Case, profile: Profile) -> str | None:
    """Why the case is not judged under this profile, if it is not."""
    if profile.claims == EVERYTHING:
        return None
    claim = claim_needed(case, profile, profile.claims)
    if claim in ("checks_data", "unchecked") and has_no_answer(case.expect):
        return None
    if claim == "unchecked":
        return f"the profile does not claim to refuse {BAD_INPUT[bad_input_of(case, profile)]}"
    return claim and f"the profile does not claim {UNCLAIMED[claim]}"


def claim_needed(case: Case, profile: Profile, claims: Claims) -> str | None:
    """The first claim that the case needs and `claims` does not make. An essential needs none."""
    if case.is_essential:
        return None
    if check := check_tested(case, profile):
        if not getattr(claims, check):
            return check
        return "unchecked" if bad_input_of(case, profile) in claims.unchecked else None
    extent = extent_of(case)
    beyond = {
        "smallest_length": extent.length < claims.smallest_length,
        "largest_value": extent.value > claims.largest_value,
        "largest_offset": extent.offset > claims.largest_offset,
        # Generated input has no tier of its own: `fuzz` judges it in the one that is claimed.
        "robust": case.tier == "robust" and case.expect is not None and not claims.robust,
    }
    return next((claim for claim, is_beyond in beyond.items() if is_beyond), None)


def check_tested(case: Case, profile: Profile) -> str | None:
    """The claim that a case tests, if its input must be refused."""
    if (refusal := _refusal_due(case, profile)) is None:
        return None
    return "checks_parameters" if refusal == "invalid_parameter" else "checks_data"


def bad_input_of(case: Case, profile: Profile) -> str:
    """What is bad in a case that must be refused, as the claim `unchecked` names it."""
    if (refusal := _refusal_due(case, profile)) != "invalid_parameter":
        return refusal or "invalid_input"
    given = (name for name in POSITIVE if name in case.input)
    bad = (name for name in given if not (_numbers(case.input[name]) > 0).all())
    return next(bad, "other_parameters")


def _refusal_due(case: Case, profile: Profile) -> str | None:
    expectation = expectation_of(case, profile)
    # With no exact answer, bad data stays bad, but the profile may have allowed a parameter.
    is_of_data = case.expect is not None and case.expect.error != "invalid_parameter"
    if expectation is None or (expectation == Expectation() and is_of_data):
        expectation = case.expect
    if expectation is None or expectation.refusal != "required":
        return None
    return expectation.error or "invalid_input"


@np.errstate(over="ignore")
def extent_of(case: Case) -> Extent:
    tables = [_numbers(case.input.get(name)) for name in TABLES]
    lengths = _numbers(case.input.get("bandwidth")).ravel()
    value = max(float(np.abs(table).max(initial=0)) for table in (*tables, lengths))
    if not lengths.any() and tables[0].ndim == 2:
        gaps = np.diff(np.sort(tables[0], axis=0), axis=0)
        lengths = np.median(gaps[gaps > 0], keepdims=True) if gaps.any() else lengths
    length = float(lengths[lengths > 0].min(initial=math.inf))
    return Extent(length if length < math.inf else value or 1, value)


def _numbers(value: Any) -> NDArray[np.float64]:
    """Anything that is no table of finite numbers, such as a rule's name, has no extent."""
    try:
        numbers = np.array([] if value is None else value, float)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)
    return np.where(np.isfinite(numbers), numbers, 0)
