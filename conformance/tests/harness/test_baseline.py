"""`record`, `--baseline` and `compare` hold a library to its own answers, up to rounding."""

import json
import platform
from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.baselines.holding import checksum
from meanshift_conformance.baselines.sketches import Sketcher
from meanshift_conformance.baselines.spread import generated_cases
from meanshift_conformance.checks import fuzzing
from meanshift_conformance.checks.regression import recording
from meanshift_conformance.properties import assert_same
from meanshift_conformance.running.nudging import nudged
from meanshift_conformance.testing import conformance_tests

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_suspects")]
SOURCE = Path(__file__).with_name("lloyd.py").read_text()
FEW = [f"--case=generated/*/{name}" for name in ("tie-*", "0[01]?", "large-1100x3-init")]
FEW += ["--case=kmeans/example/km-empty", "--case=example/ms-move"]
KMEANS = "--algorithm=kmeans"


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "SEARCHED", 0)
    monkeypatch.setattr("meanshift_conformance.diagnosis.choices.read", lambda *_: {})
    monkeypatch.setattr("meanshift_conformance.checks.regression.explaining.read", lambda *_: {})

    def write(*changes, name="lib.py", stream=0, source=SOURCE):
        source = source.replace("CHANGES = set()", f"CHANGES = {changes!r}")
        (tmp_path / name).write_text(source.replace("Random(0)", f"Random({stream})"))
        return name

    return write


def summaries(run):
    return [(one["kind"], one["summary"]) for one in run.report["findings"] if not one["known"]]


def test_it_is_green_at_once_and_after_a_rewrite_and_red_for_each_change(command, library):
    assert command("record", library(), "--out", "base", *FEW).status == 0
    for changes in (), ("rewritten",):
        run = command("check", library(*changes, stream=1), "--baseline", "base", *FEW)
        assert run.status == 0, run.out
    for change, shown_by in {
        "a little off": "kmeans/0",
        "never the same": "kmeans/0",
        "off when large": "kmeans/large-",
        "last wins": "kmeans/tie-",
        "open window": "mean_shift/tie-",
    }.items():
        run = command("check", library(change), "--baseline", "base", *FEW)
        failed = [id for id, verdict in run.verdicts.items() if verdict == "fail"]
        assert run.status == 1
        assert any(id.startswith(f"generated/{shown_by}") for id in failed), change
    fewer = library(
        source=SOURCE.replace("init=None, max_iter=100):", "init=None):\n        max_iter = 100")
    )
    assert command("check", fewer, "--baseline", "base", *FEW).report["stale"] == [
        "kmeans no longer takes max_iter"
    ]


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="it needs x86")
def test_a_tie_that_the_processor_settles_is_not_held(command, library, monkeypatch):
    older = 'import os\nif os.getenv("OPENBLAS_CORETYPE") == "Nehalem": CHANGES = ["last wins"]\n'
    name, ties = library(source=SOURCE + older), [FEW[0], FEW[3]]
    for recorded_on, checked_on in ("Sandybridge", "Nehalem"), ("Nehalem", "Sandybridge"):
        monkeypatch.setenv("OPENBLAS_CORETYPE", recorded_on)
        command("record", name, "--out", recorded_on, KMEANS, *ties)
        monkeypatch.setenv("OPENBLAS_CORETYPE", checked_on)
        assert command("check", name, "--baseline", recorded_on, *ties).status == 0


def test_a_library_with_no_seed_is_held_by_its_statistics(command, library):
    cases = "--case=generated/kmeans/sample-3", "--case=kmeans/example/km-empty"
    assert "statistics" in command("record", library(), "--out", "base", *cases).out
    assert command("check", library(stream=1), "--baseline", "base", *cases).status == 0
    run = command("check", library("uniform start"), "--baseline", "base", *cases)
    assert (run.status, "over 100 fits" in run.out.lower()) == (1, True)


def test_a_known_bug_keeps_its_reason_until_it_is_mended(command, library):
    held, bugs = ["--baseline", "base", *FEW, KMEANS], Path("base/known-bugs.toml")
    assert "BUG" in command("record", library("nan"), "--out", "base", *FEW, KMEANS).out
    assert command("check", library("nan"), *held).status == 0
    start, _, rest = bugs.read_text().partition('reason = "')
    bugs.write_text(f'{start}# ticket 7\nreason = "Mine. {rest}')
    files = {path: path.read_text() for path in Path("base").iterdir()}
    again = command("record", library("nan"), "--out", "base", *FEW, KMEANS)
    assert "0 answers changed" in again.out
    assert {path: path.read_text() for path in files} == files

    mended = command("check", library(), *held)
    assert (mended.status, "Mine." in mended.out) == (1, True)
    bugs.write_text("format = 1\n")
    assert "bug" in dict(summaries(command("check", library("nan"), *held)))
    bugs.write_text(files[bugs])
    assert "Mended" in command("record", library(), "--out", "base", *FEW, KMEANS).out
    assert "Mine." not in bugs.read_text()


