"""Any mix of choices is inferred, followed by the oracle, and told from its neighbours."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from conformance.tests.kmeans.mixes import FAR_ROWS, GENERATED, RARE, Mix, fixtures

from meanshift_conformance.algorithms.kmeans.probing.empties import empty_cluster, unchanged_labels
from meanshift_conformance.algorithms.kmeans.probing.seeding import kind_of_start
from meanshift_conformance.algorithms.kmeans.probing.subject import KMeansSubject
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.diagnosis.mistakes import name_mistakes
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.judging.answers import LEFT_OPEN
from meanshift_conformance.judging.expecting import expectation_of
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference import KMeans
from meanshift_reference.choices.kmeans import PROFILES, KMeansChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.kmeans.rules import Rules

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

RIGHT = set(), set()  # nothing misread, and nothing unread
BARE = frozenset({"init", "random_state", "max_iter", "tol", "n_init", "sample_weight", "dtype"})
BARE |= {"predict", "n_iter"}
M_K_MEANS = KMeansChoices(empty="stays", tolerance="distance", **RARE)
probed = cache(Mix.probed)


@cache
def small_fixtures():
    return [c for c in fixtures() if len(c.input["X"]) < 30 and not (c.again or c.random_states)]


@pytest.mark.parametrize("mix", [*map(Mix, PROFILES.values()), *map(Mix.drawn, range(5))])
def test_a_mix_is_inferred(mix):
    assert mix.compare(probed(mix)) == RIGHT


@pytest.mark.parametrize("seed", range(5))
def test_a_mix_passes_under_what_was_inferred(seed):
    mix = Mix.drawn(seed)
    assert mix.accusations(probed(mix), small_fixtures()[seed::8], 12) == []


@pytest.mark.parametrize("seed", range(6))
def test_a_step_that_is_called_idle_changes_no_answer_that_is_judged(seed):
    mix = Mix.drawn(seed)
    true = mix.runner()
    plain = replace(mix, choices=mix.plain(mix.choices), hidden=mix.lacks & {"tol"} | mix.hidden)
    plain, judged = plain.runner(), 0
    for case in small_fixtures()[seed::8]:
        trial, answers = true.run(case), plain.answers(case)
        if trial.result.verdict == "pass" and trial.answers[0].output:
            judged += 1
            assert answers == trial.answers, case.id
    assert judged > 5


@pytest.mark.parametrize("tie", ["lowest", "highest"])
@pytest.mark.parametrize("empty", FAR_ROWS)
def test_far_rows_are_read_from_the_final_centres_alone(empty, tie):
    choices = KMeansChoices(
        empty=empty, tie=tie, tolerance="none", stops_on_labels=True, default_max_iter=10
    )
    subject = KMeansSubject(Interview(Mix(choices, frozenset({"max_iter", "n_iter"})).runner()))
    subject.found = {"tie": tie, "tolerance": "none", "default_max_iter": 10}
    subject.found |= empty_cluster(subject)
    assert subject.found["empty"] == empty
    assert unchanged_labels(subject) == {"stops_on_labels": True, "last_update": "kept"}


@pytest.mark.parametrize("mix", [Mix(M_K_MEANS), Mix.drawn(0, rare=1), Mix.drawn(3, rare=1)])
def test_a_mix_with_the_rare_options_is_inferred_and_passes(mix):
    assert mix.compare(found := mix.probed()) == RIGHT
    assert mix.accusations(found, small_fixtures()[::16], 8) == []


def test_the_old_centre_counts_as_a_row_and_the_inertia_is_the_last_passes():
    model = KMeans(2, 2, init=[[5], [50]], profile=Profile(kmeans=M_K_MEANS))
    model.fit([[0], [0], [3]])
    assert model.cluster_centers_.tolist() == [[1.25], [50]]  # by way of 8/4, to 5/4
    assert model.inertia_ == 4 + 4 + 1


@pytest.mark.parametrize("name", RARE)
@pytest.mark.parametrize("start", [{"init": [[0], [3]]}, {"n_init": 1, "random_state": 0}])
def test_a_followed_run_tells_a_rare_option_from_the_usual_one(name, start):
    given = {"X": [[0], [2], [3], [10], [13]], "n_clusters": 2, "max_iter": 1} | start
    case = Case(**GENERATED, id="followed", input=given)
    both = KMeansChoices(), KMeansChoices(**{name: RARE[name]})
    verdicts = [Mix(own).runner(other).run(case).result.verdict for own in both for other in both]
    assert verdicts == ["pass", "fail", "fail", "pass"]


@pytest.mark.parametrize("name", RARE)
def test_a_rare_option_passes_no_run_that_cannot_be_followed(name):
    given = {"X": [[row**2] for row in range(20)], "n_clusters": 3, "random_state": 0}
    runner = Mix(KMeansChoices(**{name: RARE[name]})).runner()
    assert runner.run(Case(**GENERATED, id="open", input=given)).result.verdict == "inconclusive"


def test_a_last_pass_whose_inertia_overflows_is_inconclusive():
    case = next(c for c in fixtures() if c.id == "kmeans/range/unit-1e160")
    assert Mix(KMeansChoices(**RARE)).runner().run(case).result.verdict == "inconclusive"


def test_unseeded_runs_that_keep_a_trace_of_their_starts_need_not_agree():
    cases = [c for c in fixtures() if re.fullmatch("kmeans/containers/.*-no-seed", c.id)]
    mix = Mix(replace(M_K_MEANS, default_max_iter=2), frozenset({"random_state"}))
    for runner, verdict in (mix.runner(), "inconclusive"), (mix.runner(KMeansChoices()), "fail"):
        assert {runner.run(case).result.verdict for case in cases} - {"pass"} == {verdict}


def test_a_run_that_stops_short_of_the_means_fails_the_essentials_under_its_own_profile():
    runner = Mix(replace(M_K_MEANS, default_max_iter=1)).runner()
    cases = (c for c in bundled_cases() if c.operation == "kmeans" and c.is_essential)
    assert any(found.clause == "ES-MEAN" for c in cases for found in runner.run(c).result.broken)


def test_a_biased_start_is_named_whatever_the_random_stream():
    mix = Mix(KMeansChoices(), oracle="mistake:kmeans-first-row-even")
    runner = mix.runner()
    ask = runner.backend.ask
    runner.backend.ask = lambda name, given, wait=0: ask(
        name, given | {"random_state": given.get("random_state", 0) + 1}
    )
    trial = runner.run(next(c for c in fixtures() if c.id == "kmeans/seeding/order-of-four"))
    assert [mistake.id for mistake in name_mistakes([trial], runner)] == ["kmeans-first-row-even"]


def test_a_library_with_only_n_clusters_is_read():
    choices = KMeansChoices(
        tie="highest",
        empty="from-largest",
        shift="largest",
        tolerance="squared-distance",
        default_tol=1e-6,
        default_max_iter=10,
        labels="last-pass",
    )
    mix = Mix(choices, BARE)
    assert mix.compare(mix.probed()) == RIGHT


def test_restarts_that_cannot_be_turned_off_make_a_uniform_start_private():
    subject = KMeansSubject(
        Interview(Mix(KMeansChoices(seeding="uniform"), BARE, restarts=5).runner())
    )
    assert kind_of_start(subject) == {"seeding": "own"}


def test_a_start_that_is_no_row_leaves_steps_unread_and_is_not_accused(monkeypatch):
    def anywhere(rules, data, stream):
        draw = np.random.default_rng(stream.next_word())
        return draw.uniform(data.low, data.high, (rules.n_clusters, len(data.low)))

    monkeypatch.setattr(Rules, "seeding", anywhere)
    choices = KMeansChoices(
        seeding="own", empty="own", tolerance="none", default_max_iter=3, labels="last-pass"
    )
    mix = Mix(choices, BARE)
    misread, unread = mix.compare(found := mix.probed())
    assert misread == set()
    assert unread >= {"default_max_iter", "tolerance"}
    assert mix.accusations(found, [], 30) == []


def test_float32_is_read_too():
    mix = Mix(PROFILES["rustyml"], oracle="variant:kmeans-float32")
    assert KMeansChoices(**mix.probed()) == PROFILES["rustyml"]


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
    found = Mix(KMeansChoices(), oracle=f"mistake:kmeans-{mistake}").probed()
    assert KMeansChoices(**found) == KMeansChoices()


@pytest.mark.parametrize("mix", [Mix.drawn(3)])
def test_any_one_flip_is_caught(mix):
    assert mix.missed_flips() == []


def test_a_private_choice_leaves_its_cases_open_and_no_others():
    runner = Mix(KMeansChoices(seeding="own", empty="split")).runner()
    named = {case.id.removeprefix("kmeans/"): case for case in fixtures()}
    for name in "example/km-empty", "example/km-seeding", "example/km-draw", "seeded/defaults-0":
        result = runner.run(named[name]).result
        assert result.verdict == "inconclusive"
        assert LEFT_OPEN in [comparison.summary for comparison in result.comparisons]
    assert runner.run(named["example/km-tol"]).result.verdict == "pass"


def test_a_library_with_only_n_clusters_has_100_exact_cases_whatever_its_seeding():
    choices = KMeansChoices(seeding="own", empty="own", tolerance="none", default_max_iter=10)
    runner = Mix(choices, BARE).runner()
    cases = (c for c in fixtures() if len(c.input["X"]) < 99 and not c.random_states)
    passed = [case for case in cases if runner.run(case).result.verdict == "pass"]
    expected = (expectation_of(case, runner.profile).output or {} for case in passed)
    assert sum("unordered_centers" in output for output in expected) >= 100
