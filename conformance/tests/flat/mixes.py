"""Random mixes of choices, and the oracle as a library that makes them."""

import random
from dataclasses import replace

from msgspec import structs

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.running.runner import Runner
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps
from meanshift_reference.flat.rules import Rules

STEPS = steps(FlatChoices)
NUMBERS = {
    "tolerance": (1e-3, 1e-10, 2.5e-5, 0.004),
    "max_iter": (300, 100, 250),
    "merge_radius": (1.0, 1.0, 0.5, 0.95, 0.1, 1e-6),
    "quantile": (0.3, 0.2, 0.25, 0.12),
}


def options(name):
    return STEPS[name].options or NUMBERS[name]


def mix(seed):
    """Each choice is the standard one at least half of the time, so that few hide the others."""
    draw = random.Random(seed)
    values = {name: draw.choice(options(name)) for name in STEPS if draw.random() < 0.7}
    return replace(FlatChoices(), **values)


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

    def start(self):
        return structs.replace(self.hello, operations={"mean_shift": ["bandwidth"]})

    def ask(self, operation, given, timeout=0):
        answer = super().ask(operation, given)
        kept = answer.output and {name: answer.output[name] for name in ("centers", "labels")}
        return structs.replace(answer, output=kept)


def runner(choices, declared=None, backend=PythonBackend, mixins=(), precision="float64"):
    """A library that makes `choices`, to be judged under the `declared` ones."""
    members = ALGORITHMS["flat"].overridden([Free, *mixins])
    members |= {"SPEC_NAME": "mix", "SPEC_STREAM": "splitmix64", "SPEC_PRECISION": precision}
    library = backend(Library(members, Profile("made", choices)))
    return Runner.of(library, Profile("declared", declared or choices))
