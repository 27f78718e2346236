"""Under any mix of choices, the oracle, the exact code, the judge and the probes agree."""

import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from conformance.tests.flat.mixes import (
    STEPS,
    Bare,
    backend_of,
    effective,
    faults,
    fixtures,
    is_caught,
    mix,
    other,
    probed,
    runner,
)
from msgspec import structs

from meanshift_conformance.algorithms.flat import ALGORITHM
from meanshift_conformance.algorithms.flat.mistakes import CATALOGUE
from meanshift_conformance.algorithms.flat.variants import Float32
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.findings import diagnose
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_reference import MeanShift
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.fast.flat import FastEstimateRules, FastRules
from meanshift_reference.flat.chosen import ChosenEstimateRules, ChosenRules
from meanshift_reference.flat.rules import Rules

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

# As their sources have it.
ELKI = FlatChoices(
    lone_row="noise",
    lone_reach="next_float32",
    window_edge="open",
    joins_early=True,
    tolerance=1e-10,
    max_iter=1000,
    merge_keeps="first",
    merge_radius=1e-9,
    labels="climb",
)
MLPACK = FlatChoices(
    seeds="bins",
    bin_seed="corner",
    makes_last_move=False,
    max_iter=1000,
    at_limit="dropped",
    merge_keeps="first",
    merge_edge="open",
    quantile=0.2,
    counts_itself=False,
)
MIXES = {"elki": ELKI, "mlpack": MLPACK} | {f"mix-{seed}": mix(seed) for seed in range(2, 9, 2)}
MIXES["together"] = FlatChoices(stopping="together")
FAR_OPTIONS = {"tolerance": 1e-10, "max_iter": 100, "merge_radius": 0.5, "quantile": 0.2}
# Mixes in which one choice shows only to a question that is built for the others.
HARD = {
    "elki": ELKI,
    "mlpack": MLPACK,
    "corners": replace(MLPACK, merge_radius=0.1, joins_early=True, max_iter=77),
    "grid": FlatChoices(seeds="bins", bin_seed="grid_point", merge_radius=0.7, numbering="any"),
    "limit": FlatChoices(makes_last_move=False, equal_modes="last", max_iter=40),
    "dropped": FlatChoices(labels="climb", at_limit="dropped", label_ties="any", max_iter=40),
    "together": FlatChoices(stopping="together", tolerance=2e-4, max_iter=40),
    "no-window": FlatChoices(lone_row="noise", window_edge="open", zero_estimate="used"),
}


@pytest.mark.parametrize("seed", range(4, 12))
def test_a_random_mix_is_inferred_and_passes_under_what_was_inferred(seed):
    assert faults(mix(seed), backend_of(seed), fixtures(130)[seed::16]) == []


@pytest.mark.parametrize("name", HARD)
def test_centres_and_labels_alone_show_the_choices(name):
    assert faults(HARD[name], Bare, []) == []


def test_float32_centres_show_the_choices():
    choices = replace(MLPACK, tolerance=2.5e-5, tolerance_unit="absolute", merge_radius=0.3)
    choices = replace(choices, max_iter=300)
    found = probed(choices, backend=Bare, mixins=[Float32], precision="float32")
    assert found == {step: getattr(choices, step) for step in found}
    assert {"tolerance", "makes_last_move", "merge_radius", "max_iter", "quantile"} <= found.keys()


@pytest.mark.parametrize("seed", [6, 11])
def test_a_flip_of_any_choice_in_a_random_mix_is_caught(seed):
    choices, backend, draw = mix(seed), backend_of(seed), random.Random(seed)
    # A profile that allows any numbering, or any tie, allows the standard one too.
    names = [name for name, value in effective(choices, backend).items() if value != "any"]
    assert [name for name in names if not is_caught(choices, backend, name, draw)] == []


def test_a_library_that_changed_nothing_is_not_caught():
    own = runner(mix(11), backend=backend_of(11))
    trials = [own.run(case) for case in fixtures(130)[::16]]
    assert diagnose(trials, own, always_probe=True).findings == []


def test_bins_may_be_the_default_but_must_give_way_when_turned_off():
    bins = FlatChoices(seeds="bins")
    (case,) = (case for case in fixtures(400) if case.id == "seeds/bins-turned-off")
    assert runner(bins).run(case).result.verdict == "pass"
    assert runner(bins, mixins=[CATALOGUE["always-bin-seeding"].mixin]).run(case).result.is_failure


class ConstantRadius(Rules):
    def suppresses(self, squared):
        return squared <= 0.1**2


class MeanMove(Rules):
    def has_converged(self, shift):
        return np.full(len(shift), shift.mean() < self.tolerance())


class TinyConstantRadius(Rules):
    def suppresses(self, squared):
        return squared <= 1e-8**2


@pytest.mark.parametrize(
    ("mixin", "step"),
    [
        (ConstantRadius, "merge_radius"),
        (TinyConstantRadius, "merge_radius"),
        (CATALOGUE["suppression-within-double"].mixin, "merge_radius"),
        (CATALOGUE["squared-shift"].mixin, "tolerance"),
        (CATALOGUE["squared-tolerance"].mixin, "tolerance"),
        (MeanMove, "tolerance"),
        (CATALOGUE["k-rounded-up"].mixin, "quantile"),
        (CATALOGUE["rank-ties-ascending"].mixin, "rank_ties"),
        (CATALOGUE["n-iter-one-more"].mixin, "counts_last_move"),
    ],
)
def test_a_bug_is_not_taken_for_a_choice(mixin, step):
    assert step not in probed(FlatChoices(), mixins=[mixin])


