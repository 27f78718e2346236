"""Put one case to a backend, and have its answers judged."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from msgspec import structs

from meanshift_reference.choices.profile import Profile, ProfileLike

from ..backends.base import Backend
from ..formats.cases import Case, Design, Json, Precision, random_state
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison, Kind, Result, verdict_of
from ..judging import essentials
from ..judging.answers import judge
from ..judging.claiming import unclaimed
from ..judging.operations import operations
from ..registry.essentials import NAME, NEEDS
from .designs import Designs
from .hangs import PATIENCE, TOO_SLOW, UNJUDGED, Hangs
from .hello import check_names, is_before, is_newer, profile_of, was_corrected
from .pins import draws_an_unseeded_start, how_it_fails
from .sizes import Sizes, is_grown, recipe_of
from .suite import algorithm_of, bundled_cases, size

Judge = Callable[[Case, Sequence[Answer], Profile, Precision], list[Comparison]]

TIMEOUT = 60.0
REPEATS = 3
FIXES_THE_START = ("init", "random_state", "global_seed", "stream")
THREAD_COUNTS = (1, 4)
FLOAT16_SINCE = "1.2"  # an older adapter may list `dtype`, and not know this type


@dataclass(frozen=True)
class Trial:
    """A case that was run, and the profile and precision at which it was judged."""

    case: Case
    answers: list[Answer]
    result: Result
    profile: Profile
    precision: Precision

    def with_result(self, **changes: Any) -> "Trial":
        return replace(self, result=structs.replace(self.result, **changes))

    def as_known(self, reason: str, kind: Kind | None = None) -> "Trial":
        return self.with_result(verdict="known", reason=" ".join(reason.split()), kind=kind)


@dataclass(frozen=True)
class Runner:
    backend: Backend
    profile: Profile
    precision: Precision = "float64"
    timeout: float = TIMEOUT
    precisions: dict[str, Precision] = field(default_factory=dict)
    hangs: Hangs = field(default_factory=Hangs)
    sizes: Sizes = field(default_factory=Sizes)
    designs: Designs = field(default_factory=Designs)
    judge: Judge = field(default=judge)

    @classmethod
    def of(
        cls,
        backend: Backend,
        profile: ProfileLike | None = None,
        precision: Precision | None = None,
        timeout: float = TIMEOUT,
    ) -> "Runner":
        """Start the backend, and take from its hello what is not given."""
        hello = backend.start()
        check_names(hello)
        own = {} if precision else hello.precisions
        rules = profile_of(hello, profile)
        return cls(backend, rules, precision or hello.precision, timeout, own)

    def precision_of(self, operation: str) -> Precision:
        return self.precisions.get(operation, self.precision)

    def run(self, case: Case) -> Trial:
        if recipe_of(case):
            return self.sizes.climb(case, self._fitted_to_the_design)
        return self._fitted_to_the_design(case)

    def _fitted_to_the_design(self, case: Case) -> Trial:
        """A case that goes wrong may have met a sound design, which the laws allow for."""
        plain = structs.replace(case, design=None) if case.design else case
        trial = self._trial(plain)
        if not self._may_be_by_design(trial):
            return trial
        wait = self.hangs.wait_for_small(case.operation, self.timeout)
        design = self.designs.of(
            case.operation,
            lambda given: self.backend.ask(case.operation, self._seeded(plain, given, 0), wait),
            len((trial.result.input or case.input)["X"]),
        )
        if design == Design():
            return trial
        fitted = structs.replace(case, design=design)
        is_answered = self._requests(fitted) == self._requests(plain)
        return self._trial(fitted, trial.answers if is_answered else None)

    def _may_be_by_design(self, trial: Trial) -> bool:
        case, last = trial.case, trial.answers[-1]
        needed = NEEDS.get(case.operation)
        if needed not in self.backend.start().operations.get(case.operation, ()):
            return False
        if last.error == "unsupported":
            return case.is_essential and not self.excuse(case) and last.message not in UNJUDGED
        breaks_a_law = any(found.area == NAME for found in trial.result.broken)
        may_sample = case.again is not None and case.operation == "kmeans"
        return trial.result.verdict == "fail" and (last.refused or breaks_a_law or may_sample)

    def _trial(self, case: Case, answers: list[Answer] | None = None) -> Trial:
        precision, started = self.precision_of(case.operation), time.monotonic()
        if (why := self.hangs.why_not(case)) and not self.excuse(case):
            answers = [Answer(error="unsupported", message=why)]
        answers = answers or self._patient_answers(case)
        if (why := answers[-1].message) in UNJUDGED:
            area = operations()[case.operation].area
            comparisons = [Comparison(area, "inconclusive", summary=why)]
        else:
            case = self.designs.with_its_form(case, answers)
            comparisons = self.judge(case, answers, self.profile, precision)
        result = Result(
            case=case.id,
            clauses=case.clauses,
            verdict=verdict_of(comparisons),
            algorithm=algorithm_of(case),
            comparisons=comparisons,
            seconds=round(time.monotonic() - started, 3),
        )
        trial = Trial(case, answers, result, self.profile, precision)
        return self._with_evidence(trial) if result.is_failure else trial

    def _with_evidence(self, failure: Trial) -> Trial:
        case, answers = failure.case, failure.answers
        shown = case.input | (case.again.adding if case.again else {})
        if case.is_essential:
            shown = essentials.shown_input(case, answers, failure.precision)
        is_seeded = "random_state" in self._seeded(case, case.input, 0)
        return failure.with_result(
            input=shown,
            exposes=case.exposes,
            stderr=answers[-1].stderr,
            message=answers[-1].message,
            how=how_it_fails(case, answers, failure.result.broken, is_seeded),
        )

    def _patient_answers(self, case: Case) -> list[Answer]:
        """A busy machine can hold up any one answer, so only a second time-out counts."""
        answers = self.answers(case)
        if not answers[-1].timed_out:
            return answers
        if case.id not in self.hangs.listed and not self.hangs.times:
            self._always_hangs(case.operation)  # its simplest answer shows how quick it is
        if self.may_be_slow(case):
            if not is_grown(case):
                self.hangs.ran_out(case)
            return [Answer(error="unsupported", message=TOO_SLOW)]
        if case.id not in self.hangs.listed:
            if self.hangs.counts.total() < PATIENCE:
                self.hangs.announce(f"{case.id} timed out, and is tried once more.")
            answers = self.answers(case, is_second_try=True)
        if answers[-1].timed_out:
            self.hangs.hung_twice(case, self._always_hangs)
        else:
            self.hangs.slow.append(case.id)
        return answers

    def may_be_slow(self, case: Case) -> bool:
        """Whether a time-out on it says more of the machine than of the library."""
        return self.hangs.may_be_slow(case, self.timeout)

    def _always_hangs(self, operation: str) -> bool:
        simplest = (
            case
            for case in sorted(bundled_cases(), key=size)
            if case.operation == operation and case.tier == "core" and not self.excuse(case)
            if case.expect and case.expect.output and not case.expect.refusal
        )
        return all(self.answers(case)[-1].timed_out for case in islice(simplest, 1))

    def answers(self, case: Case, is_second_try: bool = False) -> list[Answer]:
        if excuse := self.excuse(case):
            return [Answer(error="unsupported", message=excuse)]
        answers, spent, timeout = [], 0.0, self.hangs.wait(case, self.timeout, is_second_try)
        if is_grown(case):
            timeout = self.sizes.wait(case, self.timeout)
        for number, (backend, given) in enumerate(self._requests(case)):
            backend.start()  # starting up is not the case's time
            started = time.monotonic()
            answer = backend.ask(case.operation, self._seeded(case, given, number), timeout - spent)
            answers.append(essentials.as_meant(case.operation, given, answer))
            spent += time.monotonic() - started
            if answers[-1].timed_out and number:  # the limit is for all the case's requests
                late = f"{number + 1} requests were not answered in {timeout:.3g} s"
                answers[-1] = structs.replace(answers[-1], message=late)
            goes_on = case.is_essential and essentials.leaves_a_cluster_empty(given, answers[-1])
            if answers[-1].error and not goes_on:
                break
        if not answers[-1].error:
            self.hangs.answered(case, spent)
        return answers

    def leaves_to_chance(self, case: Case) -> bool:
        """Whether the backend is left to draw its own start, with no seed."""
        return draws_an_unseeded_start(case) and not self._takes_a_seed(case)

    def _seeded(self, case: Case, given: Json, number: int) -> Json:
        """A case that needs no seed gets one if the backend takes it, so that runs are alike."""
        is_free = case.again is None and not given.keys() & FIXES_THE_START
        # With one cluster chance plays no part, so there the path with no seed is still tried.
        if is_free and given.get("n_clusters", 1) != 1 and self._takes_a_seed(case):
            return given | {"random_state": random_state(number)}
        return given

    def _takes_a_seed(self, case: Case) -> bool:
        return "random_state" in self.backend.start().operations[case.operation]

    def excuse(self, case: Case) -> str | None:
        """Why the backend is not asked, if it is not."""
        if lacking := self.lacks(case):
            return f"it has no {lacking}"
        hello = self.backend.start()
        if case.input.get("dtype") == "float16" and is_before(FLOAT16_SINCE, hello):
            return f"it declares specification {hello.spec}, which has no float16"
        newer = [clause for clause in case.clauses if is_newer(clause, hello)]
        if newer and not case.is_essential:
            return f"it declares specification {hello.spec}, which has no {newer[0]}"
        if was_corrected(case.clauses[0], hello, self.profile):
            return f"it declares specification {hello.spec}, after which {case.clauses[0]} changed"
        return unclaimed(case, self.profile)

    def lacks(self, case: Case) -> str | None:
        """The operation or the first option that the case needs and the backend does not have."""
        offered = self.backend.start().operations.get(case.operation)
        if offered is None:
            return case.operation
        needed = [*case.input, *(case.again.adding if case.again else ())]
        needed += ["random_state"] if case.random_states else []
        optional = operations()[case.operation].options
        return next((name for name in needed if name in optional and name not in offered), None)

    def _requests(self, case: Case) -> list[tuple[Backend, Json]]:
        if case.is_essential:
            return [(self.backend, given) for given in essentials.requests(case)]
        if case.random_states:
            states = map(random_state, range(case.random_states))
            return [(self.backend, case.input | {"random_state": state}) for state in states]
        if case.again is None:
            return [(self.backend, case.input)]
        if case.again.process == "same":
            later = [self.backend] * (1 if case.again.adding else REPEATS)
        else:
            counts = THREAD_COUNTS if case.again.process == "threads" else (None,)
            later = [self.backend.sibling(threads) for threads in counts]
        again = case.input | case.again.adding
        return [(self.backend, case.input), *((backend, again) for backend in later)]
