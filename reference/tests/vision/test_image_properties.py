"""What must hold for any image."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage import color, measure

from meanshift_reference.choices.vision import VisionChoices
from meanshift_reference.vision import (
    TargetTracker,
    filter_image,
    luv,
    segment_image,
    smooth_image,
    track_target,
    track_window,
)
from meanshift_reference.vision.profiles import rulebook

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
sides = st.integers(1, 9)
pictures = arrays(
    np.uint8,
    st.tuples(sides, sides, st.sampled_from([1, 3])),
    elements=st.integers(90, 140),
    fill=st.nothing(),
)
spatial, ranges = st.sampled_from([0.5, 1, 2.5, 1e9]), st.sampled_from([1, 7.5, 20])


@quick
@given(pictures, spatial, ranges)
def test_filtering_keeps_the_range_and_commutes_with_units(image, spatial, range_):
    result = filter_image(image, spatial, range_)
    assert image.min() <= result.min() <= result.max() <= image.max()
    wide = image.astype(np.uint16) * 256
    np.testing.assert_array_equal(filter_image(wide, spatial, range_ * 256), result * 256)


def test_an_edge_stays_sharp_while_noise_goes():
    clean = np.tile(np.repeat([60.0, 180.0], 15), (30, 1))
    noisy = clean + np.random.default_rng(0).uniform(-8, 8, clean.shape)
    assert np.abs(filter_image(noisy, 6, 20) - clean).max() < 2.5


@quick
@given(pictures, spatial, ranges, st.integers(1, 12))
def test_regions_are_connected_large_enough_and_in_order(image, spatial, range_, min_size):
    labels, colors = segment_image(image, spatial, range_, min_size)
    np.testing.assert_array_equal(measure.label(labels + 1, connectivity=1) - 1, labels)
    assert np.bincount(labels.ravel()).min() >= min(min_size, labels.size)
    assert colors.shape == (labels.max() + 1, image.shape[2])


@quick
@given(pictures, st.integers(2, 12))
def test_merging_equals_a_search_from_scratch_at_each_turn(image, min_size):
    image = image / 255 + np.random.default_rng(0).uniform(0, 0.01, image.shape)  # no ties
    labels, colors = segment_image(image, 1.2, 3, 1)
    modes = colors[labels]
    while len(sizes := np.bincount(labels.ravel())) > 1 and sizes.min() < min_size:
        small = labels == sizes.argmin()
        padded = np.pad(small, 1)
        beside = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
        gaps = {
            other: np.linalg.norm(modes[labels == other].mean(0) - modes[small].mean(0))
            for other in labels[beside & ~small]
        }
        merged = np.where(small, min(gaps, key=gaps.get), labels)
        labels = measure.label(merged + 1, connectivity=1) - 1
    np.testing.assert_array_equal(segment_image(image, 1.2, 3, min_size).labels, labels)


def test_luv_agrees_with_scikit_image_and_inverts():
    rgb = np.random.default_rng(0).random((40, 40, 3)) ** 3
    rgb[0, :2] = [[0], [1]]
    converted = luv.linear_to_luv(luv.to_linear(rgb))
    # Its matrix has more digits.
    np.testing.assert_allclose(converted, color.rgb2luv(rgb), atol=0.06)
    np.testing.assert_allclose(smooth_image(rgb, 0.5), rgb, atol=1e-7)
    np.testing.assert_allclose(smooth_image(rgb[..., 0], 0.5), rgb[..., 0], atol=1e-7)


@quick
@given(
    arrays(np.uint8, st.tuples(sides, sides)), st.tuples(*[st.integers(-9, 12)] * 2, sides, sides)
)
def test_a_window_ends_inside_the_image(probability, window):
    x, y, width, height = track_window(probability, window).window
    assert 0 <= x < x + width <= probability.shape[1]
    assert 0 <= y < y + height <= probability.shape[0]


def disc(x, y, radius=12):
    """A red disc with a yellow core, on blue."""
    distance = np.hypot(*(np.indices((80, 120)) + 0.5 - [[[y]], [[x]]]))
    ring = np.digitize(distance, [radius * 0.6, radius])
    return np.array([[250, 220, 0], [200, 0, 0], [0, 0, 150]], np.uint8)[ring]


def test_the_tracker_follows_loses_and_finds_again():
    places = [30, 33, 36, 39, 500, 500, 41, 44]
    seen = track_target((disc(x, 40) for x in places), (18, 28, 24, 24))
    assert [each.lost for each in seen] == [x == 500 for x in places[1:]]
    centers = [each.box.x + each.box.width / 2 for each in seen]
    assert centers == pytest.approx([33, 36, 39, 39, 39, 41, 44], abs=1.5)


@pytest.mark.parametrize("growth", [0.994, 1.006])
def test_the_box_follows_the_size(growth):
    frames = (disc(60, 40, 20 * growth**turn) for turn in range(50))
    width = track_target(frames, (40, 20, 40, 40))[-1].box.width
    assert width == pytest.approx(40 * growth**49, rel=0.08)


def test_bit_depth_does_not_change_the_track():
    frames, box = np.array([disc(30, 40), disc(34, 42)]), (18, 28, 24, 24)
    expected = track_target(frames, box)
    assert track_target(frames.astype(np.uint16) * 257, box) == expected
    assert track_target(frames / 256, box) == expected


def test_the_trackers_memory_follows_the_box_and_not_the_frame():
    frame = np.broadcast_to(np.float32(0.5), (5000, 5000, 3))
    tracemalloc.start()
    try:
        assert not TargetTracker(frame, (100, 100, 30, 30)).update(frame).lost
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("spatial", [1, 2.5, 3.4, 9, 10])
@pytest.mark.parametrize("color", [0, 30.2, 442, 1e9])
def test_the_quick_integer_filter_gives_the_plain_pixels(spatial, color):
    random = np.random.default_rng(0)
    image = random.choice(np.array([0, 10, 30, 240, 255], np.uint8), (9, 14, 3))
    plain = rulebook(VisionChoices(filter="integer"))
    quick = filter_image(image, spatial, color, profile="opencv")
    assert quick.tolist() == filter_image(image, spatial, color, profile=plain).tolist()
