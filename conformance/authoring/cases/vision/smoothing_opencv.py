"""`filter_image` in the `opencv` profile, where every position and colour is rounded."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

from meanshift_conformance.formats.cases import Case

from ...samples import Stream
from .pictures import crop, noise, patches, red, transposed
from .shorthand import OPENCV, drawn, smooth

ONCE: dict[str, Any] = {"max_iter": 1}


def cases() -> Iterator[Case]:
    yield from _windows()
    yield from _means()
    yield from _climbs()
    yield from drawn(4, _mixed)


def _case(id: str, clauses: str, exposes: str, *values: Any, **options: Any) -> Case:
    return smooth(f"filter-opencv/{id}", clauses, exposes, *values, profiles=OPENCV, **options)


def _windows() -> Iterator[Case]:
    image = noise(Stream(1), 7, 5, 3, 0, 255)
    exposes = "The window is not the square with rounded ends, or the image is padded or wrapped."
    for h_s in (0.25, 1, 1.4, 1.5, 1.6, 2.5, 1000):
        yield _case(f"square-{h_s}", "IM-WINDOW", exposes, image, h_s, 500, **ONCE)
    exposes = "The spatial bandwidth, or its sum with the position, is not rounded to float32."
    row = red([x * x * 37 % 256 for x in range(12)])
    yield _case("float32-bandwidth", "IM-WINDOW IM-PARAMS", exposes, row, 1.50000001, 500, **ONCE)
    yield _case("float32-sum-across", "IM-WINDOW", exposes, row, 1.4999999, 500, **ONCE)
    yield _case("float32-sum-down", "IM-WINDOW", exposes, transposed(row), 1.4999999, 500, **ONCE)
    yield _case("one-pixel", "IM-WINDOW", "An image of one pixel fails.", [[[7, 8, 9]]], 3, 3)
    exposes = "A position is kept in 8 bits, or a long row is done in pieces."
    yield _case("long-row", "IM-WINDOW", exposes, red([x * x % 7 for x in range(262)]), 2, 2)
    exposes = "The distance is not Euclidean, or the bandwidth's square is not rounded."
    image = [[[9, 9, 9], [9, 12, 13], [12, 12, 12], [14, 9, 10], [9, 9, 3]]]
    for h_r in (4.94, 4.96, 5.04, 5.06):
        yield _case(f"range-{h_r}", "IM-RANGE", exposes, image, 9, h_r, **ONCE)
    exposes = "A difference of levels wraps round, or its square overflows 16 bits."
    yield _case("wraps", "IM-RANGE", exposes, red([0, 255, 16, 250, 128, 126]), 9, 10)
    image = [[[0, 0, 0], [255, 23, 0], [255, 255, 255], [150, 150, 150]]]
    yield _case("far-colors", "IM-RANGE", exposes, image, 9, 200)


def _means() -> Iterator[Case]:
    exposes = "A mean of a half is not rounded to even."
    yield _case("halves", "IM-MOVE", exposes, [[[0, 1, 254], [1, 2, 255]]], 1, 9)
    exposes = "The sum is divided by the count, or multiplied by its reciprocal in float32."
    yield _case("reciprocal", "IM-MOVE", exposes, [[[1, 3, 7], [2, 4, 8]] * 7] * 7, 20, 9, **ONCE)
    image = [[[1, 11, 101], [2, 12, 102]] * 7] * 3
    yield _case("reciprocal-float32", "IM-MOVE", exposes, image, 20, 9, **ONCE)
    exposes = "A sum overflows 16 bits, or a count 8."
    yield _case(
        "past-16-bits", "IM-MOVE", exposes, red(*[[255] * 17] * 15, [221] * 17), 30, 50, **ONCE
    )
    exposes = "The window stays about the first pixel, or the position is rounded otherwise."
    row = red([0, 9, 14, 17, 19, 20, 20, 21, 25, 27, 28, 28, 90])
    yield _case("drifts-across", "IM-MOVE", exposes, row, 3, 7)
    yield _case("drifts-down", "IM-MOVE", exposes, transposed(row), 3, 7)


def _climbs() -> Iterator[Case]:
    image = noise(Stream(3), 7, 6, 3, 0, 12)
    exposes = "The stop test has other terms, leaves out its boundary, or drops the last move."
    for eps in (0, 1.5, 2, 3, 6, 1000):
        yield _case(f"eps-{eps}", "IM-STOP", exposes, image, 2, 6, eps=eps)
    yield _case("eps-default", "IM-STOP IM-PARAMS", "The default `eps` is not 1.", image, 2, 6)
    exposes = "A climb goes on although only its colour changed."
    yield _case("position-still", "IM-STOP", exposes, red([13, 8, 0, 8, 13]), 2, 8)
    exposes = "One move too many or too few is made, or the default limit is not 5."
    slope = red([isqrt(900 * x) for x in range(70)])
    yield _case("limit-default", "IM-LIMIT IM-PARAMS", exposes, slope, 30, 40)
    for limit in (2, 8):
        yield _case(f"limit-{limit}", "IM-LIMIT", exposes, slope, 30, 40, max_iter=limit)
    exposes = "The limit is not clamped to 100."
    slope = red([isqrt(150 * x + 1600) - 40 for x in range(220)])
    yield _case("limit-101", "IM-PARAMS IM-LIMIT", exposes, slope, 50, 18, max_iter=101, eps=0)
    exposes = "A fault shows only on a photograph."
    yield _case("astronaut", "IM-MOVE", exposes, crop("astronaut", 180, 80, 14, 11, 3), 4, 30)
    yield _case("chelsea", "IM-MOVE", exposes, crop("chelsea", 150, 100, 9, 13, 3), 2.5, 24.5)


def _mixed(seed: int, stream: Stream) -> Case:
    image = patches(stream, stream.between(4, 9), stream.between(3, 8), 3, 3, 12)
    h_s, h_r = stream.between(4, 14) / 4, stream.between(40, 80) / 4
    exposes = "A fault shows only where noisy regions meet."
    return _case(f"mixed-{seed}", "IM-MOVE IM-START", exposes, image, h_s, h_r)
