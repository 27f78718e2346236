"""The example of a finding: its clearest case, shrunk, with the centres that came back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from msgspec import structs

from ..formats.cases import Json
from ..formats.verdicts import Comparison, Result
from ..judging.operations import operations
from ..judging.repeating import DETERMINISM, LAST_BITS
from ..judging.sameness import difference, numbers, outcome
from ..registry import essentials
from ..running.pins import words_of
from ..running.runner import Runner, Trial
from ..running.shrinking import shrunk, without_idle_options
from ..running.suite import size
from .models import Model
from .rejudging import law_broken, main_failure, with_input

TRIES, TRIES_OF_A_CRASH = 120, 12  # each crash costs a new process
LARGEST = 30_000  # the size of a case that is still shrunk
SMALL_ENOUGH = 4  # numbers in the data
SHOWN = 2000  # the size of an input for which centres are shown


def example_of(
    trial: Trial, runner: Runner | None, keeps: Callable[[Trial], bool] | None
) -> Result:
    """It is shrunk if there is a `runner` to ask, and a test of what it `keeps` all the while."""
    shown: Trial | None = None if trial.case.is_essential else trial
    result, given = trial.result, trial.result.input or trial.case.input
    if runner and _can_be_asked(trial, given):
        runner = replace(runner, profile=trial.profile)
        if shown is None:  # an essential has many answers, so the one that is shown is asked again
            again = runner.run(with_input(trial.case, given))
            shown = again if law_broken(again) else None
        if keeps and shown and _fails_alike(shown, trial):
            shown = _shrunk(shown, runner, keeps)
        if shown and shown.case.input != given and shown is not trial:
            found, message = shown.result.comparisons, shown.result.message
            result = structs.replace(
                result, input=shown.case.input, comparisons=found, message=message, shrunk=True
            )
    result = structs.replace(result, comparisons=_to_show(result))
    if shown and not (shown.case.again or shown.case.random_states):
        centers, oracle_centers = _centers(shown)
        return structs.replace(result, centers=centers, oracle_centers=oracle_centers)
    return result


def with_fewest_additions(trial: Trial, runner: Runner) -> Trial:
    """Where several things were added to a repeat, the one that changes the answer alone."""
    again = trial.case.again
    if again is None or len(again.adding) < 2 or main_failure(trial).area != DETERMINISM:
        return trial
    for name, value in again.adding.items():
        case = structs.replace(trial.case, again=structs.replace(again, adding={name: value}))
        fewer = replace(runner, profile=trial.profile).run(case)
        if fewer.result.verdict == "fail" and all(answer.output for answer in fewer.answers):
            found = main_failure(fewer)
            if found.area == DETERMINISM and found.summary != LAST_BITS:
                return fewer.with_result(rerun=trial.result.rerun, shrunk=True)
    return trial


def _can_be_asked(trial: Trial, given: Json) -> bool:
    is_one_fit = not (trial.case.again or trial.case.random_states) and "X" in given
    if not is_one_fit or trial.answers[-1].timed_out:
        return False
    return size(with_input(trial.case, given)) <= LARGEST


def _to_show(result: Result) -> list[Comparison]:
    """A broken law is beyond dispute, so the differences from a profile would only distract."""
    laws = [found for found in result.broken if found.area == essentials.NAME]
    return laws or result.comparisons


def _centers(trial: Trial) -> tuple[Any, Any]:
    """The backend's, and the oracle's if those are others."""
    output = trial.answers[0].output or {}
    if size(trial.case) > SHOWN or "centers" not in output:
        return None, None
    oracle = Model(trial.result.algorithm, trial.profile).answers(trial.case)[0].output or {}
    ours, theirs = {"centers": oracle.get("centers")}, {"centers": output["centers"]}
    are_others = difference(trial.case.input, ours, theirs, trial.precision)
    return theirs["centers"], ours["centers"] if are_others else None


def _fails_alike(one: Trial, other: Trial) -> bool:
    def symptom(trial: Trial) -> tuple[str, str, str]:
        answer = trial.answers[-1]
        return outcome(answer), words_of(main_failure(trial).summary), words_of(answer.message)

    return one.result.is_failure and symptom(one) == symptom(other)


def _shrunk(trial: Trial, runner: Runner, keeps: Callable[[Trial], bool]) -> Trial:
    tries = TRIES_OF_A_CRASH if outcome(trial.answers[-1]) == "crashes" else TRIES
    smallest = trial

    def still_fails(given: Json) -> bool:
        nonlocal tries, smallest
        if (tries := tries - 1) < 0:
            return False
        smaller = runner.run(with_input(trial.case, given))
        if smaller.answers[-1].timed_out:
            tries = 0
        if _fails_alike(smaller, trial) and keeps(smaller):
            smallest = smaller
        return smallest is smaller

    rows = numbers(trial.case.input["X"])
    if rows is not None and rows.size > SMALL_ENOUGH:
        options = operations()[trial.case.operation].options
        shrunk(without_idle_options(trial.case.input, options, still_fails), still_fails)
    return smallest
