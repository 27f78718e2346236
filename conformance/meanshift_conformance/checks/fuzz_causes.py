"""Whether a failure that `fuzz` found has the cause of one that is listed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..diagnosis.likeness import alike
from ..errors import CannotJudgeError, suggestion
from ..formats.cases import Case, Json, Tier
from ..judging.operations import operations
from ..known_failures import chance
from ..known_failures.entries import KnownFailure, KnownFailures
from ..properties import generated_case
from ..registry.algorithms import variants
from ..running.laws import causes_of
from ..running.nudging import tables_of
from ..running.runner import Runner, Trial
from ..running.sizes import recipe_of
from ..running.suite import algorithm_of, bundled_cases, is_small, size

TRIED = 12  # of an entry's cases, to learn its cause from
ORIGIN = "a place far from the origin"
FAR = 100  # times the spread of the data
NEEDED = ("bandwidth", "n_clusters", "init", "random_state")  # without these it is another fit


@dataclass(frozen=True)
class Cause:
    """How a listed case fails, and the parts of its input without any one of which it passes."""

    reason: str
    algorithm: str
    signs: frozenset[str]
    needs: frozenset[str]


@dataclass
class ListedCauses:
    """An entry that names `mistakes` excuses only their very answers.

    Any other has its cause learnt from its own cases, which are run again for that.
    """

    known: KnownFailures
    runner: Runner
    tier: Tier
    _causes: dict[str, list[Cause]] = field(default_factory=dict)  # by algorithm

    def __post_init__(self) -> None:
        catalogue = variants("mistakes")
        for id in (id for entry in self.known.failure for id in entry.mistakes):
            if id not in catalogue:
                raise CannotJudgeError(f"there is no mistake {id!r}{suggestion(id, [*catalogue])}")

    def reason(self, trial: Trial) -> str:
        """That of the entry which excuses this failure, if one does."""
        trial = chance.excused(self.known.excused(trial), self.known, self.runner)
        if trial.result.verdict == "known":
            return trial.result.reason
        return next(self._by_mistakes(trial), "") or self._by_cause(trial)

    def _by_mistakes(self, trial: Trial) -> Iterator[str]:
        catalogue, profile = variants("mistakes"), self.runner.profile
        listed = {
            entry.reason: own
            for entry in self.known.failure
            if (own := [catalogue[id] for id in entry.mistakes])
            and all(mistake.algorithm == trial.result.algorithm for mistake in own)
        }
        if len(listed) > 1:
            listed["Several known failures together."] = [m for own in listed.values() for m in own]
        for reason, mistakes in listed.items() if trial.result.verdict == "fail" else ():
            model = Runner(PythonBackend(variant_library(mistakes, profile)), profile)
            if alike(trial, trial.answers, model.answers(trial.case)):
                yield reason

    def _by_cause(self, trial: Trial) -> str:
        """The reason of the entry that has the most cases like it."""
        algorithm, signs = trial.result.algorithm, set(causes_of(trial.result)[:1])
        if algorithm not in self._causes:
            entries = (entry for entry in self.known.failure if not entry.mistakes)
            self._causes[algorithm] = [c for e in entries for c in self._learn(e, algorithm)]
        needs = self._needs(trial.case) if self._causes[algorithm] else set()
        votes: Counter[str] = Counter()
        for cause in self._causes[algorithm]:
            if signs <= cause.signs and (trial.case.is_essential or cause.needs <= needs):
                votes[cause.reason] += 2
            elif cause.needs == {ORIGIN} and ORIGIN in needs:  # lost digits can turn any step
                votes[cause.reason] += 1
        return max(votes, key=votes.__getitem__, default="")

    def _learn(self, entry: KnownFailure, algorithm: str) -> Iterator[Cause]:
        listed = (c for c in self._small if algorithm_of(c) == algorithm and c.id in entry.cases)
        for case in [case for case in listed if not case.again][:TRIED]:
            own = case if case.is_essential else self._generated(case, case.input)
            result = self.runner.run(own).result
            if result.is_failure:
                signs = frozenset(causes_of(result))
                yield Cause(entry.reason, algorithm, signs, frozenset(self._needs(own)))

    def _needs(self, case: Case) -> set[str]:
        plainer = () if case.is_essential else _plainer(case)
        runs = ((name, self.runner.run(self._generated(case, given))) for name, given in plainer)
        return {name for name, trial in runs if not trial.result.is_failure}

    def _generated(self, case: Case, given: Json) -> Case:
        return generated_case(case.operation, given, self.runner.profile, self.tier)

    @cached_property
    def _small(self) -> list[Case]:
        small = (case for case in bundled_cases() if is_small(case) or case.is_essential)
        return sorted((case for case in small if not recipe_of(case)), key=size)


def _plainer(case: Case) -> Iterator[tuple[str, Json]]:
    """The input without each option in turn, and moved to the origin."""
    given = case.input
    for name in operations()[case.operation].options:
        if name in given and name not in NEEDED:
            yield name, {key: value for key, value in given.items() if key != name}
    if tables := tables_of(given):
        first = tables["X"][0]
        if abs(first).max() > FAR * abs(tables["X"] - first).max():
            yield ORIGIN, given | {name: (rows - first).tolist() for name, rows in tables.items()}
