"""The judge's own search finds what a plain one does, on ties and boundaries too."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from meanshift_conformance.algorithms.flat.rounding_aware import geometry, rings
from meanshift_conformance.algorithms.flat.rounding_aware.windows import Windows
from meanshift_conformance.judging.rounding import InconclusiveError

RANDOM = np.random.default_rng(0)
LATTICE = RANDOM.permutation(np.indices((15, 15)).reshape(2, -1).T).astype(float)
TABLES = {  # each with a bandwidth
    "blobs": (RANDOM.normal(size=(200, 2)) + np.arange(200)[:, None] % 3 * 4, 2.0),
    "lattice": (LATTICE, 5.0),
    "lattice of tenths": (LATTICE * 0.1, 0.5),
    "one column of tenths": (np.arange(150)[:, None] * 0.1, 0.7),
    "12 columns": (RANDOM.integers(0, 3, (100, 12)) * 0.1, 0.3),
    "repeats": (RANDOM.integers(0, 6, (200, 2)) / 3, 1 / 3),
    "all equal": (np.full((50, 3), 0.1), 1.0),
    "offset near the last bit": (LATTICE * 2 + 1e16, 10.0),
    "tiny scale": (LATTICE * 1e-139, 5e-139),
    "squares that underflow": (LATTICE * 1e-162, 1e-140),
    "huge scale": (LATTICE * 1e138, 5e138),
    "outliers": (RANDOM.normal(size=(100, 2)) * 2.0 ** np.arange(100)[:, None], 1e9),
}


@pytest.fixture(params=TABLES)
def table(request):
    return TABLES[request.param]


@pytest.fixture(params=[2, 16], autouse=True)
def small_groups(request, monkeypatch):
    """These make small tables take the paths that large ones do."""
    monkeypatch.setattr(rings, "FEWEST_TO_SPLIT", request.param)
    monkeypatch.setattr(rings, "LARGE_GROUP", 1)
    monkeypatch.setattr(geometry, "BLOCK_PAIRS", 300)


def positions_for(points):
    return np.vstack([points[:60], (points[:30] + points[::-1][:30]) / 2])


@pytest.mark.parametrize(("closed", "share"), [(True, 0), (False, 0), (True, 1e-14), (True, 0.1)])
def test_windows(table, closed, share):
    points, h = table
    windows, at = Windows(points, h, closed), np.vstack([positions_for(points), points[0] + 99 * h])
    doubt = share * h * h * (np.arange(len(at)) % 3)
    squared = cdist(at, windows.points, "sqeuclidean")
    inside = squared <= h * h if closed else squared < h * h
    undecided = np.argwhere(np.abs(squared - h * h) < doubt[:, None])

    survey = windows.survey(at, doubt)
    expected, sizes = inside @ windows.weights, inside @ np.abs(windows.weights)
    assert (survey.tallies[:, -3:] == expected[:, -3:]).all()
    assert (np.abs(survey.tallies - expected) <= 1e-13 * sizes).all()
    assert sorted(np.c_[survey.positions, survey.rows].tolist()) == undecided.tolist()
    assert (survey.inside == inside[survey.positions, survey.rows]).all()


@pytest.mark.parametrize("enough", [0, 1, 50])
def test_a_survey_that_has_found_enough_still_tallies_every_window(enough):
    windows, doubt = Windows(LATTICE, 5.0), np.full(len(LATTICE), 2.0)
    whole, cut_short = windows.survey(LATTICE, doubt), windows.survey(LATTICE, doubt, enough)
    assert (cut_short.tallies == whole.tallies).all()
    assert enough <= len(cut_short.rows) < len(whole.rows) / 4


def test_a_survey_that_was_cut_short_is_never_branched_on():
    windows, at, budget = Windows(LATTICE, 1.0), LATTICE + 1e-9, 50
    survey = windows.survey(at, np.full(len(at), 1e-6), enough=budget + 1)
    with pytest.raises(InconclusiveError):
        windows.branches(survey, at, budget)


def test_nearest(table):
    points, _ = table
    at = positions_for(points)
    numbers, _ = geometry.nearest(points[20:], at)
    assert (numbers == cdist(at, points[20:], "sqeuclidean").argmin(axis=1)).all()


def test_kth_squared(table):
    points, _ = table
    ordered = np.sort(cdist(points, points, "sqeuclidean"))
    for k in 2, len(points) // 3, len(points):
        assert (geometry.kth_squared(points, k) == ordered[:, k - 1]).all()
