"""Judge the answers that a backend has given again, under other rules."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from meanshift_reference.choices.profile import Profile

from ..formats.cases import Precision
from ..formats.protocol import Answer
from ..formats.verdicts import verdict_of
from ..judging.answers import judge
from ..running.runner import Trial


def rejudged(trial: Trial, profile: Profile, precision: Precision) -> Trial:
    """No choice changes an essential's verdict, or that of a crash."""
    is_settled = trial.result.verdict in ("error", "unsupported", "known")
    same_rules = trial.case.is_essential or profile == trial.profile
    if is_settled or (same_rules and precision == trial.precision):
        return replace(trial, profile=profile)
    found = judge(trial.case, trial.answers, profile, precision)
    result = structs.replace(trial.result, verdict=verdict_of(found), comparisons=found)
    result.input = result.input or trial.case.input
    return replace(trial, result=result, profile=profile, precision=precision)


def would_fail(trial: Trial, answers: Sequence[Answer]) -> bool:
    found = judge(trial.case, answers, trial.profile, trial.precision)
    return verdict_of(found) in ("fail", "error")


def failing(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.result.is_failure]
