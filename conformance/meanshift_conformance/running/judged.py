"""Which trials say something of a backend, so that a run which judges nothing cannot pass."""

from collections.abc import Callable, Iterable

from ..formats.cases import Case
from ..formats.protocol import Hello
from ..judging.claiming import check_tested
from ..judging.refusals import ERRORS
from ..registry.algorithms import ALGORITHMS
from .runner import Runner, Trial


def is_declined(trial: Trial, runner: Runner) -> bool:
    """Whether the backend was asked, and would not take the case on any run or machine."""
    case = trial.case
    is_luck = trial.answers[-1].refused and runner.leaves_to_chance(case)
    is_asked = not (runner.excuse(case) or _is_of_a_container(case))
    return trial.result.verdict == "unsupported" and is_asked and not is_luck


def _is_of_a_container(case: Case) -> bool:
    """A container may be refused, and whether a data frame can be made depends on the machine."""
    return "container" in case.input | (case.again.adding if case.again else {})


def has_answer_judged(trial: Trial) -> bool:
    """A refusal is no answer, and nor is a crash."""
    judged = (c for c in trial.result.comparisons if c.verdict in ("pass", "fail"))
    return trial.answers[0].output is not None and any(c.area != ERRORS for c in judged)


def judges_valid_input(trial: Trial) -> bool:
    """Whether it says how valid input fares: an answer was judged, or a new failure found."""
    is_new = trial.result.is_failure and not check_tested(trial.case, trial.profile)
    return is_new or has_answer_judged(trial)


def unjudged(cases: Iterable[Case], is_judged: Callable[[str], bool], hello: Hello) -> str:
    """Why these cases cannot give a pass, if some offered algorithm has no operation judged."""
    chosen, missing = {case.operation for case in cases} & {*hello.operations}, []
    for algorithm in ALGORITHMS.values():
        main, *others = (operation.name for operation in algorithm.operations())
        # A bandwidth estimate cannot stand in for the fit.
        needed = {main} & chosen or {*others} & chosen
        if needed and not any(map(is_judged, sorted(needed))):
            missing.append(algorithm.title)
    why = f"it offers {' and '.join(missing)}, but no answer to valid input was judged."
    return why if missing else ""
