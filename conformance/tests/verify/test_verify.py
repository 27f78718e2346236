"""`verify`, on files that scikit-learn wrote and on small ones that are worked out by hand."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans, MeanShift
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

from meanshift_conformance.tools.verifying.digits import printing_errors

FAITHFUL = str(Path(__file__).parents[3] / "fixtures/data/faithful.csv")
RAW = np.loadtxt(FAITHFUL, delimiter=",", skiprows=1)


@cache
def fitted(bandwidth, standardize=False, **options):
    points = StandardScaler().fit_transform(RAW) if standardize else RAW
    return MeanShift(bandwidth=bandwidth, **options).fit(points)


@pytest.mark.parametrize(
    ("bandwidth", "standardize", "fmt", "profile"),
    [
        (5, False, "%.18e", "standard"),
        (5, False, "%.4f", "sklearn"),
        (8, False, "%g", "standard"),
        (8, False, "%.1f", "sklearn"),
        (0.5, True, "%s", "standard"),
        (0.5, True, "%.3f", "sklearn"),
    ],
)
def test_scikit_learn_conforms_until_a_label_is_changed(
    verify, bandwidth, standardize, fmt, profile
):
    model = fitted(bandwidth, standardize)
    options = ["--bandwidth", bandwidth, "--profile", profile, *["--standardize"] * standardize]
    assert verify(model.cluster_centers_, model.labels_, *options, fmt=fmt)[0] == 0
    labels = model.labels_.copy()
    labels[17] = (labels[17] + 1) % 2
    status, out = verify(model.cluster_centers_, labels, *options, fmt=fmt)
    assert status == 1
    assert "MS-LABEL" in out
    assert "row 17, counting from 0, is line 19 of" in out


def test_standardised_centres_may_be_in_the_units_of_the_file(verify):
    model = fitted(0.5, True)
    centers = StandardScaler().fit(RAW).inverse_transform(model.cluster_centers_)
    assert verify(centers, model.labels_, "--bandwidth", 0.5, "--standardize")[0] == 0


def test_the_estimate_noise_and_bins(verify):
    model = fitted(None, bin_seeding=True, cluster_all=False)
    answer, options = (
        (model.cluster_centers_, model.labels_),
        ["--profile=sklearn", "--bin-seeding"],
    )
    assert verify(*answer, *options, "--no-cluster-all")[0] == 0
    assert "MS-NOISE" in verify(*answer, *options)[1]


@pytest.mark.parametrize(
    ("centers", "labels"),
    [("10.5\n0.5", "2\n2\n1\n1"), ("0.5\n10.5", "0\n0\n1\n1"), ("10.5\n0.5", "3\n3\n7\n7")],
)
def test_another_numbering_breaks_only_the_ranking(verify, centers, labels):
    run = [centers, labels, "--bandwidth", 2]
    status, out = verify(*run, data="0\n1\n10\n11")
    assert (status, "MS-RANK" in out, "--ignore-numbering" in out) == (1, True, True)
    assert verify(*run, "--ignore-numbering", data="0\n1\n10\n11")[0] == 0


@pytest.mark.parametrize("labels", ["2\n2\n1\n2", "1\n1\n1\n1", "1\n2\n3\n3", "0\n0\n1\n-1"])
def test_ignoring_the_numbering_excuses_no_other_grouping(verify, labels):
    options = ["--bandwidth", 2, "--ignore-numbering"]
    assert verify("10.5\n0.5", labels, *options, data="0\n1\n10\n11")[0] == 1


def test_it_names_the_profile_under_which_the_answer_conforms(verify):
    Path("seeds").write_text("0")
    options = ["--bandwidth", 2.5, "--seeds", "seeds", "--max-iter", 1]
    status, out = verify("2.0", "0\n0\n0\n0", *options, data="0\n2\n3\n3")
    assert (status, "MS-LIMIT" in out, "--profile sklearn" in out) == (1, True, True)


def test_a_missing_centre_shows_the_expected_ones(verify):
    status, out = verify("20.5\n10.5", "1\n1\n0", "--bandwidth", 1, data="0.5\n10.5\n20.5")
    assert (status, "centers [[20.5], [10.5], [0.5]]" in out) == (1, True)


def test_a_limit_that_only_one_profile_takes(verify):
    run = ["0.5", "0\n0", "--bandwidth", 2, "--max-iter", 0]
    status, out = verify(*run, data="0\n1")
    assert (status, "MS-PARAMS" in out, "--profile sklearn" in out) == (1, True, True)


def test_few_digits_excuse_no_label(verify):
    # The modes are 50.4 and 0.4, so 25.2 is nearer the lower; as printed, it is nearer the upper.
    Path("seeds").write_text("0\n50")
    options, data = ["--bandwidth", 9, "--seeds", "seeds"], "0.4\n25.2\n50.4"
    assert verify("50\n0", "1\n1\n0", *options, data=data)[0] == 0
    assert verify("50\n0", "1\n0\n0", *options, data=data)[0] == 1


def test_digits_that_are_coarse_beside_h_are_inconclusive_unless_exact(verify):
    assert verify("10\n0", "1\n0", "--bandwidth", 1, data="0\n10")[0] == 0
    status, out = verify("10\n0", "1\n0", "--bandwidth", 1, data="0.4\n10.4")
    assert (status, "too few digits" in out) == (2, True)


def test_a_short_cell_has_the_digits_of_the_long_ones(verify):
    assert verify("9.23456\n0.5", "1\n0", "--bandwidth", 1, data="0.52\n9.23456")[0] == 1


@pytest.mark.parametrize(
    ("cells", "errors"),
    [
        (["0.5", "1.23456", "0"], [5e-6] * 3),
        (["123.4500", "0.0012"], [5e-5] * 2),
        (["123.457", "0.0123457", "1.5e+09"], [5e-4, 5e-8, 5e3]),
        (["1.500000000000000000e+00"], [5e-19]),
        (["100", "7"], [0.5] * 2),
    ],
)
def test_printing_errors(cells, errors):
    assert printing_errors([cells])[0] == pytest.approx(errors, rel=1e-9, abs=0)


def test_float32_is_told_from_the_digits_or_asked_for(verify):
    def status(center, *options):
        return verify(center, "0\n0", "--bandwidth", 1, *options, data="0.1\n0.30000003")[0]

    assert status(f"{np.float32(0.2):.17g}") == 0
    assert status(f"{np.float32(0.2):.17g}", "--precision", "float64") == 1
    assert status("0.20000000") == 2
    assert status("0.20000000", "--precision", "float32") == 0
    assert status("0.200000001234") == 1  # as near, but it is no float32
    assert status(f"{np.float32(0.2001):.17g}") == status("0.20010000") == 1


@pytest.mark.parametrize("fmt", ["%.18e", "%.9g", "%.7f", "%.4f"])
@pytest.mark.parametrize("model", [KMeans(3, random_state=0), MeanShift(bandwidth=0.95)])
def test_a_right_float32_answer_in_text_never_fails(verify, model, fmt):
    rows = load_iris().data.astype(np.float32)
    model.fit(rows)
    options = ["--bandwidth", 0.95]
    if isinstance(model, KMeans):
        options = ["-k", 3, "--n-iter", model.n_iter_]
    status, out = verify(model.cluster_centers_, model.labels_, *options, data=rows, fmt=fmt)
    assert status == 0 or (status == 2 and fmt != "%.18e" and "give --precision" in out), out
    assert verify(model.cluster_centers_ + 0.1, model.labels_, *options, data=rows, fmt=fmt)[0] == 1


def test_it_says_when_the_answer_would_pass_standardised(verify):
    model = fitted(0.5, True)
    centers = StandardScaler().fit(RAW).inverse_transform(model.cluster_centers_)
    status, out = verify(centers, model.labels_, "--bandwidth", 0.5)
    assert (status, "add --standardize" in out) == (1, True)
    assert "--standardize" not in verify(centers + 1, model.labels_, "--bandwidth", 0.5)[1]


def test_columns_are_matched_by_name(verify):
    data, labels = "a,b,c\n0,5,99\n1,7,-99\n", "a,label\n0,0\n1,0\n"
    assert verify("b,a\n6,0.5\n", labels, "--bandwidth", 3, "--columns", "a,b", data=data)[0] == 0


@pytest.mark.parametrize(
    ("centers", "labels", "cause"),
    [
        ("0.5", "1\n1\n1", "has 3 labels for 2 rows"),
        ("0.5", "1\n0.5", "line 2 holds 0.5"),
        ("0.5,2.5", "0\n0", "has 2 columns"),
        ("0.5", "3,4\n5,6", "one label a line"),
        ("", "0\n0", "empty"),
    ],
)
def test_bad_files_name_the_cause(verify, centers, labels, cause):
    status, out = verify(centers, labels, "--bandwidth", 1, data="0\n1")
    assert (status, cause in out) == (2, True)


def test_many_rows_that_are_all_seeds(verify):
    """Blobs too tight and too far apart for a window to hold anything but one whole blob."""
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(4), [8000, 6000, 4000, 2000])
    points = labels[:, None] * 10 + random.uniform(size=(len(labels), 2))
    centers = [points[labels == label].mean(axis=0) for label in range(4)]
    assert verify(centers, labels, "--bandwidth", 2, data=points, fmt="%g")[0] == 0


def test_a_profile_of_another_algorithm_means_standard(verify):
    options = "--bandwidth", 2, "--profile", "accord"
    status, out = verify([11, 0.5], [1, 1, 0, 0, 0], *options, data=[0, 1, 10, 11, 12])
    assert (status, "Conforms to the standard profile" in out) == (0, True)


def test_the_labelled_file_serves_as_both_data_and_labels(verify):
    labelled = "x,cluster\n0,1\n1,1\n10,0\n11,0\n12,0\n"
    status, out = verify([11, 0.5], labelled, "--bandwidth", 2, data=labelled)
    assert (status, "left out cluster (earlier labels)" in out) == (0, True)
