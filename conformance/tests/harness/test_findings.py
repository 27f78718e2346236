"""A report tells a bug from a choice, and a profile file holds a library to its own choices."""

import textwrap
import tomllib
from xml.etree import ElementTree

import pytest

from meanshift_conformance.running.hangs import Wait
from meanshift_reference import InvalidParameterError, MeanShift

pytestmark = pytest.mark.slow
QUICK = "--no-cross-check", "--algorithm", "flat"
SOME = (
    *QUICK,
    *(f"--case={id}/*" for id in ("example", "suppress", "input", "essentials/flat/exa*")),
)
LIBRARY = """
    import numpy as np

    class MeanShift:
        def __init__(self, bandwidth):
            self.bandwidth = bandwidth

        def fit(self, X):
            h, centers, labels = self.bandwidth, [], []
            {before}
            for position in X:
                for _ in range(300):
                    window = X[np.sqrt(((X - position) ** 2).sum(axis=1)) <= h]
                    position, last = window.mean(axis=0), position
                    if not np.linalg.norm(position - last) >= 1e-3 * h:
                        break
                near = [np.sqrt(((position - c) ** 2).sum()) <= {radius} for c in centers]
                if not any(near):
                    centers.append(position)
            self.cluster_centers_ = np.array(centers){after}
            self.labels_ = ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
            return self
"""


@pytest.fixture
def library(tmp_path):
    """It keeps its data's type and the first mode, merges within `radius`, and checks no input."""

    def write(radius="h / 2", before="pass", after=""):
        source = LIBRARY.format(radius=radius, before=before, after=after)
        (tmp_path / "mylib.py").write_text(textwrap.dedent(source))
        return "mylib.py"

    return write


def kinds(run):
    return [finding["kind"] for finding in run.report["findings"]]


def test_choices_are_found_written_and_then_held_to(command, library, tmp_path):
    run = command("check", library(), *SOME, "--write-profile", "own.toml")
    assert (run.status, set(kinds(run))) == (1, {"choice", "unchecked"})
    assert run.report["conclusion"].startswith("No bug was found.")
    written = tomllib.loads((tmp_path / "own.toml").read_text())
    assert written["flat"] == {"keeps_float32": True, "merge_keeps": "first", "merge_radius": 0.5}
    assert written["claims"]["checks_data"] is False
    (unread,) = (note for note in run.report["notes"] if "do not show" in note)
    assert "_" not in unread

    held = "--profile", "own.toml"
    assert command("check", "mylib.py", *SOME, *held).status == 0
    changed = command("check", library("h / 4"), *SOME, *held)
    assert (changed.status, kinds(changed)) == (1, ["choice"])
    assert "0.25, where the profile has 0.5" in changed.report["findings"][0]["summary"]


def test_a_constant_merge_radius_is_a_bug_that_no_profile_absorbs(command, library):
    cases = *SOME, "--case", "essentials/flat/*unit*", "--size=32"
    run = command("check", library("0.5"), *cases, "--write-profile", "own.toml")
    assert kinds(run)[0] == "bug"
    again = command("check", "mylib.py", *cases, "--profile", "own.toml")
    assert (again.status, kinds(again)[0]) == (1, "bug")


def test_one_crash_is_one_bug_with_an_ordinary_input_in_every_report(command, library, tmp_path):
    name = library(before="raise KeyError(f'no row {len(X)}')")
    run = command("check", name, *SOME, "--junit", "junit.xml", "--markdown", "report.md")
    (finding,) = run.report["findings"]
    assert finding["kind"] == "bug"
    assert len(finding["example"]["input"]["X"]) >= 3
    first = ElementTree.parse(tmp_path / "junit.xml").find("*/testcase/failure").get("message")
    for text in run.out, first, (tmp_path / "report.md").read_text():
        assert "BUG" in text
        assert "KeyError: 'no row" in text


