"""Back-projection: bins, ranges and values."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case

from ...samples import Stream
from .pictures import crop, grey, noise
from .shorthand import drawn, project

FULL = [0, 256]
FLOAT: dict[str, Any] = {"dtype": "float32"}


def cases() -> Iterator[Case]:
    yield from _bins()
    yield from _ranges()
    yield from _values()
    yield from drawn(6, _mixed)


def _numbered(*shape: int, start: int = 1) -> list[Any]:
    """A histogram whose entries all differ."""
    count, *inner = shape
    if not inner:
        return list(range(start, start + count))
    size = inner[0] * (inner[1] if inner[1:] else 1)
    return [_numbered(*inner, start=start + index * size) for index in range(count)]


def _bins() -> Iterator[Case]:
    def case(name: str, exposes: str, *values: Any, **options: Any) -> Case:
        return project(f"bins/{name}", "TR-BIN", exposes, *values, **options)

    levels = grey(*(range(start, start + 32) for start in range(0, 256, 32)))
    yield case(
        "every-level", "Levels are divided by 255, or signed.", levels, _numbered(16), [FULL]
    )
    exposes = "The width of a bin is rounded to a whole number."
    yield case("uneven", exposes, levels, _numbered(7), [FULL])
    exposes = "The range is taken to be 0 to 256."
    yield case("hue", exposes, grey([0, 11, 12, 89, 91, 168, 169, 179]), _numbered(16), [[0, 180]])
    exposes = "A bin's number is kept in 8 bits."
    histogram = [index // 3 for index in range(512)]
    yield case("more-than-levels", exposes, grey([0, 1, 127, 128, 200, 255]), histogram, [FULL])
    yield case("one", "One bin is a special case.", grey([0, 255]), [7], [FULL])
    exposes = "The ends of a range are rounded to whole numbers."
    image = grey([10, 11, 15, 16, 20, 21])
    yield case("fractional-ends", exposes, image, [3, 4], [[10.25, 20.5]])
    exposes = "The low end of a range is taken to be positive."
    yield case("negative-low", exposes, grey([0, 7, 8, 23]), _numbered(4), [[-40, 24]])
    exposes = "A float pixel is rounded or cut to a whole number before it is binned."
    image = grey([-1, -0.75, -0.5, -0.25], [0, 0.4375, 0.5, 0.96875])
    yield case("float", exposes, image, _numbered(4), [[-1, 1]], **FLOAT)
    exposes = "A float pixel is taken to be at most 255."
    image = grey([300, 1023.5, 1024, 70000])
    yield case("float-large", exposes, image, _numbered(128), [[0, 2**17]], **FLOAT)
    exposes = "The histogram's axes, or the channels' ranges, are in another order."
    for shape in (2, 2), (3, 5), (5, 3), (1, 4), (4, 1), (2, 2, 2), (2, 3, 4), (4, 1, 2):
        name, channels = "-by-".join(map(str, shape)), len(shape)
        image = noise(Stream(sum(shape)), 5, 3, channels, 32, 127)
        ranges = [[0, 128], [32, 160], [16, 144]][:channels]
        yield case(name, exposes, image, _numbered(*shape), ranges)
    exposes = "The joint bin's number is kept in 8 bits."
    cube = [[[(r * 64 + g * 8 + b) % 251 for b in range(8)] for g in range(8)] for r in range(8)]
    yield case("photograph", exposes, crop("astronaut", 130, 200, 12, 9, 20), cube, [FULL] * 3)


def _ranges() -> Iterator[Case]:
    def case(name: str, exposes: str, *values: Any, **options: Any) -> Case:
        return project(f"ranges/{name}", "TR-RANGE", exposes, *values, **options)

    exposes = "A value just below the range is truncated into the first bin."
    yield case("just-below", exposes, grey([0, 63, 64]), [5, 9], [[64, 192]])
    yield case("high-end", "The high end is inside.", grey([254, 255]), [5, 9], [[0, 255]])
    image = grey([-0.03125, 0, 0.96875, 1, 1.03125])
    yield case("float", "An end of a float range is misplaced.", image, [5, 9], [[0, 1]], **FLOAT)
    for channels in (2, 3):
        pixels = [
            [
                [level if at == spoilt else 70 for at in range(channels)]
                for level in (63, 64, 191, 192)
            ]
            for spoilt in range(channels)
        ]
        exposes = "Not every channel is held to its range."
        histogram = _numbered(*[2] * channels)
        yield case(f"{channels}-channels", exposes, pixels, histogram, [[64, 192]] * channels)
    exposes = "A channel with one bin is not held to its range."
    image = [[[9, 9], [9, 200], [200, 9]]]
    yield case("one-bin", exposes, image, [[5], [9]], [FULL, [0, 128]])
    yield case("all-outside", "An image of zeros is refused.", grey([1], [2]), [5], [[8, 16]])


def _values() -> Iterator[Case]:
    def case(name: str, exposes: str, histogram: list[float], **options: Any) -> Case:
        image, ranges = grey(range(len(histogram))), [[0, len(histogram)]]
        return project(f"values/{name}", "TR-PROJECT", exposes, image, histogram, ranges, **options)

    yield case("halves", "A half is not rounded to even.", [0.5, 1.5, 2.5, 3.5, 253.5, 254.5])
    yield case("nearest", "The value is truncated, or rounded up.", [0.25, 0.75, 7.49, 7.51])
    yield case("large", "A large value wraps round.", [255, 255.5, 256, 300, 65536, 1e6])
    yield case("negative", "A negative value wraps round, or loses its sign.", [-0.5, -1, -200, 3])
    yield case(
        "scale-first", "The entry is rounded before it is scaled.", [0.25, 0.6, 1], scale=255
    )
    yield case("clamp-last", "The entry is clamped before it is scaled.", [1000, 40], scale=0.125)
    yield case("scale-zero", "A scale of 0 is taken as no scale.", [3, 4], scale=0)
    yield case("scale-negative", "A negative scale is refused.", [-3, 4], scale=-2)
    yield case("zeros", "A histogram of zeros is normalised, or refused.", [0, 0])
    yield case("float", "A float result is rounded or clamped.", [0.25, -3.5, 1000], **FLOAT)
    yield case("float-scaled", "A float result is not scaled.", [0.1, 7, 900], scale=0.3, **FLOAT)


def _mixed(seed: int, stream: Stream) -> Case:
    channels = 1 + seed % 3
    shape = [stream.between(2, 6) for _ in range(channels)]
    ranges = [[stream.between(0, 40), stream.between(200, 280)] for _ in shape]
    image = noise(stream, stream.between(1, 9), stream.between(2, 7), channels, 0, 255)
    options: dict[str, Any] = {"scale": 1.37} | (FLOAT if seed % 2 else {})
    exposes = "A fault shows only with uneven ranges and bins together."
    id, clauses = f"bins/mixed-{seed}", "TR-BIN TR-RANGE TR-PROJECT"
    return project(id, clauses, exposes, image, _numbered(*shape), ranges, **options)
