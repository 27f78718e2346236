"""Name the mistake: find wrong variants that, together, give the backend's own answers.

A mistake explains a failure only if the variants named give that very answer, and would not without
it. A chance match is not named: see `supported` and `holds`.
"""

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence

from ..formats.verdicts import Mistake
from ..registry.catalogue import Variant, variants
from ..running.runner import Trial
from ..running.suite import size
from .imitating import Combination, Imitator, OutOfTimeError

MOST_MISTAKES = 5
PROBES = 5  # failures that are tried on the whole catalogue
SHORTLIST = 12  # variants that are then tried on more failures
SAMPLE = 40  # how many more
SMALL = 2000  # a case of this size or less is quick to try
LEAST_SUPPORT = 1 / 2  # of the failures where a variant makes a difference, it explains this share
LEAST_COVER = 2 / 3  # of the failures that test its clause, this share is reproduced
EXPLAINED_FOR_EACH_HIDDEN = 40
CPU_SECONDS = 8.0  # for the search, and as much again for checking what it found


def diagnose(trials: Sequence[Trial]) -> list[Mistake]:
    """Mark each failure with the mistakes that explain it, and list those mistakes."""
    found: list[Mistake] = []
    failing = (trial.result.algorithm for trial in trials if trial.result.verdict == "fail")
    for algorithm in dict.fromkeys(failing):
        own = [trial for trial in trials if trial.result.algorithm == algorithm]
        catalogue = [v for v in variants("mistakes").values() if v.algorithm == algorithm]
        if catalogue:
            found += Search(own, catalogue, Imitator(own)).mistakes()
    return sorted(found, key=lambda mistake: -len(mistake.explains))


