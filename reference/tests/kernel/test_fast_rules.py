"""What exists for speed gives the results of the literal rules."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from meanshift_reference import KernelMeanShift
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile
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
