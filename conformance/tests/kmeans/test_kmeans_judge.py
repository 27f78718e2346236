"""The judge accepts what is right and names what is wrong, for each kind of case."""

import math
import re
from pathlib import Path

import hypothesis
import pytest

from meanshift_conformance.algorithms.kmeans import mistakes, variants
from meanshift_conformance.algorithms.kmeans.clauses import CLAUSES, PROFILES
from meanshift_conformance.algorithms.kmeans.strategies import fits
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.cases import Case, Expectation
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging import sampling
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.running.runner import Runner
from meanshift_reference.choices.profile import load_profile

DOCS = Path(__file__).parents[3] / "docs"
BOUNDS = {"float64": {"centers": 1e-13, "inertia": 1e-11}}
FIVE = {"X": [[0], [2], [3], [10], [13]], "n_clusters": 2}
STEP = FIVE | {"init": [[0], [3]], "max_iter": 1, "predict": [[4]]}
RIGHT = {"centers": [[0], [7]], "labels": [0, 0, 0, 1, 1], "inertia": 58, "n_iter": 1}
RIGHT |= {"predicted": [1]}
# Too many rows for every start to be tried.
LINE = {"X": [[x] for x in (0, 1, 2, 3, 4, 5, 20, 21, 22, 23, 24, 25)], "n_clusters": 2}
SPLIT = {"centers": [[2.5], [22.5]], "labels": [0] * 6 + [1] * 6, "inertia": 35, "n_iter": 2}


def case_of(given, expected=None, clause="KM-UPDATE", **more):
    expect = None if expected is None else Expectation(expected, BOUNDS)
    common = {"format": 1, "id": "x", "operation": "kmeans", "tier": "robust", "exposes": ""}
    return Case(
        **common, clauses=[clause], profiles=[*PROFILES], input=given, expect=expect, **more
    )


def outcome(comparisons):
    """The first rule that is broken, or else the verdict. A law may be broken too."""
    rules = (c.clause for c in comparisons if c.verdict == "fail" and c.area != "essentials")
    return next(rules, verdict_of(comparisons))


def judged(case, output, profile="standard"):
    answer = Answer(error="refused") if output is None else Answer(output)
    return outcome(judge(case, [answer], profile, "float64"))


def runner(backend, profile="standard"):
    return Runner.of(PythonBackend(load(backend, profile)))


def run(backend, case, profile="standard"):
    return outcome(runner(backend, profile).run(case).result.comparisons)


def test_the_page_and_the_catalogue_have_every_clause():
    page = (DOCS / "spec/kmeans.md").read_text("utf-8")
    assert re.findall(r"\{#(KM-[A-Z-]+)\}", page) == list(CLAUSES["kmeans"])
    assert {mistake.clause for mistake in mistakes.CATALOGUE.values()} >= set(CLAUSES["kmeans"])


