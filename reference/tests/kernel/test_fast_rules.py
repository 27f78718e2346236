"""What exists for speed gives the results of the literal rules."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from meanshift_reference import KernelMeanShift
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.fast.kernel import FastRules
from meanshift_reference.kernel.chosen import ChosenRules

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NARROW = Profile("narrow", kernel=KernelChoices(sigmas=3.0))


class Literal(KernelMeanShift):
    rules_type = ChosenRules


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"adaptive": True},
        {"cutoff": 1.5},
        {"kernel": "biweight"},
        {"kernel": "uniform"},
        {"max_neighbors": 7},
        {"profile": NARROW},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_strides_reach_the_summits_of_plain_moves(options, seed):
    X = np.random.default_rng(seed).normal(size=(40, seed + 1)) * 1.5
    fast, literal = (one(bandwidth=0.9, **options).fit(X) for one in (KernelMeanShift, Literal))
    assert fast.labels_.tolist() == literal.labels_.tolist()
    assert_allclose(fast.cluster_centers_, literal.cluster_centers_, rtol=0, atol=2e-4)


@pytest.mark.parametrize("profile", ["standard", NARROW], ids=["standard", "narrow"])
def test_leaving_out_far_rows_changes_no_move(profile):
    X = np.random.default_rng(0).uniform(0, 60, (400, 2))
    fast, literal = (
        one(bandwidth=1, profile=profile).rules() for one in (KernelMeanShift, Literal)
    )
    assert_allclose(fast.move(X, X + 0.3)[0], literal.move(X, X + 0.3)[0], rtol=0, atol=1e-13)


@pytest.mark.parametrize("cap", [1, 7, 59, 60, 61])
@pytest.mark.parametrize("options", [{}, {"adaptive": True, "cutoff": 1.5}], ids=str)
def test_the_cap_keeps_the_rows_that_a_sort_keeps(options, cap):
    X = np.random.default_rng(0).integers(0, 5, (60, 2)).astype(float)
    u, kept = np.square(X[:, None] - X).sum(axis=2), []
    for one in KernelMeanShift, Literal:
        rules, _, _ = one(bandwidth=1, max_neighbors=cap, **options).prepare(X, 1.0)
        kept.append(rules.capped(u, np.arange(60), 2).tolist())
    assert kept[0] == kept[1]


@pytest.mark.parametrize("profile", ["standard", NARROW], ids=["standard", "narrow"])
@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("shape", ["cloud", "far pile", "offset"])
def test_the_series_gives_the_plain_sums_but_for_rounding(shape, columns, profile):
    random = np.random.default_rng(0)
    fast, literal = (
        one(bandwidth=1, profile=profile).rules() for one in (KernelMeanShift, Literal)
    )
    X = random.normal(size=(1000, columns))
    if shape == "far pile":  # where the terms that are left out are largest
        X = np.vstack([X[:10] / 3, np.eye(columns)[[0] * 990] * 5])
    # The corners of a cell, a crowd in it, and a crowd that has no row near it.
    crowd = random.uniform(-0.3, 0.3, (100, columns))
    at = np.vstack([np.sign(crowd[:20]) * 0.375, np.sign(crowd[:20]) / 2, crowd, crowd - 40])
    offset = 1e6 if shape == "offset" else 0
    X, at = X / fast.kernel.sigmas + offset, at / fast.kernel.sigmas + offset
    served = fast.series(X, at).move(at)[1] > 0
    assert served[:140].sum() >= 100
    assert not served[140:].any()
    assert_allclose(fast.move(X, at)[0], literal.move(X, at)[0], rtol=4e-16, atol=2e-13)
    for ours, plain in zip(fast.response(X, at), literal.response(X, at), strict=True):
        assert_allclose(ours, plain, rtol=1e-12, atol=1e-12)


@pytest.mark.filterwarnings("error::meanshift_reference.ConvergenceWarning")
@pytest.mark.parametrize("shape", ["blobs", "plateau", "ring"])
def test_a_fit_by_the_series_finds_the_modes_of_one_without_it(shape):
    class WithoutSeries(KernelMeanShift):
        rules_type = FastRules

    turns = np.arange(900) * 2 * np.pi / 900
    X = {
        "blobs": np.random.default_rng(1).normal(size=(900, 2)) + 3.5 * (turns[:, None] > 4),
        "plateau": turns[:, None] * 3,
        "ring": 2.5 * np.column_stack([np.cos(turns), np.sin(turns)]),
    }[shape]
    ours, plain = (one(bandwidth=1).fit(X) for one in (KernelMeanShift, WithoutSeries))
    assert ours.labels_.tolist() == plain.labels_.tolist()
    assert ours.n_iter_ == plain.n_iter_
    assert_allclose(ours.end_points_, plain.end_points_, rtol=0, atol=1e-11)
    if shape == "blobs":  # on a level top, rounding picks the centre
        assert_allclose(ours.cluster_centers_, plain.cluster_centers_, rtol=0, atol=1e-11)
