"""Exact k-means and its fixtures, against the oracle, scikit-learn and values worked out apart."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from conformance.authoring.cases.kmeans.shorthand import fit, grouped, portable, sample
from conformance.authoring.samples import column
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from meanshift_conformance.algorithms.kmeans.clauses import PROFILES
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import FIXTURES, read_case, read_cases

pytestmark = pytest.mark.filterwarnings("ignore")

ABOUT = "test/generated", "KM-UPDATE", "A generated input."


def seeded(examples):
    health = list(HealthCheck)
    options = {"derandomize": True, "deadline": None, "database": None}
    return settings(max_examples=examples, suppress_health_check=health, **options)


@st.composite
def fits(draw, unique=False):
    width, divisor = draw(st.integers(1, 3)), draw(st.sampled_from([1, 4, 10, 1000]))
    row = st.lists(st.integers(-20, 20).map(lambda x: x / divisor), min_size=width, max_size=width)
    X = draw(st.lists(row, min_size=4, max_size=10, unique_by=tuple if unique else None))
    init = X[: draw(st.integers(1, 4))] if unique else draw(st.lists(row, min_size=1, max_size=4))
    optional = {
        "max_iter": st.integers(1, 3),
        "tol": st.sampled_from([0.01, 0.25, 1, 4]),
        "predict": st.lists(row, min_size=1, max_size=3),
    }
    return X, init, draw(st.fixed_dictionaries({}, optional=optional))


def assert_passes(backend, profile, make):
    cases = None
    with suppress(Undecided):
        cases = make(profiles=[profile])
    assume(cases)
    result = Runner.of(PythonBackend(load(backend, profile)), profile).run(cases[0]).result
    assert result.verdict == "pass", result


@seeded(120)
@given(fits(), st.sampled_from(PROFILES))
def test_the_oracle_agrees_from_given_centres(drawn, profile):
    X, init, options = drawn
    assert_passes("reference", profile, lambda **only: fit(*ABOUT, X, init, **options, **only))


@seeded(60)
@given(fits(), st.sampled_from(PROFILES), st.integers(0, 2**53 - 1), st.integers(1, 3))
def test_the_oracle_agrees_on_seeded_runs(drawn, profile, seed, runs):
    X, init, options = drawn
    options |= {"random_state": seed, "n_init": runs}
    assert_passes(
        "reference", profile, lambda **only: portable(*ABOUT, X, len(init), **options, **only)
    )


@seeded(60)
@given(fits(unique=True))
def test_scikit_learn_agrees_from_distinct_rows(drawn):
    X, init, options = drawn
    assert_passes("sklearn", "sklearn", lambda **only: fit(*ABOUT, X, init, **options, **only))


class NormIdentity:
    """Right in its logic, but as careless as the `core` tier allows, and in `dtype` throughout."""

    def __init__(self, n_clusters, init, max_iter=300, tol=1e-4):
        self.init, self.max_iter, self.tol = init.astype(self.dtype), max_iter, tol

    def squares(self, X):
        centers = self.cluster_centers_
        return (X * X).sum(1)[:, None] - 2 * X @ centers.T + (centers * centers).sum(1)

    def predict(self, X):
        return self.squares(X.astype(self.dtype)).argmin(1)

    def fit(self, X):
        X, self.cluster_centers_, self.n_iter_ = X.astype(self.dtype), self.init, 0
        tolerance, shift = self.tol * ((X * X).mean(0) - X.mean(0) ** 2).mean(), np.inf
        while self.n_iter_ < self.max_iter and shift > tolerance:
            labels, moved = self.predict(X), self.cluster_centers_.copy()
            far = iter(np.argsort(-self.squares(X).min(1), kind="stable"))
            for number, center in enumerate(moved):
                rows = X[labels == number]
                center[:] = center + (rows - center).mean(0) if len(rows) else X[next(far)]
            shift = np.square(moved - self.cluster_centers_).sum()
            self.cluster_centers_, self.n_iter_ = moved, self.n_iter_ + 1
        self.labels_, self.inertia_ = self.predict(X), self.squares(X).min(1).sum()


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_the_norm_identity_passes_the_core_tier_and_not_the_other(precision):
    members = {"__name__": "careless", "KMeans": type("K", (NormIdentity,), {"dtype": precision})}
    runner = Runner.of(PythonBackend(Library(members)), "standard", precision)
    verdicts = {"core": {}, "robust": {}}
    for case in read_cases([FIXTURES / "kmeans"]):
        expected = case.expectation("standard") if "standard" in case.profiles else None
        if expected and expected.output and expected.holds_at(precision) and "init" in case.input:
            verdicts[case.tier][case.id] = runner.run(case).result.verdict
    assert [id for id, v in verdicts["core"].items() if v not in ("pass", "unsupported")] == []
    assert list(verdicts["core"].values()).count("pass") > 150
    assert "fail" in verdicts["robust"].values() or precision == "float32"


@pytest.mark.parametrize(
    "make",
    [
        lambda: fit(*ABOUT, column(0.1, 0.2, 0.3), column(0.1, 0.3)),
        lambda: fit(*ABOUT, column(0, 1, 2, 5, 9), column(0, 2)),  # centring would round
        lambda: fit(*ABOUT, column(0.1, 0.3), column(0.1), tol=1),
        lambda: fit(*ABOUT, column(0.1, 0.3, 0.5), column(0.3, 9), max_iter=1),
        lambda: grouped(*ABOUT, column(0, 2, 3, 5), [0, 0, 1, 1], n_init=10),
        lambda: sample(*ABOUT, column(0, 1, 3), 2, "centers", 9, n_init=2),
    ],
    ids=["nearest", "mean", "stop", "farthest", "groups", "best run"],
)
def test_an_undecided_input_is_not_admitted(make):
    with pytest.raises(Undecided):
        make()


def expected(name, profile="standard"):
    return read_case(FIXTURES / "kmeans" / f"{name}.json").expectation(profile).output


@pytest.mark.parametrize(
    ("name", "profile", "stated"),
    [
        ("km-input-repeated", "standard", {"inertia": 0}),
        ("km-types", "standard", {"unordered_centers": [[252.5]]}),
        ("km-range", "standard", {"centers": [[4000000001], [4000000007]], "inertia": 4}),
        ("km-init", "standard", {"centers": [[10.5], [0.5]]}),
        ("km-draw-one-run", "standard", {"labels": [1, 1, 1, 2, 0, 2, 0, 2], "inertia": 69}),
        ("km-draw-ten-runs", "standard", {"inertia": 179 / 3, "n_iter": 4}),
        ("km-draw-seed-zero", "sklearn", {"labels": [1, 1, 1, 2, 2, 2, 0, 0], "inertia": 65}),
        ("km-assign", "standard", {"centers": [[0.5], [2]]}),
        ("km-update", "standard", {"unordered_centers": [[1]]}),
        ("km-empty", "standard", {"centers": [[3], [9], [2]]}),
        ("km-empty", "rustyml", {"centers": [[3], [9], [9]]}),
        ("km-empty-in-sklearn", "sklearn", {"unordered_centers": [[0.5], [2], [9]]}),
        ("km-stop", "standard", {"centers": [[1]], "n_iter": 1}),
        ("km-tol", "standard", {"centers": [[0], [7]]}),
        ("km-limit", "standard", {"centers": [[0], [7]]}),
        ("km-finish", "standard", {"labels": [0, 0, 0, 1, 1]}),
        ("km-inertia", "standard", {"inertia": 58}),
        ("km-iterations", "standard", {"centers": [[5 / 3], [11.5]], "n_iter": 3}),
        ("km-predict", "standard", {"predicted": [0, 1]}),
    ],
)
def test_an_example_gives_what_the_page_states(name, profile, stated):
    assert expected(f"example/{name}", profile).items() >= stated.items()


def test_the_best_of_two_runs_has_the_chance_that_the_page_states():
    worse = {"inertia": 16, "probability": float(Fraction(81, 2500))}
    assert expected("example/km-restarts")["outcomes"][1] == worse


@pytest.mark.parametrize(
    ("name", "centers", "partition", "inertia"),
    [
        ("labels-after-empty-cluster", None, None, None),
        ("centre-outside-data", None, None, None),
        ("more-clusters-than-distinct-rows", None, [0, 1, 0, 2, 1, 2, 0, 1], 0),
        ("inertia-after-one-iteration", [[0], [7]], [0, 0, 0, 1, 1], 58),
        ("uint8-input", [[1.5, 252.5], [252.5, 3.5]], [0, 0, 1, 1], 42),
        ("far-from-origin", [[4000000001], [4000000007]], [0, 0, 0, 1, 1, 1], 4),
        ("constant-data", [[2.5, -4]] * 2, [0] * 6, 0),
        ("more-columns-than-rows", None, [0, 1, 2], 0),
        ("inertia-tight-clusters", [[-(2**28)], [2**28]], [0, 0, 1, 1], 1),
    ],
)
def test_a_reported_input_has_its_right_answer(name, centers, partition, inertia):
    case = read_case(FIXTURES / "kmeans" / "reported" / f"km-{name}.json")
    backend, X = PythonBackend(load("reference", "standard")), np.array(case.input["X"])
    output = backend.ask("kmeans", case.input | {"predict": X.tolist()}, 30).output
    assert len(output["centers"]) == case.input["n_clusters"]
    assert output["labels"] == output["predicted"]
    assert ((X.min(0) <= output["centers"]) & (output["centers"] <= X.max(0))).all()
    assert centers in (None, output["centers"])
    assert partition is None or adjusted_rand_score(partition, output["labels"]) == 1
    assert inertia is None or inertia == output["inertia"] == case.expect.output["inertia"]
