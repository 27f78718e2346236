"""Any mix of choices is inferred, followed by the oracle, and told from its neighbours."""

import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import hypothesis
import pytest

from meanshift_conformance.algorithms.kmeans import ALGORITHM
from meanshift_conformance.algorithms.kmeans.strategies import fits
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.judging.answers import LEFT_OPEN
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases, size
from meanshift_reference.choices.kmeans import PROFILES, KMeansChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import spelt, steps

pytestmark = pytest.mark.filterwarnings("ignore")

STEPS = steps(KMeansChoices)
NUMBERS = {
    "rows_per_center": (0, 0, 256),
    "greedy_draws": (0, 2, 3),
    "default_tol": (1e-4, 1e-6, 2.5e-3),
    "default_max_iter": (300, 10, 25, 100),
}
FAR_ROWS = ("farthest", "same-farthest", "farthest-leaves")
OPTIONS = ("max_iter", "tol", "n_init", "init", "random_state", "sample_weight", "dtype", "predict")


def mix(seed):
    draw = random.Random(seed)
    return KMeansChoices(**{n: draw.choice(NUMBERS.get(n, s.options)) for n, s in STEPS.items()})


def idle(choices):
    """The steps that change no result under the other choices."""
    names = set() if choices.seeding == "greedy" else {"greedy_draws"}
    if choices.tolerance == "none":
        names |= {"shift", "default_tol", "allows_zero_tol"}
        names |= set() if choices.stops_on_labels else {"counts_stopping_pass"}
        if not (choices.stops_on_labels and choices.empty in FAR_ROWS):
            names.add("last_update")
    elif choices.empty not in FAR_ROWS:
        names.add("stops_on_labels")
    return names


def oracle(choices, judged_under=None, name="reference"):
    backend = PythonBackend(load(name, Profile("mix", kmeans=choices)))
    return Runner(backend, Profile("judged", kmeans=judged_under or choices))


class Library:
    """A backend for the probes, with some options hidden."""

    def __init__(self, runner, hidden=(), precision="float64"):
        self.backend, self.hidden, self.precision = runner.backend, set(hidden), precision

    def offers(self, operation, *options):
        return not self.hidden & set(options)

    def precision_of(self, operation):
        return self.precision

    def ask(self, operation, **given):
        assert self.offers(operation, *given)
        return self.backend.ask(operation, given).output


def probed(choices, hidden=(), name="reference", precision="float64"):
    hidden = [*hidden, *["tol"] * (choices.tolerance == "none")]
    return ALGORITHM.probe(Library(oracle(choices, name=name), hidden, precision))


def misread(choices, found):
    return {n: v for n, v in found.items() if v != getattr(choices, n) and n not in idle(choices)}


@cache
def fixtures():
    """Smallest first."""
    cases = (c for c in bundled_cases() if c.operation == "kmeans" and not c.is_essential)
    return sorted(cases, key=size)


@cache
def small_fixtures():
    return [c for c in fixtures() if len(c.input["X"]) < 30 and not (c.again or c.random_states)]


@pytest.mark.parametrize("choices", [*PROFILES.values(), *map(mix, range(6))])
def test_a_mix_is_inferred(choices):
    found = probed(choices)
    assert misread(choices, found) == {}
    assert STEPS.keys() - found.keys() - idle(choices) <= unreadable(choices)


def unreadable(choices):
    """A sample of the rows hides a long run, and a random rule the steps that show through it."""
    is_fixed = choices.tolerance == "none" and not choices.stops_on_labels
    names = {"default_max_iter"} if choices.rows_per_center else set()
    return names | ({"stops_on_labels"} if is_fixed else set())


@pytest.mark.parametrize("hidden", [["init"], ["max_iter"], ["tol"], ["init", "tol", "max_iter"]])
def test_a_library_with_fewer_options_is_not_misread(hidden):
    choices = KMeansChoices(
        tie="highest", tolerance="squared-distance", default_tol=1e-6, labels="last-pass"
    )
    found = probed(choices, hidden)
    assert misread(choices, found) == {}
    assert {"tie", "seeding"} <= found.keys()
    assert len(hidden) > 1 or {"tolerance", "default_tol", "labels"} <= found.keys()


def test_float32_is_read_too():
    found = probed(PROFILES["rustyml"], name="variant:kmeans-float32", precision="float32")
    assert KMeansChoices(**found) == PROFILES["rustyml"]


