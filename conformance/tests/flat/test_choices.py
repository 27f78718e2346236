"""Under any mix of choices, the oracle, the exact code, the judge and the probes agree."""

import re
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from conformance.tests.flat.mixes import STEPS, Bare, mix, options, runner
from msgspec import structs

from meanshift_conformance.algorithms.flat import ALGORITHM
from meanshift_conformance.algorithms.flat.mistakes import CATALOGUE
from meanshift_conformance.algorithms.flat.variants import Float32
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.running.suite import algorithm_of, bundled_cases, size
from meanshift_reference import MeanShift
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import spelt
from meanshift_reference.fast.flat import FastEstimateRules, FastRules
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.rules import Rules

pytestmark = pytest.mark.filterwarnings("ignore")

# As their sources have it. ELKI's merge radius, 1e-9, is finer than can be measured.
ELKI = FlatChoices(
    lone_row="noise",
    window_edge="open",
    joins_early=True,
    tolerance=1e-10,
    max_iter=1000,
    merge_keeps="first",
    merge_radius=1e-6,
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


@cache
def fixtures(most):
    flat = (c for c in bundled_cases() if algorithm_of(c) == "flat")
    cases = (c for c in flat if c.expect and not c.random_states)
    return sorted((c for c in cases if size(c) < most or "beside-a-pile" in c.id), key=size)


def probed(choices, **options):
    return ALGORITHM.probe(Interview(runner(choices, **options)))


def hidden(choices):
    """The steps that these choices leave with no effect, or none that floats can show."""
    any_order, first = choices.numbering == "any", choices.merge_keeps == "first"
    hides = {
        "lone_row": choices.seeds == "bins",
        "labels": choices.seeds == "bins",
        "zero_estimate": choices.window_edge == "open",
        "rank_ties": first,
        "equal_modes": first or any_order or choices.joins_early,
        "label_ties": any_order or choices.labels == "climb",
        "merge_edge": choices.merge_radius not in (1, 0.5),
    }
    return {name for name, is_hidden in hides.items() if is_hidden}


def allows(choices, name):
    """Whether the choice takes in what the other option does."""
    return getattr(choices, name) == "any" or (name == "keeps_float32" and choices.keeps_float32)


@pytest.mark.parametrize("name", MIXES)
def test_each_choice_is_inferred(name):
    choices = MIXES[name]
    found = probed(choices)
    assert found == {step: getattr(choices, step) for step in found}
    assert STEPS.keys() - found.keys() <= hidden(choices)


@pytest.mark.parametrize("narrow", [{}, {"mixins": [Float32], "precision": "float32"}])
def test_centres_and_labels_alone_show_the_choices(narrow):
    choices = replace(MIXES["mix-4"], tolerance=2.5e-5, tolerance_unit="absolute")
    found = probed(choices, backend=Bare, **narrow)
    assert found == {step: getattr(choices, step) for step in found}
    assert {"tolerance", "makes_last_move", "merge_radius", "labels", "quantile"} <= found.keys()


def test_given_seeds_show_a_small_radius_where_grid_seeds_cannot():
    assert probed(replace(MLPACK, merge_radius=0.1))["merge_radius"] == 0.1


class ConstantRadius(Rules):
    def suppresses(self, squared):
        return squared <= 0.1**2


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
        (CATALOGUE["k-rounded-up"].mixin, "quantile"),
        (CATALOGUE["rank-ties-ascending"].mixin, "rank_ties"),
        (CATALOGUE["n-iter-one-more"].mixin, "counts_last_move"),
    ],
)
def test_a_bug_is_not_taken_for_a_choice(mixin, step):
    assert step not in probed(FlatChoices(), mixins=[mixin])


# The matrix puts every case to the two real libraries, under these choices.
@pytest.mark.parametrize(("name", "every"), [("elki", 3), ("mlpack", 3), ("mix-2", 1)])
def test_a_library_passes_under_its_own_choices_by_both_judges(name, every):
    own = runner(MIXES[name])
    trials = [own.run(case) for case in fixtures(130)[::every]]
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


@pytest.mark.parametrize("choices", [FlatChoices(), MIXES["mix-2"]])
def test_a_change_of_any_choice_fails_a_fixture(choices):
    def is_caught(name):
        other = next(value for value in options(name) if value != getattr(choices, name))
        changed = runner(replace(choices, **{name: other}), declared=choices)
        cases = sorted(fixtures(400), key=lambda case: STEPS[name].clause not in case.clauses)
        return any(changed.run(case).result.is_failure for case in cases)

    shown = [name for name in STEPS if name not in hidden(choices) and not allows(choices, name)]
    assert [name for name in shown if not is_caught(name)] == []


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
        rules(5, cluster_all=False, choices=MIXES[name]).fit(points) for rules in (Rules, FastRules)
    )
    assert np.array_equal(literal.centers, fast.centers)
    assert np.array_equal(literal.labels, fast.labels)
    assert np.array_equal(literal.climbs.moves, fast.climbs.moves)
    estimates = {
        rules(choices=MIXES[name]).estimate(points) for rules in (EstimateRules, FastEstimateRules)
    }
    assert len(estimates) == 1


def test_the_specification_names_each_choice_and_its_options():
    rows = {}
    for page in "flat", "bandwidth":
        text = (Path(__file__).parents[3] / f"docs/spec/{page}.md").read_text("utf-8")
        for line in text.partition("## Choices")[2].partition("\n#")[0].splitlines():
            if line.startswith("| `"):
                name, *cells = line.strip("| ").split(" | ")
                rows[name.strip("`")] = cells
    assert rows.keys() == STEPS.keys()
    for name, (clause, standard, effect) in rows.items():
        step = STEPS[name]
        assert (f"[{step.clause}]" in clause, standard) == (True, f"`{spelt(step.standard)}`")
        others = {spelt(option) for option in step.options if option != step.standard}
        assert others <= set(re.findall("`(.*?)`", effect))
        assert step.options or step.allowed in effect.lower()
