"""`check` on Python backends, as their authors would meet it."""

import shlex
import subprocess
import sys
import textwrap
import tomllib
from importlib import resources

import jsonschema
import pytest

from meanshift_conformance.judging.schemas import schemas

BOUNDARY = "window/row-on-the-boundary"
AS_SKLEARN = """
    class MeanShift(meanshift_reference.MeanShift):
        def __init__(self, *given, **options):
            super().__init__(*given, **options | {"profile": "sklearn"})
"""
EXAMPLES = ["--no-cross-check", "--case", "example/*"]


@pytest.fixture
def mylib(tmp_path):
    """Write mylib.py: the oracle's MeanShift, with `after` run at the end of each fit."""

    def write(after="pass", extra=""):
        source = f"""
            import os, random
            import numpy as np
            import meanshift_reference

            class MeanShift(meanshift_reference.MeanShift):
                def fit(self, X, y=None):
                    super().fit(X)
                    {after}
                    return self
        """
        (tmp_path / "mylib.py").write_text(textwrap.dedent(source) + textwrap.dedent(extra))
        return "mylib"

    return write


def broken_clauses(run):
    found = [c for result in run.report["results"] for c in result["comparisons"]]
    return {c.get("clause") for c in found if c["verdict"] == "fail"}


@pytest.mark.parametrize("name", ["mylib", "mylib.py", "mylib:MeanShift"])
def test_a_module_a_file_or_a_class_needs_no_adapter(command, mylib, name):
    mylib("print('fitting')")
    run = command("check", name, *EXAMPLES)
    assert run.status == 0
    assert run.verdicts["example/ms-window"] == "pass"
    assert run.verdicts["example/bw-k"] == "unsupported"
    jsonschema.validate(run.report, schemas()["report.schema.json"])


def test_what_a_backend_lacks_is_unsupported(command, mylib):
    extra = """
        class Bare:
            def __init__(self, bandwidth):
                self.bandwidth = bandwidth
            def fit(self, X):
                model = MeanShift(self.bandwidth).fit(X)
                self.cluster_centers_, self.labels_ = model.cluster_centers_, model.labels_
    """
    run = command("check", mylib(extra=extra) + ":Bare", *EXAMPLES)
    assert run.status == 0
    for clause in "auto", "seeds", "predict", "save":
        assert run.verdicts[f"example/ms-{clause}"] == "unsupported"
    (move,) = (result for result in run.report["results"] if result["case"] == "example/ms-move")
    assert {c["area"]: c["verdict"] for c in move["comparisons"]} == {
        "centres": "pass",
        "labels": "pass",
        "counts": "unsupported",
        "iterations": "unsupported",
    }
    assert command("check", "mylib:Bare", "--case", "example/ms-seeds").status == 2


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ("raise KeyError('x')", "error"),
        ("os.abort()", "error"),
        ("del self.labels_", "error"),
        ("self.cluster_centers_ = self.cluster_centers_.ravel()", "error"),
        ("self.cluster_centers_ = self.cluster_centers_ * np.nan", "fail"),
        ("self.labels_ = self.labels_ + 2.0**70", "error|fail"),
        ("raise ValueError('no')", "fail"),
        ("X += 1", "fail"),
    ],
)
def test_a_bad_answer_gets_a_verdict(command, mylib, after, verdict):
    run = command("check", mylib(after), "--no-cross-check", "--case", BOUNDARY)
    assert run.status == 1
    assert run.verdicts[BOUNDARY] in verdict.split("|")


@pytest.mark.parametrize(
    ("salt", "case"),
    [
        ("random.random()", "repeat"),
        ("os.getpid() / 1e6", "new-process"),
        ("int(os.environ.get('MEANSHIFT_SPEC_THREADS', 1))", "threads"),
        ("len(vars(self).setdefault('fits', []).append(1) or self.fits)", "refit-same-rows"),
    ],
)
@pytest.mark.usefixtures("no_suspects")
def test_each_kind_of_nondeterminism_is_caught(command, mylib, salt, case):
    name = mylib(f"self.cluster_centers_ += 1e-9 * {salt}")
    run = command("check", name, "--no-cross-check", "--case", f"determinism/{case}")
    assert (run.status, broken_clauses(run)) == (1, {"MS-DETERMINISM"})


def test_another_numbering_breaks_only_the_ranking_and_is_said_once(command, mylib):
    after = (
        "self.cluster_centers_ = self.cluster_centers_[::-1]; self.labels_ = self.predict(X);"
        " self.n_samples_per_center_ = np.bincount("
        "self.labels_[self.labels_ >= 0], minlength=len(self.cluster_centers_))"
    )
    run = command("check", mylib(after), *EXAMPLES, "--case", "label/*", "--case", "noise/*")
    assert broken_clauses(run) == {"MS-RANK"}
    assert [(one["kind"], one["clause"]) for one in run.report["findings"]] == [
        ("choice", "MS-RANK")
    ]


@pytest.mark.usefixtures("no_suspects")
def test_a_failure_shows_its_input_and_a_command_that_reruns_it(command, mylib):
    run = command("check", mylib("self.cluster_centers_ += 1"), "--case", BOUNDARY)
    for text in "ES-MODE", "X = [[0], [1]]", "its centres are [[0.5]]", "centres   [[1.5]]":
        assert text in run.out
    assert run.report["results"][0]["sklearn"] == "conforms"
    again = command(*shlex.split(run.report["results"][0]["rerun"])[1:], "--no-cross-check")
    assert again.verdicts == {BOUNDARY: "fail"}


