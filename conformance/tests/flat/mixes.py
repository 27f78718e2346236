"""Random mixes of choices, the oracle as a library that makes them, and what it can show.

`python -m conformance.tests.flat.mixes FIRST LAST` tries the mixes of those seeds: each on every
exact case, and with three of its choices flipped in turn.
"""

import math
import random
import sys
from dataclasses import replace
from functools import cache

from msgspec import structs

from meanshift_conformance.algorithms.flat import ALGORITHM
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.diagnosis.findings import diagnose
from meanshift_conformance.diagnosis.rejudging import failing
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import algorithm_of, bundled_cases, size
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps
from meanshift_reference.flat.rules import Rules

STEPS = steps(FlatChoices)
NUMBERS = {
    "tolerance": lambda draw: float(f"{draw.randint(10, 99)}e-{draw.choice([4, 5, 6, 8, 11])}"),
    "max_iter": lambda draw: draw.choice([100, 1000, draw.randint(21, 400)]),
    "merge_radius": lambda draw: draw.choice([0.5, draw.randint(1, 99) / 100, 1e-3, 1e-6, 1e-9]),
    "quantile": lambda draw: draw.randint(5, 45) / 100,
}


def other(choices, name, draw):
    """Another option for this step."""
    while True:
        value = NUMBERS[name](draw) if name in NUMBERS else draw.choice(STEPS[name].options)
        if value != getattr(choices, name):
            return value


def mix(seed):
    draw, standard = random.Random(seed), FlatChoices()
    return FlatChoices(**{n: other(standard, n, draw) for n in STEPS if draw.random() < 0.45})


class Free(Rules):
    """Uses the freedom that `any` gives, which the oracle does not."""

    def suppress(self, ranked):
        return super().suppress(ranked)[:: -1 if self.choices.numbering == "any" else 1]

    def label(self, points, centers):
        if self.choices.label_ties == "lowest":
            return super().label(points, centers)
        labels = super().label(points, centers[::-1])
        return labels + (labels >= 0) * (len(centers) - 1 - 2 * labels)


class Bare(PythonBackend):
    """Takes only a bandwidth, and gives only centres and labels."""

    outputs = ("centers", "labels")

    def start(self):
        return structs.replace(self.hello, operations={"mean_shift": ["bandwidth"]})

    def ask(self, operation, given, timeout=0):
        answer = super().ask(operation, given)
        kept = answer.output and {name: answer.output[name] for name in self.outputs}
        return structs.replace(answer, output=kept)


class Counting(Bare):
    outputs = (*Bare.outputs, "n_iter")


def backend_of(seed):
    return (PythonBackend, Bare, PythonBackend, Counting)[seed % 4]


def runner(choices, declared=None, backend=PythonBackend, mixins=(), precision="float64"):
    """A library that makes `choices`, to be judged under the `declared` ones."""
    members = ALGORITHM.overridden([Free, *mixins])
    members |= {"SPEC_NAME": "mix", "SPEC_STREAM": "splitmix64", "SPEC_PRECISION": precision}
    library = backend(Library(members, Profile("made", choices)))
    return Runner.of(library, Profile("declared", declared or choices))


def probed(choices, **options):
    return ALGORITHM.probe(Interview(runner(choices, **options)))


@cache
def fixtures(most):
    flat = (c for c in bundled_cases() if algorithm_of(c) == "flat")
    cases = (c for c in flat if c.expect and not c.random_states)
    return sorted((c for c in cases if size(c) < most or "beside-a-pile" in c.id), key=size)


def effective(c, backend):
    """The choices that can change an answer of this backend. docs/spec/choices.md says why."""
    bare, dropped = backend is not PythonBackend, c.at_limit == "dropped"
    rows = c.seeds == "rows" or not bare  # whether they can be their own seeds
    has_noise, first = rows and c.lone_row == "noise", c.merge_keeps == "first"
    is_relative = bare and c.tolerance_unit == "bandwidth"  # no input can widen the tolerance
    stops_at_mode = not c.makes_last_move or (is_relative and c.tolerance < 1e-8)
    never_stops = is_relative and c.stop_edge == "open" and dropped  # with h = 0
    all_by_climb = bare and rows and c.labels == "climb" and not dropped
    no_effect = {
        "keeps_float32": bare,
        "predicts_noise": bare,
        "quantile_ends": bare,
        "counts_last_move": backend is Bare,
        "bin_seed": bare and rows,
        "lone_row": not rows,
        "labels": not rows,
        "lone_reach": not has_noise,
        "zero_estimate": not has_noise and (c.window_edge == "open" or never_stops),
        "stopping": c.joins_early or dropped,
        "rank_ties": first,
        "equal_modes": first or (dropped and stops_at_mode),
        "label_ties": c.numbering == "any" or all_by_climb,
    }
    return {name: value for name, value in summed(vars(c), bare).items() if not no_effect.get(name)}


def summed(values, bare):
    """With no `max_iter` to give, the rules use only the sum of the limit and the extra move."""
    if not (bare and {"max_iter", "extra_move"} <= values.keys()):
        return values
    return values | {"max_iter": values["max_iter"] + values["extra_move"], "extra_move": False}


def faults(choices, backend, cases):
    """The choices that are misread or unread, and the cases that fail under those inferred."""
    found = probed(choices, backend=backend)
    read = summed(found, backend is not PythonBackend)
    wrong = [name for name, value in effective(choices, backend).items() if read.get(name) != value]
    judged = runner(choices, FlatChoices(**found), backend)
    return wrong + [case.id for case in cases if judged.run(case).result.is_failure]


def is_caught(choices, backend, name, draw):
    """Whether `check`, under a file of these choices, finds that the library has changed one."""
    changed = runner(replace(choices, **{name: other(choices, name, draw)}), choices, backend)
    usable = (case for case in fixtures(130) if not (case.is_essential or changed.lacks(case)))
    cases = sorted(usable, key=lambda case: STEPS[name].clause not in case.clauses)
    trials = [changed.run(case) for case in cases[:8]]
    return bool(failing(trials) or diagnose(trials, changed, always_probe=True).findings)


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        choices, backend, draw = mix(seed), backend_of(seed), random.Random(seed)
        flips = draw.sample([n for n, v in effective(choices, backend).items() if v != "any"], 3)
        missed = [f"a flip of {n}" for n in flips if not is_caught(choices, backend, n, draw)]
        print(seed, faults(choices, backend, fixtures(math.inf)) + missed or "right", flush=True)
