"""A few cases may not tell two mistakes apart, so a suspect's own fixtures are run too."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..formats.cases import Case
from ..formats.verdicts import Mistake
from ..judging.expecting import expectation_of
from ..registry.catalogue import variants
from ..running.runner import Runner, Trial
from ..running.suite import size
from .catching import cases_of, runner_of
from .diagnosis import SMALL, diagnose

TELLING_CASES = 10
MOST_SEARCHES = 3


def diagnose_with_fixtures(trials: Sequence[Trial], runner: Runner) -> list[Mistake]:
    evidence = list(trials)
    for _ in range(MOST_SEARCHES):
        for trial in trials:
            trial.result.likely = []
        suspects = diagnose(evidence)
        alibis = {suspect.id: list(_alibis(suspect, runner)) for suspect in suspects}
        cleared = {id for id, passes in alibis.items() if passes}
        if not cleared:
            break
        evidence += [trial for passes in alibis.values() for trial in passes]
    for trial in trials:
        trial.result.likely = [id for id in trial.result.likely if id not in cleared]
    return [suspect for suspect in suspects if suspect.id not in cleared]


def _alibis(suspect: Mistake, runner: Runner) -> Iterator[Trial]:
    """Fixtures that the mistake fails and the backend passes."""
    mistake = variants("mistakes")[suspect.id]
    model, cases = runner_of(mistake, runner.profile), cases_of(mistake.algorithm, runner.profile)
    offered = (case for case in cases if size(case) < SMALL and not runner.lacks(case))
    # At float32 a case can pass only because its margin is too fine to judge.
    decided = (case for case in offered if _is_decided(case, runner))
    telling = (case for case in decided if model.run(case).result.verdict == "fail")
    for trial in map(runner.run, islice(telling, TELLING_CASES)):
        if trial.result.verdict == "error":  # it may hang on each of the rest too
            return
        if trial.result.verdict == "pass":
            yield trial


def _is_decided(case: Case, runner: Runner) -> bool:
    expectation = expectation_of(case, runner.profile)
    return (
        expectation is None
        or not case.expect
        or expectation.holds_at(runner.precision_of(case.operation))
    )
