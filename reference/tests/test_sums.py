"""A mean is the float nearest to the true one, whatever else the table holds."""

from fractions import Fraction

import numpy as np
import pytest

from meanshift_reference.fast import neighbors
from meanshift_reference.fast.neighbors.distances import by_column
from meanshift_reference.fast.neighbors.sums import Limbs

ULP = 2.0**-52


def means_of(points, windows):
    limbs = Limbs(by_column(points))
    return limbs.means(limbs.table @ windows.T, np.zeros((len(windows), points.shape[1])))[0]


def exact_mean(values):
    return float(sum(map(Fraction, values)) / len(values))


@pytest.mark.parametrize(
    "values",
    [
        [1, 1 + ULP],
        [1 + ULP, 1 + 2 * ULP],
        [2, 2 + 2 * ULP, 1e-300, 0],
        [2, 2 + 2 * ULP, -1e-300, 0],
        [2, 2 + 6 * ULP, -1e-300, 0],
        [1e140, 1e-140, -1e140],
        [1e140, 1, 1e-70, -1, -1e140, 1e-300],
        [5e-324, 0],
        [5e-324, 1e-323],
        [3e-308, 5e-324, 4e-308],
        [0.1, 0.2, -0.3],
    ],
)
def test_ties_near_ties_and_cancellation(values):
    points = np.array(values, float)[:, None]
    assert means_of(points, np.ones((1, len(values)))).item() == exact_mean(values)


@pytest.mark.parametrize("exponents", [1, 30, 120, 1000])
@pytest.mark.parametrize("bits", [2, 53])
def test_random_windows(exponents, bits):
    """Values of two bits make many ties."""
    random = np.random.default_rng(exponents)
    whole = random.integers(1 - 2**bits, 2**bits, (12, 3))
    points = np.ldexp(whole.astype(float), random.integers(-exponents, 1, whole.shape) - 70)
    windows = random.random((150, 12)) < 0.3
    windows = windows[windows.any(axis=1)]
    expected = [[exact_mean(column) for column in points[window].T] for window in windows]
    assert means_of(points, windows).tolist() == expected


def test_equal_rows_give_that_row_in_a_column_of_600_orders_of_magnitude():
    values = 0.7 * 10.0 ** np.arange(-320, 290, 7)
    points = values.repeat(np.arange(len(values)) % 9 + 3)[:, None]
    assert means_of(points, values[:, None] == points.T).ravel().tolist() == values.tolist()


def test_a_mean_of_zero_has_no_sign():
    points = np.array([[-0.0], [-1.0], [1.0]])
    assert not np.signbit(means_of(points, np.array([[1, 0, 0], [1, 1, 1]]))).any()


def test_a_row_that_is_not_finite_spoils_no_window():
    points = np.array([[1.0], [np.nan], [2.0], [np.inf]])
    means, sizes = neighbors.window_means(points, points[:1], 2.0, lambda squared: squared <= 4)
    assert (means.item(), sizes.item()) == (1.5, 2)
