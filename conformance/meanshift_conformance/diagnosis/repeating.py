"""Find out whether a failure needs the cases that came before it, or is a matter of chance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from ..formats.cases import Again
from ..formats.verdicts import Finding
from ..judging.repeating import DETERMINISM, LAST_BITS
from ..known_failures import chance
from ..running.runner import Runner, Trial
from .rejudging import failing, main_failure

MOST_ASKED, ROUNDS = 40, 3


def unrepeatable(trials: Sequence[Trial], runner: Runner) -> set[str]:
    """The cases whose answer changes with nothing changed, so that no state or container is why."""
    changed = [trial for trial in failing(trials) if _changes(trial)]
    found = {trial.case.id for trial in changed[:MOST_ASKED] if not _repeats(trial, runner)}
    if not any("random_state" in trial.case.input for trial in changed if trial.case.id in found):
        return found
    # A seed that has failed once fixes no answer.
    seeded = (t for t in failing(trials) if "random_state" in (t.result.input or ()))
    return found | {t.case.id for t in seeded if _changes(t) or _blames_the_seed(t)}


def _changes(trial: Trial) -> bool:
    found = main_failure(trial)
    return bool(trial.case.again) and found.area == DETERMINISM and _is_of_answers(trial)


def _is_of_answers(trial: Trial) -> bool:
    are_answers = all(answer.output for answer in trial.answers)
    is_unchanged = all((a.output or {}).get("input_unchanged") is not False for a in trial.answers)
    return are_answers and is_unchanged and main_failure(trial).summary != LAST_BITS


def _blames_the_seed(trial: Trial) -> bool:
    found = main_failure(trial)
    return "random_state" in found.summary or found.clause == "ES-REFIT"


def _repeats(trial: Trial, runner: Runner) -> bool:
    within = trial.case.again.within if trial.case.again else None
    plain = structs.replace(trial.case, again=Again(within=within))
    runner = replace(runner, profile=trial.profile)
    return not any(map(_changes, failing([runner.run(plain) for _ in range(ROUNDS)])))


def repeated(
    findings: Sequence[Finding], trials: Sequence[Trial], runner: Runner
) -> tuple[list[Finding], list[Trial]]:
    """The findings and the trials, marked with what a second try of each finding shows."""
    marked, tried = {trial.case.id: trial for trial in trials}, []
    for finding in findings:
        own = failing([marked[id] for id in finding.cases if id in marked])
        example = finding.example
        if example and (first := next((t for t in own if t.case.id == example.case), None)):
            alone = None if first.case is trials[0].case else _alone(first, runner)
            by_chance = chance.comes_and_goes(own, runner)
            if by_chance:
                marked |= {trial.case.id: trial.with_result(by_chance=True) for trial in own}
            marked[example.case] = marked[example.case].with_result(alone=alone)
            is_drawn = by_chance and runner.leaves_to_chance(first.case)
            example = structs.replace(example, alone=alone, by_chance=is_drawn or example.by_chance)
        tried.append(structs.replace(finding, example=example))
    return tried, list(marked.values())


def _alone(failure: Trial, runner: Runner) -> Literal["fails", "passes"] | None:
    """How it fares in a new process."""
    if failure.answers[-1].timed_out:  # that had its second try
        return None
    runner.backend.rest()
    again = runner.run(failure.case).result
    if again.is_failure:
        return "fails"
    return "passes" if again.verdict == "pass" else None
