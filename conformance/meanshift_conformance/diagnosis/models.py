"""The oracle, under a profile and with some mistakes, as a model of a backend."""

from collections.abc import Sequence

from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..formats.cases import Case
from ..formats.protocol import Answer
from ..interface.catalogue import Variant
from ..judging.answers import judge
from ..registry.profiles import stored_name
from ..running.runner import Runner, Trial
from .likeness import alike

MOST_ITERATIONS = 1000


class Right:
    """No mistake."""


class Model:
    def __init__(self, algorithm: str, profile: Profile, mistakes: Sequence[Variant] = ()) -> None:
        self.mistakes, self.profile = tuple(mistakes), profile
        # The mistakes are known to end only under the stored profiles.
        self.may_not_end = bool(mistakes) and stored_name(algorithm, profile) is None
        if self.may_not_end:
            profile = _with_short_limits(algorithm, profile)
        library = variant_library(mistakes or [Variant("none", algorithm, Right)], profile)
        self.runner = Runner(PythonBackend(library), profile)
        self._answers: dict[str, list[Answer]] = {}

    def answers(self, case: Case) -> list[Answer]:
        if self.may_not_end and float(case.input.get("max_iter") or 0) > MOST_ITERATIONS:
            return [Answer(error="unsupported")]
        if case.id not in self._answers:
            self._answers[case.id] = self.runner.answers(case)
        return self._answers[case.id]

    def broken_clause(self, case: Case) -> str | None:
        found = judge(case, self.answers(case), self.profile, "float64")
        return next((comparison.clause for comparison in found if comparison.is_broken), None)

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


def _with_short_limits(algorithm: str, profile: Profile) -> Profile:
    own = profile.record(algorithm)
    limits = [s.name for s in steps(type(own)).values() if s.kind is int and "LIMIT" in s.clause]
    return profile.with_values(
        algorithm, {n: min(getattr(own, n), MOST_ITERATIONS) for n in limits}
    )
