"""The oracle beside the real OpenCV, on seeded random inputs and on photographs."""

import cv2
import numpy as np
import pytest
from skimage import data

from meanshift_reference.vision import back_project, camshift, filter_image, track_window

BOTH = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS
# Sums of 255ths are inexact in float64, so rounding would decide a shift of exactly a half.
WHITES = {np.uint8: 1, np.float32: 255, np.float64: 256}


def probabilities(dtype):
    """Rough blobs in the dark, with windows inside, across and outside the border."""
    random = np.random.default_rng(0)
    for _ in range(1000):
        rows, columns = random.integers(3, 70, 2)
        y, x = np.indices((rows, columns)) - random.uniform(0, [[[rows]], [[columns]]])
        blob = np.exp(-((x + random.normal() * y) ** 2 + y**2) / random.uniform(4, 150))
        levels = np.floor(blob * random.uniform(100, 255, blob.shape)) * (random.random() > 0.05)
        corner = random.integers(-12, [columns + 3, rows + 3])
        window = tuple(map(int, (*corner, *random.integers(1, 40, 2))))
        # OpenCV misreads a float window that is cut to two pixels in one row.
        if dtype == np.uint8 or track_window(levels, window).window[2:] != (2, 1):
            limits = int(random.choice([-1, 0, 1, 3, 10])), random.choice([-2, 0, 0.7, 1, 1.3, 3])
            yield (levels / WHITES[dtype]).astype(dtype), window, limits


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_windows_and_counts_are_equal(dtype):
    counts = set()
    for probability, window, limits in probabilities(dtype):
        n_iter, expected = cv2.meanShift(probability, window, (BOTH, *limits))
        assert track_window(probability, window, *limits, "opencv") == (expected, n_iter)
        if limits[0] > 0 and limits[1] >= 0:
            assert track_window(probability, window, *limits) == (expected, n_iter)
        counts.add(n_iter)
    assert counts >= {0, 1, 2, 3, 4, 10}


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_camshift_is_equal(dtype):
    empty = turned = 0
    for probability, window, limits in probabilities(dtype):
        (center, size, angle), expected = cv2.CamShift(probability, window, (BOTH, *limits))
        ours = camshift(probability, window, *limits, "opencv")
        assert (ours.window, ours.center) == (expected, center)
        assert ours.size == pytest.approx(size, abs=1e-5)
        empty += center == (0, 0)
        if size[1] - size[0] > 1e-3:
            assert abs((ours.angle - angle + 90) % 180 - 90) < 1e-4
            turned += 1
    assert empty > 50
    assert turned > 500


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [1, 2, 3])
def test_back_projection_is_equal(dtype, channels):
    random = np.random.default_rng(channels)
    for _ in range(60):
        image = random.uniform(0, 256, (12, 12, channels)).astype(dtype)
        histogram = random.uniform(0, 300, random.integers(2, 20, channels)).astype(np.float32)
        ranges = random.integers([0, 180], [40, 257], (channels, 2))
        if dtype == np.uint16:  # where OpenCV lets rounding decide the top of the range
            ranges = ranges + 0.5
        scale = random.choice([1, 0.5, 0.3, 2])
        table = cv2.Mat(histogram, wrap_channels=False)
        ends = ranges.ravel().tolist()
        expected = cv2.calcBackProject([image], list(range(channels)), table, ends, scale)
        np.testing.assert_array_equal(
            back_project(image, histogram, ranges, scale), expected, strict=True
        )


def test_filtering_is_equal_pixel_for_pixel():
    random, photograph = np.random.default_rng(0), data.chelsea()
    for turn in range(80):
        (y, x), (rows, columns) = random.integers(0, 250, 2), random.integers(1, 30, 2)
        image = photograph[y : y + rows, x : x + columns].copy()
        if turn % 4 == 0:
            image = random.integers(100, 130, image.shape, np.uint8)
        bandwidths = random.choice([0.2, 1, 1.5, 2.5, 3.3, 8, 40]), random.uniform(-5, 40)
        limits = int(random.choice([0, 1, 5, 200])), random.choice([-1, 0, 1, 4.5])
        expected = cv2.pyrMeanShiftFiltering(image, *bandwidths, None, 0, (BOTH, *limits))
        np.testing.assert_array_equal(filter_image(image, *bandwidths, *limits, "opencv"), expected)


def test_default_filtering_of_a_photograph_is_equal():
    image = data.astronaut()[60:230, 140:340].copy()  # more pixels than climb in one batch
    expected = cv2.pyrMeanShiftFiltering(image, 8, 20, maxLevel=0)
    np.testing.assert_array_equal(
        filter_image(image, 8, 20, profile="opencv"), expected, strict=True
    )
