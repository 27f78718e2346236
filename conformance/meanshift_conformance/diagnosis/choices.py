"""Find out a backend's choices, and keep those that its answers to the cases bear out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import Step, spelt
from meanshift_reference.errors import InvalidParameterError

from ..formats.cases import Json, Precision
from ..formats.json_text import spell
from ..formats.protocol import Answer
from ..formats.verdicts import Finding, Mistake
from ..judging.operations import MalformedAnswerError, operations
from ..registry.algorithms import ALGORITHMS
from ..registry.catalogue import variants
from ..running.runner import Runner, Trial
from ..running.suite import is_small, size
from .models import Model
from .rejudging import failing, rejudged

MOST_FAULTS = 30  # crashes, after which no more is asked
HANG = 10  # a hang counts as this many
# A step of an algorithm is one clause, but for these, which are part of another's step.
PART_OF = {
    "MS-BINS": "MS-SEEDS",
    "MS-AUTO": "BW-ESTIMATE",
    "BW-K": "BW-ESTIMATE",
    "BW-PARAMS": "BW-ESTIMATE",
}


@dataclass
class Interview:
    """Puts the probes' questions to a backend."""

    runner: Runner
    faults: int = 0

    def offers(self, operation: str, *options: str) -> bool:
        offered = self.runner.backend.start().operations.get(operation)
        return offered is not None and set(options) <= set(offered)

    def precision_of(self, operation: str) -> Precision:
        return self.runner.precision_of(operation)

    def _reply(self, operation: str, given: Json) -> Answer:
        kind = operations()[operation]
        if self.faults >= MOST_FAULTS or not self.offers(operation, *given.keys() & kind.options):
            return Answer(error="unsupported")
        wait = self.runner.hangs.wait_for_small(operation, self.runner.timeout)
        answer = self.runner.backend.ask(operation, spell(given), wait)
        self.faults += HANG if answer.timed_out else answer.error == "internal"
        return answer

    def supports(self, operation: str, **given: Any) -> bool:
        return self._reply(operation, given).error != "unsupported"

    def ask(self, operation: str, **given: Any) -> Json | None:
        answer = self._reply(operation, given)
        if answer.output is None:
            return None
        try:
            output = operations()[operation].read_output(answer.output)
        except MalformedAnswerError:
            return None
        values = {name: getattr(output, name) for name in output.__struct_fields__}
        return {name: value for name, value in values.items() if value is not None}


def read(algorithm: str, runner: Runner) -> dict[str, Any]:
    """Each choice that the probes could read, if those go together with the profile's others."""
    try:
        values = ALGORITHMS[algorithm].probe(Interview(runner))
        runner.profile.with_values(algorithm, values)
    except (InvalidParameterError, IndexError, ValueError):
        return {}  # a wrong backend's answers can have any shape, and then they show no choice
    return dict(values)


def probed(algorithm: str, runner: Runner) -> Profile:
    return runner.profile.with_values(algorithm, read(algorithm, runner))


def differing(algorithm: str, own: Profile, declared: Profile) -> list[Step]:
    return own.record(algorithm).differences(declared.record(algorithm))


def reverted(algorithm: str, own: Profile, declared: Profile, steps: Sequence[Step]) -> Profile:
    values = {step.name: getattr(declared.record(algorithm), step.name) for step in steps}
    try:
        return own.with_values(algorithm, values)
    except InvalidParameterError:  # the choices that are left do not go together
        return declared


def refuted_numbers(
    algorithm: str, own: Profile, declared: Profile, left: Sequence[Trial]
) -> list[Step]:
    """The numbers that a case contradicts: it is `left` failing, and passes with the profile's."""
    small = [t for t in left if is_small(t.case) and not t.case.is_essential]
    found = []
    for step in differing(algorithm, own, declared):
        if not step.options:
            without = reverted(algorithm, own, declared, [step])
            verdicts = (rejudged(t, without, t.precision).result.verdict for t in small)
            found += [step] * ("pass" in verdicts)
    return found


def without_echoes(
    algorithm: str, own: Profile, declared: Profile, mistakes: Sequence[Mistake]
) -> Profile:
    """Without the choices that the probes read only because of these mistakes."""
    if not (mistakes and differing(algorithm, own, declared)):
        return own
    named = [variants("mistakes")[mistake.id] for mistake in mistakes]
    echoed = probed(algorithm, Model(algorithm, declared, named).runner)
    unlike = differing(algorithm, own, echoed)
    echoes = [step for step in differing(algorithm, own, declared) if step not in unlike]
    return reverted(algorithm, own, declared, echoes)


def choice_findings(
    algorithm: str, own: Profile, declared: Profile, explained: Sequence[Trial]
) -> list[Finding]:
    """One for each step that differs. A case counts under the first that changes its answer."""
    steps: dict[str, list[Step]] = {}
    for one in differing(algorithm, own, declared):
        steps.setdefault(PART_OF.get(one.clause, one.clause), []).append(one)
    if not steps:
        return []
    model = Model(algorithm, own)
    without = {s: Model(algorithm, reverted(algorithm, own, declared, steps[s])) for s in steps}
    cases: dict[str, list[str]] = {step: [] for step in steps}
    for trial in sorted(failing(explained), key=lambda trial: size(trial.case)):
        blamed = {PART_OF.get(found.clause or "", found.clause) for found in trial.result.broken}
        likeliest = sorted(steps, key=lambda step: step not in blamed)
        telling = (
            s for s in likeliest if is_small(trial.case) and model.differs(without[s], trial)
        )
        cases[next(telling, likeliest[0])].append(trial.case.id)

    def sentence(one: Step) -> str:
        yours, theirs = (spelt(getattr(p.record(algorithm), one.name)) for p in (own, declared))
        return f"{one.title[:1].upper()}{one.title[1:]}: {yours}, where the profile has {theirs}."

    return [
        Finding("choice", algorithm, made[0].clause, " ".join(map(sentence, made)), cases[step])
        for step, made in steps.items()
    ]