def test_a_rare_crash_does_not_take_in_the_bad_input_that_shares_its_message(command, library):
    name = library(before="if not h > 0 or X.tolist() == [[0], [0], [3]]: raise KeyError('no')")
    run = command("check", name, *QUICK, "--case=example/*", "--write-profile", "own.toml")
    found = {finding["kind"]: finding["cases"] for finding in run.report["findings"]}
    assert "example/ms-move" in found["bug"]
    assert "example/ms-params" in found["unchecked"]


def test_the_choices_of_one_step_are_one_finding(command, library):
    name = library(radius="np.nextafter(h / 2, 0)")
    run = command("check", name, *SOME)
    (merging,) = (one for one in run.report["findings"] if one["clause"] == "MS-SUPPRESS")
    assert all(value in merging["summary"] for value in ("0.5", '"open"'))
    assert "4 choices that differ" in run.out


def test_undeclared_float32_is_called_precision_and_said_first(command, tmp_path):
    (tmp_path / "narrow.py").write_text(
        "import meanshift_reference\n"
        "class MeanShift(meanshift_reference.MeanShift):\n"
        "    def fit(self, X):\n"
        "        self.cluster_centers_ = super().fit(X).cluster_centers_.astype('float32')\n"
        "        return self\n"
    )
    run = command("check", "narrow.py", *QUICK, "--case", "real/*", "--case", "example/ms-bins")
    assert kinds(run) == ["limit"]
    assert "--precision float32" in run.out.split("\n\n")[1]


def test_a_fault_past_a_range_is_a_limit_that_the_profile_states(command, tmp_path):
    cases = *QUICK, "--case", "range/*", "--case", "example/*"
    name = "mistake:overflow-unchecked"
    assert set(kinds(command("check", name, *cases, "--write-profile", "own.toml"))) == {"limit"}
    assert tomllib.loads((tmp_path / "own.toml").read_text())["claims"]["largest_value"] > 1e100
    assert command("check", name, *cases, "--profile", "own.toml").status == 0


@pytest.mark.parametrize(
    ("mistake", "kind"), [("median-move", "bug"), ("averaging-suppression", "choice")]
)
def test_a_named_mistake_is_a_bug_unless_a_sound_library_may_intend_it(command, mistake, kind):
    run = command("check", f"mistake:{mistake}", *SOME, "--case", "move/*")
    assert [found["id"] for found in run.report["mistakes"]] == [mistake]
    assert (run.status, kinds(run)) == (1, [kind])


def test_only_a_whole_run_gives_a_statement(command, library, tmp_path):
    assert command("check", library(), *SOME).report["statement"] == ""
    command("check", "reference", *QUICK, "--essentials", "--size=300", "--statement=claim.md")
    claim = (tmp_path / "claim.md").read_text()
    assert "essentials of specification 1.2. Its mean shift was tried on up to 1,037 rows" in claim


