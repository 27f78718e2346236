"""The oracle, under a profile and with some mistakes, as a model of a backend."""

from collections.abc import Sequence

from meanshift_reference.choices.profile import Profile

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..formats.cases import Case
from ..formats.protocol import Answer
from ..registry.catalogue import Variant
from ..running.runner import Runner, Trial
from .likeness import alike

SMALL = 2000  # a case of this size or less is quick to put to many models


class Right:
    """No mistake."""


class Model:
    def __init__(self, algorithm: str, profile: Profile, mistakes: Sequence[Variant] = ()) -> None:
        self.mistakes = tuple(mistakes)
        library = variant_library(mistakes or [Variant("none", algorithm, Right)], profile)
        self.runner = Runner(PythonBackend(library), profile)
        self._answers: dict[str, list[Answer]] = {}

    def answers(self, case: Case) -> list[Answer]:
        if case.id not in self._answers:
            self._answers[case.id] = self.runner.answers(case)
        return self._answers[case.id]

    def differs(self, other: "Model", trial: Trial) -> bool:
        """Whether the two can be told apart by the outputs that the trial's backend gives."""
        return not alike(trial, self.visible(trial), other.visible(trial))

    def visible(self, trial: Trial) -> list[Answer]:
        """Its answers, without the outputs that the trial's backend lacks."""
        given = trial.answers[0].output
        return [
            Answer({k: v for k, v in answer.output.items() if given.get(k) is not None})
            if given and answer.output
            else answer
            for answer in self.answers(trial.case)
        ]
