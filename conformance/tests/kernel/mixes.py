"""Random mixes of choices, as backends, and what it means to infer one rightly.

python -m conformance.tests.kernel.mixes FIRST COUNT EVERY tries COUNT seeds from FIRST, judges
each mix on one in EVERY of the small cases, and flips one of its choices.
"""

import math
import random
import sys
from dataclasses import replace

import numpy as np
from msgspec import structs

from meanshift_conformance.algorithms.kernel import ALGORITHM
from meanshift_conformance.algorithms.kernel.messages import PARAMETERS
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps
from meanshift_reference.kernel.rules import Rules

STANDARD, STEPS = KernelChoices(), steps(KernelChoices)
NUMBERS = {
    "sigmas": (1.0, 2**0.5, 2.0, 0.7),
    "flat_support": (1.0, 3.0),
    "gaussian_cutoff": (math.inf, math.inf, 3.0, 1.0),
    "tolerance": (1e-3, 1e-4, 5e-6),
    "accuracy": (0.0, 0.0, 0.0, 1e-6),
    "max_iter": (300, 100, 1000),
    "merge_radius": (0.25, 0.3, 0.75),
}
CASES = {case.id: case for case in bundled_cases() if case.id.startswith("kernel/") and case.expect}
SMALL = sorted(
    (
        case
        for case in CASES.values()
        if case.operation.startswith("kernel_") and len(case.input["X"]) <= 21
    ),
    key=lambda case: len(str(case.input)),
)


class OwnWays(Rules):
    """It uses the freedom that an `accuracy`, or an option `any`, gives it."""

    def shift(self, starts, ends):
        shifts = super().shift(starts, ends)
        if self.choices.accuracy:
            return shifts / (0.4 + 0.2 * np.cos(37 * np.linalg.norm(ends, axis=1)))
        return shifts

    def order(self, points, centers, reached):
        if self.choices.numbering == "any":
            return np.argsort(centers[:, 0])
        return super().order(points, centers, reached)

    def rank(self, points, summits):
        if self.choices.ties == "any":  # the last seed's top wins
            return len(summits) - 1 - super().rank(points, summits[::-1])
        return super().rank(points, summits)


class Mix:
    """The oracle with some choices and mixins. A bare one takes only rows and a bandwidth."""

    def __init__(self, choices, bare=False, mixins=(), precision="float64"):
        members = {"__name__": "mix"} | ALGORITHM.overridden([*mixins, OwnWays])
        self.backend = PythonBackend(Library(members, Profile("mix", kernel=choices)))
        self.choices, self.bare, self.precision = choices, bare, precision
        self.options = {"bandwidth"} if bare else {*PARAMETERS, "predict"}

    def offers(self, operation, *options):
        return set(options) <= self.options

    def precision_of(self, operation):
        return self.precision

    def supports(self, operation, **given):
        return self.answer(operation, given).error != "unsupported"

    def ask(self, operation, **given):
        assert given.keys() <= {"X", *self.options}
        return self.answer(operation, given).output

    def answer(self, operation, given):
        answer = self.backend.ask(operation, given)
        output = answer.output
        if output and self.bare:
            output = {name: output[name] for name in ("centers", "labels")}
        if output and self.precision == "float32":
            output = output | {"centers": np.float32(output["centers"]).tolist()}
        return structs.replace(answer, output=output)

    def cases(self):
        simple = (c for c in SMALL if c.input.keys() == {"X", "bandwidth"} and c.expect.output)
        return list(simple) if self.bare else SMALL

    def inferred(self, declared=STANDARD):
        """As `check` finds it: what the probes do not read stays as it was declared."""
        return replace(declared, **ALGORITHM.probe(self))

    def verdicts(self, declared, cases):
        profile = Profile("mix", kernel=declared)
        for case in cases:
            answer = self.answer(case.operation, case.input)
            yield verdict_of(judge(case, [answer], profile, "float64")), case.id


def options_of(name):
    return STEPS[name].options or NUMBERS[name]


def drawn(seed):
    """Those with an odd seed are bare."""
    draw = random.Random(seed)
    return Mix(KernelChoices(**{name: draw.choice(options_of(name)) for name in STEPS}), seed % 2)


