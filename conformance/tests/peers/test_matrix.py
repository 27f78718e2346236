"""What is recorded of the real libraries holds together. The matrix's own command runs them."""

import pytest
from conformance.authoring.matrix import examples, pairs, results, running
from conformance.authoring.matrix.manifest import Cause, Example, Library, Snippet, libraries
from msgspec.structs import replace

from meanshift_conformance.formats.verdicts import Comparison, Result
from meanshift_conformance.judging.sameness import difference
from meanshift_conformance.known_failures.entries import KnownFailures
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference.choices.profile import STANDARD

LIBRARIES = libraries()
each_library = pytest.mark.parametrize("library", LIBRARIES.values(), ids=list(LIBRARIES))


def test_there_are_twenty_real_libraries_in_seven_languages():
    real = [library for library in LIBRARIES.values() if library.package]
    judged = [results.read(library).algorithms for library in real]
    assert len(real) >= 20
    assert len({library.language for library in real}) >= 7
    assert sum(bool({"flat", "kernel"} & {*algorithms}) for algorithms in judged) >= 7
    assert all((library.baseline / "known-bugs.toml").exists() for library in real)


def test_any_two_libraries_of_one_algorithm_have_an_input_on_which_they_differ():
    found = pairs.read()
    assert [pair.key for pair in found] == list(pairs.keys())
    for pair in (pair for pair in found if pair.part != "sample"):
        one, other = pair.sides
        assert one.outcome != other.outcome or difference(pair.input, one.output, other.output)


def test_a_pair_is_stale_if_a_steady_answer_no_longer_comes(monkeypatch):
    library = Library("x", "x", "1", "Python", "", backend="reference")

    def require_center(center):
        side = pairs.Side("x", "1", "answers", {"centers": [[center]]}, is_steady=True)
        given = {"X": [[1], [3]], "n_clusters": 1}
        pair = pairs.Pair("kmeans", "clusters", "", given, "float64", (side, side))
        monkeypatch.setattr(pairs, "read", lambda: [pair])
        pairs.require_current(library)

    require_center(2)
    with pytest.raises(running.LibraryError, match="stale"):
        require_center(3)


@each_library
def test_each_bug_of_a_baseline_is_traced_and_on_the_page(library):
    assert all(one in results.read(library).findings for one in results.traced(library))


@pytest.mark.parametrize("id", ["jsat", "ks", "meanshift-rs", "mlpack", "smile"])
def test_a_library_that_fails_on_valid_input_is_not_said_to_answer(id):
    assert results.read(LIBRARIES[id]).cells["ES-ANSWER"] == "bug"


@each_library
def test_a_cell_is_marked_just_where_a_cause_lies(library):
    found = results.read(library)

    def of(*kinds):
        return {id for one in found.findings if one.kind in kinds for id in one.clauses}

    def marked(cell):
        return {id for id in found.cells if found.cells[id] == cell}

    bugs, limits = of("bug"), of("limit", "unchecked")
    assert marked("bug") == bugs
    assert marked("limit") == limits - bugs
    chosen = of("choice") | results.chosen(library, found.choices)
    assert marked("choice") == chosen - limits - bugs
    assert marked("pass")


@each_library
def test_the_results_are_those_of_its_profile_and_its_known_failures(library):
    found, profile = results.read(library), running.profile_of(library)
    assert {(row.table, row.name) for row in found.choices} == {
        (name, step.name)
        for name in found.algorithms
        for step in profile.record(name).differences(STANDARD.record(name))
    }
    if library.known_failures:
        entries = KnownFailures.read(library.folder / library.known_failures).failure
        assert {" ".join(e.reason.split()) for e in entries} <= {f.summary for f in found.findings}
    assert {one.example for one in found.findings} <= {"", *(case.id for case in bundled_cases())}


@pytest.mark.parametrize(
    ("name", "clause"),
    [
        ("mlpack", "MS-ITERATIONS"),
        ("scipy", "KM-ITERATIONS"),
        ("faiss", "KM-INERTIA"),
        ("opencv", "KM-ITERATIONS"),
    ],
)
def test_an_output_that_a_library_does_not_return_is_not_judged(name, clause):
    assert clause in results.read(LIBRARIES["scikit-learn"]).cells
    assert clause not in results.read(LIBRARIES[name]).cells


def test_steps_that_mlpack_does_exactly_pass_though_its_seeds_change_their_cases():
    cells = results.read(LIBRARIES["mlpack"]).cells
    assert [cells[id] for id in ("MS-WINDOW", "MS-MOVE", "MS-TOL")] == ["pass"] * 3


def test_a_pass_shows_no_clause_whose_output_is_absent():
    parts = [Comparison("a", "pass"), Comparison("iterations", "unsupported", "MS-TOL")]
    about = {"case": "c", "clauses": ["MS-TOL", "MS-ITERATIONS", "MS-STOP"], "algorithm": "flat"}
    assert results.cells([], [], [Result(verdict="pass", comparisons=parts, **about)]) == {
        "MS-STOP": "pass"
    }


def test_a_changed_cell_is_stale_and_another_example_is_not():
    old = results.read(LIBRARIES["mlpack"])
    findings = [replace(one, example="another") for one in old.findings]
    assert results.differences(old, replace(old, findings=findings)) == []
    assert results.differences(old, replace(old, cells=old.cells | {"MS-WINDOW": "bug"})) == [
        "- ('MS-WINDOW', 'pass')",
        "+ ('MS-WINDOW', 'bug')",
    ]


@pytest.mark.parametrize("mended", ["print(2)", "print(1); raise SystemExit(1)"])
def test_a_snippet_must_still_show_its_bug(tmp_path, mended):
    file = tmp_path / "bug.py"
    cause = Cause("It prints 1.", snippet=Snippet(str(file), prints="1"))
    library = Library(str(tmp_path), "x", "1", "Python", "", cause=[cause])
    file.write_text("print(1)")
    running.run_snippets(library)
    file.write_text(mended)
    with pytest.raises(running.LibraryError, match="ended with status"):
        running.run_snippets(library)


@each_library
def test_each_snippet_says_what_the_right_answer_is(library):
    assert all(cause.snippet.right for cause in library.cause if cause.snippet)


@pytest.mark.parametrize(
    ("right", "gives", "who"), [([[3]], [[2]], "the oracle"), ([[2]], [[3]], "it")]
)
def test_an_example_must_hold_of_the_oracle_and_of_the_library(right, gives, who):
    given = {"X": [[1], [3]], "n_clusters": 1}
    example = Example("kmeans", given, {"centers": right}, {"centers": gives})
    cause = Cause("It errs.", example=example)
    library = Library("x", "x", "1", "Python", "", backend="reference", cause=[cause])
    with pytest.raises(running.LibraryError, match=f", {who} gives"):
        examples.run(library)
