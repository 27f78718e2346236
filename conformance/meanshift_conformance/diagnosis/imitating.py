"""Put a backend's cases to wrong variants, and compare their answers with the backend's."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..formats.protocol import Answer
from ..formats.verdicts import verdict_of
from ..judging.answers import judge
from ..registry.catalogue import Variant
from ..running.runner import Runner, Trial
from .likeness import alike

Combination = tuple[Variant, ...]


class OutOfTimeError(Exception):
    """The deadline has passed."""


class Imitator:
    """The trials are of one algorithm. Outputs that the backend never gives are left out."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self.deadline = math.inf  # in CPU time, so that a busy machine gives the same report
        self.outputs: dict[str, set[str]] = defaultdict(set)
        for trial in trials:
            for answer in trial.answers:
                given = (name for name, value in (answer.output or {}).items() if value is not None)
                self.outputs[trial.case.operation].update(given)
        self._oracle = (Variant("no mistake", trials[0].result.algorithm, type("Right", (), {})),)
        self._runners: dict[Combination, Runner] = {}
        self._answers: dict[tuple[Combination, str], list[Answer]] = {}
        self._reproduced: dict[tuple[Combination, str], bool] = {}

    def reproduces(self, chosen: Combination, failure: Trial) -> bool:
        """The variants must fail too, since answers that are alike can differ in a last bit."""
        key = chosen, failure.case.id
        if chosen and key not in self._reproduced:
            same = alike(failure, failure.answers, self.answers(chosen, failure))
            self._reproduced[key] = same and self._fails(chosen, failure)
        return self._reproduced.get(key, False)

    def agreement(self, chosen: Combination, failure: Trial) -> float:
        """1 if the failure is reproduced, else up to a half for the outputs that are."""
        if self.reproduces(chosen, failure):
            return 1
        names, answers = self.outputs[failure.case.operation], self.answers(chosen, failure)
        same = [alike(failure, _only(failure.answers, {name}), answers) for name in names]
        return sum(same) / max(1, len(same)) / 2

    def contradicts(self, chosen: Combination, passed: Trial) -> bool:
        again = passed.case.again
        if again and again.process != "same":  # a variant has no other process to ask
            return False
        same = not again and alike(passed, passed.answers, self.answers(chosen, passed))
        return not same and self._fails(chosen, passed)

    def differ(self, one: Combination, other: Combination, trial: Trial) -> bool:
        return not alike(trial, self.answers(one, trial), self.answers(other, trial))

    def answers(self, chosen: Combination, trial: Trial) -> list[Answer]:
        key = chosen, trial.case.id
        if key not in self._answers:
            if len(self._answers) % 8 == 0 and time.process_time() > self.deadline:
                raise OutOfTimeError
            if chosen not in self._runners:
                library = variant_library(chosen or self._oracle, trial.profile)
                self._runners[chosen] = Runner(PythonBackend(library), trial.profile)
            answers = self._runners[chosen].answers(trial.case)
            names = self.outputs[trial.case.operation]
            self._answers[key] = _only(answers, names) if names else answers
        return self._answers[key]

    def _fails(self, chosen: Combination, trial: Trial) -> bool:
        found = judge(trial.case, self.answers(chosen, trial), trial.profile, trial.precision)
        return verdict_of(found) in ("fail", "error")


def _only(answers: list[Answer], names: set[str]) -> list[Answer]:
    return [
        replace(answer, output={k: v for k, v in answer.output.items() if k in names})
        if answer.output
        else answer
        for answer in answers
    ]
