"""Judge the answers that a backend has given again, under other rules."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from meanshift_reference.choices.profile import Profile

from ..formats.cases import Case, Json, Precision
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison, verdict_of
from ..judging.answers import judge
from ..judging.operations import operations
from ..registry import essentials
from ..running.runner import Trial


def rejudged(trial: Trial, profile: Profile, precision: Precision) -> Trial:
    """No choice changes an essential's verdict, or that of a crash."""
    is_settled = trial.result.verdict in ("error", "unsupported", "known")
    same_rules = trial.case.is_essential or profile == trial.profile
    if is_settled or (same_rules and precision == trial.precision):
        return replace(trial, profile=profile)
    return _judged(replace(trial, profile=profile, precision=precision))


def without_output(trial: Trial, output: str) -> Trial:
    """As if the backend did not give this optional output."""
    answers = answers_without(trial, output)
    return trial if answers == trial.answers else _judged(replace(trial, answers=answers))


def answers_without(trial: Trial, output: str) -> list[Answer]:
    return [
        Answer({name: value for name, value in answer.output.items() if name != output})
        if answer.output
        else answer
        for answer in trial.answers
    ]


def _judged(trial: Trial) -> Trial:
    found = judge(trial.case, trial.answers, trial.profile, trial.precision)
    given = trial.result.input or trial.case.input
    return trial.with_result(verdict=verdict_of(found), comparisons=found, input=given)


def would_fail(trial: Trial, answers: Sequence[Answer]) -> bool:
    found = judge(trial.case, answers, trial.profile, trial.precision)
    return verdict_of(found) in ("fail", "error")


def failing(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.result.is_failure]


def law_broken(trial: Trial) -> Comparison | None:
    """The failure of an essential case, or the law that any other answer breaks."""
    return next((one for one in trial.result.broken if one.area == essentials.NAME), None)


def main_failure(trial: Trial) -> Comparison:
    return law_broken(trial) or trial.result.broken[0]


def draws_its_start(case: Case) -> bool:
    """Whether two right answers may differ by the luck of the seeding."""
    is_fixed = case.input.keys() & {"init", "stream"} or case.input.get("n_clusters") == 1
    return case.operation == "kmeans" and not is_fixed


def with_input(case: Case, given: Json) -> Case:
    """A case with no expected value, which the laws and the rounding-aware judge decide."""
    exact_clauses = [clause for clause in case.clauses if not clause.startswith("ES-")]
    return Case(
        format=case.format,
        id=f"{case.id.partition('~')[0]}~{zlib.crc32(msgspec.json.encode(given)):08x}",
        operation=case.operation,
        clauses=exact_clauses or [operations()[case.operation].main_clause],
        profiles=case.profiles,
        tier=case.tier,
        exposes=case.exposes,
        input=given,
    )
