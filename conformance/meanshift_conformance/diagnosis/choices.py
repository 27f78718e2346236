"""Put the probes' questions to a backend, and report the choices that they read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from msgspec import structs

from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import Step, spelt
from meanshift_reference.errors import InvalidParameterError

from ..formats.cases import Case, Json, Precision
from ..formats.json_text import spell
from ..formats.protocol import Answer
from ..formats.verdicts import UNMEASURED, Finding, Mistake
from ..interface.steps import Measurement
from ..judging import essentials
from ..judging.operations import MalformedAnswerError, operations
from ..judging.sameness import numbers
from ..registry.algorithms import ALGORITHMS, variants
from ..running.runner import Runner, Trial
from ..running.suite import is_small, size
from .models import Model
from .rejudging import failing, law_broken, with_input

MOST_FAULTS = 30  # crashes, after which no more is asked
MOST_KEPT = 200  # answers, which are then held to the laws
HANG = 10  # a hang counts as this many
# A step of an algorithm is one clause, but for these, which are part of another's step.
PART_OF = {
    "KM-TOL": "KM-STOP",
    "KM-LIMIT": "KM-STOP",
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
    offered: Mapping[str, Sequence[str]] | None = None  # in place of the backend's own hello
    answered: dict[str, tuple[str, Json, Json]] = field(default_factory=dict)  # one for each table

    def offers(self, operation: str, *options: str) -> bool:
        has_centers = not self.runner.designs.labels_only.get(operation)
        return has_centers and self._lists(operation, *options)

    def _lists(self, operation: str, *options: str) -> bool:
        offered = (self.offered or self.runner.backend.start().operations).get(operation)
        return offered is not None and set(options) <= set(offered)

    def precision_of(self, operation: str) -> Precision:
        return self.runner.precision_of(operation)

    def _reply(self, operation: str, given: Json) -> Answer:
        kind = operations()[operation]
        if self.faults >= MOST_FAULTS or not self._lists(operation, *given.keys() & kind.options):
            return Answer(error="unsupported")
        table, runner = repr(given["X"]), self.runner
        wait = runner.hangs.wait_for_small(operation, runner.timeout, len(table))
        answer = runner.designs.in_enough_columns(
            operation, lambda wider: runner.backend.ask(operation, wider, wait), spell(given)
        )
        if answer.output and len(self.answered) < MOST_KEPT:
            self.answered.setdefault(table, (operation, given, answer.output))
        self.faults += HANG if answer.timed_out else answer.error == "internal"
        return answer

    def supports(self, operation: str, **given: Any) -> bool:
        return self.offers(operation) and self._reply(operation, given).error != "unsupported"

    def labels(self, operation: str, **given: Any) -> list[int] | None:
        labels = numbers((self._reply(operation, given).output or {}).get("labels"))
        if labels is None or labels.shape != (len(given["X"]),):
            return None
        return [int(label) for label in labels] if np.isfinite(labels).all() else None

    def ask(self, operation: str, **given: Any) -> Json | None:
        if not self.offers(operation):
            return None
        answer = self._reply(operation, given)
        if answer.output is None:
            return None
        try:
            output = operations()[operation].read_output(answer.output)
        except MalformedAnswerError:
            return None
        values = {name: getattr(output, name) for name in output.__struct_fields__}
        return {name: value for name, value in values.items() if value is not None}


@np.errstate(all="ignore")
def read(algorithm: str, runner: Runner, interview: Interview | None = None) -> dict[str, Any]:
    """Each choice that the probes could read, if those go together with the profile's others."""
    try:
        values = ALGORITHMS[algorithm].probe(interview or Interview(runner))
        runner.profile.with_values(algorithm, values)
    except (InvalidParameterError, IndexError, ValueError, ArithmeticError):
        return {}  # a wrong backend's answers can have any shape, and then they show no choice
    return dict(values)


@np.errstate(all="ignore")
def measure(algorithm: str, runner: Runner) -> list[Measurement]:
    return ALGORITHMS[algorithm].measure(Interview(runner))


def lawless(interview: Interview, like: Case) -> list[Trial]:
    """The probes' questions whose answers break a law, and do so again as cases."""
    runner, suspects = interview.runner, []
    for operation, given, output in interview.answered.values():
        if essentials.law_broken(operation, given, output, runner.precision_of(operation)):
            suspects.append(as_case(like, operation, given))
    trials = (runner.run(case) for case in sorted(suspects, key=size)[:MOST_FAULTS])
    return [trial for trial in trials if law_broken(trial)]


def as_case(like: Case, operation: str, given: Json) -> Case:
    probe = structs.replace(like, id="probe", operation=operation, clauses=[], exposes="")
    return with_input(probe, spell(given))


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


def read_alike(algorithm: str, own: Profile, start: Profile, runner: Runner) -> list[Step]:
    """The readings that the probes also give for the oracle under the `start` profile."""
    if not (steps := differing(algorithm, own, start)):
        return []
    offers = runner.backend.start().operations
    oracle = replace(Model(algorithm, start).runner, precision=runner.precision)
    values = read(algorithm, oracle, Interview(oracle, offered=offers))
    return [
        one for one in steps if values.get(one.name) == getattr(own.record(algorithm), one.name)
    ]


def without_side_effects(
    algorithm: str, own: Profile, declared: Profile, mistakes: Sequence[Mistake]
) -> Profile:
    """Without the choices that the probes read only because of these mistakes."""
    if not (mistakes and differing(algorithm, own, declared)):
        return own
    named = [variants("mistakes")[mistake.id] for mistake in mistakes]
    of_the_model = probed(algorithm, Model(algorithm, declared, named).runner)
    unlike = differing(algorithm, own, of_the_model)
    caused = [step for step in differing(algorithm, own, declared) if step not in unlike]
    return reverted(algorithm, own, declared, caused)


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
        changing = (
            s for s in likeliest if is_small(trial.case) and model.differs(without[s], trial)
        )
        cases[next(changing, likeliest[0])].append(trial.case.id)

    def sentence(one: Step) -> str:
        yours, theirs = (spelt(getattr(p.record(algorithm), one.name)) for p in (own, declared))
        yours = UNMEASURED.get(yours, yours)
        return f"{one.title[:1].upper()}{one.title[1:]}: {yours}, where the profile has {theirs}."

    return [
        Finding("choice", algorithm, made[0].clause, " ".join(map(sentence, made)), cases[step])
        for step, made in steps.items()
    ]