# The matrix puts every case to the two real libraries, under these choices.
@pytest.mark.parametrize("name", ["elki", "mlpack", "mix-2", "together"])
def test_a_library_passes_under_its_own_choices_by_both_judges(name):
    own = runner(MIXES[name])
    trials = [own.run(case) for case in fixtures(130)[::3]]
    assert [trial.case.id for trial in trials if trial.result.is_failure] == []
    assert sum(trial.result.verdict == "pass" for trial in trials) > 0.75 * len(trials)
    rejudged = [
        verdict_of(judge(structs.replace(t.case, expect=None), t.answers, own.profile, "float64"))
        for t in trials[::3]
    ]
    assert set(rejudged) <= {"pass", "inconclusive"}
    assert rejudged.count("pass") > 0.75 * len(rejudged)


@pytest.mark.parametrize("name", ["elki", "mlpack"])
def test_a_library_with_only_a_bandwidth_has_a_hundred_exact_cases(name):
    plain = (case for case in fixtures(500) if case.input.keys() == {"X", "bandwidth"})
    expected = (ALGORITHM.expect(case, MIXES[name]) for case in plain)
    assert len([*islice((one for one in expected if one and one.output), 100)]) == 100


def test_a_departure_from_any_standard_choice_fails_a_fixture():
    def fails_one(name):
        standard = FlatChoices()
        value = FAR_OPTIONS.get(name) or other(standard, name, random.Random(0))
        changed = runner(replace(standard, **{name: value}), declared=standard)
        cases = sorted(fixtures(400), key=lambda case: STEPS[name].clause not in case.clauses)
        return any(changed.run(case).result.is_failure for case in cases)

    assert [name for name in effective(FlatChoices(), PythonBackend) if not fails_one(name)] == []


@pytest.mark.parametrize("h", [1, 0.3, 2 - 2**-26, 7e30])
def test_a_lone_row_is_sought_as_far_as_the_next_float32(h):
    reach = float(np.nextafter(np.float32(h), np.float32(np.inf)))
    case = next(case for case in fixtures(130) if case.input.keys() == {"X", "bandwidth"})
    for share, label in (1 - 4e-8, 1), (1 + 4e-8, -1):
        given = {"X": [[0], [0], [reach * share]], "bandwidth": h}
        asked = structs.replace(case, input=given, tier="robust", expect=None)
        assert ALGORITHM.expect(asked, ELKI).output["labels"] == [0, 0, label]
        assert runner(ELKI).run(asked).result.verdict == "pass"
        plain = runner(replace(ELKI, lone_reach="bandwidth"), declared=ELKI).run(asked)
        assert plain.result.is_failure == (label == 1)


@pytest.mark.parametrize("made", ["each", "together"])
def test_both_judges_tell_how_the_seeds_stop(made):
    # Row 0 moves by less than tol while row 1 moves far, and if it goes on it sees the pile.
    rows = [0, 0.02, *[1.005] * 2, *[1.4375] * 8]
    given = {"X": [[x] for x in rows], "bandwidth": 1, "tol": 0.05}
    case = structs.replace(fixtures(130)[0], operation="mean_shift", input=given, expect=None)
    for declared in "each", "together":
        choices = FlatChoices(stopping=declared)
        assert len(ALGORITHM.expect(case, choices).output["centers"]) == 1 + (declared == "each")
        verdict = runner(FlatChoices(stopping=made), choices).run(case).result.verdict
        assert verdict == ("pass" if made == declared else "fail")


@pytest.mark.parametrize(
    "name", ["window_edge", "lone_row", "labels", "merge_keeps", "joins_early"]
)
def test_the_rounding_aware_judge_holds_a_library_to_a_choice(name):
    changed = runner(replace(ELKI, **{name: STEPS[name].standard}), declared=ELKI)
    unanswered = (structs.replace(case, expect=None) for case in fixtures(400))
    assert any(changed.run(case).result.is_failure for case in unanswered)


def test_if_every_row_is_lone_there_is_no_centre():
    model = MeanShift(1, profile=Profile(flat=ELKI)).fit([[0], [5]])
    assert (model.cluster_centers_.shape, [*model.labels_]) == ((0, 1), [-1, -1])
    assert [*model.predict([[0]])] == [-1]


@pytest.mark.parametrize("name", MIXES)
def test_the_fast_rules_give_what_the_literal_ones_do(name):
    # Sums of whole numbers are exact, so both forms give the same bits.
    points = np.random.default_rng(0).integers(0, 40, (180, 2)).astype(float)
    literal, fast = (
        rules(5, cluster_all=False, choices=MIXES[name]).fit(points)
        for rules in (ChosenRules, FastRules)
    )
    assert np.array_equal(literal.centers, fast.centers)
    assert np.array_equal(literal.labels, fast.labels)
    assert np.array_equal(literal.climbs.moves, fast.climbs.moves)
    estimates = {
        rules(choices=MIXES[name]).estimate(points)
        for rules in (ChosenEstimateRules, FastEstimateRules)
    }
    assert len(estimates) == 1
