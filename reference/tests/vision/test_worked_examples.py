"""The examples in the specification, whose values were worked out from its text."""

import math

import numpy as np
import pytest

from meanshift_reference import RefusalError
from meanshift_reference.vision import (
    back_project,
    camshift,
    filter_image,
    segment_image,
    track_target,
    track_window,
)


def row(*values):
    return np.array([values], np.uint8)


@pytest.mark.parametrize(
    ("values", "histogram", "ends", "scale", "expected"),
    [
        ((16, 23, 24, 31), (5, 9), (16, 32), 1, [5, 5, 9, 9]),
        ((15, 16, 32), (5, 9), (16, 32), 1, [0, 5, 0]),
        ((0, 64, 128, 192), (1, 3, 5, 600), (0, 256), 0.5, [0, 2, 2, 255]),
    ],
)
def test_back_projection(values, histogram, ends, scale, expected):
    assert back_project(row(*values), histogram, [ends], scale).tolist() == [expected]


@pytest.mark.parametrize(
    ("values", "window", "options", "expected"),
    [
        ([0] * 6, (-2, 0, 5, 3), {}, ((0, 0, 3, 1), 0)),
        ([0] * 6, (9, 0, 2, 1), {}, ((3, 0, 1, 1), 0)),
        ((1, 0, 0, 7, 0, 0), (0, 0, 4, 1), {"max_iter": 1}, ((1, 0, 4, 1), 1)),
        ((0, 0, 0, 9), (0, 0, 2, 1), {}, ((0, 0, 2, 1), 0)),
        ((0, 0, 0, 9, 0, 0), (0, 0, 4, 1), {}, ((1, 0, 4, 1), 1)),
        ((0, 0, 0, 9, 0, 0), (0, 0, 4, 1), {"eps": 0}, ((1, 0, 4, 1), 10)),
        ((0, 9, 0, 0, 0), (1, 0, 4, 1), {}, ((0, 0, 4, 1), 1)),
        ((0, 0, 0, 1, 9, 0, 0, 0), (0, 0, 4, 1), {"eps": 2}, ((1, 0, 4, 1), 0)),
        ((0, 0, 0, 1, 9, 0, 0, 0), (0, 0, 4, 1), {"eps": 1.2}, ((2, 0, 4, 1), 2)),
    ],
)
def test_windows(values, window, options, expected):
    assert track_window(row(*values), window, **options) == expected


def test_camshift():
    assert camshift(row(*[0] * 30), (3, 0, 2, 1)) == ((0, 0, 22, 1), (0, 0), (0, 0), 0)
    two_specks = row(0, 0, 0, 8, 0, 8, 0, 0, 0)
    assert camshift(two_specks, (2, 0, 5, 1)) == ((1, 0, 6, 1), (4, 0.5), (0, 4), 90)


def test_the_kernel_tracker():
    box, peak = (1, 0, 3, 1), row(0, 128, 255, 128, 0)
    moved = [row(0, 255, 255, 255, 0, 0), row(0, 0, 255, 255, 255, 0)]
    assert track_target(moved, box, max_iter=1, adapt_scale=False)[0].box == (1.5, 0, 3, 1)
    assert track_target(moved, box, adapt_scale=False) == [((1.5, 0, 3, 1), 1, False, 2)]
    for later in row(*[255] * 5), row(0, 255, 255, 255, 0):
        [seen] = track_target([peak, later], box)
        assert (*seen.box, seen.similarity) == pytest.approx((*box, math.sqrt(9 / 19)))
    assert track_target([row(0, 255, 255, 255, 0), row(*[0] * 5)], box) == [(box, 0, True, 1)]


@pytest.mark.parametrize(
    ("image", "parameters", "expected"),
    [
        (row(0, 4, 8), (1.25, 5, 1), [2, 4, 6]),
        ([[0, 3], [6, 90]], (1, 100, 1), [3, 31, 32, 33]),
        (row(0, 4, 9), (4, 4, 1), [2, 2, 9]),
        (row(0, 4, 40), (1.25, 5), [2, 2, 40]),
        (row(0, 4, 6), (4, 5), [10 / 3] * 3),
        (row(0, 4, 6), (4, 5, None, 0.5), [2, 10 / 3, 5]),
        (row(0, 4, 6), (4, 5, 1), [2, 10 / 3, 5]),
        (row(0, 1), (4, 4), [0.5, 0.5]),
    ],
)
def test_filtering(image, parameters, expected):
    assert filter_image(image, *parameters).ravel().tolist() == expected


@pytest.mark.parametrize(
    ("values", "min_size", "labels"),
    [
        ((0, 0, 200, 0), 1, [0, 0, 1, 2]),
        ((0, 0, 150, 200, 200), 2, [0, 0, 1, 1, 1]),
        ((200, 0, 0), 1, [0, 1, 1]),
    ],
)
def test_regions(values, min_size, labels):
    assert segment_image(row(*values), 1.25, 7, min_size).labels.tolist() == [labels]


def test_colors():
    assert segment_image(row(0, 255), 1.25, 7, 2).colors.tolist() == [[pytest.approx(50)]]
    assert segment_image([[[255, 0, 0]]]).colors.round(3).tolist() == [[53.233, 175.053, 37.760]]


GREY, WINDOW = row(0, 0, 9, 9, 0), (0, 0, 2, 1)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (track_window, (GREY, (0, 0, 0, 1)), "positive width"),
        (track_window, (GREY, (0.5, 0, 2, 1)), "whole numbers"),
        (track_window, (GREY, 3), "positive width"),
        (track_window, (GREY, WINDOW, 0), "max_iter"),
        (track_window, (GREY, WINDOW, 1, -1), "eps"),
        (track_window, (GREY, WINDOW, 1, 1, "open-cv"), "profile"),
        (camshift, ([[1, -1]], WINDOW), "negative"),
        (camshift, ([[1, math.nan]], WINDOW), "NaN"),
        (camshift, (np.ones((2, 2, 3)), WINDOW), "1 channel"),
        (back_project, (GREY, [[1, 2], [3, 4]], [(0, 9)]), "axes"),
        (back_project, (GREY, [1], [(9, 9)]), "ranges"),
        (back_project, (GREY, [math.inf], [(0, 9)]), "finite"),
        (track_target, ([GREY], (3, 0, 3, 1)), "not inside"),
        (track_target, ([GREY], (0.6, 0, 0.3, 1)), "too small"),
        (track_target, ([], WINDOW), "no frames"),
        (track_target, ([GREY, GREY.T], WINDOW), "shape"),
        (track_target, ([GREY * 1.0], (2, 0, 2, 1)), "from 0 to 1"),
        (track_target, ([GREY], WINDOW, 65), "bins"),
        (filter_image, (GREY, 0), "spatial_bandwidth"),
        (filter_image, (GREY, 1, 1, 1, 0), "eps"),
        (filter_image, ([[0, math.nan]],), "NaN"),
        (filter_image, ([[]],), "empty"),
        (filter_image, ([1, 2],), "rows by columns"),
        (filter_image, ([["a"]],), "real numbers"),
        (filter_image, (GREY, 1, 1, None, None, "opencv"), "3 channels"),
        (segment_image, (np.zeros((2, 2, 4), np.uint8),), "1 or 3"),
        (segment_image, (GREY, 1, 1, 0), "min_size"),
    ],
)
def test_refusals_name_their_cause(function, arguments, cause):
    with pytest.raises(RefusalError, match=cause):
        function(*arguments)
