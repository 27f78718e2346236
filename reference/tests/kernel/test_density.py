"""The density, its gradient, and the moves that climb it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import gaussian_kde
from sklearn.neighbors import KernelDensity

from meanshift_reference import KernelMeanShift

pytestmark = pytest.mark.filterwarnings("ignore:there (is|are) .*mode")

KERNELS = ["gaussian", "uniform", "epanechnikov", "biweight"]
ROWS = np.random.default_rng(0).normal(size=(20, 2)) * [1, 3]
AT = np.random.default_rng(1).normal(size=(9, 2))


def test_gaussian_density_is_scipys():
    theirs = gaussian_kde(ROWS[:, 1], "silverman")(AT[:, 1])
    ours = KernelMeanShift(bandwidth="silverman").fit(ROWS[:, 1:]).density(AT[:, 1:])
    assert_allclose(ours, theirs, 1e-12)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_density_is_scikit_learns(kernel):
    theirs = np.exp(KernelDensity(kernel=kernel, bandwidth=2).fit(ROWS).score_samples(AT))
    assert_allclose(KernelMeanShift(kernel, 2).fit(ROWS).density(AT), theirs, 1e-10)


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize("kernel", KERNELS)
def test_density_integrates_to_one(kernel, adaptive):
    grid = (np.indices((120, 120)).reshape(2, -1).T - 60) * [0.15, 0.4]
    model = KernelMeanShift(kernel, [1, 2.5], adaptive=adaptive).fit(ROWS)
    assert model.density(grid).sum() * 0.15 * 0.4 == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("more", [{}, {"adaptive": True, "cutoff": 0.9, "max_neighbors": 4}])
@pytest.mark.parametrize("kernel", KERNELS)
def test_gradient_is_the_slope_of_the_density(kernel, more):
    model = KernelMeanShift(kernel, [1.5, 0.7], standardize=True, **more).fit(ROWS)
    slopes = [(model.density(AT + e) - model.density(AT - e)) / 2e-6 for e in 1e-6 * np.eye(2)]
    assert_allclose(model.gradient(AT), np.transpose(slopes), 1e-5, 1e-10)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    rows=st.lists(st.tuples(*[st.integers(-12, 12)] * 2), min_size=1, max_size=9),
    model=st.builds(
        KernelMeanShift,
        kernel=st.sampled_from(KERNELS),
        bandwidth=st.sampled_from([1, 2.5, [4, 1]]),
        adaptive=st.booleans(),
        cutoff=st.sampled_from([None, 0.8, 2]),
        max_neighbors=st.sampled_from([None, 1, 3]),
        standardize=st.booleans(),
        labeling=st.sampled_from(["basin", "nearest"]),
    ),
)
def test_no_move_lowers_the_density_and_predict_gives_the_labels(rows, model):
    X = np.array(rows) / 4
    positions = np.vstack([X, AT])
    assert (model.fit(X).predict(X) == model.labels_).all()
    for _ in range(3):
        before, positions = model.density(positions), model.move(positions)
        assert (model.density(positions) >= before * (1 - 1e-12) - 1e-15).all()


@pytest.mark.parametrize("adaptive", [False, True])
def test_far_gaussian_moves_to_the_nearest_rows(adaptive):
    model = KernelMeanShift(bandwidth=1, adaptive=adaptive).fit([[10], [11], [30], [31]])
    assert_allclose(model.move([[-1e3], [1e9]]), [[10], [31]])
    assert model.predict([[-1e3], [1e9]]).tolist() == [0, 1]


def test_pruned_search_gives_the_plain_move():
    X = np.random.default_rng(2).uniform(0, 60, (500, 2))
    positions = np.vstack([X, X + 70])
    squared = np.square(positions[:, None] - X).sum(axis=2)
    weights = np.exp((squared.min(axis=1, keepdims=True) - squared) / 2)
    moved = KernelMeanShift(bandwidth=1, max_iter=1).fit(X).move(positions)
    assert_allclose(moved, weights @ X / weights.sum(axis=1, keepdims=True), 0, 1e-10)
