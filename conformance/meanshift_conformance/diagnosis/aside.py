"""Set aside an optional output that breaks a law, so that it hides nothing else."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from meanshift_reference.choices.profile import Profile

from ..backends.base import Backend
from ..formats.cases import Json
from ..formats.protocol import Answer, Hello
from ..running.runner import Runner, Trial
from .rejudging import law_broken, rejudged, without_output

UNCHANGED = "input_unchanged"
OUTPUTS = (UNCHANGED, "n_iter", "inertia")


class Hiding(Backend):
    """Another backend, as if it did not give some outputs."""

    def __init__(self, backend: Backend, outputs: Collection[str]) -> None:
        self.backend, self.outputs = backend, outputs

    def start(self) -> Hello:
        return self.backend.start()

    def ask(self, operation: str, given: Json, timeout: float) -> Answer:
        answer = self.backend.ask(operation, given, timeout)
        kept = {k: v for k, v in (answer.output or {}).items() if k not in self.outputs}
        return structs.replace(answer, output=answer.output and kept)

    def sibling(self, threads: int | None) -> Backend:
        return Hiding(self.backend.sibling(threads), self.outputs)

    def twin(self) -> Backend:
        return Hiding(self.backend.twin(), self.outputs)

    def rest(self) -> None:
        self.backend.rest()

    def close(self) -> None:
        self.backend.close()


@dataclass
class Aside:
    """`witnesses` has, for each output, the cases in which it alone breaks a law."""

    witnesses: dict[str, set[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Aside":
        """A mistake that was named says more, and its model gives that output too."""
        lawless = [t for t in trials if t.result.verdict == "fail" and law_broken(t)]
        unnamed = [trial for trial in lawless if not trial.result.likely]
        found = {name: {t.case.id for t in unnamed if _is_cured(t, name)} for name in OUTPUTS}
        return cls({name: ids for name, ids in found.items() if ids})

    def runner(self, runner: Runner) -> Runner:
        return replace(runner, backend=Hiding(runner.backend, self.witnesses))

    def hidden(self, trial: Trial) -> Trial:
        for name in self.witnesses if trial.result.verdict in ("pass", "fail") else ():
            trial = without_output(trial, name)
        return trial

    def at_fault(self, whole: Trial, rest: Trial, profile: Profile) -> tuple[str, Trial] | None:
        """The output to blame, if any, and the case with all its outputs under the profile."""
        if whole.result.verdict != "fail" or not self.witnesses:
            return None
        for name, ids in self.witnesses.items():
            if whole.case.id in ids:
                return name, rejudged(whole, profile, whole.precision)
        if UNCHANGED in self.witnesses and _fits_changed_input(whole):
            return UNCHANGED, whole
        if rest.result.is_failure:
            return None
        whole = rejudged(whole, profile, whole.precision)
        if not whole.result.is_failure:
            return None
        return max(self.witnesses, key=lambda name: _is_cured(whole, name)), whole


def _is_cured(trial: Trial, output: str) -> bool:
    return not without_output(trial, output).result.is_failure


def _fits_changed_input(trial: Trial) -> bool:
    """A fit that follows another is given what that one has spoilt."""
    is_changed = any((answer.output or {}).get(UNCHANGED) is False for answer in trial.answers)
    given = trial.result.input or trial.case.input
    return is_changed and bool(given.keys() & {"fit_first", "calls_before"})
