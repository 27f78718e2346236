"""The quick arithmetic gives the plain arithmetic's bits."""

import tracemalloc

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from meanshift_reference import KMeans
from meanshift_reference.fast.kmeans import QuickData
from meanshift_reference.kmeans.data import Data

pytestmark = pytest.mark.filterwarnings("ignore::meanshift_reference.ConvergenceWarning")

SHAPES = {
    "cloud": lambda rows: rows,
    "lattice": lambda rows: np.round(2 * rows),
    "decimals": lambda rows: np.round(rows, 1),
    "offset": lambda rows: np.round(rows, 1) + 1e12,
    "far apart": lambda rows: rows + 1e9 * (np.arange(len(rows)) % 2)[:, None],
    "huge": lambda rows: np.round(rows) * 1e138,
    "tiny": lambda rows: np.round(rows) * 1e-160,
}


class PlainKMeans(KMeans):
    data_type = Data


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("columns", "clusters"), [(1, 1), (1, 5), (2, 8), (3, 70), (17, 9)])
def test_the_filter_follows_moving_centres(shape, columns, clusters):
    random = np.random.default_rng(0)
    points = SHAPES[shape](random.normal(size=(1000, columns)))
    search, centers = QuickData(points).filter, points[:clusters].copy()
    for share in (0, 1e-16, 1e-3, 0.03, 0.03, 0, 1, 0.5):
        centers += share * (random.permutation(points)[:clusters] - centers)
        assert np.array_equal(search.nearest(centers), Data(points).nearest(centers))


def test_a_tie_that_is_reached_by_small_moves_goes_to_the_lowest_number():
    points = np.arange(-4.0, 5)[:, None]
    search = QuickData(points).filter
    for left in (-2, -1.5, -1 - 2**-40, -1):
        labels = search.nearest(np.array([[left], [1.0]]))
    assert labels.tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize(("shape", "columns"), [("decimals", 2), ("offset", 3), ("lattice", 16)])
def test_a_fit_has_the_plain_bits_at_any_thread_count(shape, columns, threads):
    points = SHAPES[shape](np.random.default_rng(1).normal(size=(4000, columns)))
    options = {"n_clusters": 12, "max_iter": 8, "n_init": 2, "random_state": 0}
    with threadpool_limits(threads):
        quick = KMeans(**options).fit(points)
    plain = PlainKMeans(**options).fit(points)
    assert quick.cluster_centers_.tobytes() == plain.cluster_centers_.tobytes()
    assert (quick.labels_.tolist(), quick.inertia_) == (plain.labels_.tolist(), plain.inertia_)


def test_memory_does_not_grow_with_rows_times_clusters():
    points = np.random.default_rng(2).normal(size=(20_000, 2))
    tracemalloc.start()
    KMeans(500, max_iter=1, init=points[:500]).fit(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 500 * 8 / 10


@pytest.mark.parametrize("shape", SHAPES)
def test_weighted_means_and_means_of_equal_rows_have_the_plain_bits(shape):
    random = np.random.default_rng(3)
    places = random.integers(0, 9, 300)
    points = SHAPES[shape](random.normal(size=(9, 3)))[places]
    for masses in None, random.random(300) * (random.random(300) > 0.3):
        quick, plain = QuickData(points, masses), Data(points, masses)
        for labels in places, places % 5, places[::-1], places // 2:
            means, totals = plain.means(labels, 9)
            assert quick.means(labels, 9)[0][totals > 0].tobytes() == means[totals > 0].tobytes()
