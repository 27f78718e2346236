"""Failures that lie past ordinary input: bad input, extreme ranges, and precision."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import structs

from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.record import steps

from ..judging.claiming import claim_needed, extent_of
from ..running.runner import Trial
from .rejudging import failing, would_fail

_STEPS = steps(Claims)
# Every profile claims this much, so it is what "ordinary" means.
ORDINARY = Claims(
    checks_data=False,
    checks_parameters=False,
    smallest_length=_STEPS["smallest_length"].most,
    largest_value=_STEPS["largest_value"].least,
    largest_offset=_STEPS["largest_offset"].least,
    robust=False,
)
CHECKS = ("checks_data", "checks_parameters")
# What each numeric claim bounds, and whether from above (1) or from below (-1).
MEASURES = {
    "smallest_length": (attrgetter("length"), -1),
    "largest_value": (attrgetter("value"), 1),
    "largest_offset": (attrgetter("offset"), 1),
}
CONTRAST = 3  # if ordinary cases fail, this many do past a limit, and this many times as often
FEW, MOSTLY = 0.02, 0.6  # and if more than a few ordinary ones fail, most of them fail
FLOAT32_DIGITS = 9
ROUND_DIGITS = 5


def claim_of(trial: Trial) -> str | None:
    """The claim that the case needs, or `None` if it is ordinary."""
    return claim_needed(trial.case, trial.profile, ORDINARY)


def limit_of(failure: Trial) -> str | None:
    """As `claim_of`, but the robust tier counts only if the core tier would allow the answer."""
    claim = claim_of(failure)
    if claim != "robust":
        return claim
    lenient = structs.replace(failure.case, tier="core", expect=None, overrides={})
    is_sample = failure.case.random_states is not None
    return (
        None if is_sample or would_fail(replace(failure, case=lenient), failure.answers) else claim
    )


def limits_shown(trials: Sequence[Trial], is_steady: Callable[[Trial], bool]) -> set[str]:
    """The claims past which failures gather. Elsewhere an ordinary fault would explain them."""
    judged: dict[str | None, list[Trial]] = {}
    for trial in trials:
        if trial.result.verdict in ("pass", "fail") or claim_of(trial):
            judged.setdefault(claim_of(trial), []).append(trial)
    left = {c: [t for t in failing(own) if not t.result.likely] for c, own in judged.items()}
    usual = len(left[None]) / len(judged[None]) if None in judged else 0
    least = max(CONTRAST * usual, MOSTLY * (usual > FEW))
    return {*CHECKS} | {
        claim
        for claim, own in left.items()
        if claim and len(own) >= max(least * len(judged[claim]), CONTRAST * (usual > 0))
        if claim in CHECKS or any(map(is_steady, own))
    }


def claim_left(claim: str, failures: Sequence[Trial], passes: Sequence[Trial]) -> Any:
    """The claim that leaves these failures out, and goes no further than the passes show."""
    if claim not in MEASURES:
        return False
    measure, sign = MEASURES[claim]

    def digits(trial: Trial) -> float:
        """How far out the case lies, as a power of ten."""
        return sign * math.log10(min(max(measure(extent_of(trial.case)), 5e-324), 1e308))

    first_failure = min(map(digits, failures))
    ordinary = sign * math.log10(getattr(ORDINARY, claim))
    last_pass = max((d for d in map(digits, passes) if d < first_failure), default=ordinary)
    reach = max(ordinary, min(math.ceil(last_pass), math.ceil(first_failure) - 1))
    return float(f"1e{sign * round(reach)}")


def limit_text(claim: str, value: Any) -> str:
    return {
        "checks_data": "Some bad data is not refused.",
        "checks_parameters": "Some bad parameters are not refused.",
        "smallest_length": f"It can be wrong when lengths are below {value:g}.",
        "largest_value": f"It can be wrong when values are above {value:g}.",
        "largest_offset": f"It loses digits beyond {value:g} lengths from the origin.",
        "robust": "Its distances lose digits that direct differences keep (the robust tier).",
    }[claim]


def has_float32_digits(trials: Sequence[Trial]) -> bool:
    """Whether no centre or bandwidth in the answers has more digits than a float32 prints."""
    values = [
        value
        for trial in trials
        if claim_of(trial) is None
        for name in ("centers", "bandwidth")[: 1 + (trial.case.operation != "mean_shift")]
        for value in _floats((trial.answers[0].output or {}).get(name))
    ]
    with np.errstate(over="ignore"):
        # Round numbers alone would show nothing.
        return any(float(f"{x:.{ROUND_DIGITS}g}") != x for x in values) and all(
            float(np.float32(x)) == x or float(f"{x:.{FLOAT32_DIGITS}g}") == x for x in values
        )


def _floats(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _floats(item)
    elif isinstance(value, float):
        yield value
