"""A library that gives labels and no centres is judged by the laws on labels."""

from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks.regression import recording
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases

pytestmark = pytest.mark.usefixtures("no_suspects")
TESTS = Path(__file__).parents[1]
LIBRARIES = {
    "flat": "libraries/sound/flat_own_climb_tenth_radius.py",
    "kernel": "libraries/sound/gaussian_sigma_strongest_mode.py",
    "kmeans": "libraries/sound/kmeans_farthest_first_deterministic.py",
}
SPOILT = {
    "constant": lambda labels, most: np.zeros_like(labels),
    "each row alone": lambda labels, most: np.arange(len(labels)) % most,
    "shuffled": lambda labels, most: np.random.RandomState(0).permutation(labels),
    "half done": lambda labels, most: np.where(np.arange(len(labels)) * 2 < len(labels), labels, 0),
}
LLOYD = Path(__file__).with_name("lloyd.py").read_text()
WITHOUT_CENTERS = """
for kind in KMeans, MeanShift:
    def fit(self, X, whole=kind.fit):
        whole(self, X)
        if {when}:
            del self.cluster_centers_
        return self
    kind.fit = fit
"""
FEW = ["--case=generated/*/tie-*", "--case=essentials/*/answer/*", "--case=example/ms-move"]


class LabelsOnly(PythonBackend):
    def __init__(self, path, spoil=lambda labels, most: labels, **options):
        super().__init__(load(str(TESTS / path), None))
        self.spoil, self.options = spoil, options

    def ask(self, operation, given, timeout=0):
        answer = super().ask(operation, given | self.options)
        if "labels" not in (answer.output or {}):
            return answer
        most = given.get("n_clusters", len(given["X"]))
        labels = self.spoil(np.array(answer.output["labels"]), most)
        return Answer({"labels": labels.tolist(), "predicted": answer.output.get("predicted")})


def results(backend):
    runner = Runner.of(backend)
    runner.sizes.fixed = 1
    cases = Selection(essentials=True).apply(bundled_cases())
    return [runner.run(case).result for case in cases if not runner.lacks(case)]


def library(folder, name, when="True", change=None):
    source = LLOYD.replace("CHANGES = set()", f"CHANGES = {{{change!r}}}")
    (folder / name).write_text(source + WITHOUT_CENTERS.format(when=when))
    return name


@pytest.mark.parametrize("algorithm", LIBRARIES)
def test_sound_labels_pass(algorithm):
    verdicts = [result.verdict for result in results(LabelsOnly(LIBRARIES[algorithm]))]
    assert set(verdicts) == {"pass", "unsupported"}
    assert verdicts.count("pass") > 150


@pytest.mark.parametrize("how", SPOILT)
@pytest.mark.parametrize("algorithm", LIBRARIES)
def test_stupid_labels_fail_with_no_word_of_centres(algorithm, how):
    found = results(LabelsOnly(LIBRARIES[algorithm], SPOILT[how]))
    broken = [one for result in found for one in result.broken]
    assert len(broken) > 10
    assert not [one for one in broken if "centre" in f"{one.summary} {one.expected} {one.got}"]


@pytest.mark.parametrize(
    ("path", "clause"),
    [("libraries/wrong/flat_stops_after_one_step.py", "ES-HILL"), ("harness/lloyd.py", "ES-REST")],
)
def test_a_run_that_ends_at_once_fails(path, clause):
    found = results(LabelsOnly(path, max_iter=1))
    assert clause in {one.clause for result in found for one in result.broken}


@pytest.mark.slow
def test_the_statement_says_that_only_labels_were_judged(command, tmp_path):
    name = library(tmp_path, "lib.py")
    assert command("smoke", name).status == 0
    report = command("check", name, "--algorithm=flat", "--essentials", "--size=1").report
    assert report["statement"].startswith("Passes the essentials")
    assert "gives no centres, so only its labels were judged" in report["statement"]


def test_no_exact_case_passes_on_labels_alone(command, tmp_path):
    run = command("check", library(tmp_path, "lib.py"), "--case=example/ms-move")
    assert (run.status, run.verdicts) == (2, {"example/ms-move": "unsupported"})


@pytest.mark.parametrize("when", ["len(X) < 3", "len(X) >= 3"])
def test_centres_in_only_some_answers_are_a_bug(command, tmp_path, when):
    run = command("check", library(tmp_path, "lib.py", when), "--algorithm=flat", FEW[1])
    [finding] = run.report["findings"]
    assert (finding["kind"], finding["clause"]) == ("bug", "ES-SHAPE")


@pytest.mark.slow
def test_a_baseline_holds_labels_and_the_loss_of_centres(command, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "SEARCHED", 0)
    whole, bare = library(tmp_path, "whole.py", "False"), library(tmp_path, "bare.py")
    changed = library(tmp_path, "changed.py", change="open window")
    few = ["--algorithm=flat", *FEW]
    for name, statuses in (bare, {bare: 0, changed: 1}), (whole, {bare: 1}):
        assert command("record", name, "--out", name[:-3], *few).status == 0
        for other, status in statuses.items():
            assert command("check", other, "--baseline", name[:-3], *few).status == status


def test_a_list_holds_the_loss_of_centres(command, tmp_path):
    whole, bare = library(tmp_path, "whole.py", "False"), library(tmp_path, "bare.py")
    few = ["--algorithm=flat", FEW[1]]
    command("check", whole, "--write-known-failures", "known.toml", *few)
    run = command("check", bare, "--known-failures", "known.toml", *few)
    assert run.status == 1
    assert "mean_shift no longer gives `centers`" in run.report["stale"]
