"""Search generated inputs for failures, and shrink one witness of each kind."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

import hypothesis
from hypothesis.strategies import SearchStrategy
from msgspec import structs

from ..algorithms import essential_strategies
from ..algorithms.twists import twisted
from ..baselines.folder import Baseline
from ..diagnosis.mistakes import name_mistakes
from ..formats.baselines import KnownBug
from ..formats.cases import Case, Tier
from ..formats.verdicts import Mistake, Verdict
from ..judging.operations import operations
from ..known_failures.entries import KnownFailures
from ..properties import generated_case, inputs
from ..registry.algorithms import ALGORITHMS
from ..registry.essentials import NEEDS
from ..running.judged import judges_valid_input, unjudged
from ..running.laws import by_laws, causes_of
from ..running.runner import Runner, Trial
from ..running.suite import size
from .fuzz_causes import ListedCauses

ROUND = 100  # examples of one operation before the next has its turn
FIT_TURNS = 3  # for one of any other operation, since a fit has the most that can go wrong
FEWEST = 10  # examples of each operation, however little time is left
SHRINK_REQUESTS = 1000
SHRINK_SECONDS = 60.0
SAME_ROWS = 6  # of the inputs that are drawn with the same rows, one in so many is tried
EVIDENCE = 200  # trials kept for naming the mistake
# Hypothesis draws like inputs in clumps, so a bug's share varies far more than a fair coin's.
OFTEN, MORE_OFTEN, CLUMP = 30, 2, 0.15
HABITS = {
    ("container",): ("CONTAINERS", "the answer depends on the container that holds the data"),
    ("calls_before", "calls_after", "fit_first"): ("STATE", "the answer depends on other calls"),
    ("reload",): ("SAVE", "the answer is another once the model is saved and loaded"),
}

T = TypeVar("T")
Kind = tuple[str, Verdict, str]


class FoundError(Exception):
    """Tells Hypothesis that this input fails."""


class OutOfBudget(BaseException):
    """Stops Hypothesis, which would take an ordinary exception for a failure to shrink."""


@dataclass
class Fuzzer:
    """With `essentials` it draws only their clear clusters. With `by_laws` it draws every kind of
    input, and holds the answers to no profile. The known bugs of a `baseline` are not failures.
    """

    runner: Runner
    seed: int
    examples: float = math.inf
    seconds: float = math.inf
    tier: Tier = "robust"
    known: KnownFailures = field(default_factory=KnownFailures)
    essentials: bool = False
    by_laws: bool = False
    baseline: Baseline | None = None
    shrinks: bool = True
    kept: int = EVIDENCE
    watch: Callable[[], None] = lambda: None

    tally: Counter[Verdict] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)  # by operation
    first_cases: dict[str, Case] = field(default_factory=dict)  # by operation
    judged: set[str] = field(default_factory=set)  # operations with a verdict on valid input
    met: Counter[str] = field(default_factory=Counter)  # by cause
    drawn: Counter[tuple[str, str]] = field(default_factory=Counter)  # by operation and rows
    findings: dict[Kind, Trial] = field(default_factory=dict)
    evidence: list[Trial] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        if not self.runner.profile.claims.robust:
            self.tier = "core"
        if self.by_laws:
            self.runner = replace(by_laws(self.runner), profile=self.runner.profile)
        self.listed = ListedCauses(self.known, self.runner, self.tier)

    def fuzzable(self) -> list[str]:
        offered = self.runner.backend.start().operations
        if self.essentials:
            return [name for name in NEEDS if NEEDS[name] in offered.get(name, ())]
        return [name for one in ALGORITHMS.values() for name in one.strategies() if name in offered]

    def unjudged(self) -> str:
        """Why the run cannot pass, if an algorithm that was tried had no answer judged."""
        return unjudged(
            self.first_cases.values(), self.judged.__contains__, self.runner.backend.start()
        )

    def cases(self, operation: str) -> SearchStrategy[Case]:
        offered, profile = self.runner.backend.start().operations[operation], self.runner.profile
        options = [name for name in operations()[operation].options if name in offered]
        precision = self.runner.precision_of(operation)
        claims = None if self.by_laws else profile.claims
        plain = (
            inputs(operation, options, profile, precision)
            .flatmap(lambda given: twisted(operation, given, options, claims))
            .map(lambda given: generated_case(operation, given, profile, self.tier))
        )
        if NEEDS.get(operation) not in options or not (self.essentials or self.by_laws):
            return plain
        clear = essential_strategies.cases(operation, options, precision).map(
            lambda drawn: generated_case(operation, drawn[0], profile, "core", drawn[1])
        )
        return clear if self.essentials else plain | clear

    def spent(self) -> float:
        """The share of the budget that is gone."""
        elapsed = time.monotonic() - self.started
        return max(self.tally.total() / self.examples, elapsed / self.seconds)

    def run(self, names: list[str]) -> None:
        """Give the operations a round each, in turn, until the budget is spent.

        The first rounds share the budget, so that a slow operation leaves time for the others.
        """
        fits = [name for name in names if name in NEEDS]
        names = names + fits * (FIT_TURNS - 1)
        share = max(1, math.ceil(min(ROUND, self.examples / len(names))))
        turn = 0
        while turn < len(names) or self.spent() < 1:
            until = min(1, (turn + 1) / len(names))
            self.round(names[turn % len(names)], share, f"{self.seed}/{turn}", until)
            turn += 1

    def round(self, operation: str, examples: int, seed: str, until: float) -> None:
        """Generate until a new kind of failure shows; then shrink it, keeping it of that kind."""
        # Each input is asked once, so a backend that varies cannot confuse the shrinking.
        trials: dict[str, Trial] = {}
        hunted: Kind | None = None
        last_request, deadline = math.inf, math.inf

        @hypothesis.seed(seed)
        @_settings(examples)
        @hypothesis.given(self.cases(operation))
        def attempt(case: Case) -> None:
            nonlocal hunted, last_request, deadline
            shrunk_enough = len(trials) > last_request or time.monotonic() > deadline
            had_its_turn = self.tried[operation] >= FEWEST and self.spent() >= until
            if shrunk_enough or (hunted is None and had_its_turn):
                raise OutOfBudget
            if hunted is None and case.id not in trials and not self.is_new_enough(case):
                return
            is_again, trial = case.id in trials, self.ask(case, trials)
            kind = _kind(trial)
            if hunted is None and not is_again:
                self.count(trial)
                if kind and not (self.shrinks and trial.result.is_failure):
                    self.keep(kind, trial)
                elif kind and kind not in self.findings:
                    hunted, last_request = kind, len(trials) + SHRINK_REQUESTS
                    deadline = time.monotonic() + min(SHRINK_SECONDS, self.seconds)
            if kind and kind == hunted:
                self.keep(kind, trial)
                raise FoundError

        with contextlib.suppress(FoundError, OutOfBudget):
            attempt()

    def is_new_enough(self, case: Case) -> bool:
        """Hypothesis makes many small changes to one input, which would use up the examples."""
        rows = case.operation, str(case.input.get("X", case.id))
        self.drawn[rows] += 1
        # A table that keeps coming is let through now and then, so that a search always ends.
        return self.drawn[rows] % SAME_ROWS == 1

    def ask(self, case: Case, trials: dict[str, Trial]) -> Trial:
        if case.id not in trials:
            trial = self.without_idle_habits(self.runner.run(case))
            reason = self.reason(trial) if trial.result.is_failure else ""
            trials[case.id] = trial.as_known(reason) if reason else trial
        return trials[case.id]

    def keep(self, kind: Kind, trial: Trial) -> None:
        self.findings[kind] = min(trial, self.findings.get(kind, trial), key=_complexity)

    def reason(self, trial: Trial) -> str:
        """Why the failure is a known one, if it is."""
        if not self.baseline:
            return self.listed.reason(trial)
        bugs = [self.baseline.bug_of(cause) for cause in causes_of(trial.result)]
        return bugs[0].reason if bugs[0] and all(bugs) else ""

    def as_bug(self, witness: Trial) -> KnownBug:
        """The entry that would make the failure a known one."""
        causes = causes_of(witness.result)
        new = [cause for cause in causes if not (self.baseline and self.baseline.bug_of(cause))]
        return KnownBug(witness.case.exposes, new)

    def share_of(self, cause: str) -> float:
        """Of its algorithm's examples, those that met it."""
        return self.met[cause] / self._tried_of(cause.partition(":")[0])

    def worse(self) -> Iterator[str]:
        """A new bug may break the same law as a known one, and then shows by how often it does."""
        if not self.baseline:
            return
        met = {k: v for own in self.baseline.answers.values() for k, v in own.heading.met.items()}
        for cause, count in self.met.items():
            bug, before, now = self.baseline.bug_of(cause), met.get(cause, 0), self.share_of(cause)
            if bug and count >= OFTEN and now > MORE_OFTEN * before + CLUMP:
                shares = f"{now:.0%} of the examples meet it, and {before:.0%} did"
                yield f"A known bug is worse, or hides another: {shares}. {bug.reason}"

    def _tried_of(self, algorithm: str) -> int:
        return sum(n for name, n in self.tried.items() if operations()[name].algorithm == algorithm)

    def without_idle_habits(self, trial: Trial) -> Trial:
        """A failure is a habit's only if the input passes without it."""
        for keys, (rule, summary) in HABITS.items():
            case = trial.case
            if case.is_essential or not trial.result.is_failure or not case.input.keys() & keys:
                continue
            given = {key: value for key, value in case.input.items() if key not in keys}
            plain = self.runner.run(generated_case(case.operation, given, trial.profile, case.tier))
            if plain.result.is_failure:
                trial = plain
            elif plain.result.verdict == "pass":
                clause = f"{_main_clause(trial).partition('-')[0]}-{rule}"
                found = structs.replace(trial.result.broken[0], clause=clause, summary=summary)
                return trial.with_result(comparisons=[found])
        return trial

    def count(self, trial: Trial) -> None:
        self.tally[trial.result.verdict] += 1
        self.tried[trial.case.operation] += 1
        self.met.update(causes_of(trial.result))
        self.first_cases.setdefault(trial.case.operation, trial.case)
        if judges_valid_input(trial):
            self.judged.add(trial.case.operation)
        if len(self.evidence) < self.kept:
            self.evidence.append(trial)
        self.watch()

    def witnesses(self) -> list[Trial]:
        """The findings, each with a case that cites the clauses broken and can be replayed."""
        found = []
        for trial in self.findings.values():
            broken = trial.result.broken
            clauses = (
                list(dict.fromkeys(c.clause for c in broken if c.clause)) or trial.case.clauses
            )
            if trial.case.is_essential:  # its own clause is part of what it asks
                clauses = list(dict.fromkeys([*clauses, *trial.case.clauses]))
            exposes = f"Found by fuzzing: {broken[0].summary}."
            case = structs.replace(trial.case, clauses=clauses, exposes=exposes)
            found.append(replace(trial, case=case))
        return found

    def mistakes(self) -> list[Mistake]:
        if self.essentials or self.by_laws:
            return []  # a mistake departs from a profile, and these know none
        trials = {trial.case.id: trial for trial in (*self.evidence, *self.witnesses())}
        return name_mistakes(list(trials.values()), self.runner)


def drawn(strategy: SearchStrategy[T], examples: int, seed: int) -> list[T]:
    found: list[T] = []

    @hypothesis.seed(seed)
    @_settings(examples)
    @hypothesis.given(strategy)
    def keep(example: T) -> None:
        found.append(example)

    keep()
    return found


def _settings(examples: int) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


def _main_clause(trial: Trial) -> str:
    return ALGORITHMS[trial.result.algorithm].operations()[0].main_clause


def _kind(trial: Trial) -> Kind | None:
    result = trial.result
    if not result.broken:
        return None
    cause = result.reason or causes_of(result)[0]
    return trial.case.operation, result.verdict, cause


def _complexity(trial: Trial) -> tuple[int, int]:
    rows = sum(len(value) for value in trial.case.input.values() if isinstance(value, list))
    return rows, size(trial.case)
