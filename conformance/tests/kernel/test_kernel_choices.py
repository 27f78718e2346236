"""Any mix of choices is inferred rightly, passes under itself, and is told from its neighbours."""

import json
import math
import random
import re
from dataclasses import replace
from importlib.resources import files
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.algorithms.kernel import ALGORITHM, mistakes, variants
from meanshift_conformance.algorithms.kernel.messages import PARAMETERS
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference.choices.kernel import PROFILES, KernelChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import spelt, steps
from meanshift_reference.kernel.rules import Rules

STANDARD, STEPS = KernelChoices(), steps(KernelChoices)
NUMBERS = {
    "sigmas": (1.0, 2**0.5, 2.0, 0.7),
    "flat_support": (1.0, 3.0),
    "gaussian_cutoff": (math.inf, math.inf, 3.0, 1.0),
    "tolerance": (1e-3, 1e-4, 5e-6),
    "accuracy": (0.0,),
    "max_iter": (300, 100, 1000),
    "merge_radius": (0.25, 0.3, 0.75),
}


class Asked:
    """The oracle with some choices and some mixins, as a library with only some options."""

    def __init__(self, choices, mixins=(), options=(*PARAMETERS, "predict"), precision="float64"):
        library = Library(
            {"__name__": "mix"} | ALGORITHM.overridden(mixins), Profile("mix", kernel=choices)
        )
        self.backend, self.options, self.precision = PythonBackend(library), options, precision

    def offers(self, operation, *options):
        return set(options) <= set(self.options)

    def precision_of(self, operation):
        return self.precision

    def supports(self, operation, **given):
        return self.backend.ask(operation, given).error != "unsupported"

    def ask(self, operation, **given):
        assert given.keys() <= {"X", *self.options}
        output = self.backend.ask(operation, given).output
        if output and self.options == ("bandwidth",):
            output = {name: output[name] for name in ("centers", "labels")}
        if output and self.precision == "float32":
            output = output | {"centers": np.float32(output["centers"]).tolist()}
        return output


def mix(seed):
    draw = random.Random(seed)
    drawn = {
        name: draw.choice(step.options or NUMBERS[name])
        for name, step in steps(KernelChoices).items()
        if name not in ("ties", "takes_bandwidth_per_column")  # libraries test these, below
    }
    drawn["seeds"] = draw.choice(["rows", "rows", "rows", "grid"])
    if drawn["numbering"] == "any":  # the oracle then ranks
        drawn["numbering"] = "rank"
    if drawn["centers"] == "end_point":  # which have no saddles or plateaus to treat
        drawn |= {"leaves_saddles": False, "joins_plateaus": False}
    return KernelChoices(**drawn)


def with_choices(choices):
    return Profile("mix", kernel=choices)


CASES = {case.id: case for case in bundled_cases() if case.id.startswith("kernel/") and case.expect}
SMALL = sorted(
    (
        case
        for case in CASES.values()
        if case.operation.startswith("kernel_") and len(case.input["X"]) <= 21
    ),
    key=lambda case: len(str(case.input)),
)
# What a plain library does: its centres are where its climbs stop, and it keeps the first.
PLAIN = KernelChoices(
    tolerance=1e-6,
    centers="end_point",
    leaves_saddles=False,
    merging="first",
    merge_radius=0.1,
    joins_plateaus=False,
    numbering="found",
)
ELKI = replace(
    PLAIN,
    gaussian_cutoff=1.0,
    tolerance=1e-10,
    merging="shortcut",
    merge_radius=1e-9,
    merges_ripples=False,
    lone_row="noise",
)


def verdicts(behaviour, declared, cases):
    backend, profile = Asked(behaviour).backend, with_choices(declared)
    for case in cases:
        answer = backend.ask(case.operation, case.input)
        yield verdict_of(judge(case, [answer], profile, "float64")), case.id


def inferred(choices, **library):
    return KernelChoices(**ALGORITHM.probe(Asked(choices, **library)))


def hidden(choices):
    """The steps that the other choices keep out of the probes' sight."""
    is_cut, on_grid = choices.gaussian_cutoff < math.inf, choices.seeds == "grid"
    snaps = choices.merging in ("snap", "shortcut")
    conditions = {
        "merge_radius": is_cut and (choices.merges_ripples or on_grid),
        "merging": (choices.merging, choices.labels) == ("shortcut", "nearest")  # like `snap`
        or (on_grid and choices.gaussian_cutoff < 2),  # no two starts come near each other
        "merges_ripples": on_grid and choices.flat_support < 2,
        "max_iter": choices.gaussian_cutoff * choices.sigmas < 2.1,  # no climb is slow
        "joins_plateaus": is_cut or on_grid,
        "flat_edge": choices.leaves_saddles and (snaps or on_grid),
    }
    return {name for name, is_hidden in conditions.items() if is_hidden}


@pytest.mark.parametrize("seed", range(5))
def test_a_random_mix_is_inferred_and_passes_under_itself(seed):
    choices = mix(seed)
    assert {step.name for step in inferred(choices).differences(choices)} <= hidden(choices)
    found = list(verdicts(choices, choices, SMALL[seed::12]))
    assert [id for verdict, id in found if verdict not in ("pass", "inconclusive")] == []
    assert sum(verdict == "pass" for verdict, _ in found) > 0.8 * len(found)