def test_writing_a_profile_keeps_comments_and_spares_any_other_file(command, library, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("# mine\nformat = 1\n[flat]\nmerge_radius = 0.5 # see the paper\n")
    command("check", library(), *SOME, "--write-profile", path)
    assert all(text in path.read_text() for text in ("# mine", "# see the paper", '"first"'))
    path.write_text('[project]\nname = "mylib"\n')
    assert command("check", "mylib.py", *SOME, "--write-profile", path).status == 2
    assert path.read_text() == '[project]\nname = "mylib"\n'


def test_writing_a_profile_keeps_what_the_run_could_not_show(command, library, tmp_path):
    path = tmp_path / "own.toml"
    text = 'format = 1\n[flat]\nwindow_edge = "open"\n[claims]\nrobust = false\n'
    path.write_text(text)
    options = *QUICK, "--case=example/ms-move", "--write-profile", path
    run = command("check", library(before="1 / 0"), *options, "--write-known-failures", "k.toml")
    assert (run.status, path.read_text(), (tmp_path / "k.toml").exists()) == (2, text, False)


def test_a_library_that_declines_most_essentials_does_not_pass_them(command, library):
    name = library(before="if len(X) > 2: raise NotImplementedError")
    run = command("check", name, *QUICK, "--essentials")
    assert (run.status, run.report["statement"]) == (2, "")
    assert "too few essentials" in run.report["conclusion"]


def test_a_mistyped_option_is_no_bug_of_the_library(command):
    options = "--no-cross-check", "--case=kmeans/example/km-update", "--option=algorithm=elcan"
    run = command("check", "sklearn", *options)
    assert (run.status, kinds(run)) == (2, [])
    assert "algorithm=elcan it refuses every kmeans request" in run.report["conclusion"]


def test_an_interrupted_run_reports_the_bugs_so_far(command, library, monkeypatch):
    def interrupt(cases):
        yield from cases[:3]
        raise KeyboardInterrupt

    monkeypatch.setattr("meanshift_conformance.reports.console.track", interrupt)
    run = command("check", library(before="1 / 0"), *QUICK, "--essentials")
    assert (run.status, kinds(run)) == (2, ["bug"])


def test_a_lone_extreme_failure_beside_ordinary_ones_is_no_limit(command, library):
    run = command("check", library(after=" + 1e-4 * h"), *QUICK, "--case=example/*")
    assert "unexplained" in kinds(run)
    assert "limit" not in kinds(run)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('format = 1\n\n[flat]\nwindow_edge = "ajar"', 'line 4: .* one of "closed", "open"'),
        ("format = 1\n[flat]\nmerge_radius = 3", "line 3: .* above 0 and at most 1"),
        ("format = 1\n[flat]\nmerge_radius = nan", "line 3: merge_radius must be"),
        ("format = 1\n[flat]\nmerge_radius = true", "line 3: merge_radius must be"),
        ("format = 1\n[flat]\nradius = 1", "line 3: .* no 'radius'; it has .*merge_radius"),
        ("format = 1\n[essentials]\nskip = true", "line 2: 'essentials' is not one of the tables"),
        ("format = 1\n[claims]\nlargest_value = 10", "line 3: .* at least 1e\\+09"),
        ("format = 2", "line 1: .* format = 1"),
        ("format = 1\n[flat", "not TOML"),
    ],
)
def test_a_bad_profile_file_is_refused_with_the_line_and_what_is_allowed(tmp_path, text, message):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(InvalidParameterError, match=message):
        MeanShift(profile=tmp_path / "own.toml")


def test_a_saved_model_needs_no_profile_file(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("format = 1\nflat.predicts_noise = false\n")
    MeanShift(1, cluster_all=False, profile=path).fit([[0], [0.5]]).save(tmp_path / "model.json")
    path.unlink()
    assert MeanShift.load(tmp_path / "model.json").predict([[9]]).tolist() == [0]


def test_a_loop_on_bad_input_is_a_missing_check_and_is_not_waited_for(
    command, library, monkeypatch
):
    monkeypatch.setattr("meanshift_conformance.running.hangs.SHORT", Wait(1, 0))
    name = library(before="while not h > 0: pass")
    run = command(
        "check", name, *QUICK, "--case=example/ms-params", "--case=params/*", "--timeout=3600"
    )
    assert kinds(run) == ["unchecked"]
    assert run.report["summary"]["error"] == 1
    assert "example/ms-params timed out" in run.err


def test_a_library_that_takes_a_seed_is_given_one_where_chance_matters(command, tmp_path):
    (tmp_path / "seeded.py").write_text(
        "import meanshift_reference\n"
        "class KMeans(meanshift_reference.KMeans):\n"
        "    def fit(self, X):\n"
        "        assert self.random_state is not None\n"
        "        return super().fit(X)\n"
    )
    run = command("check", "seeded.py", "--no-cross-check", "--case", "essentials/kmeans/answer/*")
    asked = [result["input"] for result in run.report["results"] if "input" in result]
    assert {given["n_clusters"] for given in asked} == {1}
    assert "pass" in run.verdicts.values()


def test_a_parameter_that_is_passed_by_position_is_not_called_unsent(command):
    run = command("check", "reference", "--no-cross-check", "--case", "example/ms-move")
    assert not [name for name in run.report["backend"]["unsent"] if name.endswith("_bandwidth")]
