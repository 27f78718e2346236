"""What `export` writes can be run by a harness that has only the docs to go by."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from meanshift_conformance.judging.exporting import plain_expectation
from meanshift_conformance.running.suite import bundled_cases, in_profile, size
from meanshift_reference.choices.profile import PROFILES

HARNESS = Path(__file__).with_name("exported.mjs")
SERVE = [sys.executable, "-m", "meanshift_conformance.backends.serve"]


@pytest.fixture
def failures(program):
    def run(backend, profile=""):
        words = [program("node"), HARNESS, "out", *SERVE, backend]
        environment = os.environ | {"MEANSHIFT_SPEC_PROFILE": profile}
        done = subprocess.run(words, capture_output=True, text=True, check=True, env=environment)
        return done.stdout.splitlines()[:-1]

    return run


def one_of_each_shape():
    """The smallest case for each set of expected outputs, and each nesting of their bounds."""
    shapes = {}
    for case in sorted(in_profile(bundled_cases(), "standard"), key=size):
        if expect := plain_expectation(case, PROFILES["standard"], "float64"):
            bounds = (expect.tolerance or {}).get("float64", {})
            nesting = tuple((name, np.ndim(bound)) for name, bound in bounds.items())
            shape = case.operation, expect.refusal, tuple(expect.output or ()), nesting
            shapes.setdefault(shape, case.id)
    return [word for id in shapes.values() for word in ("--case", id)]


def test_a_harness_passes_the_oracle_on_every_shape_of_case(command, failures):
    assert command("export", "out", *one_of_each_shape()).status == 0
    assert failures("reference") == []


def test_a_harness_catches_a_mistake(command, failures):
    command("export", "out", "--case", "example/ms-window", "--case", "example/ms-move")
    assert failures("mistake:strict-window") == ["example/ms-window"]


def test_every_exported_answer_has_something_to_compare():
    for case in in_profile(bundled_cases(), "standard"):
        expect = plain_expectation(case, PROFILES["standard"], "float64")
        if expect and expect.refusal != "required":
            assert expect.output.keys() - {"n_iter", "inertia"}, case.id


def test_a_profile_file_gives_its_own_answers(command, failures):
    Path("own.toml").write_text('format = 1\n[flat]\nwindow_edge = "open"\nnumbering = "any"\n')
    assert command("export", "out", "--profile", "own.toml", "--case", "example/ms-*").status == 0
    expected = json.loads(Path("out/example/ms-window.json").read_text())["expect"]["output"]
    assert expected["unordered_centers"] in ([[0]], [[1]])  # neither row sees the other
    assert failures("reference", "own.toml") == []
    assert "example/ms-window" in failures("reference")


def test_exported_fixtures_stand_alone_and_replay(command):
    assert command("export", "out", "--profile", "sklearn", "--case", "example/*").status == 0
    case = json.loads(Path("out/example/ms-window.json").read_text())
    jsonschema.validate(case, json.loads(Path("out/fixture.schema.json").read_text()))
    assert "overrides" not in case
    assert case["expect"]["output"]["n_iter"] == 1
    assert 0 < case["expect"]["tolerance"]["float64"]["centers"][0] < 1e-14
    replay = ["check", "reference", "--no-cross-check", "--profile", "sklearn", "--fixtures", "out"]
    assert set(command(*replay).verdicts.values()) == {"pass"}


def test_export_does_not_mix_profiles(command):
    assert command("export", "cases", "--case", "example/ms-move").status == 0
    assert command("export", "cases", "--case", "example/ms-rank").status == 0
    run = command("export", "cases", "--case", "example/ms-rank", "--profile", "sklearn")
    assert (run.status, "standard profile" in run.err) == (2, True)


def test_the_essentials_are_left_to_check(command):
    run = command("export", "cases", "--essentials")
    assert (run.status, "check --essentials" in run.err) == (2, True)
