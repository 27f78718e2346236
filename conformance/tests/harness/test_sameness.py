"""The one comparison of two answers: blind to rounding and numbering, and to nothing else."""

import pytest

from meanshift_conformance.formats.cases import Again, Case
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.judging.repeating import LAST_BITS, compare_repeats
from meanshift_conformance.judging.sameness import difference, differences

GIVEN = {"X": [[0, 5], [1, 5], [10, 0]], "n_clusters": 2}
FIT = {"centers": [[0.5, 5], [10, 0]], "labels": [0, 0, 1], "counts": [2, 1], "inertia": 0.5}
RENUMBERED = FIT | {"centers": [[10, 0], [0.5, 5]], "labels": [1, 1, 0], "counts": [1, 2]}
ROUNDED = FIT | {"centers": [[0.5 + 1e-15, 5], [10, 0]], "inertia": 0.5 + 1e-15}


@pytest.mark.parametrize("other", [FIT, RENUMBERED, ROUNDED, FIT | {"inertia": None}])
def test_rounding_and_numbering_are_no_difference(other):
    assert difference(GIVEN, FIT, other) is None
    assert difference(GIVEN, other, FIT) is None


@pytest.mark.parametrize(
    ("change", "outputs"),
    [
        ({"centers": [[0.5 + 1e-7, 5], [10, 0]]}, ["centers"]),
        ({"centers": [[0.5, 0], [10, 5]]}, ["centers"]),
        ({"centers": [[0.5, 5], ["NaN", 0]]}, ["centers"]),
        ({"centers": [[0.5, 5], [0.5, 5]]}, ["centers"]),
        ({"centers": [[0.5, 5], [10]]}, ["centers"]),
        ({"centers": [[0.5, 5]], "labels": [0, 0, 0]}, ["centers", "labels"]),
        ({"labels": [1, 1, 0]}, ["labels"]),
        ({"labels": [0, 0, -1]}, ["labels"]),
        ({"labels": [0, 0, 7]}, ["labels"]),
        ({"counts": [1, 2]}, ["counts"]),
        ({"inertia": 0.5001}, ["inertia"]),
    ],
)
def test_each_output_that_differs_is_named(change, outputs):
    assert [found.output for found in differences(GIVEN, FIT, FIT | change)] == outputs


def test_a_difference_is_told_in_words():
    found = difference(GIVEN, FIT, RENUMBERED | {"centers": [[10, 0], [0.75, 5]]})
    assert str(found) == "the centres differ: 0.5 against 0.75, in column 0"
    refusal = Answer(error="refused", message="no")
    assert str(difference(GIVEN, FIT, refusal)) == "one answers, and the other refuses"
    assert difference(GIVEN, refusal, Answer(error="invalid_input")) is None


def test_float32_is_allowed_its_own_rounding():
    other = FIT | {"centers": [[0.5 + 1e-7, 5], [10, 0]]}
    assert difference(GIVEN, FIT, other, "float32") is None


@pytest.mark.parametrize(
    ("clause", "later", "summary"),
    [
        ("KM-STATE", ROUNDED, ""),
        ("KM-STATE", RENUMBERED, "the answer changes when other calls follow the fit"),
        ("KM-DETERMINISM", ROUNDED, LAST_BITS),
    ],
)
def test_last_bits_are_never_blamed_on_state(clause, later, summary):
    again = Again(adding={"calls_after": []})
    about = {"profiles": ["standard"], "tier": "core", "exposes": ""}
    case = Case(format=2, id="a", operation="kmeans", clauses=[clause], input=GIVEN, **about)
    assert compare_repeats(case, again, [FIT, later]).summary == summary
