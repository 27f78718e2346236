"""Libraries that are drawn at random: the oracle with a mix of choices, and some options hidden.

`python -m conformance.tests.kmeans.mixes read 100 160` reads and judges those of 60 seeds. With
`flip` for `read`, it changes each choice in turn, and lists the changes that go unnoticed.
"""

import itertools
import random
import sys
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import hypothesis
from msgspec import structs

from meanshift_conformance.algorithms.kmeans import ALGORITHM
from meanshift_conformance.algorithms.kmeans.strategies import fits
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases, is_small, size
from meanshift_reference.choices.kmeans import KMeansChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps

STEPS = steps(KMeansChoices)
NUMBERS = {
    "rows_per_center": (0, 0, 256),
    "greedy_draws": (0, 2, 3),
    "default_tol": (1e-4, 1e-6, 2.5e-3),
    "default_max_iter": (300, 10, 25, 100),
}
RARE = {"counts_old_center": True, "inertia": "last-pass"}  # they leave more open
OFTEN_MISSING = ("random_state", "max_iter", "tol", "n_init", "n_iter", "sample_weight", "dtype")
FAR_ROWS = ("farthest", "same-farthest", "farthest-leaves")
GENERATED = {"format": 2, "operation": "kmeans", "tier": "robust", "exposes": ""}
GENERATED |= {"clauses": ["KM-UPDATE"], "profiles": ["standard"]}


@cache
def fixtures():
    """Smallest first."""
    cases = (c for c in bundled_cases() if c.operation == "kmeans" and not c.is_essential)
    return sorted(cases, key=size)


class Hiding(PythonBackend):
    """Its seeds, where it takes none, are the numbers of its fits. So a run of it repeats."""

    def __init__(self, library, hidden, restarts):
        super().__init__(library)
        self.hidden, self.restarts, self.fits = hidden, restarts, itertools.count()
        offered = [name for name in self.hello.operations["kmeans"] if name not in hidden]
        self.hello = structs.replace(self.hello, operations={"kmeans": offered})

    def ask(self, operation, given, timeout=0):
        own = {"n_init": self.restarts}
        own |= {} if "global_seed" in given else {"random_state": next(self.fits)}
        answer = super().ask(operation, own | given)
        for name in self.hidden & (answer.output or {}).keys():
            del answer.output[name]
        return answer


