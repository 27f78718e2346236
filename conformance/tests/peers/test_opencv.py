"""OpenCV's known failures on images are up to date, and each has the cause that its entry gives."""

import cv2
import numpy as np
import pytest
from msgspec import structs

from meanshift_conformance.algorithms.vision.mistakes import CATALOGUE
from meanshift_conformance.backends.loading import load, variant_library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.checks.checking import Check
from meanshift_conformance.known_failures.entries import KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases

pytestmark = pytest.mark.peer

LIST = Target("opencv").bundled_known_failures
CASES = {case.id: case for case in bundled_cases()}
ENTRIES = [
    entry
    for entry in KnownFailures.read(LIST).failure
    if any(id.startswith("vision/") for id in entry.cases)
]
POLYGON, THIN, FAINT = "A float32 window", "A two-channel histogram", "A window with a mass"


def listed(beginning):
    [entry] = [entry for entry in ENTRIES if entry.reason.startswith(beginning)]
    return entry


def with_input(id, **changes):
    return structs.replace(CASES[id], input=CASES[id].input | changes)


@pytest.fixture(scope="module")
def opencv():
    return Runner.of(PythonBackend(load("opencv", None)))


def test_every_image_entry_is_confirmed_here():
    assert [listed(beginning) for beginning in (POLYGON, THIN, FAINT)] == ENTRIES


@pytest.mark.parametrize("beginning", [POLYGON, THIN])
def test_the_named_mistake_alone_gives_opencvs_wrong_answers(opencv, beginning):
    entry = listed(beginning)
    model = PythonBackend(variant_library([CATALOGUE[id] for id in entry.mistakes], "opencv"))
    for case in map(CASES.get, entry.cases):
        trial = opencv.run(case)
        assert trial.result.is_failure
        assert trial.answers[0].output == model.ask(case.operation, case.input).output


def test_two_columns_are_misread_only_as_floats_and_as_a_polygon(opencv):
    for id in listed(POLYGON).cases:
        assert opencv.run(with_input(id, dtype="uint8")).result.verdict == "pass"
    assert cv2.moments(np.float32([[0, 0], [4, 0], [0, 3]]))["m00"] == 6  # the triangle's area


def test_a_thin_histogram_is_read_rightly_with_a_third_channel_of_one_bin(opencv):
    for id in listed(THIN).cases:
        given = CASES[id].input
        deeper = with_input(
            id,
            image=[[[*pixel, 0] for pixel in row] for row in given["image"]],
            histogram=[[[entry] for entry in row] for row in given["histogram"]],
            ranges=[*given["ranges"], [0, 256]],
        )
        assert opencv.run(deeper).result.verdict == "pass"


def test_a_faint_window_is_empty_without_ipp(opencv):
    was_on = cv2.ipp.useIPP()
    doubled = cv2.moments(np.float32([[0, 0, 0, 2**-53]]))["m00"] == 2**-52
    for id in listed(FAINT).cases:
        assert opencv.run(CASES[id]).result.is_failure == doubled
        cv2.ipp.setUseIPP(False)
        try:
            assert opencv.run(CASES[id]).result.verdict == "pass"
        finally:
            cv2.ipp.setUseIPP(was_on)


def test_what_opencv_4_fails_is_excused_in_no_other_version():
    check, id = Check(Target("opencv")), "kmeans/input/nan-one-cluster"
    for version, is_listed in ("4.10.0", True), ("4.12.0", True), ("5.1.0", False), ("", False):
        known = check.known_failures(version)
        assert any(id in entry.cases for entry in known.failure) == is_listed
        assert known.unmatched([*CASES]) == []
