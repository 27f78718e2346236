"""The pruned searches give the bits of plain ones, and never hold an n-by-n array."""

import tracemalloc

import numpy as np
import pytest

from meanshift_reference import MeanShift, estimate_bandwidth
from meanshift_reference.fast import neighbors
from meanshift_reference.fast.neighbors import boxes, closest, products, rings, windows
from meanshift_reference.fast.neighbors import means as averaging
from meanshift_reference.geometry import Geometry


def tables():
    """Each table with a reach. The lattices put many rows exactly on the boundary."""
    random = np.random.default_rng(0)

    def blobs(rows, columns):
        centers = random.uniform(-10, 10, (5, columns))
        return centers[np.arange(rows) % 5] + random.normal(size=(rows, columns))

    def magnitudes(rows, least, most):
        return random.normal(size=rows) * 10.0 ** random.integers(least, most, rows)

    lattice = random.permutation(np.indices((16, 16)).reshape(2, -1).T).astype(float)
    return {
        "blobs": (blobs(400, 2), 2.0),
        "lattice": (lattice, 5.0),
        "lattice of tenths": (lattice * 0.1, 0.5),
        "lattice of tenths in 12 columns": (random.integers(0, 3, (120, 12)) * 0.1, 0.3),
        "duplicates": (random.integers(0, 5, (300, 2)) / 3, 1 / 3),
        "repeated blobs": (np.tile(blobs(40, 2), (5, 1)), 2.0),
        "all equal": (np.full((150, 3), 0.1), 1.0),
        "offset": (blobs(250, 2) + 1e9, 2.0),
        "offset near the last bit": (lattice * 2 + 1e16, 3.0),
        "lattices far apart": (lattice * 0.1 + np.arange(256)[:, None] % 2 * 700, 0.5),
        "tiny scale": (lattice * 1e-139, 5e-139),
        "huge scale": (lattice * 1e138, 5e138),
        "outliers": (random.normal(size=(200, 2)) * 2.0 ** np.arange(200)[:, None], 1e9),
        "one column": (blobs(300, 1), 0.7),
        "32 columns": (blobs(120, 32), 8.0),
        "200 columns": (blobs(30, 200), 20.0),
        "isolated": (blobs(200, 2), 1e-6),
        "one huge window": (blobs(400, 2), 100.0),
        "a column of all magnitudes": (np.c_[blobs(200, 1), magnitudes(200, -320, 0)], 1.0),
        "windows of all magnitudes": (magnitudes(200, -320, 139).reshape(100, 2), 1e-100),
        "one row": (blobs(1, 2), 1.0),
    }


TABLES = tables()


@pytest.fixture(params=TABLES)
def table(request):
    return TABLES[request.param]


