"""`filter_image` in the `standard` profile."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .pictures import crop, grey, noise, patches, transposed
from .shorthand import STANDARD, drawn, smooth

ONCE: dict[str, Any] = {"max_iter": 1}
FLOAT: dict[str, Any] = {"dtype": "float32"}


def cases() -> Iterator[Case]:
    yield from _windows()
    yield from _colors()
    yield from _climbs()
    yield from drawn(6, _mixed)


def _case(id: str, clauses: str, exposes: str, *values: Any, **options: Any) -> Case:
    return smooth(f"filter/{id}", clauses, exposes, *values, profiles=STANDARD, **options)


def _windows() -> Iterator[Case]:
    image = noise(Stream(1), 6, 5, 1, 0, 255)
    exposes = "The window is not a disc of that radius, or the image is padded or wrapped."
    for h_s in (0.5, 1, 1.4, 1.5, 2, 2.3, 1000):
        yield _case(f"disc-{h_s}", "IM-WINDOW", exposes, image, h_s, 300, **ONCE)
    exposes = "A pixel at exactly the spatial bandwidth, off the axes, is left out."
    yield _case("disc-3-4-5", "IM-WINDOW", exposes, image, 5, 300, **ONCE)
    yield _case("one-pixel", "IM-WINDOW", "An image of one pixel fails.", grey([7]), 3, 3)
    exposes = "The window is centred on the nearest pixel, or stays about the first."
    row = grey([0, 9, 14, 17, 19, 20, 20, 21, 21, 21, 90])
    yield _case("drifts-across", "IM-MOVE IM-WINDOW", exposes, row, 2.3, 6.7)
    yield _case("drifts-down", "IM-MOVE IM-WINDOW", exposes, transposed(row), 2.3, 6.7)
    exposes = "A sum overflows 16 bits, or a count 8."
    image = grey(*[[255] * 17] * 15, [221] * 17)
    yield _case("past-16-bits", "IM-MOVE", exposes, image, 30, 50, **ONCE)
    exposes = "A position is kept in 8 bits, or a long row is done in pieces."
    row = grey([x * x % 7 * 6 for x in range(270)])
    yield _case("long-row", "IM-WINDOW", exposes, row, 1.3, 50, max_iter=2)


def _colors() -> Iterator[Case]:
    exposes = "The distance between colours is not Euclidean over every channel."
    rows: dict[str, Rows] = {
        "2-channels": [[3, 4], [4, 4], [0, 6]],
        "3-channels": [[0, 3, 4], [3, 3, 3], [0, 0, 6], [2, 2, 2]],
        "4-channels": [[2, 2, 2, 2], [0, 0, 0, 6], [3, 3, 2, 2]],
        "5-channels": [[2, 2, 2, 2, 2], [1, 0, 0, 0, 5]],
    }
    for name, others in rows.items():
        black = [0] * len(others[0])
        yield _case(name, "IM-RANGE", exposes, [[black, *others]], 9, 5, **ONCE)
    exposes = "A difference of levels wraps round, or its square overflows 16 bits."
    yield _case("wraps", "IM-RANGE", exposes, grey([0, 255, 16, 250, 128, 127]), 9, 10)
    image = [[[0, 0, 0], [255, 23, 0], [255, 255, 255], [150, 150, 150]]]
    yield _case("far-colors", "IM-RANGE", exposes, image, 9, 200)
    exposes = "The range bandwidth, or its square, is rounded."
    yield _case("range-fraction", "IM-RANGE", exposes, grey([0, 2, 50, 51]), 9, 1.95)
    yield _case("range-below-1", "IM-RANGE", exposes, grey([0, 1, 1]), 9, 0.75)
    exposes = "The two distances are added in one test."
    yield _case(
        "product-kernel", "IM-RANGE IM-WINDOW", exposes, grey([0, 9], [9, 0]), 1.1, 10, **ONCE
    )
    exposes = "Float pixels are rounded, clamped or rescaled."
    base = noise(Stream(2), 5, 3, 1, -20, 20)
    for name, unit, offset in (
        ("small", 2**-20, 0),
        ("unit", 2**-5, 0),
        ("large", 2**20, 0),
        ("offset", 1, 60000),
    ):
        scaled = [[[pixel[0] * unit + offset] for pixel in row] for row in base]
        yield _case(
            f"float-{name}", "IM-OUTPUT IM-INPUT", exposes, scaled, 1.7, 13.3 * unit, **FLOAT
        )
    exposes = "A plain image changes."
    yield _case("plain", "IM-OUTPUT", exposes, [[[255, 0, 31]] * 4] * 3, 1.7, 9)


def _climbs() -> Iterator[Case]:
    image = noise(Stream(3), 6, 4, 1, 0, 40)
    exposes = "The stop test leaves out position or colour, or measures them otherwise."
    for eps in (0.01, 0.23, 0.41, 0.61, 3):
        yield _case(f"eps-{eps}", "IM-STOP", exposes, image, 2.3, 11.3, eps=eps)
    yield _case(
        "eps-default",
        "IM-STOP IM-PARAMS",
        "The default `eps` is not 0.1.",
        noise(Stream(4), 8, 7, 1, 0, 60),
        3.3,
        21.3,
    )
    exposes = "One move too many or too few is made, or a climb cut short is thrown away."
    for limit in (2, 3):
        yield _case(f"limit-{limit}", "IM-LIMIT", exposes, image, 2.3, 11.3, max_iter=limit)
    slope = grey([isqrt(2**20 * (x + 1)) for x in range(70)])
    exposes = "The default limit is not 20, or a larger one is not honoured."
    yield _case(
        "limit-default", "IM-LIMIT IM-PARAMS", exposes, slope, 99, 1500.3, eps=0.001, **FLOAT
    )
    yield _case("limit-25", "IM-LIMIT", exposes, slope, 99, 1500.3, eps=0.001, max_iter=25, **FLOAT)
    exposes = "A fault shows only on a photograph."
    yield _case("camera", "IM-MOVE", exposes, crop("camera", 200, 120, 11, 8, 3), 2.63, 19.37)
    yield _case("chelsea", "IM-MOVE", exposes, crop("chelsea", 150, 100, 7, 9, 3), 3.1, 30.3)


def _mixed(seed: int, stream: Stream) -> Case:
    channels = 3 if seed % 3 == 0 else 1
    image = patches(stream, stream.between(4, 8), stream.between(3, 7), channels, 3, 12)
    h_s, h_r = stream.between(12, 35) / 10 + 0.03, stream.between(8, 22) + 0.3
    exposes = "A fault shows only where noisy regions meet."
    return _case(f"mixed-{seed}", "IM-MOVE IM-START", exposes, image, round(h_s, 2), h_r)
