"""`verify --essentials`, on sound programs' answers and on the stupidest wrong ones."""

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from sklearn.cluster import MeanShift, MiniBatchKMeans
from sklearn.datasets import make_blobs

from meanshift_reference import KernelMeanShift

X, GROUPS = make_blobs(300, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
MEANS = np.array([X[group == GROUPS].mean(axis=0) for group in range(3)])
OPTIONS = {
    "kmeans": ["-k", 3],
    "flat": ["--bandwidth", 2.5],
    "kernel": ["--kernel", "gaussian", "--bandwidth", 1],
}


def nearest(centers, rows=X):
    return np.square(rows[:, None] - centers).sum(axis=2).argmin(axis=1)


def fitted(model):
    return model.fit(X).cluster_centers_, model.labels_


@pytest.mark.parametrize(
    ("algorithm", "answer"),
    [
        ("kmeans", lambda: kmeans2(X, 3, minit="++", seed=0)),
        ("kmeans", lambda: fitted(MiniBatchKMeans(3, batch_size=32, random_state=0))),
        ("flat", lambda: fitted(MeanShift(bandwidth=2.5, bin_seeding=True))),
        ("kernel", lambda: fitted(KernelMeanShift(bandwidth=0.8))),
    ],
)
def test_a_sound_answer_passes_under_any_rules(verify, algorithm, answer):
    status, out = verify(*answer(), "--essentials", *OPTIONS[algorithm], data=X)
    assert (status, "It breaks no law." in out, "One more" in out) == (0, True, True), out


EDGES = np.array([X[group == GROUPS][X[group == GROUPS, 0].argmax()] for group in range(3)])


@pytest.mark.parametrize("algorithm", OPTIONS)
@pytest.mark.parametrize(
    ("centers", "labels"),
    [
        (np.tile(X.mean(axis=0), (3, 1)), 0 * GROUPS),
        (X.mean(axis=0, keepdims=True), 0 * GROUPS),
        (EDGES, nearest(EDGES)),
        (MEANS[:2], nearest(MEANS[:2])),
        (MEANS, 0 * GROUPS),
        (MEANS, np.where(np.arange(300) < 150, GROUPS, 0)),
    ],
    ids=["collapsed", "one-centre", "unfitted", "lost-cluster", "constant-labels", "half-labelled"],
)
def test_a_stupid_answer_never_passes(verify, algorithm, centers, labels):
    status, out = verify(centers, labels, "--essentials", *OPTIONS[algorithm], data=X)
    assert status in (1, 2), out
    assert "It breaks a law" in out or "it breaks no law, but" in out


def test_labels_from_one_break_a_law_unless_the_numbering_is_ignored(verify):
    status, out = verify(MEANS, GROUPS + 1, "--essentials", "-k", 3, data=X)
    assert (status, "ES-SHAPE" in out, "--ignore-numbering" in out) == (1, True, True), out
    assert verify(MEANS, GROUPS + 1, "--essentials", "-k", 3, "--ignore-numbering", data=X)[0] == 0


def test_a_far_row_does_not_pass_rows_as_centres(verify):
    rows, centers = np.vstack([X, [[9999, 9999]]]), np.vstack([EDGES, [[9999, 9999]]])
    status, out = verify(centers, nearest(centers, rows), "--essentials", "-k", 4, data=rows)
    assert (status, "far from rest" in out) == (2, True), out
