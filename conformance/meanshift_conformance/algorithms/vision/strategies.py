"""Generated images: tiny, of a few colours, and full of borders, empty windows and ties."""

import random
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from meanshift_reference.choices.profile import Profile

from ...formats.cases import Json, Precision
from ..strategies import some_of

LEVELS = st.integers(0, 255)
FLOATS = st.just("float32")


def grid(rows: int, columns: int, cell: SearchStrategy[Any]) -> SearchStrategy[list[Any]]:
    row = st.lists(cell, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows)


@st.composite
def pictures(draw: DrawFn, channels: int, side: int = 6) -> list[Any]:
    """Colours near one another, so that windows hold some pixels and not others."""
    rows, columns = draw(st.integers(1, side)), draw(st.integers(1, side + 2))
    spread = draw(st.sampled_from((4, 12, 40, 255)))
    base = draw(st.integers(0, 255 - spread))
    color = st.lists(st.integers(base, base + spread), min_size=channels, max_size=channels)
    if draw(st.booleans()):
        noise = np.array(random.Random(draw(LEVELS)).choices(range(spread), k=8 * side * side))
        return list((base + noise[: rows * columns * channels]).reshape(rows, columns, -1).tolist())
    palette = draw(st.lists(color, min_size=2, max_size=6))
    return draw(grid(rows, columns, st.sampled_from(palette)))


