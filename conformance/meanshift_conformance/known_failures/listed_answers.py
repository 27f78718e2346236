"""A list of known failures holds its cases' answers, and what is offered, as a baseline does."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from ..baselines.folder import line_of
from ..baselines.holding import Holder, checksum, has_a_question
from ..baselines.offers import always_given, lost
from ..formats.baselines import Held, Offer
from ..formats.protocol import Hello
from ..running.judged import is_declined
from ..running.laws import by_laws
from ..running.pins import IN_LAST_BITS
from ..running.runner import Runner, Trial
from .entries import KnownFailures

DECLINES = Held(does="declines")


def held_to_its_answer(trial: Trial, known: KnownFailures, runner: Runner) -> Trial:
    """A known failure becomes a new one again, if its answer is not the listed one."""
    result, held = trial.result, known.held.get(trial.case.id)
    if result.verdict != "known" or not held:
        return trial
    holder = Holder(by_laws(runner), known.by_chance)
    case = holder.question(trial.case)
    if held.input == checksum(case) and (found := holder.change(case, held, holder.ask(case))):
        changed = str(found).replace(" against ", " has become ")
        return trial.with_result(verdict="fail", reason="", kind=None, changed=changed)
    return trial


def less_offered(
    known: KnownFailures, hello: Hello, trials: Sequence[Trial], runner: Runner
) -> Iterator[str]:
    yield from lost(known.operations, hello, trials)
    listed = (t for t in trials if t.case.operation in known.operations)
    ids = [t.case.id for t in listed if is_declined(t, runner) and t.case.id not in known.held]
    if ids:
        more = f" and {len(ids) - 1} more" if len(ids) > 1 else ""
        yield f"it declines {ids[0]}{more}, and did not when the list was written"


def answers_to_list(
    trials: Sequence[Trial], earlier: KnownFailures, runner: Runner
) -> tuple[dict[str, str], dict[str, Offer]]:
    """The line of each case that fails or is declined, and what each operation offers."""
    holder = Holder(by_laws(runner), earlier.by_chance)
    failures = (t for t in trials if t.result.broken and t.result.how != IN_LAST_BITS)
    cases = [holder.question(trial.case) for trial in failures if has_a_question(trial.case)]
    holder.by_chance |= {case.operation for case in cases if runner.leaves_to_chance(case)}
    found = [holder.hold(case, holder.ask(case)) for case in cases]
    lines = {t.case.id: line_of(DECLINES) for t in trials if is_declined(t, runner)}
    for case, held in zip(cases, found, strict=True):
        renewed, _ = holder.renewed(case, earlier.held.get(case.id), holder.settle(case, held))
        lines[case.id] = line_of(structs.replace(renewed, id=""))
    ran = {trial.case.operation for trial in trials}
    offers = {
        name: Offer(
            options, runner.precision_of(name), name in holder.by_chance, always_given(name, trials)
        )
        for name, options in runner.backend.start().operations.items()
        if name in ran
    }
    return lines, offers