class Search:
    """Add one variant at a time, each time the one that comes nearest to the backend's answers."""

    def __init__(self, trials: list[Trial], catalogue: list[Variant], imitator: Imitator) -> None:
        self.catalogue, self.imitator = catalogue, imitator
        self.sizes = {trial.case.id: size(trial.case) for trial in trials}
        trials = sorted(trials, key=self.size)
        self.failures = [trial for trial in trials if trial.result.verdict == "fail"]
        self.passes = [trial for trial in trials if trial.result.verdict == "pass"]
        self.limit = SMALL  # grows when only larger failures are left to explain

    def mistakes(self) -> list[Mistake]:
        steps: list[Combination] = []
        with self.budget():
            for step in self.steps():
                steps.insert(0, step)
        explains: dict[Variant, list[str]] = {}
        with self.budget():
            chosen = next((c for c in map(self.supported, steps) if c and self.holds(c)), ())
            for trial in self.failures:
                for variant in chosen:
                    if self.explains(variant, chosen, trial):
                        explains.setdefault(variant, []).append(trial.case.id)
                        trial.result.likely = [*trial.result.likely, variant.id]
        return [Mistake(v.id, v.clause, v.summary, cases) for v, cases in explains.items()]

    def budget(self) -> contextlib.suppress:
        self.imitator.deadline = time.process_time() + CPU_SECONDS
        return contextlib.suppress(OutOfTimeError)

    def steps(self) -> Iterator[Combination]:
        chosen: Combination = ()
        while len(chosen) < MOST_MISTAKES:
            left = [t for t in self.failures if not self.imitator.reproduces(chosen, t)]
            if not left:
                return
            self.limit = max(self.limit, self.size(left[0]) * 3 // 2)
            if not (chosen := self.extended(chosen, _spread(self.small(left)))):
                return
            yield chosen

    def extended(self, chosen: Combination, left: list[Trial]) -> Combination:
        """With the best next variant, or nothing. One that explains all that is left will do."""
        blamed = {c.clause for trial in left[:PROBES] for c in trial.result.broken}
        suspects = blamed | {clause for trial in left[:PROBES] for clause in trial.case.clauses}
        likeliest = sorted(
            self.catalogue, key=lambda v: (v.clause not in blamed, v.clause not in suspects)
        )
        options = [(*chosen, variant) for variant in likeliest if variant not in chosen]
        for option in options:
            if all(self.imitator.reproduces(option, t) for t in left) and self.fits(option):
                return option
        for some in [o for o in options if o[-1].clause in suspects], options:
            ranked = self.ranked(self.ranked(some, left[:PROBES])[:SHORTLIST], left[:SAMPLE])
            for option in ranked:
                if self.fits(option) and option[-1] in self.supported(option):
                    return option
        if not ranked:
            return ()
        # A later variant may yet hide the failures by which the best one is refuted.
        best = ranked[0]
        return next((o for o in (best, *self.revisions(best)) if self.rivals(o, best)), best)

    def rivals(self, option: Combination, best: Combination) -> bool:
        sample, reproduces = self.failures[:SAMPLE], self.imitator.reproduces
        lead = sum(reproduces(option, trial) - reproduces(best, trial) for trial in sample)
        return lead >= 0 and self.holds(option)

    def revisions(self, best: Combination) -> Iterator[Combination]:
        """The best, with an earlier variant swapped for another that breaks the same clause."""
        *earlier, last = best
        for place, variant in enumerate(earlier):
            for other in self.catalogue:
                if other.clause == variant.clause and other not in best:
                    yield (*earlier[:place], other, *earlier[place + 1 :], last)

    def ranked(self, options: list[Combination], trials: list[Trial]) -> list[Combination]:
        """Those whose last variant brings the answers nearer to the backend's, the best first."""
        gains = {option: self.gain(option, trials) for option in options}
        return sorted((o for o in options if gains[o] > 0), key=lambda o: -gains[o])

    def gain(self, option: Combination, trials: list[Trial]) -> float:
        agreement = self.imitator.agreement
        return sum(agreement(option, trial) - agreement(option[:-1], trial) for trial in trials)

    def fits(self, option: Combination) -> bool:
        """Its last variant undoes nothing that the others explain, and no pass refutes it."""
        explained = (t for t in self.failures if self.imitator.reproduces(option[:-1], t))
        kept = all(self.imitator.reproduces(option, t) for t in itertools.islice(explained, SAMPLE))
        return kept and not self.refuted(option)

    def holds(self, chosen: Combination) -> bool:
        """Where failures are left over, their unknown cause may hide a few of the variants'."""
        same = [self.imitator.reproduces(chosen, trial) for trial in self.small(self.failures)]
        return not self.refuted(chosen, 0 if all(same) else sum(same) // EXPLAINED_FOR_EACH_HIDDEN)

    def refuted(self, chosen: Combination, allowed: int = 0) -> bool:
        """Whether these variants fail more than that many cases that the backend passes."""
        own = {variant.clause for variant in chosen}
        likeliest = sorted(self.small(self.passes), key=lambda t: own.isdisjoint(t.case.clauses))
        against = (trial for trial in likeliest if self.imitator.contradicts(chosen, trial))
        return any(itertools.islice(against, allowed, None))

    def supported(self, chosen: Combination) -> Combination:
        """Without the variants that add nothing, or that only resemble the real fault."""
        failures = self.small(self.failures)
        for variant in chosen:
            rest = _without(variant, chosen)
            hits = sum(self.explains(variant, chosen, trial) for trial in failures)
            changed = sum(self.imitator.differ(chosen, rest, trial) for trial in failures)
            own = [t for t in failures if variant.clause in t.case.clauses]
            covered = sum(self.imitator.reproduces(chosen, trial) for trial in own)
            if not hits or hits < LEAST_SUPPORT * changed or covered < LEAST_COVER * len(own):
                return self.supported(rest)
        reproduced = [trial for trial in failures if self.imitator.reproduces(chosen, trial)]
        for one, other in itertools.combinations(chosen, 2):  # two that only undo each other
            rest = _without(one, _without(other, chosen))
            if all(self.imitator.reproduces(rest, trial) for trial in reproduced):
                return self.supported(rest)
        return chosen

    def explains(self, variant: Variant, chosen: Combination, trial: Trial) -> bool:
        reproduces = self.imitator.reproduces
        return reproduces(chosen, trial) and not reproduces(_without(variant, chosen), trial)

    def small(self, trials: list[Trial]) -> list[Trial]:
        return [trial for trial in trials if self.size(trial) <= self.limit]

    def size(self, trial: Trial) -> int:
        return self.sizes[trial.case.id]


def _without(variant: Variant, chosen: Combination) -> Combination:
    return tuple(other for other in chosen if other != variant)


def _spread(failures: list[Trial]) -> list[Trial]:
    """The smallest of each way of failing, then the second smallest of each, and so on."""
    kinds: dict[tuple[str | None, str], list[Trial]] = {}
    for trial in failures:
        first = trial.result.broken[0]
        kinds.setdefault((first.clause, first.summary), []).append(trial)
    commonest = sorted(kinds.values(), key=len, reverse=True)
    return [trial for turn in itertools.zip_longest(*commonest) for trial in turn if trial]
