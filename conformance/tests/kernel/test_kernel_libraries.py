"""A sound Gaussian library is judged under its own choices, and a wrong one still fails."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings

from meanshift_conformance.algorithms.kernel import ALGORITHM
from meanshift_conformance.algorithms.kernel.strategies import fits
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.choices import Interview, probed
from meanshift_conformance.diagnosis.findings import diagnose
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile

LIBRARIES = Path(__file__).parents[1] / "libraries"
CASES = {case.id: case for case in bundled_cases()}
ORDINARY = ["kernel/example/ks-basin", "kernel/move/one-hill-2d-1", "kernel/fit/space-gaussian"]
LISTS = ["kernel/example/ks-bandwidth", "kernel/fit/as-many-columns-as-rows"]
MIRRORED = "kernel/merge/close-real-modes"


def runner_of(name, backend=PythonBackend):
    return Runner.of(backend(load(str(LIBRARIES / f"{name}.py"), None)))


@cache
def diagnosed(name):
    runner = runner_of(f"sound/gaussian_{name}")
    return diagnose([runner.run(CASES[id]) for id in (*ORDINARY, *LISTS, MIRRORED)], runner)


@pytest.mark.parametrize(
    ("name", "accuracy"),
    [
        ("sigma_strongest_mode", 1e-5),  # its seeds stop together
        ("grid_seeds_scott_estimate", 1e-7),  # its seeds are not the rows
        ("float32_bin_rows", 0),  # its stop test is the usual one, and it crashes on a list
    ],
)
def test_a_sound_library_has_no_bug_and_nothing_unexplained(name, accuracy):
    found = diagnosed(name)
    assert {finding.kind for finding in found.findings} <= {"choice", "unchecked"}
    assert found.own.kernel.accuracy == accuracy
    assert not found.own.kernel.takes_bandwidth_per_column


def test_a_tie_that_rounding_settles_is_left_open():
    own = diagnosed("sigma_strongest_mode").own.kernel
    assert own.ties == "any"
    by_seed = KernelChoices(merge_radius=1.0)
    assert ALGORITHM.expect(CASES[MIRRORED], replace(by_seed, ties="any")) is None
    assert ALGORITHM.expect(CASES[MIRRORED], by_seed).output["centers"][0][0] < 0


class ListsUnsupported(PythonBackend):
    def ask(self, operation, given, *more):
        if isinstance(given["bandwidth"], list):
            return Answer(error="unsupported")
        return super().ask(operation, given, *more)


def test_an_unsupported_list_leaves_the_choice_unread():
    runner = runner_of("sound/gaussian_sigma_strongest_mode", ListsUnsupported)
    found = ALGORITHM.probe(Interview(runner))
    assert "sigmas" in found
    assert "takes_bandwidth_per_column" not in found


ONE_NUMBER = Profile(kernel=KernelChoices(takes_bandwidth_per_column=False))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(fits(("bandwidth",), ONE_NUMBER, "float64"))
def test_no_list_is_drawn_for_a_library_that_takes_none(drawn):
    assert not isinstance(drawn.get("bandwidth"), list)


def test_a_signed_stop_test_is_no_accuracy():
    runner = runner_of("wrong/gaussian_signed_stop_test")
    own = replace(runner, profile=probed("kernel", runner))
    assert "fail" in {own.run(CASES[id]).result.verdict for id in ORDINARY}