@pytest.mark.parametrize("name", PROFILES)
def test_a_built_in_profile_is_inferred_at_float32(name):
    narrow = [variants.Float32]
    assert inferred(PROFILES[name], mixins=narrow, precision="float32") == PROFILES[name]


@pytest.mark.parametrize("choices", [PLAIN, ELKI], ids=["plain", "elki"])
def test_a_bandwidth_with_centers_and_labels_is_enough(choices):
    found = inferred(choices, options=("bandwidth",))
    assert {step.name for step in found.differences(choices)} <= hidden(choices)
    simple = [
        case
        for case in SMALL
        if case.input.keys() == {"X", "bandwidth"}
        and case.expect.output
        and not isinstance(case.input["bandwidth"], list)
    ]
    tally = [verdict for verdict, _ in verdicts(choices, found, simple)]
    assert tally.count("pass") >= 100
    assert set(tally) <= {"pass", "inconclusive"}


def flips():
    others = {name: [*step.options, *NUMBERS.get(name, ())] for name, step in STEPS.items()}
    for name, values in others.items():
        for value in dict.fromkeys(values[:1] + values[-1:] if name in NUMBERS else values):
            # Only a library's own order or stop test can be what these describe.
            if value != STEPS[name].standard and value != "any":
                yield name, value


@pytest.mark.parametrize(("name", "value"), list(flips()))
def test_flipping_one_choice_is_caught_either_way(name, value):
    flipped, clause = replace(STANDARD, **{name: value}), STEPS[name].clause
    cases = sorted(SMALL, key=lambda case: clause not in case.clauses)
    for behaviour, declared in (flipped, STANDARD), (STANDARD, flipped):
        assert any(verdict == "fail" for verdict, _ in verdicts(behaviour, declared, cases))


class ConstantMergeRadius(Rules):
    def merge_radius(self):
        return 0.1 / float(np.max(self.unit))


class OwnStopAndOrder(Rules):
    """It stops on a move that is short for the distance from the origin, and sorts its centres."""

    def shift(self, starts, ends):
        return super().shift(starts, ends) / (0.05 + np.abs(ends).max(axis=1))

    def order(self, points, centers, reached):
        return np.argsort(centers[:, 0])


def test_a_bug_is_no_choice():
    found = ALGORITHM.probe(Asked(PLAIN, [ConstantMergeRadius]))
    assert "merge_radius" not in found
    assert found["centers"] == "end_point"
    found = ALGORITHM.probe(Asked(PLAIN, [mistakes.climbing.BandwidthIsVariance]))
    assert found == {"takes_bandwidth_per_column": True}


def test_a_stop_test_and_an_order_of_its_own_are_declared_as_such():
    found = inferred(PLAIN, mixins=[OwnStopAndOrder], options=("bandwidth",))
    assert (found.numbering, found.centers) == ("any", "end_point")
    assert 1e-6 <= found.accuracy <= 1e-5


def test_meanshiftr_passes_its_fixtures_under_its_own_choices():
    own = with_choices(replace(PLAIN, accuracy=1e-10, max_iter=5000, merge_radius=1e-3))
    text = (files("meanshift_fixtures") / "data/meanshiftr-recorded.json").read_text("utf-8")
    for number, run in enumerate(json.loads(text)["cases"], 1):
        labels = [label - 1 for label in run["assignment"]]
        centers = [run["end_points"][labels.index(label)] for label in range(max(labels) + 1)]
        case = CASES[f"kernel/recorded/meanshiftr-{number}"]
        for shift, verdict in (0, "pass"), (1e-7, "fail"):
            output = {"centers": np.add(centers, shift).tolist(), "labels": labels}
            assert verdict_of(judge(case, [Answer(output=output)], own, "float64")) == verdict


@pytest.mark.parametrize("operation", [one.name for one in ALGORITHM.operations()])
def test_each_pair_of_options_has_a_case_that_needs_no_other(operation):
    unpaired = {
        "bandwidth",
        "skip_fit",
        "container",
        "calls_before",
        "calls_after",
        "overwrite_data",
    }
    options = set(operations()[operation].options) - unpaired
    cases = (case for case in CASES.values() if case.operation == operation and case.expect.output)
    covered = {frozenset(options & case.input.keys()) for case in cases}
    assert set(map(frozenset, combinations(options, 2))) - covered == set()


def test_the_specification_names_each_choice_and_its_options():
    page = (Path(__file__).parents[3] / "docs/spec/kernels.md").read_text("utf-8")
    table = page.partition("## Choices")[2].partition("\n## ")[0]
    rows = {
        row[0]: row[1:]
        for row in re.findall(r"^\| `(\w+)` \|(.*)\|(.*)\|(.*)\|(.*)\|$", table, re.M)
    }
    assert rows.keys() == STEPS.keys()
    for name, (clause, options, *profiles) in rows.items():
        assert STEPS[name].clause in clause
        assert all(f"`{spelt(one).strip(chr(34))}`" in options for one in STEPS[name].options)
        stated = [cell.strip(" `") for cell in profiles]
        assert stated == [spelt(getattr(own, name)).strip('"') for own in PROFILES.values()]
