"""`camshift`: the region, the axes, the next window and the box."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .pictures import channel, crop, dots, hill, transposed
from .shorthand import camshift, drawn


def cases() -> Iterator[Case]:
    yield from _regions()
    yield from _axes()
    yield from _sizes()
    yield from drawn(7, _mixed)


def _regions() -> Iterator[Case]:
    exposes = "The region is not 10 pixels wider on each side, or not as the border leaves it."
    for name, columns, window in (
        ("reach", (3, 4, 26, 27), [14, 0, 3, 1]),
        ("gained", (0, 22, 23), [4, 0, 3, 1]),
        ("far-end", (16, 17, 31), [27, 0, 3, 1]),
    ):
        row = dots(32, 1, *((x, 0, 3 + x) for x in columns))
        yield camshift(f"grow/{name}-across", "TR-GROW", exposes, row, window)
        upright = [0, window[0], 1, window[2]]
        yield camshift(f"grow/{name}-down", "TR-GROW", exposes, transposed(row), upright)
    exposes = "With no mass, the window is not the region or the box is not all zeros."
    for name, window in {
        "inside": [11, 12, 2, 1],
        "corner": [22, 21, 5, 5],
        "outside": [-9, 3, 4, 4],
    }.items():
        yield camshift(f"grow/empty-{name}", "TR-GROW", exposes, dots(25, 24), window)
    exposes = "A region with less than the least mass has a box."
    row = dots(9, 1, (3, 0, 2.0**-55), (6, 0, 2.0**-55))
    yield camshift(
        "grow/too-little", "TR-GROW TR-EMPTY", exposes, row, [2, 0, 5, 1], dtype="float32"
    )
    exposes = "The region is grown from the first window, or the criteria are not passed on."
    ramp = [[0] * 12 + [2 ** (x // 2) for x in range(16)] + [1] * 14]
    for name, options in {"default": {}, "limit": {"max_iter": 1}, "eps": {"eps": 5}}.items():
        yield camshift(
            f"grow/after-climb-{name}", "TR-GROW", exposes, ramp, [7, 0, 10, 1], **options
        )


def _axes() -> Iterator[Case]:
    exposes = "The angle has another sign, origin, unit or range, or the axes change places."
    for name, form in {
        "level": (5, 0, 30),
        "upright": (40, 0, 9),
        "falling": (25, -36, 25),
        "rising": (25, 36, 25),
        "gently-falling": (8, -14, 30),
        "gently-rising": (8, 14, 30),
        "steeply-falling": (40, -20, 11),
        "steeply-rising": (40, 20, 11),
    }.items():
        yield camshift(
            f"box/{name}", "TR-BOX TR-AXES", exposes, hill(17, 13, 8, 6, form), [5, 3, 6, 5]
        )
    exposes = "A line's breadth is not 0, as when a rounded variance is negative."
    for name, (dx, dy) in {"diagonal": (1, 1), "shallow": (3, -1), "steep": (1, 2)}.items():
        line = dots(13, 11, *((6 + k * dx, 5 + k * dy, 7 + 3 * k) for k in (-1, 0, 2)))
        yield camshift(f"axes/line-{name}", "TR-AXES", exposes, line, [3, 2, 7, 7])
    exposes = "Mass with no longest direction gives NaN, or is refused."
    yield camshift("axes/one-pixel", "TR-AXES", exposes, dots(7, 5, (4, 2, 9)), [2, 1, 4, 3])
    cross = dots(9, 7, (4, 3, 250), (3, 3, 1), (5, 3, 1), (4, 2, 1), (4, 4, 1))
    yield camshift("axes/round", "TR-AXES", exposes, cross, [2, 1, 4, 4])
    exposes = "Moments are taken about the rounded centroid, or divided by the mass less 1."
    image = dots(9, 7, (3, 2, 1), (4, 2, 1), (6, 3, 1), (4, 4, 2))
    yield camshift("axes/little-mass", "TR-AXES", exposes, image, [2, 1, 5, 4])
    exposes = "Float probabilities are rounded, or a small mass counts as none."
    image = [[value / 2**30 for value in row] for row in image]
    yield camshift("axes/float", "TR-AXES", exposes, image, [2, 1, 5, 4], dtype="float32")
    exposes = "A second moment overflows 32 bits, or is summed in float32."
    row: Rows = [[*[0] * 40, *[255, 251, 253] * 140, *[0] * 50]]
    yield camshift("axes/past-32-bits", "TR-AXES", exposes, row, [30, 0, 440, 1])
    exposes = "Far from the corner, the central moments lose their digits."
    row = dots(700, 1, (680, 0, 251), (681, 0, 97), (683, 0, 13))
    yield camshift("axes/far", "TR-AXES", exposes, row, [678, 0, 6, 1])
    exposes = "A fault shows only on a photograph."
    image = channel(crop("coffee", 150, 40, 26, 15, 12), 2)
    yield camshift("real/coffee", "TR-AXES", exposes, image, [1, 2, 5, 4])


def _sizes() -> Iterator[Case]:
    exposes = "At a border the next window is cut or pushed otherwise."
    for across, x in {"left": 0, "middle": 6, "right": 12}.items():
        for down, y in {"top": 0, "middle": 5, "bottom": 9}.items():
            image = hill(13, 10, x, y, (7, -5 if x == y else 4, 17))
            yield camshift(
                f"resize/{down}-{across}", "TR-RESIZE", exposes, image, [x - 2, y - 2, 5, 5]
            )
    exposes = (
        "A centroid on a half is not rounded to even, or is rounded before the corner is added."
    )
    for column in (14, 15):
        row = dots(24, 1, (column, 0, 8), (column + 1, 0, 8))
        yield camshift(f"resize/half-{column}-across", "TR-RESIZE", exposes, row, [13, 0, 4, 1])
        yield camshift(
            f"resize/half-{column}-down", "TR-RESIZE", exposes, transposed(row), [0, 13, 1, 4]
        )
    exposes = "The next window is larger than the image."
    image = dots(7, 5, (0, 0, 9), (6, 0, 5), (0, 4, 4), (6, 4, 2))
    yield camshift("resize/whole-image", "TR-RESIZE", exposes, image, [0, 0, 7, 5])
    exposes = "The box is centred on the centroid, or on a whole pixel."
    row = dots(15, 1, (6, 0, 9), (7, 0, 2), (9, 0, 5))
    yield camshift("box/odd-window", "TR-BOX", exposes, row, [4, 0, 6, 1])


def _mixed(seed: int, stream: Stream) -> Case:
    width, height = stream.between(10, 20), stream.between(9, 16)
    x, y = stream.between(3, width - 4), stream.between(3, height - 4)
    masses = [
        (x + stream.between(-3, 3), y + stream.between(-3, 3), stream.between(1, 255))
        for _ in range(7)
    ]
    window = [x - stream.below(6), y - stream.below(6), stream.between(3, 8), stream.between(3, 8)]
    exposes = "The next window does not take the longer shadow, rounded, of each axis."
    image = dots(width, height, *masses)
    return camshift(f"resize/mixed-{seed}", "TR-RESIZE TR-AXES", exposes, image, window)