def effective(choices, bare):
    """The same record for all mixes that give the same answers, each time by the rule named."""
    c, idle = choices, []
    is_cut, snaps = c.gaussian_cutoff < math.inf, c.merging in ("snap", "shortcut")
    if bare:  # these act only through an option that it lacks
        idle += ["takes_biweight", "takes_adaptive", "takes_cutoff"]
        idle += ["flat_support", "flat_edge", "epanechnikov"]
    if bare and not is_cut:  # KS-MERGE, KS-BASIN: no window has an edge
        idle += ["merges_ripples", "lone_row"]
    if is_cut and c.merges_ripples:  # KS-MERGE: no density is smooth
        c = replace(c, merge_radius=0.5, merges_ripples=not bare)
    if c.centers == "end_point":  # KS-SUMMIT
        idle += ["leaves_saddles", "joins_plateaus"]
    if c.accuracy:  # KS-STOP: its own test replaces the usual one
        idle += ["tolerance", "tolerance_unit"]
    if bare and c.centers == "summit" and not snaps:  # KS-LIMIT: summits do not depend on these
        idle += ["tolerance", "tolerance_unit", "accuracy", "max_iter"]
    if c.numbering != "rank" and c.merging != "strongest":  # KS-RANK: nothing is ranked
        idle += ["ties"]
    if bare and c.seeds == "rows" and c.labels == "nearest_seed" and not snaps:
        idle += ["labels"]  # KS-BASIN: a row's nearest seed is itself, or a copy with the same top
    # KS-SNAP: a move is no longer than the cut-off, so half of one is within the merge radius. The
    # two rules then stop the same seeds, and these labels do not ask which mode a seed joined.
    is_blind = c.labels == "nearest" or (c.labels, c.seeds) == ("basin", "grid")
    is_short = c.gaussian_cutoff <= 2 * c.merge_radius
    if not bare:  # nor may an option lengthen a move, or ask for a seed's own label
        is_short &= c.merges_ripples or c.flat_support <= 2 * c.merge_radius
        is_short &= c.seeds == "grid" and not c.takes_adaptive
    if snaps and is_blind and is_short:
        c = replace(c, merging="snap")
    return replace(c, **{name: getattr(STANDARD, name) for name in idle})


def misread(mix, found):
    """Each choice that differs and can change an answer, with the true value and the one found."""
    true, found = effective(mix.choices, mix.bare), effective(found, mix.bare)
    return {
        s.name: (getattr(true, s.name), getattr(found, s.name)) for s in true.differences(found)
    }


def flipped(mix, name):
    """The mix with one choice changed, unless that changes no answer or stays within the mix."""
    own = getattr(mix.choices, name)
    others = [one for one in dict.fromkeys(options_of(name)) if one != own]
    other = replace(mix.choices, **{name: random.Random(repr(mix.choices)).choice(others)})
    allows_it = own == "any" or (name == "accuracy" and own)
    is_idle = effective(other, mix.bare) == effective(mix.choices, mix.bare)
    return None if allows_it or is_idle else Mix(other, mix.bare)


def is_caught(mix, declared, name):
    """By one of a few cases about that choice, or by the probes reading another value of it."""
    cases = [case for case in mix.cases() if STEPS[name].clause in case.clauses][:30]
    if any(verdict == "fail" for verdict, _ in mix.verdicts(declared, cases)):
        return True
    found = mix.inferred(declared)
    return found != declared and misread(mix, found) == {}


def main(first, count, every):
    right = caught = 0
    for seed in range(first, first + count):
        mix = drawn(seed)
        wrong = misread(mix, found := mix.inferred())
        verdicts = list(mix.verdicts(found, mix.cases()[seed % every :: every]))
        failed = [id for verdict, id in verdicts if verdict not in ("pass", "inconclusive")]
        names = random.Random(seed).sample(list(STEPS), len(STEPS))
        name, other = next((name, other) for name in names if (other := flipped(mix, name)))
        missed = [] if is_caught(other, mix.choices, name) else [name]
        right, caught = right + (not wrong and not failed), caught + (not missed)
        print(f"{seed}: differs {wrong}, fails {failed} of {len(verdicts)}, flip missed {missed}")
    print(f"Of {count} mixes, {right} were inferred rightly, and a flip was caught in {caught}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
