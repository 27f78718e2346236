import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import meanshift_reference as oracle
from meanshift_conformance.algorithms.kernel.exploring import Weighted
from meanshift_conformance.cli import fitting
from meanshift_conformance.running.suite import FIXTURES
from meanshift_conformance.tools.pipeline import Pipeline
from meanshift_reference import model_file
from meanshift_reference.kernel.bandwidth import RULES
from meanshift_reference.kernel.kernels import KERNELS


def test_agrees_with_scikit_learn_on_old_faithful(run, faithful):
    peer = sklearn.cluster.MeanShift(bin_seeding=True).fit(pd.read_csv(faithful).to_numpy())
    options = "--profile", "sklearn", "--bin-seeding", "--no-standardize", "--quantile", 0.3
    result = run("cluster", faithful, "--json", *options)
    assert result["labels"] == peer.labels_.tolist()
    np.testing.assert_allclose(result["centers"], peer.cluster_centers_)


@pytest.mark.parametrize(
    "options",
    [
        ["--bandwidth", 3],
        ["-k", 3],
        ["--standardize", "--bandwidth", 0.5],
        ["--standardize", "--pca", 2, "-k", 3],
        ["--kernel", "biweight", "--bandwidth", "3,4"],
        ["--bandwidth-rule", "scott"],
    ],
)
def test_centres_are_in_the_original_units(run, three_groups, options):
    result = run("cluster", three_groups, "--json", *options)
    centers = sorted(result["centers"], key=lambda center: center[0])
    np.testing.assert_allclose(centers, [[0, 0], [5, 10], [10, 0]], atol=0.2)
    assert result["sizes"] == [5, 5, 5]
    assert result == run("cluster", three_groups, "--json", *options)


def test_standardising_and_pca_agree_with_scikit_learn(run, write):
    random = np.random.default_rng(0)
    X = (random.normal(size=(60, 4)) + np.repeat(np.eye(4)[:3] * 9, 20, axis=0)) * [1, 10, 100, 1]
    scaler, pca = StandardScaler(), PCA(0.9)
    fit = oracle.MeanShift(1.5).fit(pca.fit_transform(scaler.fit_transform(X)))
    result = run("cluster", write(X), "--standardize", "--pca", "90%", "--bandwidth", 1.5, "--json")
    centers = scaler.inverse_transform(pca.inverse_transform(fit.cluster_centers_))
    assert pca.n_components_ == 3
    assert result["labels"] == fit.labels_.tolist()
    np.testing.assert_allclose(result["centers"], centers)


def test_a_constant_column_survives_standardising(run, write):
    data = write([[x, 0.1] for x in (0, 1, 2, 100, 101, 102)])
    result = run("cluster", data, "--standardize", "--bandwidth", 0.5, "--json")
    np.testing.assert_allclose(result["centers"], [[101, 0.1], [1, 0.1]])


def test_the_published_merchants_fit(run):
    data = FIXTURES / "data" / "merchants.csv"
    result = run("cluster", data, "--kernel", "gaussian", "--bandwidth", "0.7,0.7", "--json")
    published = [[-1.207934290, -0.8594380], [0.008710314, 1.3635883], [1.199488686, -0.5065909]]
    np.testing.assert_allclose(sorted(result["centers"]), published, atol=1e-4)


def test_given_seeds_are_in_the_original_units(run, three_groups, write):
    seeds = write([[0, 10]], "y,x")
    options = "--standardize", "--bandwidth", 0.5, "--no-cluster-all", "--json"
    result = run("cluster", three_groups, "--seeds", seeds, *options)
    assert result["labels"] == [-1] * 5 + [0] * 5 + [-1] * 5


def test_the_search_passes_over_bandwidths_that_no_seed_can_use(run, three_groups, write):
    result = run("cluster", three_groups, "--seeds", write([[40, 0]], "x,y"), "--json")
    assert result["sizes"] == [15]


