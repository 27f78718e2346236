"""The quick arithmetic gives the plain arithmetic's bits."""

import tracemalloc

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from meanshift_reference import KMeans
from meanshift_reference.fast.kmeans import QuickData
from meanshift_reference.kmeans.chosen import ChosenRules
from meanshift_reference.kmeans.data import Data

pytestmark = pytest.mark.filterwarnings("ignore::meanshift_reference.ConvergenceWarning")

SHAPES = {
    "cloud": lambda rows: rows,
    "lattice": lambda rows: np.round(2 * rows),
    "decimals": lambda rows: np.round(rows, 1),
    "offset": lambda rows: np.round(rows, 1) + 1e12,
    "far apart": lambda rows: rows + 1e9 * (np.arange(len(rows)) % 2)[:, None],
    "piles": lambda rows: rows[np.arange(len(rows)) % 7],
    "outlier": lambda rows: rows + 1e5 * (np.arange(len(rows)) == 5)[:, None],
    "huge": lambda rows: np.round(rows) * 1e138,
    "tiny": lambda rows: np.round(rows) * 1e-160,
}


class PlainKMeans(KMeans):
    rules_type, data_type = ChosenRules, Data


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("columns", "clusters"), [(1, 1), (1, 5), (2, 8), (3, 70), (17, 9), (90, 40)]
)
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
@pytest.mark.parametrize("columns", [3, 41])
def test_weighted_means_and_means_of_equal_rows_have_the_plain_bits(shape, columns):
    random = np.random.default_rng(3)
    places = random.integers(0, 9, 300)
    points = SHAPES[shape](random.normal(size=(9, columns)))[places]
    for masses in None, random.random(300) * (random.random(300) > 0.3):
        quick, plain = QuickData(points, masses), Data(points, masses)
        for labels in places, np.minimum(places, 7), places % 5, places[::-1], places // 2:
            means, totals = plain.means(labels, 9)
            assert quick.means(labels, 9)[0][totals > 0].tobytes() == means[totals > 0].tobytes()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("columns", [2, 13, 70])
def test_seeding_has_the_plain_weights_and_picks_the_plain_rows(shape, columns, monkeypatch):
    monkeypatch.setattr("meanshift_reference.fast.kmeans.FEW_VALUES", 0)
    random = np.random.default_rng(4)
    # With its mirror image, so that pairs of rows leave totals that differ only by rounding.
    points = random.normal(size=(100, columns))
    points = SHAPES[shape](np.vstack([points, -points]))
    for masses in None, np.tile(random.random(100) * (random.random(100) > 0.3), 2):
        quick, plain = QuickData(points, masses), Data(points, masses)
        weights = np.full(200, np.inf)
        for row in range(10):
            for next_row in row, row + 100:
                lowered = plain.lowered(weights, next_row)
                assert quick.lowered(weights, next_row).tobytes() == lowered.tobytes()
                weights = lowered
            for drawn in [row + 1, row + 101], random.integers(0, 200, 5).tolist():
                assert quick.lowers_most(weights, drawn) == plain.lowers_most(weights, drawn)


@pytest.mark.parametrize("profile", ["standard", "sklearn"])
@pytest.mark.parametrize(("rows", "columns"), [(300, 3), (300, 20), (8000, 3), (1200, 130)])
def test_a_seeded_model_gives_the_plain_bits_and_leaves_its_input_alone(rows, columns, profile):
    points = np.random.default_rng(5).normal(size=(rows, columns))
    points.flags.writeable = False
    options = {"n_clusters": 4, "max_iter": 3, "n_init": 2, "random_state": 1, "profile": profile}
    quick, plain = (model(**options).fit(points) for model in (KMeans, PlainKMeans))
    assert quick.cluster_centers_.tobytes() == plain.cluster_centers_.tobytes()
    assert quick.transform(points).tobytes() == plain.transform(points).tobytes()
    assert (quick.inertia_, quick.score(points[:1])) == (plain.inertia_, plain.score(points[:1]))
    assert QuickData(points).variances.tobytes() == Data(points).variances.tobytes()
