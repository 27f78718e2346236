"""Failures that lie past ordinary input: bad input and extreme ranges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import add, attrgetter
from typing import Any

import numpy as np
from msgspec import structs

from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps

from ..formats.cases import Case, Json
from ..formats.json_text import spell
from ..judging.claiming import BAD_INPUT, TABLES, bad_input_of, claim_needed, extent_of
from ..known_failures import chance
from ..running.runner import Runner, Trial
from ..running.suite import size
from .rejudging import failing, law_broken, with_input, would_fail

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
WITNESSES, LEVELS = 3, 6  # failures that are moved inside a limit, and how many ways each
RANGE_RULES = ("-RANGE", "-TYPES", "-SCALE")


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


def is_of_range(clause: str) -> bool:
    return clause.endswith(RANGE_RULES)


def shown(trials: Sequence[Trial], runner: Runner) -> dict[str, tuple[Any, list[str]]]:
    """For each claim that the backend is shown not to meet, its limit and the cases beyond it."""
    found = {}
    for claim, failures in _gathered(trials).items():
        beyond = [trial for trial in failures if limit_of(trial)]
        if any(not chance.comes_and_goes([trial], runner) for trial in beyond):
            value = _confirmed(claim, beyond, _passes(trials), runner)
            if value is not None:
                found[claim] = value, [trial.case.id for trial in beyond]
    return found


def _passes(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.result.verdict == "pass" and trial.answers[0].output]


def _gathered(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """The failures past each claim, where they gather. Elsewhere an ordinary fault would do."""
    judged: dict[str | None, list[Trial]] = {}
    for trial in trials:
        if trial.result.verdict in ("pass", "fail") or claim_of(trial):
            judged.setdefault(claim_of(trial), []).append(trial)
    left = {c: [t for t in failing(own) if not t.result.likely] for c, own in judged.items()}
    usual = len(left[None]) / len(judged[None]) if None in judged else 0
    least = max(CONTRAST * usual, MOSTLY if usual > FEW else 0)
    return {
        claim: [trial for trial in own if not law_broken(trial)]
        for claim, own in left.items()
        if claim and claim not in CHECKS
        if len(own) >= max(least * _as_far_out(claim, own, judged[claim]), CONTRAST if usual else 1)
    }


def _as_far_out(claim: str, failures: Sequence[Trial], judged: Sequence[Trial]) -> int:
    """How many cases lie where the failures do. A limit may be far past ordinary input."""
    if claim not in MEASURES or not failures:
        return len(judged)
    measure, sign = MEASURES[claim]
    nearest = min(sign * measure(extent_of(trial.case)) for trial in failures)
    return sum(sign * measure(extent_of(trial.case)) >= nearest for trial in judged)


def _confirmed(claim: str, failures: Sequence[Trial], passes: list[Trial], runner: Runner) -> Any:
    """A limit needs one input that is wrong beyond it, and right when it is moved inside."""
    value = claim_left(claim, failures, passes)
    if claim not in MEASURES:  # one answer is wrong in the robust tier, and right in the core
        return value
    exponents = np.linspace(math.log10(value), math.log10(getattr(ORDINARY, claim)), LEVELS)
    levels = list(dict.fromkeys(float(f"1e{round(exponent)}") for exponent in exponents))
    for trial in sorted(failures, key=lambda trial: size(trial.case))[:WITNESSES]:
        has_failed = False
        for level in levels:
            inside = runner.run(with_input(trial.case, _moved(trial.case, claim, level))).result
            if inside.verdict == "pass":
                return level if has_failed else value
            has_failed |= inside.is_failure
    return None


@np.errstate(all="ignore")
def _moved(case: Case, claim: str, limit: float) -> Json:
    """The input in another unit, or nearer the origin, so that it is just inside the limit."""
    given, (measure, sign) = case.input, MEASURES[claim]
    exponent = math.log2(limit) - math.log2(max(measure(extent_of(case)), 5e-324))
    exponent = int(sign * math.floor(sign * max(min(exponent, 2000), -2000)))
    tables = {name: np.array(given[name], float) for name in TABLES if name in given}
    if claim == "largest_offset":
        origin = tables["X"][0]
        moved = {name: t - origin + np.ldexp(origin, exponent - 1) for name, t in tables.items()}
    else:
        lengths = ("bandwidth", "tol") if case.operation == "mean_shift" else ("bandwidth",)
        tables |= {name: np.array(given[name], float) for name in lengths if name in given}
        moved = {name: np.ldexp(table, exponent) for name, table in tables.items()}
    if "int" in given.get("dtype", ""):  # the values may be whole no longer
        given = {name: value for name, value in given.items() if name != "dtype"}
    return given | {name: spell(table.tolist()) for name, table in moved.items()}


def claims_left(failures: Sequence[Trial], trials: Sequence[Trial]) -> dict[str, Any]:
    """The claims that leave these failures out."""
    by_claim: dict[str, list[Trial]] = {}
    for trial in failures:
        by_claim.setdefault(claim_of(trial) or "", []).append(trial)
    by_claim.pop("", None)
    found: dict[str, Any] = {}
    refused = {claim_of(trial) for trial in trials if trial.result.verdict == "pass"}
    for claim, own in by_claim.items():
        if claim in CHECKS and claim in refused:  # one missing check must not turn off the others
            found["unchecked"] = (*found.get("unchecked", ()), *_bad_input(own))
        else:
            found[claim] = claim_left(claim, own, _passes(trials))
    return found


def _bad_input(failures: Sequence[Trial]) -> list[str]:
    kinds = {bad_input_of(trial.case, trial.profile) for trial in failures}
    return [kind for kind in BAD_INPUT if kind in kinds]


def narrowed(profile: Profile, claims: Mapping[str, Any]) -> Profile:
    """With the lesser of each claim and its own."""
    for name, value in claims.items():
        narrower: Any = {"smallest_length": max, "unchecked": add}.get(name, min)
        least = narrower(value, getattr(profile.claims, name))
        profile = profile.with_values("claims", {name: least})
    return profile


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
    if claim == "unchecked":
        return (
            f"It does not always refuse bad input: {'; '.join(map(BAD_INPUT.__getitem__, value))}."
        )
    return {
        "checks_data": "Some bad data is not refused.",
        "checks_parameters": "Some bad parameters are not refused.",
        "smallest_length": f"It can be wrong in tiny units. No case failed down to {value:g}.",
        "largest_value": f"It can be wrong on huge values. No case failed up to {value:g}.",
        "largest_offset": "It loses digits very far from the origin."
        f" No case failed within {value:g} lengths of it.",
        "robust": "Far from the origin, it loses digits that plain differences would keep.",
    }[claim]


def unchecked_text(failures: Sequence[Trial]) -> str:
    return limit_text("unchecked", _bad_input(failures))
