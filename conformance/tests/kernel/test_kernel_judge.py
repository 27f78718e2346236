"""The kernel family's rounding-aware judge: keen on wrong variants, and fair to correct ones."""

import json
from importlib.resources import files

import numpy as np
import pytest

from meanshift_conformance.algorithms.kernel import mistakes, variants
from meanshift_conformance.algorithms.kernel.clauses import CLAUSES
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.loading import load, variant_library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.properties import assert_conforms, generated_case
from meanshift_conformance.proving.false_alarms import FalseAlarms
from meanshift_reference import KernelMeanShift, select_bandwidth
from meanshift_reference.kernel.kernels import Gaussian


def column(*values):
    return [[value] for value in values]


def fit(*values, **more):
    return "kernel_mean_shift", {"X": column(*values), "bandwidth": 1} | more


def density(**more):
    given = {"X": [[3, 1], [0, 0], [1, 0.5]], "at": [[0.2, 0.1]], "bandwidth": [4, 2]}
    return "kernel_density", given | more


def select(rule, **more):
    X = [[0, 0], [1, 7], [3, 2], [7, 30], [15, 41], [14, 37], [16, 39], [2, 3], [30, 5]]
    return "select_bandwidth", {"X": X, "rule": rule} | more


BASINS = [0] * 8 + [2.1, 4, 4]
WITNESSES = {
    "profile-as-weights": density(kernel="biweight"),
    "gaussian-without-half": density(),
    "cutoff-ignored": density(cutoff=0.5),
    "cutoff-not-lowered": density(cutoff=2),
    "cap-takes-first-rows": density(max_neighbors=2),
    "adaptive-exponent": density(adaptive=True),
    "adaptive-arithmetic-mean": density(adaptive=True),
    "underflow": density(at=[[1000, 0]]),
    "one-column-constant": density(),
    "gradient-in-bandwidths": density(),
    "bandwidth-is-variance": density(),
    "first-bandwidth-only": density(),
    "population-deviation": density(standardize=True),
    "tol-in-data-units": fit(0, 100, bandwidth=100),
    "squared-shift": fit(0, 1),
    "one-move-more": fit(0, 1, max_iter=1),
    "stops-short": fit(0, 1, max_iter=1),
    "clamped-cap": fit(0, 1, max_neighbors=0),
    "seed-order": fit(0, 10, 10),
    "merges-within-bandwidth": fit(-1.03, 1.03),
    "keeps-ripples": fit(0, 0.7, 1.5, 1.5, kernel="uniform"),
    "always-nearest": fit(*BASINS),
    "always-basin": fit(*BASINS, labeling="nearest"),
    "predicts-nearest": fit(*BASINS, predict=[[2.1]]),
    "hierarchy-of-centers": ("mode_hierarchy", {"X": column(0, 0, 5), "bandwidths": [1, 4]}),
    "accord-mislabels": fit(0.1, 9.3, 10.6),
    "accord-floored-grid": fit(-0.5, 0.7, 20.3),
    "accord-snaps-last": fit(0.83, 6.53, 5.23, 3.13),
    "accord-narrow-window": fit(0.3, 1.7, kernel="uniform"),
    "one-column-silverman": select("silverman"),
    "scott-with-constant": select("scott"),
    "gradient-as-density": select("gradient"),
    "unconverted": select("scott", kernel="biweight"),
    "pooled-scale": select("scott"),
    "score-over-n-squared": select("cross-validation"),
    "one-pilot-stage": select("plug-in"),
    "centered-dot-products": fit(0, 1, 5, 1e9, 1e9 + 0.5, 1e9 + 0.5),
    "keeps-chosen-bandwidth": (
        "kernel_mean_shift",
        {"X": column(0, 40, 900), "fit_first": column(0, 1)},
    ),
    "lone-rows-cover": select("self-coverage"),
    "strict-window": fit(0, 1, kernel="uniform"),
    "saddles-kept": fit(*[-2] * 4, 0, *[2] * 4),
    "axis-probes-only": fit(X=[[-1.3, -1.3]] * 3 + [[0, 0]] + [[1.3, 1.3]] * 3),
}
# It differs from the oracle only on level ground, where rounding may too.
UNDECIDED = {"splits-plateaus": fit(*range(21))}


def verdict(library, operation, given, profile="standard"):
    answer = PythonBackend(library).ask(operation, given)
    return verdict_of(
        judge(generated_case(operation, given, profile), [answer], profile, "float64")
    )


@pytest.mark.parametrize(
    "mistake",
    [
        one
        for one in mistakes.CATALOGUE.values()
        if one.clause in CLAUSES["kernels"] | CLAUSES["bandwidth-rules"]
    ],
    ids=lambda mistake: mistake.id,
)
def test_no_wrong_variant_passes_where_the_oracle_does(mistake):
    name, profile = mistake.id.removeprefix("kernel-"), mistake.profile
    case = *(WITNESSES | UNDECIDED)[name], profile
    assert verdict(load("reference", profile), *case) == "pass"
    expected = "inconclusive" if name in UNDECIDED else "fail"
    assert verdict(variant_library([mistake], profile), *case) == expected


def test_no_correct_variant_is_accused():
    measured = FalseAlarms()
    measured.run(list(variants.CATALOGUE.values()), examples=36, seed=0)
    assert measured.accusations == []
    assert all(tally["pass"] > 0.9 * tally.total() for tally in measured.tallies.values())


