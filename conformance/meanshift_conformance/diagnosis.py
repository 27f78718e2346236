"""Name the mistake: find wrong variants that, together, give the backend's own answers."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from .backends.loading import variant_library
from .backends.python import PythonBackend
from .cases import Precision
from .catalogue import Variant, variants
from .likeness import alike
from .runner import Runner, Trial
from .suite import size
from .verdicts import Mistake

MOST_MISTAKES = 4
SHORTLIST = 6
PROBES = 8
SMALL = 2000  # a case of this size or less is quick to try on every variant
SECONDS = 20.0

Combination = tuple[Variant, ...]


def diagnose(trials: Sequence[Trial], profile: str, precision: Precision) -> list[Mistake]:
    """Mark each failure with the mistakes that explain it, and list those mistakes."""
    found: list[Mistake] = []
    for algorithm in dict.fromkeys(
        t.result.algorithm for t in trials if t.result.verdict == "fail"
    ):
        own = sorted((t for t in trials if t.result.algorithm == algorithm), key=_size)
        catalogue = [v for v in variants("mistakes").values() if v.algorithm == algorithm]
        found += Search(own, catalogue, profile, precision).mistakes()
    return sorted(found, key=lambda mistake: -len(mistake.explains))


@dataclass
class Search:
    """Add one variant at a time, each time the one that reproduces the most answers."""

    trials: list[Trial]  # smallest first
    catalogue: list[Variant]
    profile: str
    precision: Precision
    deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)
    runners: dict[Combination, Runner] = field(default_factory=dict)
    outcomes: dict[tuple[Combination, str], bool] = field(default_factory=dict)

    def mistakes(self) -> list[Mistake]:
        chosen, found = self.best_combination(), []
        explained = [t for t in self.having("fail") if chosen and self.reproduces(chosen, t)]
        for variant in chosen:
            without = tuple(other for other in chosen if other != variant)
            cases = [t for t in explained if not self.reproduces(without, t)]
            for trial in cases:
                trial.result.likely = [*trial.result.likely, variant.id]
            if cases:
                ids = [trial.case.id for trial in cases]
                found.append(Mistake(variant.id, variant.clause, variant.summary, ids))
        return found

    def best_combination(self) -> Combination:
        """The longest combination found that fails no small case which the backend passes."""
        best: Combination = ()
        chosen: Combination = ()
        failures = self.having("fail")
        while len(chosen) < MOST_MISTAKES and time.monotonic() < self.deadline:
            evidence = _affordable(failures, [t for t in failures if self.reproduces(chosen, t)])
            probes = _probes([t for t in failures if not self.reproduces(chosen, t)])
            scores = {c: self.score(c, evidence + probes) for c in self.shortlist(chosen, probes)}
            if not scores or max(scores.values()) <= self.score(chosen, evidence + probes):
                break
            chosen = max(scores, key=scores.__getitem__)
            if not self.contradictions(chosen):
                best = chosen
        return best

    def shortlist(self, chosen: Combination, probes: list[Trial]) -> list[Combination]:
        hits = {}
        for variant in self.catalogue:
            if variant not in chosen and time.monotonic() < self.deadline:
                combination = (*chosen, variant)
                hits[combination] = sum(self.reproduces(combination, probe) for probe in probes)
        return sorted(filter(hits.__getitem__, hits), key=lambda c: -hits[c])[:SHORTLIST]

    def score(self, chosen: Combination, failures: list[Trial]) -> int:
        explained = {trial.case.id for trial in failures if self.reproduces(chosen, trial)}
        return len(explained) - self.contradictions(chosen)

    def contradictions(self, chosen: Combination) -> int:
        """The small cases that the backend passes and these variants fail."""
        passes = [t for t in self.having("pass") if not t.case.again and _size(t) <= SMALL]
        return sum(
            not self.reproduces(chosen, trial)
            and self.runner(chosen).run(trial.case).result.is_failure
            for trial in (passes if chosen else [])
        )

    def reproduces(self, chosen: Combination, trial: Trial) -> bool:
        key = chosen, trial.case.id
        if chosen and key not in self.outcomes:
            answers = self.runner(chosen).answers(trial.case)
            self.outcomes[key] = alike(
                trial.case, trial.answers, answers, self.profile, self.precision
            )
        return self.outcomes.get(key, False)

    def runner(self, chosen: Combination) -> Runner:
        if chosen not in self.runners:
            backend = PythonBackend(variant_library(chosen, self.profile))
            self.runners[chosen] = Runner(backend, self.profile)
        return self.runners[chosen]

    def having(self, verdict: str) -> list[Trial]:
        return [trial for trial in self.trials if trial.result.verdict == verdict]


def _size(trial: Trial) -> int:
    return size(trial.case)


def _affordable(failures: list[Trial], explained: list[Trial]) -> list[Trial]:
    return [trial for trial in failures if _size(trial) <= SMALL] + explained[:PROBES]


def _probes(failures: list[Trial]) -> list[Trial]:
    """A few of the smallest failures, spread over the ways in which they fail."""
    kinds: dict[tuple[str | None, str], list[Trial]] = {}
    for trial in failures:
        first = trial.result.broken[0]
        kinds.setdefault((first.clause, first.summary), []).append(trial)
    spread = [t for turn in itertools.zip_longest(*kinds.values()) for t in turn if t]
    return [trial for trial in spread if _size(trial) <= SMALL][:PROBES] or spread[:1]