@pytest.mark.parametrize("expected", [RIGHT, {"centers": RIGHT["centers"]}, None])
@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "pass"),
        ({"n_iter": None, "inertia": None}, "pass"),
        ({"centers": [[0], [7 + 1e-11]], "inertia": None}, "KM-UPDATE"),
        ({"centers": [[7], [0]], "labels": [1, 1, 1, 0, 0], "predicted": [0]}, "KM-UPDATE"),
        ({"centers": [[0]]}, "KM-EMPTY"),
        ({"centers": [[0], ["NaN"]]}, "KM-EMPTY"),
        ({"labels": [0, 1, 1, 1, 1]}, "KM-FINISH"),
        ({"labels": [0, 0, 0, 1, -1]}, "KM-FINISH"),
        ({"labels": [0, 0, 0, 1, 2**70]}, "KM-FINISH"),
        ({"labels": [0]}, "error"),
        ({"inertia": 58.000001}, "KM-INERTIA"),
        ({"inertia": "NaN"}, "KM-INERTIA"),
        ({"n_iter": 0}, "KM-ITERATIONS"),
        ({"predicted": [0]}, "KM-PREDICT"),
    ],
)
def test_from_given_centres(expected, change, verdict):
    assert judged(case_of(STEP, expected), RIGHT | change) == verdict


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    ("given", "expected", "change", "verdict"),
    [
        ({}, {}, {}, "pass"),
        ({}, {"unordered_centers": [[22.5], [2.5]], "inertia": 35}, {}, "pass"),
        ({}, {"unordered_centers": [[22.5], [2.6]]}, {}, "KM-UPDATE"),
        ({}, {"inertia": 34}, {"inertia": None}, "KM-UPDATE"),
        ({}, {}, {"centers": [[2.5], [26]]}, "KM-UPDATE"),
        ({}, {}, {"centers": [[2.5], [22.7]], "inertia": None}, "KM-UPDATE"),
        ({"max_iter": 2}, {}, {"centers": [[2.5], [22.7]], "inertia": None}, "pass"),
        (
            {},
            {"settles": True},
            {"centers": [[2.7], [22.5]], "inertia": None, "n_iter": None},
            "KM-UPDATE",
        ),
        ({}, {}, {"n_iter": 301}, "KM-LIMIT"),
    ],
)
def test_any_correct_run(profile, given, expected, change, verdict):
    assert judged(case_of(LINE | given, expected), SPLIT | change, profile) == verdict


def test_with_few_starts_the_answer_must_come_from_one():
    case = case_of(FIVE | {"max_iter": 1})
    assert judged(case, RIGHT) == "pass"
    assert judged(case, RIGHT | {"centers": [[0], [7.5]], "inertia": None}) == "KM-UPDATE"


def test_a_tie_may_go_either_way_only_if_it_rounds():
    for rows, verdict in ([0, 1, 2], "KM-UPDATE"), ([0.1, 0.2, 0.3], "pass"):
        low, middle, high = rows
        given = {"X": [[x] for x in rows], "n_clusters": 2, "init": [[low], [high]]}
        lower = {"centers": [[(low + middle) / 2], [high]], "labels": [0, 0, 1]}
        upper = {"centers": [[low], [(middle + high) / 2]], "labels": [0, 1, 1]}
        assert (judged(case_of(given), lower), judged(case_of(given), upper)) == ("pass", verdict)


def test_only_sklearn_leaves_the_order_of_empty_clusters_open():
    given = {"X": [[0], [1], [2], [9]], "n_clusters": 3, "init": [[0], [50], [60]], "max_iter": 1}
    swapped = {"centers": [[0.5], [2], [9]], "labels": [0, 0, 1, 2]}
    assert judged(case_of(given), swapped, "sklearn") == "pass"
    assert judged(case_of(given | {"stream": "splitmix64"}), swapped, "sklearn") == "KM-EMPTY"
    assert (
        judged(case_of(given), {"centers": [[3], [2], [9]], "labels": [1, 1, 1, 2]}) == "KM-EMPTY"
    )


def test_refusals_with_no_expected_value():
    assert judged(case_of(STEP), None) == "KM-INPUT"
    assert judged(case_of(STEP | {"tol": 0}), None) == "pass"
    assert judged(case_of(STEP | {"tol": 0}), RIGHT) == "KM-PARAMS"
    assert judged(case_of({"X": [[0], [1e200]], "n_clusters": 1}), None) == "inconclusive"


def test_too_many_branches_are_inconclusive():
    rows = [[0.1, y / 10] for y in range(30)]
    given = {"X": rows, "n_clusters": 2, "init": [[0, 0], [0.2, 0]], "max_iter": 1}
    answer = {"centers": [[0.1, 0.0123], [0.1, 0.0123]], "labels": [0] * 30}
    assert judged(case_of(given), answer) == "inconclusive"


