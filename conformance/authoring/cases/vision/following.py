"""`track_target`: the histogram, the climb, the size and losing the target."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.algorithms.vision.messages import Pixels
from meanshift_conformance.formats.cases import Case

from ...samples import Stream
from .pictures import crop, grey, noise, painted, pasted, transposed
from .shorthand import drawn, follow

FIXED: dict[str, Any] = {"adapt_scale": False}
ONE_STEP = FIXED | {"max_iter": 1, "min_similarity": 0}
SHADES = {".": [0], "a": [70], "b": [140], "c": [210]}
TARGET = painted(SHADES, "aaabb aacbb accbb aabbb")


def cases() -> Iterator[Case]:
    yield from _histograms()
    yield from _climbs()
    yield from _sizes()
    yield from _losses()
    yield from drawn(4, _mixed)


def _scene(*corners: tuple[int, int], width: int = 11, height: int = 8) -> list[Pixels]:
    """A frame for each corner at which the target stands."""
    return [pasted(grey(*[[0] * width] * height), TARGET, x, y) for x, y in corners]


def _histograms() -> Iterator[Case]:
    def case(
        id: str, clauses: str, exposes: str, frames: list[Pixels], box: list[float], **options: Any
    ) -> Case:
        return follow(id, clauses, exposes, frames, box, **(ONE_STEP | options))

    stream = Stream(1)
    frames = [noise(stream, 8, 6, 1, 0, 63) for _ in range(2)]
    exposes = "The box is rounded, its corners count, or its width and height are exchanged."
    boxes: dict[str, list[float]] = {
        "whole-frame": [0, 0, 8, 6],
        "wide": [1, 2, 7, 3],
        "tall": [2, 0, 3, 6],
        "fractional": [0.75, 1.125, 5.625, 4.25],
    }
    for name, box in boxes.items():
        yield case(f"ellipse/{name}", "TR-ELLIPSE", exposes, frames, box)
    exposes = "A box smaller than a pixel is refused."
    yield case(
        "ellipse/one-pixel",
        "TR-ELLIPSE TR-MODEL",
        exposes,
        [grey([0, 99])] * 2,
        [1.25, 0.25, 0.5, 0.5],
    )
    exposes = "A level is in another bin."
    for bins, first, second in (
        (16, [15, 16, 239, 240, 255], [0, 31, 224, 255, 17]),
        (3, [85, 86, 170, 171, 255], [0, 0, 86, 170, 171]),
        (64, [3, 4, 251, 252, 128], [0, 7, 8, 255, 127]),
        (1, [0, 9, 99, 200, 255], [255, 0, 0, 0, 7]),
    ):
        options = {} if bins == 16 else {"bins": bins}
        frames = [grey(first), grey(second)]
        yield case(
            f"histogram/{bins}-bins", "TR-HISTOGRAM", exposes, frames, [0, 0, 5, 1], **options
        )
    exposes = "The channels have a histogram each, or their bins are combined with collisions."
    colors = {"r": [255, 0, 0], "g": [0, 255, 0], "b": [0, 0, 255], "k": [0, 0, 0]}
    colors |= {"R": [16, 0, 0], "G": [0, 16, 0], "B": [0, 0, 16], "y": [255, 255, 0]}
    frames = [painted(colors, "rgbRG kyBrg"), painted(colors, "ykGGb gRrBk")]
    yield case("histogram/joint", "TR-HISTOGRAM", exposes, frames, [0, 0, 5, 2])
    exposes = "The joint bin's number is kept in 16 bits."
    colors = {"a": [0, 9, 9], "b": [64, 9, 9], "c": [128, 9, 9], "d": [255, 255, 255]}
    frames = [painted(colors, "aabdc"), painted(colors, "bcdda")]
    yield case("histogram/joint-64-bins", "TR-HISTOGRAM", exposes, frames, [0, 0, 5, 1], bins=64)
    exposes = "A count of pixels is kept in 8 bits."
    frames = [grey(*[[0] * (5 + k) + [99] * (19 - k)] * 19) for k in (0, 2)]
    yield case("histogram/large-box", "TR-HISTOGRAM", exposes, frames, [0, 0, 23, 19])
    exposes = "The weight is not the root of q over p, or has the kernel as a factor."
    yield case("step/weights", "TR-STEP", exposes, _scene((3, 2), (4, 3)), [3, 2, 5, 4])
    exposes = "A step that lowers the similarity is halved or refused."
    frames = [grey([0, 99, 99, 200, 99, 99, 0, 0]), grey([0, 200, 99, 99, 99, 99, 0, 0])]
    yield case("step/downhill", "TR-STEP", exposes, frames, [1, 0, 5, 1])
    exposes = "With no positive weight the box moves, or is NaN."
    yield case(
        "step/no-weight",
        "TR-STEP",
        exposes,
        [grey([99] * 5), grey([0] * 5)],
        [1, 0, 3, 1],
        max_iter=5,
    )


def _climbs() -> Iterator[Case]:
    box = [3, 2, 5, 4]
    frames = _scene((3, 2), (5, 3))
    exposes = "One step too many or too few is taken or counted."
    for limit in (2, 3):
        yield follow(
            f"climb/limit-{limit}",
            "TR-CLIMB",
            exposes,
            frames,
            box,
            max_iter=limit,
            eps=0.001,
            **FIXED,
        )
    exposes = "The stop test has another norm or unit, or the last step is dropped."
    for eps in (0.05, 0.5, 0.7, 1, 1.4, 9):
        yield follow(f"climb/eps-{eps}", "TR-CLIMB", exposes, frames, box, eps=eps, **FIXED)
    yield follow("climb/defaults", "TR-CLIMB TR-PARAMS", "A default differs.", frames, box)
    exposes = "The default limit is not 20."
    rows = [grey([99] * (9 + k) + [200] * (15 - k)) for k in (0, 3)]
    yield follow(
        "climb/default-limit",
        "TR-CLIMB TR-PARAMS",
        exposes,
        rows,
        [0, 0, 17.25, 1],
        eps=1e-8,
        **FIXED,
    )
    exposes = "A target that has not moved is not found where it was."
    yield follow("climb/still", "TR-CLIMB", exposes, _scene((3, 2), (3, 2)), box)
    exposes = "At a border the box is held inside, or pixels outside the frame are counted."
    for name, corners in {
        "top-left": ((1, 1), (-1, 0), (-2, -1)),
        "top-right": ((2, 1), (4, 0), (5, -1)),
        "bottom-left": ((1, 1), (0, 3), (-1, 4)),
        "bottom-right": ((2, 1), (4, 2), (5, 3)),
    }.items():
        frames = _scene(*corners, width=8, height=6)
        yield follow(
            f"step/{name}",
            "TR-STEP TR-ELLIPSE",
            exposes,
            frames,
            [*corners[0], 5, 4],
            min_similarity=0.25,
        )
    exposes = "The model learns from later frames, or each frame starts from the first box."
    frames = _scene((0, 1), (2, 2), (4, 3), (6, 3))
    frames[1] = pasted(frames[1], grey([0, 0], [210, 210]), 3, 3)
    yield follow("model/kept", "TR-MODEL", exposes, frames, [0, 1, 5, 4], **FIXED)
    exposes = "A single frame is refused, or has a result."
    yield follow("model/one-frame", "TR-MODEL", exposes, frames[:1], [0, 1, 5, 4])
    exposes = "A fault shows only on a photograph."
    for name, x, y, stride in (("astronaut", 130, 40, 14), ("camera", 150, 60, 12)):
        frames = [crop(name, x - k * stride, y + k * stride // 2, 12, 10, stride) for k in range(3)]
        yield follow(f"real/{name}", "TR-STEP TR-SCALE", exposes, frames, [2, 2, 7, 6], bins=8)


def _bands(inner: int, outer: int) -> Pixels:
    """A row of 41, with a core and a band round it of these half-widths."""
    return grey([200 if abs(x) <= inner else 100 * (abs(x) <= outer) for x in range(-20, 21)])


def _sizes() -> Iterator[Case]:
    box = [10, 0, 21, 1]
    exposes = "The size does not follow the target by a tenth of the best factor."
    for name, later in {"grows": _bands(7, 15), "shrinks": _bands(2, 7)}.items():
        frames = [_bands(4, 10), later, later, later]
        yield follow(f"scale/{name}", "TR-SCALE", exposes, frames, box)
        upright = [transposed(frame) for frame in frames[:2]]
        yield follow(f"scale/{name}-upright", "TR-SCALE", exposes, upright, [0, 10, 1, 21])
    yield follow(
        "scale/off", "TR-SCALE", "The size adapts although it is off.", frames[:2], box, **FIXED
    )
    exposes = "A size whose box has no pixel is refused, or gives NaN."
    yield follow(
        "scale/no-pixel",
        "TR-SCALE TR-HISTOGRAM",
        exposes,
        [grey([0, 99, 0])] * 2,
        [1.46875, 0, 1, 1],
    )
    exposes = "A plain target shrinks."
    yield follow("scale/plain", "TR-SCALE", exposes, [_bands(14, 14)] * 2, box)

    def contest(seed: int, stream: Stream) -> Case:
        frames = [noise(stream, 9, 7, 1, 0, 47) for _ in range(2)]
        exposes = "Another climb wins, as with another margin or order, or gives the results."
        return follow(f"scale/contest-{seed}", "TR-SCALE", exposes, frames, [1, 1, 7, 5])

    yield from drawn(9, contest)


def _losses() -> Iterator[Case]:
    box = [3, 2, 5, 4]
    exposes = "A lost target's box moves or changes size, or the target stays lost."
    frames = _scene((3, 2), (4, 2), (20, 20), (5, 3))
    frames[2] = pasted(frames[2], grey([70, 140]), 4, 3)
    yield follow("lost/and-found", "TR-LOST", exposes, frames, box)
    exposes = "The threshold is another, or is put to the distance or the square."
    for name, width in {"just-lost": 4.3125, "just-kept": 4.125}.items():
        frames = [grey([0, 0, 99, 0, 0]), grey([99] * 5)]
        middle = [2.5 - width / 2, 0, width, 1]
        yield follow(f"lost/{name}", "TR-LOST TR-PARAMS", exposes, frames, middle, **FIXED)
    frames = [grey([0, 128, 255, 128, 0]), grey([255] * 5)]
    for least in (0.68, 0.69, 1):
        yield follow(
            f"lost/threshold-{least}",
            "TR-LOST",
            exposes,
            frames,
            [1, 0, 3, 1],
            min_similarity=least,
        )
    exposes = "A similarity equal to the threshold is lost."
    frames = [grey([99] * 3), grey([0] * 3)]
    yield follow("lost/never", "TR-LOST", exposes, frames, [0, 0, 3, 1], min_similarity=0)


def _mixed(seed: int, stream: Stream) -> Case:
    channels = 3 if seed % 2 else 1
    width, height = stream.between(8, 11), stream.between(7, 9)
    ground, patch = (
        noise(stream, width, height, channels, 0, 99),
        noise(stream, 5, 4, channels, 64, 255),
    )
    corners = [(2 + stream.between(-k, k), 2 + stream.between(-k, k)) for k in range(3)]
    frames = [pasted(ground, patch, x, y) for x, y in corners]
    exposes = "A fault shows only over several frames with a cluttered background."
    return follow(
        f"step/mixed-{seed}", "TR-STEP TR-SCALE", exposes, frames, [1.75, 1.625, 5.5, 4.75], bins=4
    )