@st.composite
def back_project(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    bins = draw(st.lists(st.integers(1, 5), min_size=1, max_size=3))
    image = np.array(draw(pictures(len(bins), 3)))
    given = draw(some_of(options, {"scale": st.sampled_from((0.5, 2, 0.1, 255)), "dtype": FLOATS}))
    ends = st.integers(-2, 258) | st.sampled_from(sorted({0, 180, 256, *image.ravel().tolist()}))
    chosen = st.lists(ends, min_size=2, max_size=2, unique=True).map(sorted)
    around = st.just([int(image.min()), int(image.max()) + 1])
    ranges = [draw(st.just([0, 256]) | around | chosen) for _ in bins]
    entries = draw(grid(1, int(np.prod(bins)), st.integers(0, 600).map(lambda half: half / 2)))
    if "dtype" in given:
        image = image + draw(st.sampled_from((0, 0.5, -0.25)))
    histogram = np.reshape(entries, bins).tolist()
    return {"image": image.tolist(), "histogram": histogram, "ranges": ranges} | given


@st.composite
def windows(draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision) -> Json:
    side = draw(st.sampled_from((6, 12, 32 if precision == "float64" else 16)))
    rows, columns = draw(st.integers(1, side)), draw(st.integers(2, side))
    probability = np.zeros((rows, columns))
    row, column = st.integers(0, rows - 1), st.integers(0, columns - 1)
    if draw(st.integers(0, 3)):  # a rough hill to climb
        weights = random.Random(draw(LEVELS)).choices(range(1, 8), k=rows * columns)
        y, x = np.indices(probability.shape)
        distance = np.hypot(x - draw(column), y - draw(row))
        probability += np.reshape(weights, x.shape) * 36 // (1 + distance**2 / 2)
    bars = st.lists(st.tuples(row, column, row, column, st.integers(1, 255)), max_size=3)
    for top, left, height, width, value in draw(bars):
        height = 1 + height // 3
        probability[top : top + height, max(left - 1, 0) : left + height + 1 + width // 3] = value
    clamped = profile.vision.bad_input == "clamped"
    choices = {
        "max_iter": st.sampled_from((1, 2, 3, 20, *(0, -1) * clamped)),
        "eps": st.sampled_from((1, 0, 0.7, 1.2, 1.5, 2, 3, *(-2,) * clamped)),
        "dtype": FLOATS,
    }
    given = draw(some_of(options, choices))
    units = [2**-8, 2**-16, 2**-100]
    if precision == "float64":
        units.append(1 / 255)
    unit = draw(st.sampled_from(units)) if "dtype" in given else 1
    values = (probability * unit).astype(given.get("dtype", "uint8")).tolist()
    corner = [draw(st.integers(-2, size)) for size in (columns, rows)]
    window = corner + [draw(st.integers(1, size // 2 + 3)) for size in (columns, rows)]
    return {"probability": values, "window": window} | given


@st.composite
def track_target(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    channels = draw(st.sampled_from((1, 3)))
    level = st.sampled_from((0, 15, 16, 85, 127, 128, 255))
    palette = np.array(draw(grid(4, channels, level)))
    rows, columns = draw(st.integers(1, 9)), draw(st.integers(2, 11))
    paint = random.Random(draw(LEVELS))
    scene = np.reshape(paint.choices(range(4), k=rows * columns), (rows, columns))
    width, height = draw(st.integers(2, columns)), draw(st.integers(min(rows, 3), rows))
    x, y = (draw(st.integers(0, room)) for room in (columns - width, rows - height))
    # The rim of a box with an even side often comes to rest on a pixel's centre.
    box = [x, y, *(side if side % 2 else side - 0.296875 for side in (width, height))]
    frames = [palette[scene].tolist()]
    step = st.integers(-2, 2)
    for dx, dy, hidden in draw(st.lists(st.tuples(step, step, step), min_size=1, max_size=3)):
        scene = np.roll(scene, (dy, dx), (0, 1))
        shown = np.where(np.arange(columns) < hidden * columns / 2, 0, scene)
        frames.append(palette[shown].tolist())
    choices = {
        "bins": st.sampled_from((2, 3, 4, 1, 32)),
        "max_iter": st.integers(1, 3),
        "eps": st.sampled_from((1.1, 0.6, 0.1)),
        "adapt_scale": st.booleans(),
        "min_similarity": st.sampled_from((0, 0.3, 0.9, 0.99)),
    }
    given = {"frames": frames, "box": box} | draw(some_of(options, choices))
    if precision == "float32":  # where a long climb, or a choice of size, is seldom decided
        given |= {k: v for k, v in (("max_iter", 1), ("adapt_scale", False)) if k in options}
    return given


@st.composite
def filter_image(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    integer = profile.vision.filter == "integer"
    image = draw(pictures(3 if integer else draw(st.sampled_from((1, 3, 2)))))
    choices: dict[str, SearchStrategy[Any]] = {
        "max_iter": st.sampled_from((1, 1, 2, 3, 50, *(0, 200) * integer)),
        "eps": st.sampled_from((0, 2, 3, 10, -1) if integer else (0.47, 0.93, 0.01)),
    }
    given = draw(some_of(options, choices if integer else choices | {"dtype": FLOATS}))
    if "dtype" in given:
        image = np.divide(image, draw(st.sampled_from((1, 4, 3)))).astype(np.float32).tolist()
    # A pixel exactly on a rim is decided only in integers, or in the first move.
    rims = integer or (given.get("max_iter") == 1 and "dtype" not in given)
    spatial = draw(st.sampled_from((*(1, 2, 1.5, 2.5) * rims, 1.73, 2.31, 3.17, 0.4, 20)))
    color = draw(st.sampled_from((*(2, 5, 3) * rims, 4.37, 1.37, 2.41, 9.73, 30.37, 150.7)))
    return {"image": image, "spatial_bandwidth": spatial, "range_bandwidth": color} | given


@st.composite
def segment_image(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    side = 5 if precision == "float64" else 3
    image = np.array(draw(pictures(draw(st.sampled_from((3, 3, 1))), side)))
    # Neighbours of one colour tie for a small region, so the lowest bits vary from pixel to pixel.
    grain = np.reshape(random.Random(0).choices(range(4), k=image.size), image.shape)
    given = {
        "image": (image ^ grain).tolist(),
        "spatial_bandwidth": draw(st.sampled_from((1.73, 1.13, 2.31, 3.17))),
        "range_bandwidth": draw(st.sampled_from((7, 0.5, 2, 20))),
    }
    if "min_size" in options and draw(st.integers(0, 9)) < 9:
        given["min_size"] = draw(st.integers(1, 6))
    choices = {"max_iter": st.integers(1, 3), "eps": st.sampled_from((0.47, 0.01))}
    return given | draw(some_of(options, choices))


STRATEGIES: dict[str, Callable[[Collection[str], Profile, Precision], SearchStrategy[Json]]] = {
    "camshift": windows,
    "track_window": windows,
    "back_project": back_project,
    "track_target": track_target,
    "filter_image": filter_image,
    "segment_image": segment_image,
}
