"""The plainest wrong answers never pass, and right answers on the same data never fail."""

import tracemalloc

import numpy as np
import pytest
from sklearn import cluster

import meanshift_reference as oracle
from meanshift_conformance.algorithms.kmeans.judge import KMeansFit
from meanshift_conformance.algorithms.kmeans.messages import KMeansInput, KMeansOutput
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.operations import Question
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.tools.verifying.submission import Submission
from meanshift_reference.choices.profile import STANDARD, load_profile

pytestmark = pytest.mark.filterwarnings("ignore")

BLOBS = np.tile([[0, 0], [8, 0], [0, 8]], (40, 1)) + np.random.default_rng(0).normal(size=(120, 2))
DATA = {
    "blobs": BLOBS,
    "one far row": np.vstack([BLOBS, [9999, 9999]]),
    "whole numbers": BLOBS.round(),
    "far from the origin": BLOBS + 1e9,
}
on_each_table = pytest.mark.parametrize("rows", DATA.values(), ids=DATA)


def nearest(rows, centers):
    return np.square(rows[:, None] - centers).sum(axis=2).argmin(axis=1)


def verified(algorithm, rows, centers, labels, profile="standard", **options):
    given = Submission(rows, centers, labels, 0 * centers, options, profile)
    return verdict_of(ALGORITHMS[algorithm].verifier().judge(given))


def fuzzed(rows, centers, labels, profile=STANDARD, n_iter=None):
    given = KMeansInput(X=rows.tolist(), n_clusters=len(centers))
    question = Question(given, ["KM-UPDATE"], profile)
    output = KMeansOutput(centers=centers.tolist(), labels=labels.tolist(), n_iter=n_iter)
    return verdict_of(KMeansFit().judge_within_rounding(question, output))


def unfitted(rows, fit):
    right = fit(rows)
    return {
        "zeros": 0 * right,
        "the mean": np.tile(rows.mean(axis=0), (len(right), 1)),
        "one row": rows[[0] * len(right)],
        "a row of each cluster": rows[[0, 1, 2, -1][: len(right)]],
        "a repeated centre": np.vstack([right, right[:1]]),
        "a fit of half of the rows": fit(np.vstack([rows[:60], rows[120:]])),
    }


@on_each_table
@pytest.mark.parametrize("profile", ["standard", "sklearn", "rustyml"])
@pytest.mark.parametrize("n_iter", [None, 3, 300])
def test_k_means_passes_no_unfitted_centres(rows, profile, n_iter):
    def fit(part):
        start = part[[0, 1, 2, -1] if len(rows) > 120 else [0, 1, 2]]
        return oracle.KMeans(len(start), init=start).fit(part).cluster_centers_

    for name, centers in unfitted(rows, fit).items():
        answer = rows, centers, nearest(rows, centers)
        options = {"clusters": len(centers)} | ({"n_iter": n_iter} if n_iter else {})
        assert verified("kmeans", *answer, profile, **options) != "pass", name
        assert fuzzed(*answer, load_profile(profile), n_iter) != "pass", name


@pytest.mark.parametrize("profile", ["standard", "sklearn", "rustyml"])
def test_copies_of_the_mean_fail_however_the_run_ended(profile):
    answer = BLOBS, np.tile(BLOBS.mean(axis=0), (5, 1)), np.zeros(120, int)
    assert verified("kmeans", *answer, profile, clusters=5) == "fail"
    assert fuzzed(*answer, load_profile(profile)) == "fail"


def test_copies_of_a_row_fail_if_the_run_says_that_it_stopped():
    answer = BLOBS, BLOBS[[0, 0, 0]], np.zeros(120, int)
    assert fuzzed(*answer, n_iter=3) == "fail"
    assert fuzzed(*answer, n_iter=300) == "inconclusive"


