"""Which modes the defaults find."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq

from meanshift_reference import InvalidParameterError, KernelMeanShift, mode_hierarchy

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:there (is|are) .*mode", "error::meanshift_reference.ConvergenceWarning"
)

ANGLES = np.arange(40) * np.pi / 20


def fit(rows, bandwidth=1, **more):
    X = np.array(rows, float)
    return KernelMeanShift(bandwidth=bandwidth, **more).fit(X.reshape(len(X), -1))


@pytest.mark.parametrize(
    ("rows", "bandwidth"),
    [
        ([-1, 1], 1),
        ([-1, 1], 1.001),
        ([[-1, -1], [-1, 1], [1, -1], [1, 1]], 1),
        (range(61), 1),
        (range(101), 3),
        (np.indices((15, 15)).reshape(2, -1).T, 1),
    ],
)
def test_a_flat_top_is_one_mode_in_the_middle(rows, bandwidth):
    middle = np.reshape(np.mean(rows, axis=0), (1, -1))
    assert_allclose(fit(rows, bandwidth).cluster_centers_, middle, 0, 1e-3)


def test_a_level_ring_is_one_mode():
    assert len(fit(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), 0.3).cluster_centers_) == 1


@pytest.mark.parametrize("a", [1.001, 1.01, 1.1])
def test_close_real_modes_stay_apart(a):
    mode = brentq(lambda y: a * np.tanh(a * y) - y, 1e-3, 2)
    assert_allclose(fit([-a, a]).cluster_centers_, [[-mode], [mode]], 0, 1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_basins_are_those_of_the_density_on_a_line(seed):
    X = np.random.default_rng(seed).uniform(0, 30, 60)
    line = np.linspace(0, 30, 6001)
    slopes = np.diff(np.exp(-((line[:, None] - X) ** 2) / 2).sum(axis=1))
    tops = line[1:-1][(slopes[:-1] > 0) & (slopes[1:] <= 0)]
    valleys = line[1:-1][(slopes[:-1] < 0) & (slopes[1:] >= 0)]
    model = fit(X)
    assert_allclose(
        model.cluster_centers_[model.labels_, 0], tops[valleys.searchsorted(X)], 0, 0.01
    )


@pytest.mark.parametrize("direction", [[1], [1, 0], [0.6, -0.8], [0.5, 0.5, 0.5, 0.5]])
def test_a_row_on_a_saddle_joins_a_real_mode(direction):
    model = fit(np.outer([-2] * 4 + [0] + [2] * 4, direction))
    assert model.labels_.tolist() == [0] * 4 + [1] * 5


@pytest.mark.parametrize("kernel", ["gaussian", "uniform", "biweight"])
@pytest.mark.parametrize("cutoff", [0.1, 1e-9])
def test_a_small_cutoff_keeps_apart_rows_that_share_no_window(kernel, cutoff):
    model = fit([0, 0.3, 0.3], kernel=kernel, cutoff=cutoff)
    assert model.labels_.tolist() == [1, 0, 0]


def test_a_row_on_a_crease_is_no_mode():
    model = fit([-1] * 3 + [0] + [1] * 3, kernel="uniform")
    assert_allclose(model.cluster_centers_, [[-0.75], [0.75]])


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "biweight"])
def test_default_bandwidth_finds_the_natural_clusters(table, kernel):
    faithful = table("faithful")
    labels = KernelMeanShift(kernel).fit_predict(faithful)
    assert (labels == (faithful[:, 0] < 3)).all()
    assert (
        KernelMeanShift(kernel).fit(table("merchants")).n_samples_per_center_.tolist() == [30] * 3
    )


@pytest.mark.parametrize(("unit", "offset"), [(1e-100, 0), (1e100, 0), ([1e-3, 1e3], 0), (1, 1e9)])
@pytest.mark.parametrize("more", [{}, {"adaptive": True}, {"kernel": "biweight"}])
def test_unit_and_offset_change_nothing(table, unit, offset, more):
    X = table("merchants")
    plain, moved = KernelMeanShift(**more).fit(X), KernelMeanShift(**more).fit(X * unit + offset)
    assert (moved.labels_ == plain.labels_).all()
    assert moved.n_iter_ == plain.n_iter_
    assert_allclose((moved.cluster_centers_ - offset) / unit, plain.cluster_centers_, 0, 1e-6)


def test_hierarchy_nests_from_the_first_fit_to_one_mode(table):
    X = table("merchants")
    hierarchy = mode_hierarchy(X, [0.05, 0.7, 3])
    first, second, third = hierarchy.levels
    assert (first.labels == fit(X, 0.05).labels_).all()
    assert (second.labels == second.parents[first.labels]).all()
    assert np.bincount(hierarchy.cut(1).labels).tolist() == [30, 30, 30]
    assert_allclose(third.centers, fit(X, 3).cluster_centers_, 0, 1e-9)
    with pytest.raises(InvalidParameterError, match="below 3"):
        hierarchy.cut(3)


@pytest.mark.parametrize("bandwidths", [[], [2, 1], [1, 1], 1, [[1, 2], [2, 1]], [0, 1]])
def test_hierarchy_needs_increasing_bandwidths(bandwidths):
    with pytest.raises(InvalidParameterError):
        mode_hierarchy([[0, 0], [1, 1]], bandwidths)


def test_hierarchy_refuses_a_bandwidth_that_it_would_ignore():
    with pytest.raises(InvalidParameterError, match="bandwidths"):
        mode_hierarchy([[0], [1]], [1, 2], bandwidth=50)
