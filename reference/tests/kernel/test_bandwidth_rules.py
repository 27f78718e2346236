"""The bandwidth rules against SciPy, statsmodels and their definitions."""

import itertools

import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermeval
from numpy.testing import assert_allclose
from scipy import integrate, optimize, special, stats
from statsmodels.nonparametric.bandwidths import bw_normal_reference
from statsmodels.nonparametric.kernel_density import KDEMultivariate
from statsmodels.sandbox.nonparametric import kernels

from meanshift_reference import InvalidInputError, select_bandwidth
from meanshift_reference.kernel.bandwidth import RULES


def sample(rows, d):
    random = np.random.default_rng(d)
    return (random.normal(size=(rows, d)) + 3 * random.integers(2, size=(rows, 1))) * 3.0 ** np.r_[
        :d
    ]


def sigma(X, rule):
    return select_bandwidth(X, rule)[0] / X[:, 0].std(ddof=1)


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("rule", ["silverman", "scott"])
def test_reference_rules_are_scipys(rule, d):
    X = sample(40, d)
    assert_allclose(
        select_bandwidth(X, rule) ** 2, stats.gaussian_kde(X.T, rule).covariance.diagonal()
    )


@pytest.mark.parametrize(
    ("name", "kernel"), [("epanechnikov", kernels.Epanechnikov), ("biweight", kernels.Biweight)]
)
def test_conversion_is_statsmodels_in_one_column(name, kernel):
    x = np.linspace(0, 1, 30)  # its deviation is below its quartile scale, so both rules use that
    assert_allclose(
        select_bandwidth(x[:, None], "silverman", name), bw_normal_reference(x, kernel())
    )


@pytest.mark.parametrize("d", [2, 3, 7])
@pytest.mark.parametrize(("name", "power"), [("uniform", 1), ("biweight", 2)])
def test_conversion_is_the_ratio_of_canonical_bandwidths(name, power, d):
    def canonical(profile, end):
        def integral(f):
            sphere = 2 * np.pi ** (d / 2) / special.gamma(d / 2)
            return sphere * integrate.quad(lambda r: f(r) * r ** (d - 1), 0, end)[0]

        roughness, moment = (
            integral(lambda r: profile(r) ** 2),
            integral(lambda r: profile(r) * r * r),
        )
        return (roughness / moment**2) ** (1 / (d + 4))

    ratio = canonical(lambda r: (1 - r * r) ** power, 1) / canonical(
        lambda r: np.exp(-r * r / 2), 20
    )
    X = sample(9, d)
    assert_allclose(select_bandwidth(X, kernel=name), ratio * select_bandwidth(X))


@pytest.mark.parametrize("d", [1, 3])
def test_gradient_rule_minimizes_the_asymptotic_error_for_normal_data(d):
    def energy(order):  # of a normal density's derivatives, by Parseval, but for a constant
        return integrate.quad(lambda w: w ** (2 * order + d - 1) * np.exp(-w * w), 0, 20)[0]

    def error(h):
        return energy(1) / (50 * h ** (d + 2)) + h**4 * energy(3) / 4

    best = optimize.minimize_scalar(error, bounds=(0.1, 2)).x
    assert sigma(sample(50, d), "gradient") == pytest.approx(best, 1e-4)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_cross_validation_minimizes_statsmodels_score(d):
    X = sample(40, d)
    ours = select_bandwidth(X, "cross-validation")
    score = KDEMultivariate(X, "c" * d, bw=ours, rng=0).imse
    best = optimize.minimize_scalar(lambda c: score(c * ours), bounds=(0.5, 2)).x
    assert best == pytest.approx(1, abs=1e-4)


def test_cross_validation_does_not_follow_repeated_rows_to_zero(table):
    assert 2 < select_bandwidth(table("faithful")[:, 1:], "cross-validation")[0] < 4
    with pytest.raises(InvalidInputError, match="repeated rows"):
        select_bandwidth([[0]] * 20 + [[1]] * 20, "cross-validation")


def test_plug_in_is_sheather_and_jones_direct_rule_in_one_column():
    x = sample(60, 1)[:, 0]
    n, s = len(x), x.std(ddof=1)

    def psi(order, g):
        t = (x[:, None] - x) / g
        return (hermeval(t, [0] * order + [1]) * stats.norm.pdf(t)).mean() / g ** (order + 1)

    psi8 = 105 / (32 * np.sqrt(np.pi) * s**9)
    psi6 = psi(6, (30 / (np.sqrt(2 * np.pi) * psi8 * n)) ** (1 / 9))
    psi4 = psi(4, (-6 / (np.sqrt(2 * np.pi) * psi6 * n)) ** (1 / 7))
    expected = (2 * np.sqrt(np.pi) * psi4 * n) ** (-1 / 5)
    assert_allclose(select_bandwidth(x[:, None], "plug-in"), expected)


@pytest.mark.parametrize("d", [2, 3])
def test_plug_in_is_the_same_rule_by_partial_derivatives(d):
    X = sample(30, d)
    n, z = len(X), X / X.std(axis=0, ddof=1)

    def laplacian(order, offsets, g):  # of the normal density of sigma g, `order` times
        t, total = offsets / g, 0
        for columns in itertools.product(range(d), repeat=order):
            factors = [hermeval(t[..., j], [0, 0] * columns.count(j) + [1]) for j in range(d)]
            total = total + np.prod(factors, axis=0)
        return np.mean(total * stats.norm.pdf(t).prod(axis=-1)) / g ** (d + 2 * order)

    psi = laplacian(4, np.zeros(d), np.sqrt(2))
    for order in 3, 2:
        pilot = (-2 * laplacian(order, np.zeros(d), 1) / (n * psi)) ** (1 / (d + 2 * order + 2))
        psi = laplacian(order, z[:, None] - z, pilot)
    assert_allclose(sigma(X, "plug-in"), (d / ((4 * np.pi) ** (d / 2) * n * psi)) ** (1 / (d + 4)))


def test_self_coverage_is_the_first_bandwidth_that_spans_the_clusters():
    # The range is 100, so the grid is 2, 4, 6 and so on. Each cluster reaches 5 from its centre.
    X = np.array([0, 4, 5, 5, 5, 5, 6, 10, 0, 10, 0, 10])
    assert_allclose(select_bandwidth(np.r_[X, X + 90][:, None], "self-coverage"), 6)
    with pytest.raises(InvalidInputError, match="no peak"):
        select_bandwidth([[0], [1]], "self-coverage")


@pytest.mark.parametrize("rule", RULES)
def test_each_column_keeps_its_own_unit_and_a_constant_one_plays_no_part(rule):
    X = sample(30, 2)
    changed = np.insert(X * [1e-30, 1e6] + [0, 1e9], 2, 0.1, axis=1)
    assert_allclose(
        select_bandwidth(changed, rule), [*select_bandwidth(X, rule) * [1e-30, 1e6], 1], 1e-5
    )
