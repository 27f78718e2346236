"""`verify --clusters`, on files that scikit-learn and the oracle wrote."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

import meanshift_reference
from meanshift_conformance.algorithms.kmeans import verifying
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.tools.verifying.submission import Submission

pytestmark = pytest.mark.filterwarnings("ignore")

RAW = np.loadtxt(
    Path(__file__).parents[3] / "fixtures/data/faithful.csv", delimiter=",", skiprows=1
)
FIVE = [0, 2, 3, 10, 13]


@pytest.mark.parametrize(
    ("k", "standardize", "fmt"),
    [(2, False, "%.18e"), (2, False, "%.0f"), (5, False, "%g"), (2, True, "%s"), (4, True, "%.3f")],
)
def test_scikit_learn_conforms_until_a_label_is_changed(verify, k, standardize, fmt):
    points = StandardScaler().fit_transform(RAW) if standardize else RAW
    model = KMeans(k, random_state=0).fit(points)
    options = ["--clusters", k, *["--standardize"] * standardize]
    assert verify(model.cluster_centers_, model.labels_, *options, fmt=fmt)[0] == 0
    model.labels_[17] = (model.labels_[17] + 1) % k
    status, out = verify(model.cluster_centers_, model.labels_, *options, fmt=fmt)
    assert (status, "KM-FINISH" in out, "line 19 of" in out) == (1, True, True), out


@pytest.mark.parametrize("profile", ["standard", "rustyml", "sklearn"])
@pytest.mark.parametrize("tol", [1e-4, 0.05])
def test_a_run_that_stops_early_conforms_or_is_left_open(verify, profile, tol):
    model = meanshift_reference.KMeans(6, tol=tol, n_init=1, random_state=1, profile=profile)
    model.fit(RAW)
    options = ["-k", 6, "--tol", tol, "--profile", profile, "--n-iter", model.n_iter_]
    status, out = verify(model.cluster_centers_, model.labels_, *options, fmt="%.3f")
    assert status == 0 or (tol, status, "tolerance is wide" in out) == (0.05, 2, True), out


def test_centres_that_are_no_means_fail_only_if_the_run_was_not_cut_short(verify):
    labels = KMeans(2, random_state=0).fit_predict(RAW)
    centers = np.array([RAW[labels == c].mean(axis=0) + 0.2 for c in (0, 1)])
    status, out = verify(centers, labels, "-k", 2)
    assert (status, "give --n-iter or --init" in out) == (2, True)
    assert verify(centers, labels, "-k", 2, "--n-iter", 300)[0] == 2
    assert verify(centers, labels, "-k", 2, "--n-iter", 5)[0] == 1


@pytest.mark.parametrize(
    ("origin", "spread", "rows", "precision", "gap"),
    [
        ([40.7, -74], [0.01, 0.01], 20_000, "float32", 0.05),
        ([40.7, -74], [0.01, 0.01], 20_000, "float32", 2),
        ([1.7e12, 0], [1, 0], 100_000, "float64", 0.05),
    ],
)
def test_wide_bounds_pass_fitted_centres_and_no_others(origin, spread, rows, precision, gap):
    random, blobs = np.random.default_rng(0), np.arange(rows) % 3
    offsets = random.normal(size=(rows, 2)) + blobs[:, None] * gap * 100
    points = (origin + offsets * spread).astype(precision).astype(float)

    def verdict(centers):
        labels = np.square(points[:, None] - centers).sum(axis=2).argmin(axis=1)
        options = {"clusters": 3, "n_iter": 5}
        given = Submission(points, centers, labels, 0 * centers, options, precision=precision)
        return verdict_of(verifying.judge(given))

    moved = points - origin  # so that the means are nearly exact
    fitted = origin + meanshift_reference.KMeans(3, init=moved[:3]).fit(moved).cluster_centers_
    assert verdict(fitted.astype(precision).astype(float)) == "pass"
    assert verdict(points[[0, 3, 6]]) != "pass"
    assert verdict(points[:3]) != "pass"


def test_given_centres_fix_the_run(verify):
    Path("init").write_text("0\n3\n")
    options, labels = ["-k", 2, "--init", "init"], [0, 0, 0, 1, 1]
    assert verify("1.667\n11.500", labels, *options, data=FIVE)[0] == 0
    assert verify("1.667\n11.500", labels, *options, "--n-iter", 2, data=FIVE)[0] == 1
    assert verify("1.666\n11.500", labels, *options, data=FIVE)[0] == 1
    assert verify("0.000\n7.000", labels, *options, data=FIVE)[0] == 1
    assert verify("0.000\n7.000", labels, *options, "--max-iter", 1, data=FIVE)[0] == 0
    assert verify("1.667\n11.500", labels, *options, "--standardize", data=FIVE)[0] == 0
    swapped = "11.500\n1.667", [1, 1, 1, 0, 0], *options
    status, out = verify(*swapped, data=FIVE)
    assert (status, "KM-INIT" in out, "--ignore-numbering" in out) == (1, True, True)
    assert verify(*swapped, "--ignore-numbering", data=FIVE)[0] == 0


def test_labels_from_one_need_ignore_numbering(verify):
    model = KMeans(3, random_state=0).fit(RAW)
    answer = model.cluster_centers_, model.labels_ + 1, "-k", 3
    status, out = verify(*answer)
    assert (status, "--ignore-numbering" in out) == (1, True)
    assert verify(*answer, "--ignore-numbering")[0] == 0


def test_few_digits_excuse_no_wrong_label(verify):
    points = StandardScaler().fit_transform(RAW)
    model = KMeans(2, random_state=0).fit(points)
    answer = model.cluster_centers_, model.labels_, "-k", 2, "--standardize"
    assert verify(*answer, fmt="%.0f")[0] == 0
    model.labels_[np.ptp(model.transform(points), axis=1).argmin()] ^= 1
    status, out = verify(*answer, fmt="%.0f")
    assert (status, "too few digits" in out) == (2, True), out


def test_another_number_of_centres_fails(verify):
    assert verify("1.667\n11.500", [0, 0, 0, 1, 1], "-k", 3, data=FIVE)[0] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", 6], "more than the number of rows"),
        (["-k", 2, "--max-iter", 0], "at least 1"),
        (["-k", 2, "--init", "data"], "--init has 5 rows"),
        (["-k", 2, "--bandwidth", 1], "--bandwidth does not apply"),
        (["--init", "centers"], "--init does not apply"),
    ],
)
def test_bad_options_are_named(verify, options, message):
    status, out = verify("1.667\n11.500", [0, 0, 0, 1, 1], *options, data=FIVE)
    assert (status, message in out) == (2, True), out