@pytest.mark.parametrize(
    "mistake",
    [
        *("weights-not-squared", "weights-squared-twice", "empty-to-origin", "shift-not-squared"),
        *("sample-variance", "summed-variance", "tol-ignored", "ten-passes", "one-pass-more"),
        *("last-pass-uncounted", "last-block-dropped", "float32-centres", "means-ignore-weights"),
        *("init-ignored", "reseeding-is-no-shift"),
    ],
)
def test_a_bug_is_no_choice(mistake):
    standard = KMeansChoices()
    assert misread(standard, probed(standard, name=f"mistake:kmeans-{mistake}")) == {}


@pytest.mark.parametrize("seed", range(6))
def test_the_oracle_passes_under_its_mix(seed):
    runner = oracle(mix(seed))
    results = [runner.run(case).result for case in small_fixtures()[seed::6]]
    assert [result.case for result in results if result.is_failure] == []
    assert sum(result.verdict == "pass" for result in results) > 0.6 * len(results)


@pytest.mark.parametrize("seed", range(6))
def test_the_oracle_passes_generated_inputs_under_its_mix(seed):
    runner = oracle(mix(seed))
    about = {"format": 2, "id": "x", "operation": "kmeans", "tier": "robust", "exposes": ""}

    @hypothesis.settings(max_examples=15, derandomize=True, deadline=None, database=None)
    @hypothesis.given(fits(["n_clusters", "stream", *OPTIONS], runner.profile, "float64"))
    def check(given):
        case = Case(**about, clauses=["KM-UPDATE"], profiles=["standard"], input=given)
        assert not runner.run(case).result.is_failure

    check()


def flips(choices):
    """Each single change that is more than a licence: to use a sample, float32 or its own rule."""
    for name, step in STEPS.items():
        is_open = getattr(choices, name) in ("own", "split") or name in idle(choices)
        if not is_open and not (
            name in ("keeps_float32", "rows_per_center") and getattr(choices, name)
        ):
            others = {*NUMBERS.get(name, step.options)} - {getattr(choices, name)}
            yield from ((name, other) for other in sorted(others))


def is_caught(choices, name, value):
    runner, clause = oracle(replace(choices, **{name: value}), choices), STEPS[name].clause
    cases = [case for case in fixtures() if not case.again]
    likeliest = sorted(cases, key=lambda c: clause not in c.clauses)
    if name == "rows_per_center":
        likeliest = [case for case in likeliest if len(case.input["X"]) > value]
    return any(runner.run(case).result.is_failure for case in likeliest)


@pytest.mark.parametrize("choices", [KMeansChoices(), mix(0)])
def test_any_one_flip_is_caught(choices):
    assert [flip for flip in flips(choices) if not is_caught(choices, *flip)] == []


def test_a_private_choice_leaves_its_cases_open_and_no_others():
    runner = oracle(KMeansChoices(seeding="own", empty="split"))
    named = {case.id.removeprefix("kmeans/"): case for case in fixtures()}
    for name in "example/km-empty", "example/km-seeding", "example/km-draw", "seeded/defaults-0":
        result = runner.run(named[name]).result
        assert result.verdict == "inconclusive"
        assert LEFT_OPEN in [comparison.summary for comparison in result.comparisons]
    assert runner.run(named["example/km-tol"]).result.verdict == "pass"


def test_a_library_with_only_n_clusters_has_100_exact_cases_whatever_its_seeding():
    choices = KMeansChoices(seeding="own", empty="own", tolerance="none", default_max_iter=10)
    bare = [c for c in fixtures() if c.input.keys() == {"X", "n_clusters"} and c.expect]
    expected = [ALGORITHM.expect(case, choices) for case in bare if len(case.input["X"]) < 99]
    assert sum("unordered_centers" in ((one and one.output) or {}) for one in expected) >= 100


def test_the_page_names_each_choice_with_its_options():
    page = (Path(__file__).parents[3] / "docs/spec/kmeans.md").read_text("utf-8")
    sections = dict(re.findall(r"\{#(KM-[A-Z-]+)\}(.*?)(?=\n##)", page, re.S))
    for name, step in STEPS.items():
        rows = re.findall(rf"^ *\| `{name} = (.+?)`(.*?) \| \w", sections[step.clause], re.M)
        assert [value for value, mark in rows if "standard" in mark] == [spelt(step.standard)]
        assert {value for value, _ in rows} >= set(map(spelt, step.options))
        assert not step.options or len(rows) == len(step.options)
        for profile, choices in PROFILES.items():
            if (value := getattr(choices, name)) != step.standard:
                assert profile in dict(rows)[spelt(value)]
