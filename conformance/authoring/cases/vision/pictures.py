"""Small images. All are made in integers, and so are the same on any machine."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from meanshift_conformance.algorithms.vision.messages import Pixels
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream

T = TypeVar("T")


def grey(*rows: Sequence[float]) -> Pixels:
    return [[[level] for level in row] for row in rows]


def red(*rows: Sequence[float]) -> Pixels:
    """Three channels with the distances of one, since the `opencv` filter takes no grey."""
    return [[[level, 0, 0] for level in row] for row in rows]


def painted(palette: Mapping[str, Sequence[float]], drawing: str) -> Pixels:
    """A letter for each pixel, and a space between rows."""
    return [[list(palette[letter]) for letter in row] for row in drawing.split()]


def transposed(rows: Sequence[Sequence[T]]) -> list[list[T]]:
    return [list(column) for column in zip(*rows, strict=True)]


def dots(width: int, height: int, *masses: tuple[int, int, float]) -> Rows:
    """Zeros, but for each (column, row, probability)."""
    rows: Rows = [[0] * width for _ in range(height)]
    for x, y, value in masses:
        rows[y][x] = value
    return rows


def hill(width: int, height: int, x: int, y: int, form: tuple[int, int, int]) -> Rows:
    """255 at (x, y), less the quadratic form of the offset, down to 0."""
    a, b, c = form
    return [
        [max(255 - a * i * i - b * i * j - c * j * j, 0) for i in range(-x, width - x)]
        for j in range(-y, height - y)
    ]


def noise(stream: Stream, width: int, height: int, channels: int, low: int, high: int) -> Pixels:
    return [
        [[stream.between(low, high) for _ in range(channels)] for _ in range(width)]
        for _ in range(height)
    ]


def patches(
    stream: Stream, width: int, height: int, channels: int, count: int, grain: int
) -> Pixels:
    """Each pixel has the colour of the nearest of `count` sites, give or take `grain`."""
    colors = noise(stream, count, 1, channels, grain, 255 - grain)[0]
    sites = [(stream.below(width), stream.below(height), color) for color in colors]

    def pixel(x: int, y: int) -> list[float]:
        _, color = min(((x - i) ** 2 + (y - j) ** 2, color) for i, j, color in sites)
        return [level + stream.between(-grain, grain) for level in color]

    return [[pixel(x, y) for x in range(width)] for y in range(height)]


def pasted(ground: Pixels, patch: Pixels, x: int, y: int) -> Pixels:
    """`ground`, with as much of `patch` as falls on it from column `x` and row `y`."""
    return [
        [
            patch[j - y][i - x] if 0 <= j - y < len(patch) and 0 <= i - x < len(patch[0]) else pixel
            for i, pixel in enumerate(row)
        ]
        for j, row in enumerate(ground)
    ]


@cache
def _photograph(name: str) -> Any:
    from skimage import data

    return getattr(data, name)()


def crop(name: str, x: int, y: int, width: int, height: int, stride: int = 1) -> Pixels:
    """Every `stride`th pixel of part of a photograph that scikit-image ships as a PNG file."""
    part = _photograph(name)[y::stride, x::stride][:height, :width]
    return list(part.reshape(height, width, -1).tolist())


def channel(image: Pixels, index: int = 0) -> Rows:
    return [[pixel[index] for pixel in row] for row in image]