def test_the_cross_check_says_when_scikit_learn_is_the_one_that_departs(command):
    run = command("check", "reference", "--case", "reported/bw-far-from-origin")
    assert (run.status, run.report["results"][0]["sklearn"]) == (0, "departs")
    assert "scikit-learn is the one that departs on 1" in run.out


def test_a_better_profile_is_suggested_only_if_none_was_given(command, mylib):
    name = mylib(extra=AS_SKLEARN)
    cases = ["--no-cross-check", "--case", BOUNDARY]
    assert "--profile sklearn" in command("check", name, *cases).out
    assert "--profile sklearn" not in command("check", name, *cases, "--profile", "standard").out


@pytest.mark.usefixtures("no_suspects")
def test_float32_is_judged_at_its_declared_precision(command, mylib):
    after = "self.cluster_centers_ = self.cluster_centers_.astype('float32')"
    case = ["--no-cross-check", "--case", "example/ms-bins"]
    assert command("check", mylib(after), *case).status == 1
    assert command("check", mylib(after), *case, "--precision", "float32").status == 0
    assert command("check", mylib(after, "SPEC_PRECISION = 'float32'"), *case).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sklern"], "did you mean sklearn?"),
        (["json"], "nothing to check"),
        (["json:Nothing"], "no class 'Nothing'"),
        (["missing.py"], "no file 'missing.py'"),
        (["reference", "--case", "window/row-on-boundary"], f"did you mean {BOUNDARY}?"),
        (["reference", "--clause", "MS-WINDOWS"], "did you mean MS-WINDOW?"),
        (["reference", "--case", BOUNDARY, "--tier", "robust"], "no case that was chosen"),
        (["reference", "--known-failures", "none.toml"], "cannot read none.toml"),
    ],
)
def test_bad_usage_gets_one_line(command, arguments, message):
    run = command("check", *arguments)
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert message in run.err


@pytest.mark.usefixtures("no_suspects")
def test_known_failures_are_written_held_and_kept_honest(command, mylib, tmp_path):
    path, case = tmp_path / "known.toml", ["--no-cross-check", "--case", BOUNDARY]
    checked = ["check", mylib("self.n_iter_ += 5"), *case, "--known-failures", path]
    assert command("check", "mylib", *case, "--write-known-failures", path).status == 1
    reason = tomllib.loads(path.read_text())["failure"][0]["reason"]
    path.write_text(path.read_text().replace(reason, "We count from five."))
    run = command(*checked, "--write-known-failures", path)
    assert (run.status, run.verdicts) == (0, {BOUNDARY: "known"})
    assert "We count from five." in path.read_text()

    mylib("self.labels_ += 5")
    assert command(*checked).verdicts == {BOUNDARY: "fail"}
    mylib()
    run = command(*checked)
    assert (run.status, run.report["stale"]) == (1, [f"{BOUNDARY} now passes"])
    path.write_text(path.read_text().replace(BOUNDARY, "window/gone"))
    run = command(*checked)
    assert (run.status, run.report["stale"]) == (1, ["window/gone matches no case"])


def test_the_pytest_integration_shards(mylib, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    mylib("self.labels_ += len(X) == 2")
    fixtures = [
        f"{resources.files('meanshift_fixtures')}/flat/example/ms-{name}.json"
        for name in ("move", "window")
    ]
    (tmp_path / "test_it.py").write_text(
        "from meanshift_conformance.testing import conformance_tests\n"
        f"test_conformance = conformance_tests('mylib', fixtures={fixtures})\n"
    )
    words = [sys.executable, "-m", "pytest", "-q", "-p", "xdist", "-n", "2"]
    out = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in out
    assert "FAIL example/ms-window   ES-SHAPE" in out


@pytest.mark.parametrize("victim", ["mylib.py", "known.toml"])
def test_a_report_never_overwrites_an_input(command, mylib, tmp_path, victim):
    (tmp_path / "known.toml").write_text("format = 1\n")
    words = mylib(), "--known-failures", "known.toml", "--markdown", victim
    before = (tmp_path / victim).read_text()
    run = command("check", *words)
    assert (run.status, (tmp_path / victim).read_text()) == (2, before)


@pytest.mark.parametrize(
    ("file", "source", "name", "message"),
    [
        ("reference.py", "", "reference", "name yours as reference.py"),
        ("adapter", "", "./adapter", "A program goes after --"),
        ("port.py", "\nimport numbaa", "port", "(port.py, line 2)"),
        ("port.py", "class MeanShift:\n def __init__(s, radius): pass", "port", "no `bandwidth`"),
    ],
)
def test_a_backend_that_would_be_misjudged_is_refused(
    command, tmp_path, file, source, name, message
):
    (tmp_path / file).write_text(source)
    run = command("check", name)
    assert run.status == 2
    assert message in run.err


@pytest.mark.usefixtures("no_suspects")
def test_refusing_every_request_with_no_bandwidth_is_not_called_a_bug(command, mylib):
    name = mylib("if self.bandwidth is None: raise ValueError('none')")
    run = command("check", name, "--no-cross-check", "--case", "auto/*")
    assert [finding["kind"] for finding in run.report["findings"]] == ["unexplained"]
    assert "It answers no request that lacks `bandwidth`" in run.out
    assert "(mylib.py, line" in run.out
