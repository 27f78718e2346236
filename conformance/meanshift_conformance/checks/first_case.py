"""The one case of `smoke`, which tries an adapter and leaves the library to `check`."""

from msgspec import structs

from ..errors import CannotJudgeError
from ..judging.essentials.designs import widened
from ..judging.operations import operations
from ..running.runner import Runner, Trial
from ..running.suite import bundled_cases, example_of


def first_answered(runner: Runner) -> Trial:
    """The simplest case. A library that takes no single column is given two."""
    offered = runner.backend.start().operations
    simplest = {c.operation: c for c in bundled_cases() if c.id.endswith("/answer/simplest")}
    cases = [
        simplest.get(op.name) or example_of(op.main_clause, runner.profile.name)
        for op in operations().values()
        if op.name in offered
    ]
    if not cases:
        raise CannotJudgeError("the hello lists none of " + ", ".join(operations()))
    case = next((case for case in cases if not runner.lacks(case)), cases[0])
    trial = runner.run(case)
    if trial.case.design and trial.case.design.fewest_columns > 1:
        given = widened(case.input, trial.case.design.fewest_columns)
        return runner.run(structs.replace(case, input=given))
    return trial


def why_untried(trial: Trial, runner: Runner) -> str:
    if trial.result.is_failure or trial.answers[0].output:
        return ""
    hint = "; list that option in the hello" if runner.lacks(trial.case) else ""
    return f"{trial.case.id} cannot be tried: {trial.result.comparisons[0].summary}{hint}"


def is_broken_exchange(trial: Trial) -> bool:
    """Whether no answer came back, or one of the wrong shape, such as labels that start at 1."""
    is_malformed = any(f.verdict == "error" or f.clause == "ES-SHAPE" for f in trial.result.broken)
    return is_malformed or not trial.answers[0].output