def test_a_known_error_may_change_its_words_but_not_its_kind(command, library):
    def raising(error):
        return library(source=f"{SOURCE}\ndef fail(*_): raise {error}\nKMeans.predict = fail\n")

    cases = "--case=kmeans/example/km-empty", "--case=kmeans/example/km-predict"
    command("record", raising("KeyError('not in index')"), "--out", "base", *cases)
    assert command("check", raising("KeyError('no row')"), "--baseline", "base", *cases).status == 0
    assert command("check", raising("OSError('no row')"), "--baseline", "base", *cases).status == 1


def test_cases_that_are_not_recorded_are_judged_by_the_laws(command, library):
    first = "--case=kmeans/example/km-empty"
    command("record", library(), "--out", "base", first)
    later = ["--baseline", "base", first, "--case=generated/kmeans/0[0-2]?"]
    run = command("check", library("last wins"), *later)
    assert (run.status, "Not recorded" in run.out) == (0, True)
    assert "bug" in dict(summaries(command("check", library("nan"), *later)))


def test_fuzz_knows_a_bug_by_its_cause_and_reports_another(command, library, monkeypatch):
    monkeypatch.setattr(recording, "SEARCHED", 80)
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 5)
    command("record", library("nan"), "--out", "base", *FEW, KMEANS)
    search = "--baseline", "base", "--seed", 5, "--examples", 60
    run = command("fuzz", library("nan"), *search)
    assert (run.status, "Known:" in run.out) == (0, True)
    crashing = SOURCE.replace(
        "        centers = np.array(self.start",
        "        1 / (len(X) % 3)\n" + "        centers = np.array(self.start",
    )
    run = command("fuzz", library("nan", source=crashing), *search)
    assert run.status == 1

    entries = run.out[run.out.index("[[bug]]") : run.out.index("Does not conform")]
    with Path("base/known-bugs.toml").open("a") as file:
        file.write(entries)
    run = command("fuzz", library("nan", source=crashing), *search)
    assert (run.status, "Known: Found by fuzzing" in run.out) == (0, True)


def test_the_pytest_helper_takes_a_baseline(command, library):
    command("record", library(), "--out", "base", *FEW, KMEANS)
    (tie,) = [case for case in generated_cases("kmeans") if case.id.endswith("tie-0")]
    conformance_tests(library(), baseline="base")(tie)
    with pytest.raises(pytest.fail.Exception, match="the centres differ"):
        conformance_tests(library("last wins", name="other.py"), baseline="base")(tie)


def test_a_damaged_baseline_is_refused_and_no_other_file_is_replaced(command, library):
    case = "--case=kmeans/example/km-empty"
    assert "holds no baseline" in command("check", library(), "--baseline", "base").err
    command("record", library(), "--out", "base", case)
    answers = Path("base/kmeans.jsonl")
    heading = answers.read_text().partition("\n")[0]
    for text, complaint in (heading, "has 0 answers"), (heading + "\n<<<<<<<", "line 2"):
        answers.write_text(text)
        for words in ("check", "--baseline"), ("record", "--out"):
            run = command(words[0], library(), words[1], "base", case)
            assert (run.status, complaint in run.err, answers.read_text()) == (2, True, text)


def test_a_baseline_of_the_first_format_still_holds(command, library):
    folder = Path(__file__).with_name("baseline-format-1")
    held = "--baseline", folder, "--case=generated/kmeans/0?0"
    assert command("check", library(), *held).status == 0
    assert command("check", library("a little off"), *held).status == 1


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ("rewritten", 0, "No difference"),
        ("no limit", 1, "With max_iter, the centres differ"),
        ("nan", 1, "NEW breaks ES-"),
    ],
)
def test_compare_shows_each_cause_once(command, library, monkeypatch, change, status, words):
    few = [case for case in generated_cases("kmeans") if "init" in case.input][:50]
    few.append(next(case for case in generated_cases("kmeans") if case.id.endswith("sample-0")))
    monkeypatch.setattr(
        "meanshift_conformance.checks.regression.comparing.generated_cases", lambda _: few
    )
    run = command("compare", library(), library(change, name="new.py"), KMEANS, "--examples", 5)
    assert (run.status, words in run.out, run.out.count("DIFFERENCE")) == (status, True, status)
    for line in (line for line in run.out.splitlines() if line.startswith("  input")):
        assert len(json.JSONDecoder().raw_decode(line.partition("X = ")[2])[0]) <= 6


def test_compare_tells_an_endless_run_from_other_centres(command, library, monkeypatch):
    monkeypatch.setattr(
        "meanshift_conformance.checks.regression.comparing.generated_cases",
        lambda name: [case for case in generated_cases(name) if case.id.endswith("sample-0")],
    )
    both = library("counts"), library("counts", "endless", name="new.py")
    run = command("compare", *both, KMEANS, "--examples", 30)
    assert (run.status, "ten times as many passes" in run.out) == (1, True)


