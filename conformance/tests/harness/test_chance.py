"""A k-means with no seed fails other cases on each run, and can still have a steady CI."""

import tomllib
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_suspects")]
CASES = (
    "--no-cross-check",
    "--case=essentials/kmeans/mean/?-groups-*",
    "--case=kmeans/mean/one-of-?-*",
)
LIBRARY = """
import random
import meanshift_reference

chance = random.Random({stream})

class KMeans:
    def __init__(self, n_clusters):
        self.n_clusters = n_clusters

    def fit(self, X):
        fit = meanshift_reference.KMeans(self.n_clusters, random_state=0).fit(X)
        self.cluster_centers_, self.labels_ = fit.cluster_centers_, fit.labels_
        if {when}:
            {fault}
        return self
"""
REFUSES = "raise ValueError(f'cluster {len(X)} is empty')"
STRAYS = "self.cluster_centers_ = self.cluster_centers_ + 1000"


@pytest.fixture
def library(tmp_path, monkeypatch):
    # Finding out the seeding takes hundreds of fits, and is not what is tested here.
    monkeypatch.setattr("meanshift_conformance.diagnosis.choices.read", lambda *_: {})

    def write(fault, stream, when="chance.random() < 0.15"):
        source = LIBRARY.format(fault=fault, stream=stream, when=when)
        (tmp_path / "mylib.py").write_text(source)
        return "mylib.py"

    return write


@pytest.mark.parametrize("fault", [REFUSES, STRAYS], ids=["refuses", "strays"])
def test_a_fault_by_chance_is_one_bug_that_is_listed_once(command, library, tmp_path, fault):
    first = command("check", library(fault, 1), *CASES, "--write-known-failures", "known.toml")
    (finding,) = first.report["findings"]
    assert finding["kind"] == "bug"
    assert {id.partition("/")[0] for id in finding["cases"]} == {"essentials", "kmeans"}
    (entry,) = tomllib.loads((tmp_path / "known.toml").read_text())["failure"]
    assert all(cause.startswith("kmeans: ") for cause in entry["causes"])

    held = *CASES, "--known-failures", "known.toml"
    later = command("check", library(fault, 2), *held)
    assert later.status == 0
    assert {id for id, verdict in later.verdicts.items() if verdict == "known"} - {*entry["cases"]}

    # Neither a fault that always comes, nor another fault by chance, is the one that was listed.
    assert command("check", library(fault, 2, when="len(X) < 10"), *held).status == 1
    assert command("check", library("raise ValueError('no memory')", 2), *held).status == 1


def test_a_released_lists_fault_may_still_come_anywhere(command, library):
    entry = 'reason = "r"\nintermittent = "anywhere"\nmessages = ["cluster 3 is empty"]'
    pin = 'cases."kmeans/example/km-update" = "refuses"'
    Path("known.toml").write_text(f"format = 2\n[[failure]]\n{entry}\n{pin}\n")
    held = *CASES, "--known-failures", "known.toml"
    run = command("check", library(REFUSES, 2), *held)
    assert (run.status, "known" in run.verdicts.values()) == (0, True)
    assert command("check", library("raise ValueError('no memory')", 2), *held).status == 1


def test_a_fault_that_always_comes_is_listed_strictly(command, library):
    name = library(STRAYS, 1, when="self.n_clusters == 1")
    command("check", name, *CASES, "--write-known-failures", "known.toml")
    assert "causes" not in Path("known.toml").read_text()
    files = "--known-failures", "known.toml", "--write-known-failures", "known.toml"
    assert command("check", library(STRAYS, 1, when="False"), *CASES, *files).report["stale"]
    assert "failure" not in tomllib.loads(Path("known.toml").read_text())