@pytest.mark.parametrize("method", [[], ["--kernel", "gaussian"]])
@pytest.mark.parametrize(("bandwidth", "doubt"), [(100, "a single"), (0.01, "15 clusters for 15")])
def test_a_bad_bandwidth_gets_one_warning(run, three_groups, method, bandwidth, doubt):
    said = run("cluster", three_groups, "--bandwidth", bandwidth, *method).stderr
    assert (said.count("Warning"), doubt in said, "`sweep`" in said) == (1, True, True)


@pytest.mark.parametrize(
    "options",
    [
        ["--standardize", "--pca", 1, "--no-cluster-all"],
        ["--columns", "2", "-k", 4, "--seed", 7],
        ["--columns", "waiting,eruptions", "--kernel", "gaussian", "--standardize"],
    ],
)
def test_a_saved_model_gives_the_fitted_labels(run, faithful, options):
    fitted = run("cluster", faithful, "--save", "model.json", "--json", *options)
    frame = pd.read_csv(faithful).assign(other=1.5)
    frame[["other", "waiting", "eruptions"]].to_csv("new.csv", index=False)
    predicted = run("cluster", "new.csv", "--model", "model.json", "--json")
    assert predicted == fitted | {"warnings": [], "verify": None}
    assert len(fitted["centers"]) > 1


def test_a_saved_model_loads_in_python(run, faithful):
    labels = run("cluster", faithful, "--save", "model.json", "--json")["labels"]
    model, frame = Pipeline.load("model.json"), pd.read_csv(faithful)
    assert model.predict(frame.to_numpy()).tolist() == labels
    assert model.predict(frame[["waiting", "eruptions"]].assign(note="a")).tolist() == labels
    with pytest.raises(oracle.DimensionMismatchError, match="waiting"):
        model.predict(frame[["eruptions"]])


def test_a_wide_column_does_not_decide_alone(run, write):
    data = write([[3000 + 100 * at, [0.1, 1.9][at % 2]] for at in range(20)], "grams,metres")
    labels = run("cluster", data, "--json")["labels"]
    assert not set(labels[::2]) & set(labels[1::2])
    assert "times the spread of metres" in run("cluster", data).stdout
    assert f"has the label {labels[7]}." in run("explain", data, "--row", 7).stdout
    for option in ["--no-standardize"], ["--bandwidth", 300], ["--tol", 1], ["--seeds", data]:
        assert not run("cluster", data, "--json", *option)["standardized"]


def test_neither_a_stray_row_nor_groups_in_a_row_make_a_column_wide(run, write):
    noise = np.random.default_rng(0).normal(size=(90, 2))
    for X in np.vstack([noise, [1e4, 0]]), noise + np.repeat([[0, 0], [20, 0], [40, 0]], 30, 0):
        assert not run("cluster", write(X), "--json")["standardized"]


def test_a_few_wide_levels_are_not_groups_in_a_row(run, write):
    doses, effects = np.repeat([6, 12, 25, 50, 100, 200], 10), np.arange(60) % 10 * 4
    assert run("cluster", write(np.c_[doses, effects]), "--json")["standardized"]


def test_a_sparse_tail_is_not_groups_in_a_row(run, write):
    wide = [*np.linspace(0, 20, 80), *(at + step for at in (30, 40, 50, 60) for step in range(4))]
    assert run("cluster", write(np.c_[wide, np.arange(96) % 4]), "--json")["standardized"]


def test_the_search_parts_groups_that_the_estimate_joins(run, write):
    places = np.repeat([[0, 0], [7, 0], [0, 30], [7, 30], [30, 15], [37, 15]], 10, axis=0)
    data = write(places + np.random.default_rng(0).normal(0, 0.3, (60, 2)))
    estimate = oracle.MeanShift().fit(np.loadtxt(data, delimiter=","))
    assert len(estimate.cluster_centers_) == 3
    assert run("cluster", data, "--quantile", 0.3, "--json")["labels"] == estimate.labels_.tolist()
    assert run("cluster", data, "--json")["sizes"] == [10] * 6


