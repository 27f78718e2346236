"""Any mix of choices is inferred rightly, passes under itself, and is told from its neighbours."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from conformance.tests.kernel.mixes import (
    CASES,
    NUMBERS,
    SMALL,
    STANDARD,
    STEPS,
    Mix,
    drawn,
    effective,
    flipped,
    is_caught,
    misread,
)

from meanshift_conformance.algorithms.kernel import ALGORITHM, mistakes, variants
from meanshift_conformance.judging.operations import operations
from meanshift_reference.choices.kernel import PROFILES, KernelChoices
from meanshift_reference.kernel.rules import Rules

pytestmark = pytest.mark.slow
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
    max_iter=100,
    merging="shortcut",
    merge_radius=1e-9,
    merges_ripples=False,
    lone_row="noise",
)


@pytest.mark.parametrize("seed", [2, 3, 16, 19, 7040, 7045])
def test_a_random_mix_is_inferred_and_passes_under_what_was_inferred(seed):
    mix = drawn(seed)
    found = mix.inferred()
    assert misread(mix, found) == {}
    cases = mix.cases()[seed % 12 :: 12 if mix.bare else 40]
    verdicts = list(mix.verdicts(found, cases))
    assert [id for verdict, id in verdicts if verdict not in ("pass", "inconclusive")] == []
    assert sum(verdict == "pass" for verdict, _ in verdicts) > len(verdicts) / 2


@pytest.mark.parametrize("seed", range(8))
def test_a_choice_that_is_called_idle_changes_no_answer(seed):
    mix = drawn(seed)
    same = Mix(effective(mix.choices, mix.bare), mix.bare)
    for case in mix.cases()[seed :: 16 if mix.bare else 48]:
        ours, theirs = (one.answer(case.operation, case.input) for one in (mix, same))
        assert ours.error == theirs.error
        for name, value in (ours.output or {}).items():
            np.testing.assert_allclose(np.array(value, float), theirs.output[name], 1e-6, 1e-9)


def test_a_stop_test_that_shows_only_in_snapping_is_left_unread():
    mix = Mix(KernelChoices(tolerance=1e-4, max_iter=100, merging="snap", merge_radius=0.75), True)
    read = ALGORITHM.probe(mix)
    assert not read.keys() & {"tolerance", "tolerance_unit", "accuracy", "max_iter"}
    assert misread(mix, KernelChoices(**read)).keys() == {"tolerance", "max_iter"}


@pytest.mark.parametrize("name", PROFILES)
def test_a_built_in_profile_is_inferred_at_float32(name):
    assert Mix(PROFILES[name], False, [variants.Float32], "float32").inferred() == PROFILES[name]


@pytest.mark.parametrize("choices", [PLAIN, ELKI], ids=["plain", "elki"])
def test_a_bandwidth_with_centers_and_labels_is_enough(choices):
    mix = Mix(choices, bare=True)
    found = mix.inferred()
    assert misread(mix, found) == {}
    tally = [verdict for verdict, _ in mix.verdicts(found, mix.cases())]
    assert tally.count("pass") >= 100
    assert set(tally) <= {"pass", "inconclusive"}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(STEPS)), ids=list(STEPS))
def test_flipping_any_choice_of_a_random_mix_is_caught(seed, name):
    """In the first mix in which it can change an answer. None has a stop test that is unread."""
    mixes = (drawn(seed) for seed in range(100 * seed + seed % 2, 10_000))
    mix, other = next((mix, other) for mix in mixes if (other := flipped(mix, name)))
    assert is_caught(other, mix.choices, name)


def test_the_nearer_of_two_centers_with_any_numbers_is_open_on_a_tie():
    case, nearest = CASES["kernel/predict/stranded-tie"], replace(STANDARD, labels="nearest")
    assert ALGORITHM.expect(case, nearest).output["predicted"] == [0]
    assert ALGORITHM.expect(case, replace(nearest, numbering="any")) is None


def test_a_stop_test_that_is_looser_than_its_accuracy_is_caught():
    declared = replace(PLAIN, accuracy=1e-6)
    assert is_caught(Mix(replace(declared, accuracy=1e-4), bare=True), declared, "accuracy")


def flips():
    others = {name: [*step.options, *NUMBERS.get(name, ())] for name, step in STEPS.items()}
    for name, values in others.items():
        for value in dict.fromkeys(values[:1] + values[-1:] if name in NUMBERS else values):
            # What allows more than the standard is caught in one direction only, above.
            if value not in (STEPS[name].standard, "any") and name != "accuracy":
                yield name, value


@pytest.mark.parametrize(("name", "value"), list(flips()))
def test_a_case_tells_each_option_from_the_standard_either_way(name, value):
    other, clause = replace(STANDARD, **{name: value}), STEPS[name].clause
    cases = sorted(SMALL, key=lambda case: clause not in case.clauses)
    for behaviour, declared in (other, STANDARD), (STANDARD, other):
        assert any(verdict == "fail" for verdict, _ in Mix(behaviour).verdicts(declared, cases))


class ConstantMergeRadius(Rules):
    def merge_radius(self):
        return 0.1 / float(np.max(self.unit))


def test_a_bug_is_no_choice():
    found = ALGORITHM.probe(Mix(PLAIN, mixins=[ConstantMergeRadius]))
    assert "merge_radius" not in found
    assert found["centers"] == "end_point"
    found = ALGORITHM.probe(Mix(PLAIN, mixins=[mistakes.climbing.BandwidthIsVariance]))
    assert "sigmas" not in found
    assert found["flat_support"] == 1  # one odd step does not block the reading of the rest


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