@pytest.mark.parametrize(
    ("mistake", "given", "clause"),
    [
        ("tol-ignored", {"init": [[0], [3]], "tol": 1}, "KM-STOP"),
        ("last-update-discarded", {"init": [[0], [3]], "tol": 1}, "KM-FINISH"),
        ("empty-stays", {"init": [[0], [-9]]}, "KM-EMPTY"),
        ("restart-tie-to-last", {"random_state": 42, "n_init": 3}, "KM-RESTARTS"),
        ("unmixed-restart-seeds", {"random_state": 42, "n_init": 1}, "KM-DRAW"),
    ],
)
def test_following_a_run_names_the_clause(mistake, given, clause):
    case = case_of(FIVE | given | {"stream": "splitmix64"})
    assert (run("reference", case), run(f"mistake:kmeans-{mistake}", case)) == ("pass", clause)


def test_the_global_seed_reaches_the_library():
    given = LINE | {"n_clusters": 5, "n_init": 1, "global_seed": 7, "stream": "splitmix64"}
    assert run("reference", case_of(given)) == "pass"
    assert run("mistake:kmeans-global-seed-ignored", case_of(given)).startswith("KM-")


def rectangle(n_init, chance):
    """The example of KM-RESTARTS: a run ends at 16 if its second centre is the near corner."""
    given = {"X": [[0, 0], [0, 3], [4, 0], [4, 3]], "n_clusters": 2, "n_init": n_init}
    outcomes = [{"inertia": 16, "probability": chance}, {"inertia": 9, "probability": 1 - chance}]
    return case_of(given, {"outcomes": outcomes}, "KM-SEEDING", random_states=300)


@pytest.mark.parametrize(
    ("backend", "profile", "case", "verdict"),
    [
        ("reference", "standard", rectangle(1, 9 / 50), "pass"),
        ("reference", "sklearn", rectangle(1, 81 / 2500), "pass"),
        ("variant:kmeans-rejection-draws", "standard", rectangle(2, 81 / 2500), "pass"),
        ("mistake:kmeans-greedy-seeding", "standard", rectangle(1, 9 / 50), "KM-SEEDING"),
        ("mistake:kmeans-restarts-alike", "standard", rectangle(2, 81 / 2500), "KM-SEEDING"),
        ("reference", "standard", rectangle(1, 0), "KM-SEEDING"),
    ],
)
def test_samples(backend, profile, case, verdict):
    assert run(backend, case, profile) == verdict


@pytest.mark.parametrize("chances", [(0.5, 0.25, 0.25), (0.9, 0.09, 0.01)])
def test_the_exact_false_alarm_rate_is_within_the_stated_one(chances):
    draws, alarms = 40, 0
    for a in range(draws + 1):
        for b in range(draws + 1 - a):
            counts = a, b, draws - a - b
            if sampling.greatest_surprise(counts, chances):
                ways = math.comb(draws, a) * math.comb(draws - a, b)
                alarms += ways * math.prod(map(pow, chances, counts))
    assert sampling.FALSE_ALARM / 100 < alarms <= sampling.FALSE_ALARM


@pytest.mark.parametrize("profile", PROFILES)
def test_no_correct_variant_fails_a_generated_input(profile):
    runners = [
        runner(name, profile)
        for name in ("reference", *map("variant:{}".format, variants.CATALOGUE))
    ]
    options = ["n_clusters", "max_iter", "tol", "n_init", "init", "random_state", "stream"]

    @hypothesis.settings(max_examples=8, derandomize=True, deadline=None, database=None)
    @hypothesis.given(fits(options, load_profile(profile), "float32"))
    def check(given):
        for one in runners:
            result = one.run(case_of(given)).result
            assert not result.is_failure
            verdicts.append(result.verdict)

    verdicts = []
    check()
    assert verdicts.count("pass") > len(verdicts) / 2


@pytest.mark.parametrize("mistake", mistakes.CATALOGUE.values(), ids=mistakes.CATALOGUE)
def test_every_mistake_answers(mistake):
    backend = runner(f"mistake:{mistake.id}", mistake.profile).backend
    for given in {"random_state": 1, "n_init": 2}, {"init": [[0], [50], [0]], "reload": True}:
        answer = backend.ask("kmeans", FIVE | {"n_clusters": 3, "predict": [[1]]} | given)
        assert len(answer.output["centers"]) == 3