def test_the_printed_bandwidth_keeps_its_units_when_given_back(run, faithful):
    chosen = run("cluster", faithful, "--json")
    assert chosen["standardized"]
    assert run("cluster", faithful, "--bandwidth", chosen["bandwidth"], "--json") == chosen
    own = run("cluster", faithful, "--bandwidth", 0.6)
    assert "Not standardised: --bandwidth is taken in the file's units" in own.stdout
    assert "add --standardize" in own.stderr


@pytest.mark.parametrize("options", [[], ["--standardize"], ["--bandwidth-rule", "gradient"]])
def test_rounding_noise_is_not_a_column(run, write, options):
    random = np.random.default_rng(0)
    groups = np.repeat([[0, 0], [10, 0], [0, 10]], 30, axis=0) + random.normal(size=(90, 2))
    data = write(np.c_[groups, 1 + random.integers(-1, 2, 90) * 2.0**-52])
    assert run("cluster", data, "--json", *options)["sizes"] == [30, 30, 30]


def test_the_table_has_modes_means_and_spreads_and_folds_its_tail(run, write):
    rows = [-0.1, -0.2, 0.3, 10, 10, 10, 10.5, 11.5, 50, 60, 70, 80]
    said = run("cluster", write(rows, "x"), "--bandwidth", 1).stdout
    said = " ".join(said.split())
    assert "3 mode 0 mean 0 std dev 0.265" in said
    assert "5 mode 10.125 mean 10.4 std dev 0.652" in said
    assert "and 4 more clusters of at most 1 row, with 4 in all" in said


def test_few_or_repeated_rows_need_no_bandwidth(run, write):
    assert run("cluster", write([[1, 2], [1.1, 2], [9, 8], [9.1, 8]]), "--json")["sizes"] == [2, 2]
    assert run("cluster", write([[1, 2], [4, 5]] * 20), "--json")["sizes"] == [20, 20]


def test_doubtful_clusters_are_called_so(run, write):
    X = np.random.default_rng(0).uniform(size=(200, 2))
    assert "no gap" in run("cluster", write(X), "-k", 3).stderr
    said = run("cluster", write([*X, [9, 9]]), "--bandwidth", 2).stderr
    assert "nearly all rows, 200 of 201," in said
    rare = write(np.c_[X[:, 0], np.arange(200) == 0])
    assert "only the values" not in run("cluster", rare, "--bandwidth", 5).stderr
    coded = write(np.c_[X[:, 0], np.arange(200) % 2 * 3], "x,sex")
    assert "only the values of sex" in run("cluster", coded, "--bandwidth", 1).stderr


def test_rows_that_are_left_out_keep_their_place(run):
    Path("gaps.csv").write_text("x,y\n1,2\n,\n1,3\nNA,5\n9,8\n")
    options = "gaps.csv", "--bandwidth", 3, "--skip-missing"
    assert "--skip-missing" in run("cluster", *options[:-1], status=2).stderr
    said = run("cluster", *options, "--out", "out.csv").stdout
    assert "3 rows of x, y; left out line 3 (empty); left out line 5 (missing)" in said
    assert Path("out.csv").read_text() == "x,y,cluster\n1,2,0\n,,\n1,3,0\nNA,5,\n9,8,1\n"
    result = run("cluster", *options, "--json")
    assert result["labels"] == [0, None, 0, None, 1]
    assert [each["line"] for each in result["left_out"]] == [3, 5]
    assert "Row 4 (line 6), at (x = 9, y = 8)" in run("explain", *options, "--row", 4).stdout
    assert "left out" in run("explain", *options, "--row", 3, status=2).stderr


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--bandwidth 12",
        "--quantile 0.2 --no-cluster-all",
        "--pca 1",
        "--no-standardize --pca 99.99% --bin-seeding --profile sklearn",
        "--columns -eruptions",
        "-k 3 --seed 4",
        "--kernel biweight --labeling nearest",
        "--bandwidth-rule scott --adaptive",
    ],
)
def test_the_printed_verify_command_passes_the_result_and_no_other(run, faithful, options):
    lines = faithful.read_text().splitlines()[:61]
    Path("my data.csv").write_text("\n".join([*lines[:5], ",", "3.5,NA", *lines[5:]]))
    files = "--out", "out.csv", "--centers", "c.csv", "--skip-missing"
    said = run("cluster", "my data.csv", *options.split(), *files).stdout
    _, *command = shlex.split(said.splitlines()[-1])
    run(*command)
    labelled = pd.read_csv("out.csv")
    labelled.loc[0, "cluster"] = int(labelled.loc[0, "cluster"] == 0)
    labelled.to_csv("out.csv", index=False)
    run(*command, status=1)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("form", ["pandas", "list", "array"])