def test_a_tie_between_centers_may_go_either_way():
    operation, given = fit(0, 20, labeling="nearest", predict=[[10]])
    for label in 0, 1:
        output = {"centers": [[0], [20]], "labels": [0, 1], "predicted": [label]}
        assert assert_conforms(operation, given, output) == "pass"


def test_a_center_that_is_not_finite_fails_even_in_doubt():
    with pytest.raises(AssertionError, match="not finite"):
        assert_conforms(*fit(-1, 1), {"centers": [[np.nan]], "labels": [0, 0]})


def test_accords_recordings_are_the_mislabelling_variant_and_fail_only_for_it():
    text = (files("meanshift_fixtures") / "data/accord-recorded.json").read_text("utf-8")
    variant = PythonBackend(
        variant_library([mistakes.CATALOGUE["kernel-accord-mislabels"]], "accord")
    )
    verdicts = []
    for case in json.loads(text)["cases"]:
        given = {
            key: case[key] for key in ("X", "kernel", "bandwidth", "max_neighbors") if case[key]
        }
        answer = variant.ask("kernel_mean_shift", given)
        assert answer.output["labels"] == case["labels"]
        found = judge(
            generated_case("kernel_mean_shift", given, "accord"), [answer], "accord", "float64"
        )
        assert {one.clause for one in found if one.is_broken} <= {"KS-BASIN"}
        verdicts.append(verdict_of(found))
    assert sorted(verdicts) == ["fail"] * 7 + ["pass"] * 5


def test_float32_may_give_a_summit_to_either_of_two_equally_high_neighbors():
    X = column(*[-1.2] * 5, -0.6, 0, 0.6, *[1.2] * 5)
    given = {"X": X, "bandwidth": 1.13, "kernel": "uniform"}
    output = {"centers": [[6.6 / 7], [-6.6 / 7]], "labels": [1] * 6 + [0] * 7}
    assert (
        assert_conforms("kernel_mean_shift", given, output, precision="float32") == "inconclusive"
    )


@pytest.mark.parametrize(
    ("fault", "clause"),
    [
        ({"X": []}, "KS-INPUT"),
        ({"X": [[0], [1, 2]]}, "KS-INPUT"),
        ({"max_iter": 0}, "KS-PARAMS"),
        ({"predict": [[0, 0]]}, "KS-PREDICT"),
        ({"predict": [[0]], "skip_fit": True}, "KS-PREDICT"),
    ],
)
def test_invalid_input_must_be_refused_under_its_own_clause(fault, clause):
    given = {"X": [[0], [1]], "bandwidth": 1} | fault
    assert assert_conforms("kernel_mean_shift", given, None) == "pass"
    with pytest.raises(AssertionError, match=clause):
        assert_conforms("kernel_mean_shift", given, {"centers": [[0.5]], "labels": [0, 0]})


def test_the_judge_does_not_follow_a_broken_oracle(monkeypatch):
    monkeypatch.setattr(Gaussian, "weight", lambda self, u: np.exp(-u))
    for case in fit(0, 0, 1.2), density():
        assert verdict(load("reference", "standard"), *case) == "fail"


@pytest.mark.parametrize(
    "case",
    [
        fit(1e6, 1e6 + 1, 1e6 + 1),
        density(X=[[1e7, 0], [1e7 + 1, 1]], at=[[1e7, 0]]),
        select("scott", X=column(1e7, 1e7 + 1, 1e7 + 3)),
    ],
)
def test_a_bound_that_has_outgrown_the_data_gives_no_pass(case):
    output = PythonBackend(load("reference", "standard")).ask(*case).output
    assert assert_conforms(*case, output) == "pass"
    assert assert_conforms(*case, output, precision="float32") == "inconclusive"


@pytest.mark.parametrize(("factor", "expected"), [(1, "pass"), (1.06, "fail")])
def test_a_lone_estimator_has_its_rules_judged(factor, expected):
    class Lone:
        def __init__(self, bandwidth=1.0):
            self.bandwidth = bandwidth

        def fit(self, X):
            h = self.bandwidth
            if h in ("scott", "gradient"):
                h = factor * select_bandwidth(X, h)
            vars(self).update(vars(KernelMeanShift(bandwidth=np.float64(h)).fit(X)))

    library = Library({"__name__": "lone", "KernelMeanShift": Lone})
    assert "rule" in PythonBackend(library).hello.operations["kernel_mean_shift"]
    for more, right in (
        ({"rule": "scott"}, expected),
        ({}, expected),
        ({"rule": "plug-in"}, "unsupported"),
    ):
        assert verdict(library, "kernel_mean_shift", {"X": column(0, 1, 9)} | more) == right


@pytest.mark.parametrize(("origin", "right"), [(1800, "pass"), (100_000, "inconclusive")])
def test_a_wide_bound_passes_only_an_answer_that_is_near(origin, right):
    # Two piles, half a bandwidth apart, have one mode, in the middle.
    given = {"X": column(*[origin] * 20, *[origin + 0.5] * 20), "bandwidth": 1}

    def verdict(center):
        output = {"centers": [[origin + center]], "labels": [0] * 40}
        return assert_conforms("kernel_mean_shift", given, output, precision="float32")

    assert verdict(0.25) == right
    assert verdict(0.375) == "inconclusive"
