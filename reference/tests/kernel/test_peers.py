"""The oracle against what real systems printed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from meanshift_reference import KernelMeanShift

pytestmark = pytest.mark.filterwarnings("ignore::meanshift_reference.SingleModeWarning")


def same_partition(ours, theirs):
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def fit_as_accord(case):
    cap = case["max_neighbors"] or None
    model = KernelMeanShift(case["kernel"], case["bandwidth"], max_neighbors=cap, profile="accord")
    return model.fit(case["X"])


def test_merchants_have_the_published_centers(table):
    model = KernelMeanShift(kernel="gaussian", bandwidth=[0.7, 0.7]).fit(table("merchants"))
    published = [(-1.207934290, -0.8594380), (0.008710314, 1.3635883), (1.199488686, -0.5065909)]
    assert model.n_samples_per_center_.tolist() == [30, 30, 30]
    assert_allclose(sorted(model.cluster_centers_.tolist()), published, rtol=0, atol=1e-4)


def test_meanshiftr_partitions_and_end_points(recorded):
    cases = recorded("meanshiftr")
    assert len(cases) == 6
    for case in cases:
        model = KernelMeanShift(bandwidth=case["bandwidth"]).fit(case["X"])
        assert same_partition(model.labels_, case["assignment"])
        assert_allclose(model.cluster_centers_[model.labels_], case["end_points"], 0, 1e-10)
        model.set_params(tol=1e-13, max_iter=5000).fit(case["X"])
        assert_allclose(model.end_points_, case["end_points"], 0, 1e-10)


def test_accord_modes_and_partitions(recorded):
    cases = recorded("accord")
    assert len(cases) == 12
    for case in cases:
        model = fit_as_accord(case)
        assert_allclose(model.cluster_centers_, case["modes"], 0, 1e-13)
        assert same_partition(model.labels_, case["labels"])
        assert (model.predict(case["X"]) == model.labels_).all()


def test_accord_labels_point_at_other_clusters_modes(recorded):
    """The known failure. A cluster's own mode is the one nearest to the mean of its rows."""
    wrong = []
    for case in recorded("accord"):
        X, modes, labels = (np.array(case[key]) for key in ("X", "modes", "labels"))
        means = np.array([X[labels == label].mean(axis=0) for label in labels])
        own = np.linalg.norm(means[:, None] - modes, axis=2).argmin(axis=1)
        wrong.append(int((labels != own).sum()))
        assert (fit_as_accord(case).labels_ == own).all()
    assert (sum(wrong), np.count_nonzero(wrong)) == (68, 7)
