"""What a case expects under a profile: the stored answer, or the exact implementation's."""

from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import Choices

from ..formats.cases import Case, Expectation
from ..registry.algorithms import ALGORITHMS
from ..registry.profiles import stored_name
from .operations import operations

# An exact answer is dear, and a run asks for it again when it diagnoses.
_answered: dict[tuple[str, Choices], tuple[Case, Expectation | None]] = {}


def expectation_of(case: Case, profile: Profile) -> Expectation | None:
    """`None` if the profile leaves the case open."""
    expectation = _under_choices(case, profile)
    # A library that checks no data may answer these as it likes, but not with a crash.
    is_checked = profile.claims.checks_data and "invalid_input" not in profile.claims.unchecked
    return None if has_no_answer(expectation) and not is_checked else expectation


def has_no_answer(expectation: Expectation | None) -> bool:
    """Whether the input is well formed, and must be refused only as the rules give no result."""
    return bool(
        expectation and expectation.refusal == "required" and expectation.error == "invalid_input"
    )


def _under_choices(case: Case, profile: Profile) -> Expectation | None:
    algorithm = operations()[case.operation].algorithm
    stored = stored_name(algorithm, profile)
    if stored in case.profiles or case.expect is None:
        return case.expectation(stored or "standard") or Expectation()
    key = case.id, profile.record(algorithm)
    if key not in _answered or _answered[key][0] is not case:
        _answered[key] = case, ALGORITHMS[algorithm].expect(case, key[1])
    return _answered[key][1]