def test_verify_reads_what_python_writes(run, write, columns, form):
    X = np.array([[0, 1], [0, 1], [9, 8], [9.5, 8.5], [20.5, 20.5]])[:, :columns]
    fit = oracle.MeanShift(2).fit(X)
    pd.DataFrame(fit.cluster_centers_).to_csv("c.csv", index=False)
    pd.Series(fit.labels_).to_csv("l.txt", index=False)
    if form != "pandas":
        Path("l.txt").write_text(str(fit.labels_.tolist() if form == "list" else fit.labels_))
    run("verify", write(X), "--bandwidth", 2, "--labels", "l.txt", "--centers", "c.csv")


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("cluster --kernel gaussian", 100_000),
        ("cluster --bandwidth-rule cross-validation", 50_000),
    ],
)
def test_quadratic_work_past_its_limit_is_refused(run, command, rows):
    np.save("many.npy", np.arange(rows + 1.0))
    assert f"limit is {rows:,} rows" in run(*command.split(), "many.npy", status=2).stderr


@pytest.mark.parametrize("job", ["rule", "fit"])
def test_progress_is_steady_and_nears_the_end(job):
    points, shares = np.random.default_rng(0).normal(size=(1000, 1)), []
    if job == "rule":
        Weighted(bandwidth_rule="cross-validation").setting(points, shares.append)
    else:
        # In one column a Gaussian move is summed as a series, too quickly to report its parts.
        Weighted().fit(np.random.default_rng(0).normal(size=(1000, 6)), 1.5, shares.append)
    assert 0 <= np.diff([0, *shares]).min() <= np.diff([0, *shares]).max() < 0.1
    assert shares[-1] > 0.8
    assert shares[len(shares) // 2] < 0.75


def test_a_profile_file(run, faithful):
    Path("mine.toml").write_text("format = 1\n")
    for command in ["cluster"], ["cluster", "-k", 2], ["explain"], ["sweep", "-k", 3]:
        own = run(*command, faithful, "--profile", "mine.toml").stdout
        assert own.replace(" --profile mine.toml", "") == run(*command, faithful).stdout


def test_an_unwritable_output_is_found_before_the_data_is_read(run, three_groups):
    said = run("cluster", "absent.csv", "--out", three_groups / "out.csv", status=2).stderr
    assert "cannot write" in said


def test_new_rows_with_no_header(run, three_groups):
    labels = run("cluster", three_groups, "-k", 3, "--save", "xy.json", "--json")["labels"]
    result = run("cluster", "-", "--model", "xy.json", "--json", input="10,0.5\n")
    assert result["labels"] == [labels[5]]
    assert "takes 2" in run("cluster", "-", "--model", "xy.json", input="1\n", status=2).stderr
    run("cluster", three_groups, "-k", 3, "--save", "yx.json", "--columns", "y,x")
    swapped = run("cluster", "-", "--model", "yx.json", input="10,0.5\n", status=2)
    assert "no column 'y'" in swapped.stderr


def test_model_files(run, faithful):
    plain = oracle.MeanShift(12).fit(pd.read_csv(faithful).to_numpy())
    plain.save("plain.json")
    result = run("cluster", faithful, "--model", "plain.json", "--json")
    assert result["labels"] == plain.labels_.tolist()
    run("cluster", faithful, "--standardize", "--save", "model.json")
    with pytest.raises(oracle.ModelFileError):
        oracle.MeanShift.load("model.json")
    saved = model_file.read("model.json")
    model_file.write("later.json", saved._replace(parameters=saved.parameters | {"version": 2}))
    Path("cut.json").write_text(Path("model.json").read_text()[:-20])
    for name, message in {"later": "version 2", "cut": "not a saved", "no": "cannot read"}.items():
        assert message in run("cluster", faithful, "--model", f"{name}.json", status=2).stderr


def test_labelled_rows_keep_their_text_and_hold_no_formula(run):
    text = "=name;cluster;x\n=1+1;a;-1,5\n@é;b;-1,0\n-2+3;+c;9\n"
    run("cluster", "-", "--bandwidth", 2, "--out", "out.csv", input=text)
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=";")) == [
            ["'=name", "cluster", "x", "cluster_2"],
            ["'=1+1", "a", "-1,5", "0"],
            ["'@é", "b", "-1,0", "0"],
            ["'-2+3", "'+c", "9", "1"],
        ]