@dataclass(frozen=True)
class Mix:
    """`hidden` has options and outputs. `restarts` is the default `n_init`."""

    choices: KMeansChoices
    hidden: frozenset = frozenset()
    restarts: int = 1
    oracle: str = "reference"

    @classmethod
    def drawn(cls, seed, rare=0.0):
        """A third has every option, a third has `init` and some others, and a third no `init`.

        `rare` is the chance of each of the rare options.
        """
        draw = random.Random(seed)
        common = {name: step for name, step in STEPS.items() if name not in RARE}
        choices = {name: draw.choice(NUMBERS.get(name, s.options)) for name, s in common.items()}
        hidden = {name for name in OFTEN_MISSING if seed % 3 and draw.random() < 0.4}
        hidden |= {"init"} if seed % 3 == 2 else set()
        restarts = draw.choice((1, 1, 1, 10))
        choices |= {name: value for name, value in RARE.items() if draw.random() < rare}
        return cls(KMeansChoices(**choices), frozenset(hidden), restarts)

    @property
    def lacks(self):
        lacks = self.hidden | ({"tol"} if self.choices.tolerance == "none" else set())
        return lacks | ({"stream", "global_seed"} if self.hidden else set())

    def runner(self, judged_under=None):
        library = load(self.oracle, Profile("mix", kmeans=self.choices))
        backend = Hiding(library, self.lacks, self.restarts)
        return Runner.of(backend, Profile("judged", kmeans=judged_under or self.choices))

    def probed(self):
        return ALGORITHM.probe(Interview(self.runner()))

    def plain(self, choices):
        """One record for all that give this library the same answers. Each rule has its proof."""
        lacks, same = self.lacks, {}

        def idle(*names):
            same.update({name: STEPS[name].standard for name in names})

        # A step that only an absent option, output or rule reads.
        readers = {"dtype": "keeps_float32", "sample_weight": "sample_weight"}
        readers |= {"tol": "allows_zero_tol", "n_iter": "counts_stopping_pass"}
        idle(*(step for name, step in readers.items() if name in lacks))
        if choices.seeding != "greedy":
            idle("greedy_draws")
        if choices.tolerance == "none":
            idle("shift", "default_tol")
        # Two numbers of which only the difference is used, and one of which only the square.
        if "max_iter" in lacks:
            idle("limit_counts_start")
            same["default_max_iter"] = choices.default_max_iter - choices.limit_counts_start
        if "tol" in lacks and choices.tolerance == "distance":
            same["tolerance"] = "squared-distance"
            same["default_tol"] = float(f"{choices.default_tol**2:.12g}")
        # No pass meets a stop rule that has no test.
        if choices.tolerance == "none" and not choices.stops_on_labels:
            idle("last_update", "counts_stopping_pass")
        # A pass that changes no label moves no centre, unless one jumps to a far row (or to a
        # random place, and then the answer is open). Its shift of 0 meets any tolerance, and with
        # none the later passes repeat it, which only n_iter shows. But an old centre that
        # counts keeps moving.
        if choices.empty not in FAR_ROWS and not choices.counts_old_center:
            if choices.tolerance != "none" or "n_iter" in lacks:
                idle("stops_on_labels")
            if choices.tolerance == "none":
                idle("last_update")
        return replace(choices, **same)

    def compare(self, found):
        """The steps that were misread, and those that were left unread or open."""
        true, inferred = self.plain(self.choices), self.plain(KMeansChoices(**found))
        wrong = {step.name for step in true.differences(inferred)}
        # Any rule is a case of "own", which leaves open what depends on it.
        is_open = {name for name in wrong if found.get(name, "own") == "own"}
        with_truth = self.plain(KMeansChoices(**found | {n: getattr(true, n) for n in is_open}))
        return {step.name for step in true.differences(with_truth)}, is_open

    def accusations(self, found, cases, examples):
        """The cases and generated inputs that it fails under the profile that was found."""
        runner, cases = self.runner(KMeansChoices(**found)), list(cases)
        options = runner.backend.start().operations["kmeans"]

        @hypothesis.seed(0)
        @hypothesis.settings(max_examples=examples, deadline=None, database=None)
        @hypothesis.given(fits(options, runner.profile, "float64"))
        def generate(given):
            cases.append(Case(**GENERATED, id=str(given), input=given))

        generate()
        # An old centre that counts, and a stop on unchanged labels, rightly break ES-MEAN together.
        ends_early = self.choices.counts_old_center and self.choices.stops_on_labels
        due = {"ES-MEAN", "ES-INERTIA"} if ends_early else set()
        broken = {case.id: {one.clause for one in runner.run(case).result.broken} for case in cases}
        return [id for id, clauses in broken.items() if clauses - due]

    def missed_flips(self):
        """The changes of one choice that a check under its own profile would let through."""
        true, missed = self.plain(self.choices), []
        for name, step in STEPS.items():
            for value in dict.fromkeys(NUMBERS.get(name, step.options)):
                flipped = replace(self, choices=replace(self.choices, **{name: value}))
                if self.plain(flipped.choices) != true and not flipped.departs(true, step):
                    missed.append((name, value))
        return missed

    def departs(self, declared, step):
        """Whether the probes or a case show it. A case is quicker to try, if it is a likely one."""
        runner = self.runner(declared)

        def fails(cases):
            return any(runner.run(case).result.is_failure for case in cases)

        cases = [case for case in fixtures() if not (case.again or runner.lacks(case))]
        likely = [c for c in cases if step.clause in c.clauses and not c.random_states][:30]
        return fails(likely) or replace(declared, **self.probed()) != declared or fails(cases)


def show_flips(seeds):
    for seed in seeds:
        mix = Mix.drawn(seed, rare=0.25)
        print(seed, sorted(mix.hidden), "missed:", mix.missed_flips(), flush=True)


def show_readings(seeds):
    counts = Counter()
    for seed in seeds:
        mix = Mix.drawn(seed, rare=0.25)
        misread, unread = mix.compare(found := mix.probed())
        accused = mix.accusations(found, filter(is_small, fixtures()), 60)
        outcome = "misread" if misread else "partly unread" if unread else "right"
        outcome += ", accused" * bool(accused)
        counts["no init" if "init" in mix.hidden else "init", outcome] += 1
        if outcome != "right":
            steps = {n: (getattr(mix.choices, n), found.get(n)) for n in sorted(misread | unread)}
            print(seed, outcome, steps, sorted(mix.hidden), mix.restarts, accused[:3], flush=True)
    for (kind, outcome), times in sorted(counts.items()):
        print(f"{kind}: {times} {outcome}")


if __name__ == "__main__":
    show = {"read": show_readings, "flip": show_flips}[sys.argv[1]]
    show(range(int(sys.argv[2]), int(sys.argv[3])))
