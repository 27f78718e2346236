"""The rounding-aware judge of images: it accuses no right answer, and passes no wrong one."""

import copy
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.algorithms.vision import clauses, mistakes, variants
from meanshift_conformance.algorithms.vision.strategies import STRATEGIES
from meanshift_conformance.backends.loading import load, variant_library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.properties import assert_conforms, generated_case, inputs
from meanshift_conformance.proving.false_alarms import draw
from meanshift_conformance.running.runner import Runner

SPEC = Path(__file__).parents[3] / "docs/spec"
OPERATIONS_OF = {
    "ProjectionRules": ["back_project"],
    "WindowRules": ["track_window", "camshift"],
    "TargetRules": ["track_target"],
    "FilterRules": ["filter_image"],
    "SegmentRules": ["segment_image"],
}


@cache
def generated(operation, profile="standard"):
    strategy = inputs(operation, operations()[operation].options, profile)
    return [generated_case(operation, given, profile) for given in draw(strategy, 25, "0")]


def verdicts(variant):
    runner = Runner.of(PythonBackend(variant_library([variant], variant.profile)))
    names = OPERATIONS_OF[variant.mixin.__mro__[-2].__name__]
    cases = [case for name in names for case in generated(name, variant.profile)]
    return (runner.run(case).result.verdict for case in cases)


def test_the_pages_and_the_catalogue_cover_every_clause():
    for page, rules in clauses.CLAUSES.items():
        text = (SPEC / f"{page}.md").read_text("utf-8")
        assert re.findall(r"^### \d.*\{#(.*)\}", text, re.M) == list(rules)
    every = {clause for rules in clauses.CLAUSES.values() for clause in rules}
    assert {mistake.clause for mistake in mistakes.CATALOGUE.values()} == every


@pytest.mark.parametrize("id", variants.CATALOGUE)
def test_a_correct_variant_is_never_accused(id):
    tally = Counter(verdicts(variants.CATALOGUE[id]))
    assert set(tally) <= {"pass", "inconclusive"}
    assert tally["pass"] >= 20


@pytest.mark.parametrize("operation", STRATEGIES)
def test_every_output_is_looked_at(operation):
    oracle = Runner.of(PythonBackend(load("reference", None)))
    trials = [oracle.run(case) for case in generated(operation)[-6:]]
    passed = [trial for trial in trials if trial.result.verdict == "pass"]
    assert len(passed) >= 4
    for trial in passed:
        output = trial.answers[0].output
        for name in output:
            wrong = np.array(copy.deepcopy(output[name]))
            step = 0.01 if wrong.dtype == float and name != "probability" else 1
            wrong.flat[-1] = not wrong.flat[-1] if wrong.dtype == bool else wrong.flat[-1] + step
            with pytest.raises(AssertionError):
                assert_conforms(operation, trial.case.input, output | {name: wrong})
        with pytest.raises(AssertionError, match="refuses a valid input"):
            assert_conforms(operation, trial.case.input, None)


def test_the_angle_of_a_square_is_left_open_but_not_its_size():
    given = {"probability": np.pad(np.ones((5, 5), int), 4), "window": [4, 4, 5, 5]}
    side = 4 * 2**0.5
    level = {"window": [2, 2, 8, 8], "center": [6, 6], "size": [side, side], "angle": 90}
    slanting = level | {"window": [3, 3, 6, 6], "angle": 45}
    assert assert_conforms("camshift", given, level) == "inconclusive"
    assert assert_conforms("camshift", given, slanting) == "inconclusive"
    for wrong in {"size": [5, 5]}, {"window": [1, 1, 10, 10]}:
        with pytest.raises(AssertionError):
            assert_conforms("camshift", given, level | wrong)


def test_an_upright_box_may_be_at_either_end_of_the_angles():
    given = {"probability": [[0], [8], [0], [8], [0]], "window": [0, 0, 1, 5]}
    output = {"window": [0, 0, 1, 5]}
    assert assert_conforms("camshift", given, output | {"angle": 179.999999}) == "pass"
    with pytest.raises(AssertionError, match="angle"):
        assert_conforms("camshift", given, output | {"angle": 360})


@pytest.mark.parametrize("value", [-1, float("nan")])
def test_a_bad_probability_is_refused_or_left_open(value):
    given = {"probability": [[value, 0, 1]], "window": [0, 0, 1, 1], "dtype": "float32"}
    assert assert_conforms("track_window", given, None) == "pass"
    answer = {"window": [0, 0, 1, 1]}
    assert assert_conforms("track_window", given, answer, "opencv") == "inconclusive"
    with pytest.raises(AssertionError, match="TR-INPUT"):
        assert_conforms("track_window", given, answer)


def test_an_image_of_the_wrong_shape_is_an_error():
    given = {"image": [[[0], [4]]], "spatial_bandwidth": 2, "range_bandwidth": 5}
    for image in [[[2]], [[2]]], [[[2], [2, 2]]]:
        with pytest.raises(AssertionError, match="wrong shape"):
            assert_conforms("filter_image", given, {"image": image})


def test_no_wrong_variant_crashes():
    for mistake in mistakes.CATALOGUE.values():
        backend = PythonBackend(variant_library([mistake], mistake.profile))
        for name in OPERATIONS_OF[mistake.mixin.__mro__[-2].__name__]:
            for case in generated(name, mistake.profile)[-4:]:
                assert backend.ask(name, case.input).error != "internal", mistake.id


@pytest.mark.peer
@pytest.mark.parametrize("operation", ["back_project", "track_window", "camshift", "filter_image"])
def test_opencv_departs_only_as_its_known_mistakes_do(operation):
    known = "vision-two-columns-as-polygon", "vision-thin-histogram-flattened"
    model = PythonBackend(variant_library([mistakes.CATALOGUE[id] for id in known], "opencv"))
    opencv = Runner.of(PythonBackend(load("opencv", None)))
    assert (opencv.precision_of(operation), opencv.precision_of("kmeans")) == ("float64", "float32")
    for case in generated(operation, "opencv"):
        trial = opencv.run(case)
        if trial.result.is_failure:
            assert trial.answers[0].output == model.ask(operation, case.input).output
