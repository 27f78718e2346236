from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn import metrics

from meanshift_conformance.tools.exploring import sweeping


@pytest.mark.parametrize("options", [[], ["--standardize"], ["--columns", "waiting"]])
def test_old_faithful_has_two_clusters(run, faithful, options):
    assert run("sweep", faithful, "--json", *options)["recommended"]["clusters"] == 2


@pytest.mark.parametrize("options", [[], ["--bin-seeding"], ["--kernel", "gaussian"]])
def test_three_blobs_and_the_recommendation_repeats_in_cluster(run, write, options):
    blobs = np.repeat([[0, 0], [10, 0], [5, 10]], 20, axis=0)
    data = write(blobs + np.random.default_rng(1).normal(size=(60, 2)))
    last = run("sweep", data, *options).stdout.splitlines()[-1]
    bandwidth = last.split()[2].rstrip(",")
    assert last == f"Recommended: --bandwidth {bandwidth}, which gives 3 clusters"
    chosen = run("cluster", data, "--json", *options)
    assert (chosen["bandwidth"], chosen["sizes"]) == (float(bandwidth), [20] * 3)
    assert run("cluster", data, "--bandwidth", bandwidth, "--json", *options) == chosen


def test_the_grid_and_the_scores(run, faithful):
    trials = run("sweep", faithful, "--bandwidth", 10, "--json")["trials"]
    by_bandwidth = {trial["bandwidth"]: trial for trial in trials}
    assert {5, 5.946, 7.071, 8.409, 10, 11.89} <= set(by_bandwidth)
    assert (trials[0]["flaw"], trials[-1]["flaw"]) == ("fragments", "one cluster")
    X, labels = (
        pd.read_csv(faithful),
        run("cluster", faithful, "--bandwidth", 5, "--json")["labels"],
    )
    for name in "silhouette", "davies_bouldin", "calinski_harabasz":
        assert by_bandwidth[5][name] == pytest.approx(getattr(metrics, f"{name}_score")(X, labels))


def test_k_means_picks_three_groups(run, three_groups):
    result = run("sweep", three_groups, "-k", 5, "--json", "--plot", "elbow.svg")
    assert [trial["clusters"] for trial in result["trials"]] == [1, 2, 3, 4, 5]
    assert result["recommended"]["clusters"] == result["elbow"]["clusters"] == 3
    assert result["elbow"]["inertia"] == pytest.approx(3 * 2 * (0.10 + 0.17))
    assert "elbow" in Path("elbow.svg").read_text()
    assert "Recommended: --clusters 3" in run("sweep", three_groups, "--algorithm", "kmeans").stdout


def test_the_sample_is_stated_and_seeded(run, faithful, monkeypatch):
    monkeypatch.setattr(sweeping, "SAMPLE", 50)
    first, again, other = (run("sweep", faithful, "-k", 2, "--seed", n).stdout for n in (1, 1, 2))
    assert "on a sample of 50 rows, with seed 1" in first
    assert first == again
    assert first.splitlines()[-4] != other.splitlines()[-4]


@pytest.mark.parametrize("far", [60, 1e6])
@pytest.mark.parametrize("options", [[], ["-k", 6]])
def test_a_stray_row_does_not_hide_the_groups(run, write, far, options):
    blobs = np.repeat([[0, 0], [10, 0], [5, 10]], 30, axis=0)
    data = write([*(blobs + np.random.default_rng(1).normal(size=(90, 2))), [far, far]])
    assert run("sweep", data, "--json", *options)["recommended"]["sizes"] == [30, 30, 30, 1]


def test_a_few_rows_at_the_edge_do_not_hide_the_gap(run, write):
    bell = norm.ppf(np.linspace(0.02, 0.98, 30))
    result = run("sweep", write([*bell, *(bell + 6), 9.5, 9.7, 11]), "--bandwidth", 0.9, "--json")
    assert result["recommended"]["sizes"] in ([30, 30, 3], [33, 30])


@pytest.mark.parametrize("kind", ["normal", "uniform", "lognormal", "poisson"])
def test_one_cloud_is_one_cluster_with_no_advice(run, write, kind):
    data = write(getattr(np.random.default_rng(0), kind)(size=(150, 2)))
    best, chosen = run("sweep", data, "--json")["recommended"], run("cluster", data, "--json")
    assert best["sizes"] == chosen["sizes"] == [150]
    assert (chosen["bandwidth"], chosen["warnings"]) == (best["bandwidth"], [])


def test_the_days_of_a_study_are_not_clusters(run, write):
    days = np.tile([1, 8, 15, 22, 29, 36, 37, 43], 20)
    data = write(np.c_[days, np.random.default_rng(0).normal(0, 0.5, 160)])
    assert "which gives 1 cluster" in run("sweep", data, "--no-standardize").stdout


def test_a_recommendation_in_standard_deviations_says_so(run, faithful):
    best = run("sweep", faithful, "--json")["recommended"]
    words = run("sweep", faithful).stdout.splitlines()[-1].split(",")[0].split()
    assert run("cluster", faithful, *words[1:], "--json")["sizes"] == best["sizes"]


def test_a_start_that_is_far_off_still_finds_the_groups(run, three_groups):
    for start in 1000, 0.1:
        result = run("sweep", three_groups, "--bandwidth", start, "--json")
        assert result["recommended"]["sizes"] == [5, 5, 5]


def test_a_bandwidth_for_each_column_is_swept_as_one(run, three_groups):
    options = "--bandwidth-rule", "scott", "--plot", "sweep.svg", "--json"
    best = run("sweep", three_groups, *options)["recommended"]
    assert (best["sizes"], len(best["bandwidth"])) == ([5, 5, 5], 2)
