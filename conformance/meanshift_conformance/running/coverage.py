"""How much of a backend a run judged, so that less cannot pass for the same."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from ..formats.cases import Case
from ..formats.protocol import Hello
from ..judging.claiming import check_tested
from ..judging.operations import operations
from ..judging.refusals import ERRORS
from ..registry.algorithms import ALGORITHMS
from .runner import Trial


class Covered(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Of one operation: the cases that it took, and the names that it took and gave."""

    cases: int
    options: str = ""
    outputs: str = ""
    float32: bool = False


def coverage_of(trials: Sequence[Trial], hello: Hello) -> dict[str, Covered]:
    coverage = {}
    for name, options in hello.operations.items():
        taken = [trial for trial in trials if trial.case.operation == name and _counts(trial)]
        given = {
            key
            for trial in taken
            for key, value in (trial.answers[0].output or {}).items()
            if value is not None
        }
        outputs = [key for key in operations()[name].output_type.__struct_fields__ if key in given]
        if taken:
            narrow = taken[0].precision == "float32"
            coverage[name] = Covered(len(taken), " ".join(options), " ".join(outputs), narrow)
    return coverage


def _counts(trial: Trial) -> bool:
    """A container may be refused, and whether a data frame can be made depends on the machine."""
    again = trial.case.again
    return trial.result.verdict != "unsupported" and not (again and "container" in again.adding)


def lost_options(before: Mapping[str, Covered], hello: Hello) -> Iterator[str]:
    for name, covered in before.items():
        if name not in hello.operations:
            yield f"{name} is no longer offered"
        elif lost := [key for key in covered.options.split() if key not in hello.operations[name]]:
            yield f"{name} no longer takes {', '.join(lost)}"


def lost_cases(before: Mapping[str, Covered], now: Mapping[str, Covered]) -> Iterator[str]:
    """The two are of runs that chose the same cases."""
    for name, old in before.items():
        new = now.get(name, Covered(0, outputs=old.outputs))
        if new.cases < old.cases:
            yield f"{name} takes {new.cases} cases, and took {old.cases}"
        if lost := [key for key in old.outputs.split() if key not in new.outputs.split()]:
            yield f"{name} no longer gives {', '.join(lost)}"
        if new.float32 and not old.float32:
            yield f"{name} is judged in float32, and was in float64"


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
