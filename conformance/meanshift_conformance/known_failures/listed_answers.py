"""A list of known failures holds the answers of its cases, just as a baseline does."""

from collections.abc import Sequence

from msgspec import structs

from ..baselines.folder import line_of
from ..baselines.holding import Holder, checksum, has_a_question
from ..running.laws import by_laws
from ..running.pins import IN_LAST_BITS
from ..running.runner import Runner, Trial
from .entries import KnownFailures


def held_to_its_answer(trial: Trial, known: KnownFailures, runner: Runner) -> Trial:
    """A known failure becomes a new one again, if its answer is not the listed one."""
    result, held = trial.result, known.held.get(trial.case.id)
    if result.verdict != "known" or not held:
        return trial
    holder = Holder(by_laws(runner), set(known.by_chance))
    case = holder.question(trial.case)
    if held.input == checksum(case) and (found := holder.change(case, held, holder.ask(case))):
        changed = str(found).replace(" against ", " has become ")
        return trial.with_result(verdict="fail", reason="", kind=None, changed=changed)
    return trial


def answers_to_list(
    trials: Sequence[Trial], earlier: KnownFailures, runner: Runner
) -> tuple[dict[str, str], list[str]]:
    """The line of each failure, and the operations in which chance plays a part."""
    holder = Holder(by_laws(runner))
    failures = (t for t in trials if t.result.broken and t.result.how != IN_LAST_BITS)
    cases = [holder.question(trial.case) for trial in failures if has_a_question(trial.case)]
    holder.by_chance |= {case.operation for case in cases if runner.leaves_to_chance(case)}
    found = [holder.hold(case, holder.ask(case)) for case in cases]
    lines = {}
    for case, held in zip(cases, found, strict=True):
        renewed, _ = holder.renewed(case, earlier.held.get(case.id), holder.settle(case, held))
        lines[case.id] = line_of(structs.replace(renewed, id=""))
    return lines, sorted(holder.by_chance)
