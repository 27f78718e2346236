"""The oracle agrees with the literal implementation behind the fixtures, on generated inputs."""

from contextlib import suppress

import pytest
from conformance.authoring.cases.vision.expecting import (
    SOLVERS,
    expectation,
    follow,
    smooth,
    track,
    unanswered,
)
from conformance.authoring.cases.vision.pictures import grey

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks.false_alarms import draw
from meanshift_conformance.exact.admitting import Undecided
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.properties import inputs
from meanshift_conformance.running.runner import Runner

EXAMPLES = 20
RUNS = [(operation, "standard") for operation in SOLVERS]
RUNS += [("track_window", "opencv"), ("filter_image", "opencv")]


@pytest.mark.parametrize(("operation", "profile"), RUNS)
def test_the_oracle_gives_the_literal_answer(operation, profile):
    oracle = Runner.of(PythonBackend(load("reference", profile)))
    strategy = inputs(operation, operations()[operation].options, profile)
    results = []
    for given in draw(strategy, EXAMPLES, "exact"):
        with suppress(Undecided):
            right, _ = expectation(operation, given, profile)
            case = unanswered(operation, "generated", "TR-PARAMS", "Generated.", given)
            results.append(oracle.run(case.expecting({profile: right})).result)
    assert [result for result in results if result.verdict != "pass"] == []
    assert len(results) >= EXAMPLES / 2


RIM = [grey([0, 255, 255, 255, 0, 0]), grey([0, 0, 255, 255, 255, 0])], [1, 0, 3, 1]


@pytest.mark.parametrize(
    ("write", "values", "options"),
    [
        (follow, RIM, {}),  # the first step ends with two pixels on the ellipse
        (smooth, (grey([0, 1, 5, 6]), 9, 4), {}),  # 6 is on the rim about the mean of 0, 1 and 5
        (track, ([[0, 0, 0, 1, 2**-60, 0, 0]], [0, 0, 5, 1]), {"dtype": "float32"}),  # near a half
    ],
)
def test_what_rounding_decides_is_not_admitted(write, values, options):
    with pytest.raises(Undecided):
        write("undecided", "TR-PARAMS", "On a boundary.", *values, **options)