@pytest.fixture(params=["usual boxes", "small boxes", "tiny boxes"])
def box_sizes(request, monkeypatch):
    """Small boxes make these small tables take the paths that large ones do."""
    if request.param != "usual boxes":
        positions, pairs = (16, 1000) if request.param == "small boxes" else (2, 1)
        monkeypatch.setattr(boxes, "BOX_POSITIONS", positions)
        monkeypatch.setattr(boxes, "BLOCK_PAIRS", pairs)
        monkeypatch.setattr(windows, "BLOCK_PAIRS", pairs)
        monkeypatch.setattr(averaging, "BLOCK_PAIRS", 40 * positions)
        monkeypatch.setattr(averaging, "FEW_VALUES", 0)
        monkeypatch.setattr(averaging, "ALL_PAIRS_VALUES", 0)
        monkeypatch.setattr(averaging, "FEW_POSITIONS", 3)
        monkeypatch.setattr(averaging, "ROWS_AT_ONCE", 2000 // positions)
        monkeypatch.setattr(averaging, "ROWS_A_POSITION", 0)
        monkeypatch.setattr(rings, "LEAF_POSITIONS", positions // 2)
        monkeypatch.setattr(rings, "LEAF_PAIRS", pairs)
        monkeypatch.setattr(rings, "SCREENED_PAIRS", 40 * positions)
        monkeypatch.setattr(rings, "MANY_ROWS", 100)
        monkeypatch.setattr(products, "MOST_MULTIPLICATIONS", 200 * positions)
        monkeypatch.setattr(closest, "FEW_CENTERS", positions // 4)


def plain_squared(positions, points):
    total = np.zeros((len(positions), len(points)))
    for column in range(points.shape[1]):
        total += (positions[:, column, None] - points[:, column]) ** 2
    return total


def plain_window_means(points, positions, in_window):
    """Sums of Python's integers, whose quotient it rounds correctly."""
    ratios = [value.as_integer_ratio() for value in points.ravel().tolist()]
    scale = max(below for _, below in ratios)
    whole = np.array([above * (scale // below) for above, below in ratios], object)
    inside = in_window(plain_squared(positions, points))
    means = positions.copy()
    for at, window in enumerate(inside):
        if size := int(window.sum()):
            means[at] = whole.reshape(points.shape)[window].sum(axis=0) / (size * scale)
    return means, inside.sum(axis=1)


def positions_for(points, reach):
    """Rows, repeats, points between rows, and points with an empty window."""
    between = (points[:30] + points[::-1][:30]) / 2
    return np.vstack([points[:100], points[:5], between, points[:3] + 1000 * reach])


def assert_same_bits(got, expected):
    for one, other in zip(got, expected, strict=True):
        np.testing.assert_array_equal(one, other, strict=True)
        assert one.tobytes() == other.tobytes()


def assert_plain_window_means(points, positions, reach, in_window):
    assert_same_bits(
        neighbors.window_means(points, positions, reach, in_window),
        plain_window_means(points, positions, in_window),
    )


@pytest.mark.usefixtures("box_sizes")
class TestAgainstPlainSearch:
    def test_window_means(self, table):
        points, reach = table
        positions = positions_for(points, reach)
        assert_plain_window_means(points, positions, reach, lambda s: s <= reach * reach)

    @pytest.mark.parametrize("name", ["lattice", "one huge window"])
    def test_windows_that_leave_out_the_edge_or_the_middle(self, name):
        points, reach = TABLES[name]
        assert_plain_window_means(points, points, reach, lambda s: s < reach * reach)
        assert_plain_window_means(points, points, reach, lambda s: (s > 0) & (s <= reach * reach))

    def test_few_positions(self, table):
        points, reach = table
        assert_plain_window_means(points, points[:3], reach, lambda s: s <= reach * reach)

    def test_a_reach_whose_square_overflows(self):
        points, _ = TABLES["blobs"]
        assert_plain_window_means(points, points[:100], 1e200, lambda s: s <= np.inf)

    def test_a_window_that_is_smaller_than_the_reach(self):
        points, reach = TABLES["lattice"]
        assert_plain_window_means(points, points, 2 * reach, lambda s: s <= reach * reach)

    def test_a_watcher_hears_of_each_position_once(self):
        points, reach = TABLES["repeated blobs"]
        positions, heard = positions_for(points, reach), []
        with neighbors.watching(heard.append):
            neighbors.window_means(points, positions, reach, lambda s: s <= reach * reach)
            assert sum(heard) == len(positions)
            list(neighbors.blocks_within(points, positions, reach))
        list(neighbors.blocks_within(points, positions, reach))
        assert sum(heard) == 2 * len(positions)

    def test_a_large_box_whose_positions_share_one_window(self):
        points, reach = TABLES["one huge window"]
        assert_plain_window_means(points, points, reach, lambda s: s <= reach * reach)

    def test_blocks_within(self, table):
        points, reach = table
        positions = positions_for(points, reach)
        expected, seen = plain_squared(positions, points), []
        for some, rows, squared in neighbors.blocks_within(points, positions, reach):
            assert (np.diff(rows) > 0).all()
            assert np.array_equal(squared, expected[np.ix_(some, rows)])
            assert (np.delete(expected[some], rows, axis=1) > reach * reach).all()
            seen.extend(some)
        assert sorted(seen) == list(range(len(positions)))

    @pytest.mark.parametrize("centers", [slice(3), slice(None)], ids=["few", "many"])
    def test_nearest(self, table, centers):
        points, reach = table
        positions = positions_for(points, reach)
        squared = plain_squared(positions, points[centers])
        assert_same_bits(
            neighbors.nearest(points[centers], positions),
            (squared.argmin(axis=1), squared.min(axis=1)),
        )

    def test_kth_squared(self, table):
        points, _ = table
        ordered = np.sort(plain_squared(points, points), axis=1)
        for k in {1, 1 + len(points) // 3, len(points)}:
            assert_same_bits([neighbors.kth_squared(points, k)], [ordered[:, k - 1]])
            # The literal form adds the columns in NumPy's order.
            assert np.allclose(Geometry().kth_squared(points, k), ordered[:, k - 1], 1e-12, 0)


def test_slabs(table):
    points, reach = table
    slabs, expected = neighbors.Slabs(points), plain_squared(points[:40], points)
    for radius in reach, 3 * reach:
        for row, line in enumerate(expected):
            others, squared = slabs.around(row, radius)
            assert np.array_equal(squared, line[others])
            assert (np.delete(line, others) > radius * radius).all()


def test_slabs_avoid_a_wide_column_with_few_values():
    points = np.c_[np.arange(1000) % 2 * 1e6, np.arange(1000)]
    others, _ = neighbors.Slabs(points).around(500, 2.0)
    assert sorted(others) == [498, 499, 500, 501, 502]


@pytest.mark.parametrize(
    "points",
    [points for points, _ in TABLES.values()]
    + [np.array([[0.0], [-0.0], [65_536], [30_000], [30_001], [0]]), np.empty((0, 2))],
)
def test_distinct_rows(points):
    seen = {}
    expected = [seen.setdefault(tuple(row), at) for at, row in enumerate(points)]
    firsts, groups = neighbors.distinct_rows(points)
    assert firsts[groups].tolist() == expected
    assert firsts.tolist() == sorted(seen.values(), key=lambda at: tuple(points[at, ::-1]))


def test_a_mean_depends_only_on_the_rows_of_its_window(table):
    points, reach = table

    def in_window(squared):
        return squared <= reach * reach

    means, _ = neighbors.window_means(points, points, reach, in_window)
    for row in range(0, len(points), 40):
        position = points[row : row + 1]
        window = points[in_window(plain_squared(position, points))[0]]
        alone, _ = neighbors.window_means(window, position, reach, in_window)
        assert_same_bits(alone, means[row : row + 1])


def test_a_memory_notices_that_the_rows_have_changed():
    points, memory = np.array([[0.0], [1.0]]), neighbors.Memory()
    for last in 1.0, 2.0:
        points[1] = last
        means, _ = neighbors.window_means(points, points, 3.0, lambda s: s <= 9, memory)
        assert means.tolist() == [[last / 2]] * 2


def test_the_pairs_that_are_compared_grow_more_slowly_than_all_pairs(monkeypatch):
    screen, pairs = rings._Rings._screen, []

    def counting(self, lines, ring):
        pairs[-1] += len(lines) * ring.shape[1]
        return screen(self, lines, ring)

    monkeypatch.setattr(rings._Rings, "_screen", counting)
    for rows in 2000, 20_000:
        points = np.random.default_rng(0).normal(size=(rows, 2))
        pairs.append(0)
        neighbors.window_means(points, points, 2.0, lambda squared: squared <= 4)
    assert pairs[1] < 40 * pairs[0]


def test_no_positions():
    points, none = np.ones((3, 2)), np.empty((0, 2))
    means, sizes = neighbors.window_means(points, none, 1.0, lambda squared: squared <= 1)
    assert (means.shape, sizes.shape) == ((0, 2), (0,))
    assert [len(result) for result in neighbors.nearest(points, none)] == [0, 0]


def test_numpy_settings_are_left_alone():
    before = np.getbufsize()
    for _ in neighbors.blocks_within(np.ones((3, 2)), np.ones((3, 2)), 1.0):
        assert np.getbufsize() == before


@pytest.mark.parametrize(
    "work",
    [
        lambda points: MeanShift(bandwidth=1e-6).fit(points),
        lambda points: MeanShift(bandwidth=3, tol=3).fit(points),
        lambda points: MeanShift(bandwidth=100).fit(points),
        estimate_bandwidth,
    ],
    ids=["every mode kept", "wide windows", "one huge window", "estimate"],
)
def test_memory_stays_far_below_one_byte_a_pair(work):
    points = np.random.default_rng(0).normal(size=(5000, 2))
    tracemalloc.start()
    try:
        work(points)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(points) ** 2 / 4
