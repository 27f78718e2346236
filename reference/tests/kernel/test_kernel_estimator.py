"""`KernelMeanShift` as its users meet it."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from meanshift_reference import (
    DimensionMismatchError,
    InvalidInputError,
    InvalidParameterError,
    KernelMeanShift,
    ManyModesWarning,
    NotFittedError,
    SingleModeWarning,
)

pytestmark = pytest.mark.filterwarnings("ignore:there (is|are) .*mode")


@pytest.mark.parametrize(
    "parameters",
    [
        *({"bandwidth": h} for h in (0, np.nan, True, "", "best", [], [1, -1], [[1]], [1, [2]])),
        {"kernel": "cosine"},
        {"max_iter": 0},
        {"tol": 0},
        {"cutoff": np.inf},
        {"max_neighbors": 0},
        {"adaptive": "yes"},
        {"labeling": "first"},
        {"profile": "accord", "kernel": "biweight"},
        {"profile": "accord", "cutoff": 2},
    ],
)
def test_bad_parameters_are_refused(parameters):
    with pytest.raises(InvalidParameterError):
        KernelMeanShift(**parameters)


def test_inputs_that_do_not_fit_are_refused():
    with pytest.raises(DimensionMismatchError, match="2 entries, but X has 1"):
        KernelMeanShift(bandwidth=[1, 2]).fit([[0], [1]])
    with pytest.raises(InvalidInputError, match="rescale"):
        KernelMeanShift(bandwidth=1e-200).fit([[0], [1]])
    with pytest.raises(InvalidInputError, match="no grid start"):
        KernelMeanShift(bandwidth=1, profile="accord").fit([[1.9, 1.9, 1.9]])
    with pytest.raises(NotFittedError):
        KernelMeanShift().density([[0]])


@pytest.mark.parametrize("rows", [1, 5])
def test_equal_rows_are_one_mode_but_need_a_bandwidth(rows):
    X = [[0.1, 7]] * rows
    model = KernelMeanShift(bandwidth=1, adaptive=True, standardize=True).fit(X)
    assert model.cluster_centers_.tolist() == [[0.1, 7]]
    with pytest.raises(InvalidInputError, match="give a bandwidth"):
        KernelMeanShift().fit(X)


def test_a_constant_column_changes_nothing(table):
    X = table("faithful")
    plain, padded = KernelMeanShift().fit(X), KernelMeanShift().fit(np.insert(X, 1, 0.1, axis=1))
    assert_array_equal(padded.labels_, plain.labels_)
    assert_allclose(padded.cluster_centers_, np.insert(plain.cluster_centers_, 1, 0.1, axis=1))


def test_standardizing_gives_centers_in_the_original_units(table):
    X = table("faithful")
    mean, deviation = X.mean(axis=0), X.std(axis=0, ddof=1)
    scores = KernelMeanShift(bandwidth=0.5).fit((X - mean) / deviation).cluster_centers_
    model = KernelMeanShift(bandwidth=0.5, standardize=True).fit(X)
    assert_allclose(model.cluster_centers_, scores * deviation + mean)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([3], [SingleModeWarning]),
        ([1] * 9, []),
        ([2] * 5, [ManyModesWarning]),
        ([3, 2, 2, 2, 2], []),
    ],
)
def test_warnings(sizes, expected):
    with warnings.catch_warnings(record=True, action="always") as caught:
        KernelMeanShift(bandwidth=0.1).fit(np.arange(len(sizes)).repeat(sizes)[:, None])
    assert [warning.category for warning in caught] == expected


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"bandwidth": np.array([0.3, 0.4]), "adaptive": True, "standardize": True, "cutoff": 3},
        {"bandwidth": 0.3, "kernel": "uniform", "profile": "accord"},
        {"bandwidth": "scott", "labeling": "nearest"},
    ],
)
def test_a_loaded_model_answers_as_the_saved_one(table, tmp_path, parameters):
    X = table("merchants")
    model = KernelMeanShift(**parameters).fit(X)
    model.save(tmp_path / "model.json")
    loaded = KernelMeanShift.load(tmp_path / "model.json")
    assert_array_equal(loaded.predict(X), model.labels_)
    assert_array_equal(loaded.density(X / 2), model.density(X / 2))


def test_works_in_a_pipeline(table):
    X = table("faithful")
    pipeline = clone(make_pipeline(StandardScaler(), KernelMeanShift(bandwidth=[0.5, 0.5])))
    assert np.bincount(pipeline.fit(X).predict(X)).tolist() == [175, 97]


@pytest.mark.parametrize("options", [{}, {"bandwidth": 0.4, "standardize": True}])
@pytest.mark.parametrize("size", [1, -3e9, 1e-30])
def test_rounding_noise_is_not_a_column(options, size):
    random = np.random.default_rng(0)
    groups = np.repeat([[0, 0], [10, 0], [0, 10]], 20, axis=0) + random.normal(size=(60, 2))
    noise = size * (1 + random.integers(-2, 3, 60) * 2.0**-52)
    model = KernelMeanShift(**options).fit(np.c_[groups, noise])
    assert model.n_samples_per_center_.tolist() == [20, 20, 20]
