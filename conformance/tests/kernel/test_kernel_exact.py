"""The oracle against the high-precision implementation, and that against recorded outputs."""

import json
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest
from conformance.authoring.cases.kernel.shorthand import answered
from hypothesis import HealthCheck, given, settings

from meanshift_conformance.algorithms.kernel.exact.expecting import expectation
from meanshift_conformance.algorithms.kernel.exact.numbers import Numbers
from meanshift_conformance.algorithms.kernel.exact.solve import SOLVERS, STANDARD
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.properties import inputs
from meanshift_conformance.running.runner import Runner


def is_quick(given):
    return len(given["X"]) <= 8 and given.get("rule") != "self-coverage"


def compare_with_oracle(operation, profile, examples):
    """How many generated inputs were decided, and how many were not."""
    runner, tally = Runner.of(PythonBackend(load("reference", profile))), Counter()

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(inputs(operation, SOLVERS[operation][0].__struct_fields__, profile).filter(is_quick))
    def check(drawn):
        try:
            case = answered("generated", operation, "KS-MOVE", "", (profile,), **drawn)
        except Undecided:
            tally["undecided"] += 1
            return
        result = runner.run(case).result
        assert result.verdict == "pass", result
        tally["decided"] += 1

    check()
    return tally


@pytest.mark.parametrize(
    ("operation", "profile", "examples"),
    [
        ("kernel_mean_shift", "standard", 40),
        ("kernel_mean_shift", "accord", 25),
        ("kernel_density", "standard", 25),
        ("kernel_density", "accord", 10),
        ("select_bandwidth", "standard", 15),
        ("mode_hierarchy", "standard", 10),
    ],
)
def test_the_oracle_gives_the_high_precision_answer(operation, profile, examples):
    assert compare_with_oracle(operation, profile, examples)["decided"] >= examples / 2


@pytest.mark.parametrize(
    "given",
    [
        {"X": [[0], [0.3]], "bandwidth": 0.3, "kernel": "uniform"},
        {"X": [[0], [10]], "bandwidth": 1.1, "labeling": "nearest", "predict": [[5]]},
        {"X": [[0], [1], [20], [21 - 4e-9]], "bandwidth": 1},
        {"X": [[0], [0.5 + 1e-7]], "bandwidth": 1, "max_neighbors": 1},
    ],
    ids=["window", "label", "rank", "merge"],
)
def test_a_close_decision_is_not_admitted(given):
    with pytest.raises(Undecided):
        expectation("kernel_mean_shift", given, STANDARD, Numbers(wide=True))


def recorded(library, profile, digits):
    """Each recorded run, with the output of the fixture that has its input."""
    root = files("meanshift_fixtures")
    runs = json.loads((root / "data" / f"{library}-recorded.json").read_text())["cases"]
    for number, run in enumerate(runs, 1):
        path = root / "kernel" / "recorded" / f"{library}-{number:0{digits}}.json"
        case = json.loads(path.read_text())
        assert (case["input"]["X"], case["profiles"]) == (run["X"], [profile])
        yield run, case["expect"]["output"]


def same_partition(a, b):
    return len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def test_the_fixtures_have_accords_modes_and_partitions():
    for run, output in recorded("accord", "accord", 2):
        np.testing.assert_allclose(output["centers"], run["modes"], rtol=0, atol=1e-12)
        assert same_partition(output["labels"], run["labels"])


def test_the_fixtures_have_meanshiftrs_end_points_and_partitions():
    for run, output in recorded("meanshiftr", "standard", 1):
        reached = np.array(output["centers"])[output["labels"]]
        np.testing.assert_allclose(reached, run["end_points"], rtol=0, atol=1e-8)
        assert same_partition(output["labels"], run["assignment"])
