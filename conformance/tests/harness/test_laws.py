"""Whole runs of the essentials, on faults that libraries have shipped and on sound designs."""

from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from meanshift_conformance.backends.target import Target
from meanshift_conformance.checks.checking import Check
from meanshift_conformance.formats.protocol import TIMED_OUT, Answer
from meanshift_conformance.judging.essentials import law_broken
from meanshift_conformance.properties import assert_conforms
from meanshift_conformance.running import sizes
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases

pytestmark = pytest.mark.slow
LIBRARY = str(Path(__file__).parents[1] / "libraries/faulty.py")
CASES = {case.id: case for case in bundled_cases()}


def check(habit, algorithm="kmeans", size=32, **chosen):
    selection = Selection(algorithms=[algorithm], **(chosen or {"essentials": True}))
    target = Target(LIBRARY, options=[f"habit={habit}"])
    return Check(target, selection=selection, cross_check=False, size=size).run()


@pytest.mark.parametrize(
    ("habit", "algorithm", "clause", "words"),
    [
        ("rescaled-weights", "kmeans", "ES-INERTIA", "weighted"),
        ("thrown-away", "kmeans", "ES-OPTIONS", "max_iter"),
        ("minus-one", "kmeans", "ES-OPTIONS", "n_init"),
        ("no-tol", "kmeans", "ES-OPTIONS", "tol has no effect"),
        ("float16-sums", "kmeans", "ES-OPTIONS", "dtype"),
        ("byte-labels", "kmeans", "ES-NEAREST", "label"),
        ("adjacent-floats", "kmeans", "ES-ANSWER", "too deep"),
        ("last-restart", "kmeans", "ES-OPTIONS", "n_init"),
        ("fixed-seed", "kmeans", "ES-OPTIONS", "random_state has no effect"),
        ("crash-at-k-of-1", "kmeans", "ES-ANSWER", "no second centre"),
        ("no-k-of-3", "kmeans", "ES-ANSWER", "refuses"),
        ("throws-at-limit", "flat", "ES-ANSWER", "did not converge"),
        ("relative-stop", "flat", "ES-ORIGIN", "origin"),
    ],
)
def test_a_fault_is_one_bug(habit, algorithm, clause, words):
    report = check(habit, algorithm)
    assert [(one.kind, one.clause) for one in report.findings] == [("bug", clause)]
    assert (report.status, words in report.findings[0].summary) == (1, True), report.findings[0]


@pytest.mark.parametrize(
    ("habit", "clause"), [("collapses", "ES-WORK"), ("four-passes", "ES-REST")]
)
def test_a_k_means_that_does_not_do_its_job_is_a_bug(habit, clause):
    report = check(habit, clauses=[clause])
    assert [(one.kind, one.clause) for one in report.findings] == [("bug", clause)]


@pytest.mark.parametrize(
    ("habit", "algorithm", "stated"),
    [
        ("drops-empty", "kmeans", None),
        ("refuses-empty", "kmeans", None),
        ("batches", "kmeans", "random batches"),
        ("no-k-of-1", "kmeans", "refuses k = 1"),
        ("no-k-of-n", "kmeans", "refuses k = n"),
        ("two-to-six-columns", "kmeans", "2 to 6 columns"),
        ("no-single-row", "flat", "refuses one row"),
        ("least-3-rows", "flat", "fewer than 3 rows"),
        ("least-share", "flat", "of the rows"),
    ],
)
def test_a_sound_design_passes_and_is_named(habit, algorithm, stated):
    report = check(habit, algorithm)
    assert (report.status, report.findings) == (0, [])
    assert stated in report.statement if stated else "design" not in report.statement


def test_a_fault_of_size_is_shrunk_to_its_threshold():
    report = check("first-chunk", size=4400, ids=["essentials/kmeans/size/one-cluster"])
    [finding] = report.findings
    assert finding.example.broken[0].where.startswith("it is right with 4,")
    assert check("first-chunk", size=4096, ids=["essentials/kmeans/size/one-cluster"]).status == 0


@pytest.mark.parametrize(
    ("answer", "verdict", "size"),
    [
        (Answer(error="internal", cause=TIMED_OUT), "pass", 1100),
        (Answer(error="internal", message="MemoryError: cannot allocate"), "pass", 1100),
        (Answer(error="internal", message="IndexError"), "error", 2049),
        (Answer(error="refused", message="too many rows"), "fail", 2049),
    ],
)
def test_only_time_and_memory_excuse_an_ordinary_size(answer, verdict, size, monkeypatch):
    with Target(LIBRARY).open() as backend:
        ask = backend.ask
        monkeypatch.setattr(
            backend,
            "ask",
            lambda o, given, t: answer if len(given["X"]) > 2048 else ask(o, given, t),
        )
        runner = Runner.of(backend)
        runner.sizes.fixed = 4400
        trial = runner.run(CASES["essentials/kmeans/size/one-cluster"])
    assert (trial.result.verdict, sizes.recipe_of(trial.case).count) == (verdict, size)


@pytest.mark.parametrize(
    ("changed", "clause"),
    [
        ({"centers": [["NaN"], [10]]}, "ES-SHAPE"),
        ({"labels": [0, 0, -1]}, "ES-SHAPE"),
        ({"centers": [[1], [1000]], "labels": [0, 0, 0]}, "ES-MEAN"),
    ],
)
def test_a_generated_input_is_held_to_the_laws(changed, clause):
    given = {"X": [[0], [2], [10]], "n_clusters": 2, "max_iter": 1}
    with pytest.raises(AssertionError, match=clause):
        assert_conforms("kmeans", given, {"centers": [[1], [10]], "labels": [0, 0, 1]} | changed)


def test_a_law_that_an_exact_case_breaks_is_a_bug():
    report = check("minus-one", ids=["kmeans/pair/*predict*"])
    broken = {r.case for r in report.results if r.broken and r.broken[0].clause == "ES-SHAPE"}
    bugs = {case for one in report.findings if one.kind == "bug" for case in one.cases}
    assert broken
    assert broken <= bugs


def test_no_exact_answer_of_the_standard_profile_breaks_a_law():
    judged = 0
    for case in CASES.values():
        expected = case.expectation("standard") if "standard" in case.profiles else None
        output = structs.asdict(expected)["output"] if expected else None
        if output and {"centers", "labels"} <= output.keys() and np.size(output["labels"]) < 300:
            has_predictions = "predict" not in case.input or "predicted" in output
            law = has_predictions and law_broken(case.operation, case.input, output, "float64")
            assert not law, case.id
            judged += 1
    assert judged > 1000