def test_no_output_overwrites_an_input_or_another_output(run, three_groups):
    before = three_groups.read_bytes()
    os.link(three_groups, "link.png")
    for command, *outputs in [
        ["cluster", "--out", "./three.csv"],
        ["cluster", "--save", "link.png"],
        ["cluster", "--out", "a", "--save", "./a"],
        ["sweep", "--plot", "link.png"],
        ["explain", "--plot", "link.png"],
    ]:
        assert "would overwrite" in run(command, three_groups, *outputs, status=2).stderr
    assert three_groups.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-k 3 --bandwidth 1", "--bandwidth does not apply to k-means"),
        ("-k 3 --kernel gaussian", "--kernel does not apply"),
        ("-k 3 --no-cluster-all", "--no-cluster-all does not apply"),
        ("--seed 0", "--seed does not apply to flat"),
        ("--algorithm flat --bandwidth-rule scott", "--bandwidth-rule does not apply"),
        ("--kernel gaussian --bin-seeding", "--bin-seeding does not apply"),
        ("--bandwidth-rule scott --bandwidth 1", "either"),
        ("--quantile 0.2 --bandwidth 1", "either"),
        ("--min-bin-freq 2", "needs --bin-seeding"),
        ("--model m.json --standardize", "--standardize does not apply"),
        ("--algorithm kmeans", "needs --clusters"),
        ("-k 16", "more than the number of rows"),
        ("--bandwidth 1,5", "decimal point"),
        ("--bandwidth nan", "not a positive"),
        ("--kernel gaussian --bandwidth 1,2,3", "3 entries"),
        ("--quantile 0.01", "give --bandwidth"),
        ("--pca 3", "too many"),
        ("--pca 1.0", "whole number"),
        ("--plot a.txt", "must end in"),
    ],
)
def test_wrong_options_are_errors(run, three_groups, options, message):
    assert message in run("cluster", three_groups, *options.split(), status=2).stderr


def test_the_choices_are_the_oracles():
    assert set(fitting.KERNELS) == set(KERNELS)
    assert fitting.RULES == RULES


@pytest.mark.parametrize("columns", ["1", "1,2", "1,2,3"])
def test_plots_take_names_as_text(run, write, columns):
    data = write(np.arange(30).reshape(10, 3) % 7, r"$\nonsense{$,b,c")
    run("cluster", data, "--columns", columns, "--bandwidth", 3, "--plot", "plot.svg")
    label = "principal component 1" if columns == "1,2,3" else r"$\nonsense{$"
    assert label in Path("plot.svg").read_text()


def test_a_missing_plot_extra_is_said_before_any_work(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    said = run("cluster", "absent.csv", "--plot", "a.png", status=2).stderr
    assert said == "Error: --plot needs matplotlib: pip install 'meanshift-spec[plot]'\n"


def test_an_interrupted_fit_writes_nothing(run, three_groups, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("meanshift_reference.MeanShift.fit", interrupt)
    assert run("cluster", three_groups, "--out", "out.csv", status=2).stderr == "Interrupted.\n"
    assert os.listdir() == ["three.csv"]


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from meanshift_conformance.cli import cluster, explain, sweep;"
        "print({'numpy', 'sklearn', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