def test_the_means_of_random_labels_do_not_pass_as_a_last_pass():
    labels = np.random.default_rng(0).integers(3, size=120)
    centers = np.array([BLOBS[labels == number].mean(axis=0) for number in range(3)])
    profile = STANDARD.with_values("kmeans", {"labels": "last-pass"})
    assert fuzzed(BLOBS, centers, labels, profile) == "inconclusive"


@on_each_table
@pytest.mark.parametrize("k", [4, 9])
@pytest.mark.parametrize("seed", range(2))
def test_k_means_fails_no_right_answer(rows, k, seed):
    models = {"sklearn": cluster.KMeans(k, random_state=seed)} | {
        profile: oracle.KMeans(k, n_init=1, random_state=seed, profile=profile)
        for profile in ("standard", "rustyml")
    }
    for profile, model in models.items():
        answer = rows, model.fit(rows).cluster_centers_, model.labels_
        found = {
            verified("kmeans", *answer, profile, clusters=k, n_iter=model.n_iter_),
            fuzzed(*answer, load_profile(profile), model.n_iter_),
        }
        assert found <= ({"pass", "inconclusive"} if len(rows) > 120 else {"pass"}), profile


def test_a_fit_at_rest_passes_beside_a_far_row():
    rows = DATA["one far row"]
    model = cluster.KMeans(4, init=rows[[0, 1, 2, -1]]).fit(rows)
    assert verified("kmeans", rows, model.cluster_centers_, model.labels_, clusters=4) == "pass"


def test_centres_may_repeat_where_there_are_too_few_distinct_rows():
    rows = np.repeat([[0.1], [0.7], [3.3]], 50, axis=0)
    model = oracle.KMeans(6, random_state=0).fit(rows)
    assert fuzzed(rows, model.cluster_centers_, model.labels_, n_iter=model.n_iter_) == "pass"


@on_each_table
@pytest.mark.parametrize(
    ("algorithm", "estimator", "options"),
    [
        ("flat", oracle.MeanShift, {"bandwidth": 3.1}),
        ("kernel", oracle.KernelMeanShift, {"bandwidth": 1.5, "kernel": "gaussian"}),
    ],
    ids=["flat", "kernel"],
)
def test_mean_shift_passes_only_the_fitted_answer(rows, algorithm, estimator, options):
    rows = np.vstack([rows[:30], rows[120:]])  # these judges follow every climb
    model = estimator(**options).fit(rows)
    right = model.cluster_centers_
    assert verified(algorithm, rows, right, model.labels_, **options) == "pass"
    wrong = unfitted(rows, lambda _: right) | {
        "a fit of half of the rows": estimator(**options).fit(rows[15:]).cluster_centers_,
        "one cluster": rows.mean(axis=0, keepdims=True),
        "a missing cluster": right[:-1],
        "every row": rows,
    }
    for name, centers in wrong.items():
        assert verified(algorithm, rows, centers, nearest(rows, centers), **options) != "pass", name
    half_labelled = np.where(np.arange(len(rows)) < 15, model.labels_, 0)
    for labels in 0 * model.labels_, half_labelled, 0 * model.labels_ - 1:
        assert verified(algorithm, rows, right, labels, **options) == "fail"


@pytest.mark.parametrize("has_init", [False, True])
def test_k_means_holds_no_table_of_rows_by_centres(has_init):
    count, k = 5000, 500
    labels = np.arange(count) % k
    rows = 10.0 * labels[:, None] + np.random.default_rng(0).uniform(-1, 1, (count, 1))
    centers = (np.bincount(labels, rows[:, 0]) / (count / k))[:, None]
    options = {"clusters": k} | ({"init": centers} if has_init else {})
    ALGORITHMS["kmeans"].verifier()  # so that importing it is not counted
    tracemalloc.start()
    try:
        assert verified("kmeans", rows, centers, labels, **options) == "pass"
        assert tracemalloc.get_traced_memory()[1] < count * k * 8 / 4
    finally:
        tracemalloc.stop()