def test_compare_says_where_the_two_part_on_a_table(command, library):
    np.savetxt("data.csv", np.random.RandomState(0).rand(40, 2), delimiter=",")
    both = library(), library("a little off", name="new.py")
    run = command("compare", *both, "--data", "data.csv", "-k", 3)
    assert (run.status, "differ with max_iter = 1" in run.out) == (1, True)
    assert command("compare", both[0], both[0], "--data", "data.csv", "-k", 3).status == 0


def test_compare_cannot_tell_without_an_answer(command, library, mock):
    refusing = " ".join(map(str, mock("return {'error': 'refused'}")[1:])).replace("\\", "/")
    assert command("compare", refusing, refusing, "--examples", 1).status == 2
    assert command("compare", refusing, library(), KMEANS).status == 2


def test_the_assertion_excuses_a_tie_and_nothing_else():
    def side(edge):
        return lambda given: {"labels": [int(x > edge) for (x,) in given["X"]]}

    old, given = side(1), {"X": [[0.0], [1.0], [3.0]], "bandwidth": 1}
    assert assert_same("mean_shift", given, old, side(1.5)) == "pass"
    assert assert_same("mean_shift", given, old, side(1 - 1e-16)) == "inconclusive"
    with pytest.raises(AssertionError, match="the labels differ"):
        assert_same("mean_shift", given, old, side(4))


def test_a_nudge_keeps_equal_rows_equal():
    given = {"X": [[1.5, 0], [2, 3], [1.5, 0]], "init": [[2, 3]]}
    there, back = (nudged(given, "float64", turn) for turn in (0, 1))
    assert (there["X"][0], there["init"][0]) == (there["X"][2], there["X"][1])
    assert (there["X"][0][0] - 1.5) * (back["X"][0][0] - 1.5) < 0


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_sketch_sees_one_row_or_centre_and_no_numbering(precision):
    centers, labels = np.random.RandomState(0).rand(50, 3), np.arange(500) % 50
    sketcher = Sketcher({"X": centers[labels].tolist()}, precision)

    def differs(other_centers, other_labels):
        parts = sketcher.short(
            sketcher.parts({"centers": centers.tolist(), "labels": labels.tolist()})
        )
        other = {"centers": other_centers.tolist(), "labels": other_labels.tolist()}
        return bool(sketcher.differences(parts, other))

    assert not differs(centers[::-1], 49 - labels)
    assert differs(centers[::-1], labels)
    assert differs(centers, np.where(np.arange(500) == 499, 0, labels))
    assert differs(centers + 0.1 * (np.arange(50) == 7)[:, None], labels)
    assert differs(centers[:2], labels % 2)


def test_the_generated_inputs_never_change():
    """A changed one would silently drop out of every baseline that users have recorded."""
    cases = (case for name in ("kmeans", "mean_shift") for case in generated_cases(name))
    assert f"{sum(int(checksum(case), 16) for case in cases):x}" == "9941c1f7c1"


def test_a_slow_stored_case_is_left_out_unless_it_was_held(command, library, monkeypatch):
    def outcomes(folder):
        command("record", library(), "--out", folder, "--case=kmeans/real/iris", FEW[-2])
        lines = Path(folder, "kmeans.jsonl").read_text().splitlines()[1:]
        return [json.loads(line).get("does", "answers") for line in lines]

    assert outcomes("quick") == ["answers", "answers"]
    monkeypatch.setattr(recording, "SLOW", 0)
    assert outcomes("quick") == ["answers", "answers"]
    assert outcomes("slow") == ["answers", "unasked"]


def test_a_library_that_often_hangs_is_held_only_on_small_inputs(command, library, monkeypatch):
    hang = "X = np.array(X, float)\n        while not np.ptp(X): pass\n        reach"
    name = library(source=SOURCE.replace("X = np.array(X, float)\n        reach", hang))
    cases = ["--case=essentials/flat/answer/equal-rows-1d", "--case=generated/*/00[18]", FEW[-1]]
    for often, larger in (2, "answers"), (1, "unasked"):
        monkeypatch.setattr(recording, "OFTEN", often)
        command("record", name, "--out", larger, "--algorithm=flat", "--timeout=1", *cases)
        lines = Path(larger, "flat.jsonl").read_text().splitlines()[1:]
        found = [json.loads(line).get("does", "answers") for line in lines]
        assert found == ["hangs", "answers", "answers", larger]


def test_recording_again_on_a_slower_machine_keeps_the_sizes(command, library, monkeypatch):
    monkeypatch.setattr("meanshift_conformance.running.sizes.QUICK", -1)
    cases = ["--case=essentials/kmeans/size/cloud", FEW[-2]]
    for folder, options, size in [
        ("new", [], 32),
        ("base", ["--size=300"], 300),
        ("base", [], 300),
    ]:
        command("record", library(), "--out", folder, KMEANS, *cases, *options)
        lines = map(json.loads, Path(folder, "kmeans.jsonl").read_text().splitlines()[1:])
        assert [line["size"] for line in lines if "size" in line] == [size]
