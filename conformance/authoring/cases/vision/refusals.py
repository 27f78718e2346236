"""Every refusal, and what the `opencv` profile clamps instead."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case, Json

from .pictures import grey, red
from .shorthand import STANDARD, Writer, camshift, follow, project, segment, smooth, track

NAN, INF = math.nan, math.inf
FLOAT: Json = {"dtype": "float32"}
FRAME = grey([0, 99, 200, 0, 0], [0, 99, 99, 0, 0], [0, 0, 200, 0, 0])
JOINT = {"image": red([0, 4, 6, 9, 11]), "spatial_bandwidth": 2.3, "range_bandwidth": 5.3}
WINDOW = {"probability": [[0, 0, 0, 1, 9, 0, 0, 0]], "window": [0, 0, 4, 1]}
VALID: dict[Writer, Json] = {
    project: {"image": grey([0, 200]), "histogram": [5, 9], "ranges": [[0, 256]]},
    track: WINDOW,
    camshift: WINDOW,
    follow: {"frames": [FRAME, FRAME], "box": [1, 0, 3, 3]},
    smooth: JOINT,
    segment: JOINT,
}


def cases() -> Iterator[Case]:
    yield from _projections()
    yield from _windows()
    yield from _targets()
    yield from _images()


def _changed(write: Writer, clause: str, changes: dict[str, Json], **more: Any) -> Iterator[Case]:
    """A case for each change to the operation's valid input."""
    topic, operation = clause[3:].lower(), write.operation.replace("_", "-")
    for name, change in changes.items():
        given = VALID[write] | change
        values = [given.pop(key) for key in write.required]
        exposes = f"An input with {name.replace('-', ' ')} is not treated as the profile says."
        yield write(f"{topic}/{operation}-{name}", clause, exposes, *values, **given, **more)


def _each(key: str, *values: float) -> dict[str, Json]:
    def word(value: float) -> str:
        return str(value).replace("-", "minus-")

    return {f"{key.replace('_', '-')}-{word(value)}": {key: value} for value in values}


def _projections() -> Iterator[Case]:
    parameters = _each("scale", NAN, INF)
    parameters |= {
        "no-entries": {"histogram": []},
        "a-nan-entry": {"histogram": [5, NAN]},
        "an-infinite-entry": {"histogram": [INF, 9]},
        "equal-ends": {"ranges": [[8, 8]]},
        "reversed-ends": {"ranges": [[256, 0]]},
        "an-infinite-end": {"ranges": [[0, INF]]},
        "a-nan-end": {"ranges": [[NAN, 256]]},
    }
    yield from _changed(project, "TR-PARAMS", parameters)
    pairs = [[[0, 0], [200, 200]]]
    inputs: dict[str, Json] = {
        "no-rows": {"image": []},
        "no-columns": {"image": [[]]},
        "a-nan-pixel": {"image": grey([0, NAN])} | FLOAT,
        "an-infinite-pixel": {"image": grey([-INF, 0])} | FLOAT,
        "too-few-axes": {"image": pairs, "ranges": [[0, 256]] * 2},
        "too-few-ranges": {"image": pairs, "histogram": [[1, 2], [3, 4]]},
        "too-many-ranges": {"ranges": [[0, 256]] * 2},
    }
    yield from _changed(project, "TR-INPUT", inputs)


def _windows() -> Iterator[Case]:
    parameters = _each("max_iter", 0, -1) | _each("eps", -0.01, -2, NAN, INF)
    parameters |= {
        "no-height": {"window": [0, 0, 4, 0]},
        "a-negative-width": {"window": [4, 0, -3, 1]},
        "a-negative-height": {"window": [0, 1, 4, -1]},
    }
    inputs: dict[str, Json] = {"no-rows": {"probability": []}, "no-columns": {"probability": [[]]}}
    for name, value in {"a-nan": NAN, "an-infinite": INF, "a-negative": -0.5}.items():
        inputs[f"{name}-pixel-far-away"] = {"probability": [[0, 9, *[0] * 24, value]]} | FLOAT
    for write in (track, camshift):
        yield from _changed(write, "TR-PARAMS", parameters)
        yield from _changed(write, "TR-INPUT", inputs)


def _targets() -> Iterator[Case]:
    parameters = _each("bins", 0, -1, 65) | _each("max_iter", 0, -1) | _each("eps", 0, -1, NAN, INF)
    yield from _changed(follow, "TR-PARAMS", parameters | _each("min_similarity", -0.01, 1.01, NAN))
    boxes = {
        "no-width": [1, 0, 0, 3],
        "no-height": [1, 1, 3, 0],
        "a-negative-size": [4, 3, -3, -3],
        "a-box-past-the-left": [-0.25, 0, 3, 3],
        "a-box-past-the-top": [1, -0.25, 3, 3],
        "a-box-past-the-right": [2.25, 0, 3, 3],
        "a-box-past-the-bottom": [1, 0.25, 3, 3],
        "a-box-outside": [9, 9, 3, 3],
        "a-box-between-pixels": [0.75, 0.75, 0.5, 0.5],
        "a-nan-box": [NAN, 0, 3, 3],
    }
    yield from _changed(follow, "TR-MODEL", {name: {"box": box} for name, box in boxes.items()})
    frames = {
        "no-frames": [],
        "empty-frames": [[], []],
        "a-shorter-frame": [FRAME, FRAME[:2]],
        "a-wider-last-frame": [FRAME, FRAME, [[*row, [0]] for row in FRAME]],
        "grey-then-color": [FRAME, [[pixel * 3 for pixel in row] for row in FRAME]],
        **{f"{n}-channels": [[[pixel * n for pixel in row] for row in FRAME]] * 2 for n in (2, 4)},
    }
    yield from _changed(follow, "TR-INPUT", {name: {"frames": it} for name, it in frames.items()})


def _images() -> Iterator[Case]:
    parameters = _each("max_iter", 0, -1) | _each("eps", 0, -1, NAN, INF)
    for key in ("spatial_bandwidth", "range_bandwidth"):
        parameters |= _each(key, 0, -5, NAN, INF)
    inputs: dict[str, Json] = {"no-rows": {"image": []}, "no-columns": {"image": [[]]}}
    channels = {f"{n}-channels": {"image": [[[0] * n, [3] * n]]} for n in (2, 4)}
    yield from _changed(smooth, "IM-PARAMS", parameters)
    yield from _changed(segment, "IM-PARAMS", parameters | _each("min_size", 0, -1))
    yield from _changed(segment, "IM-INPUT", inputs | channels)
    for name, value in {"a-nan": NAN, "an-infinite": INF, "a-minus-infinite": -INF}.items():
        inputs[f"{name}-last-channel"] = {"image": [[[0, 0, 0]], [[1, 2, value]]]} | FLOAT
    yield from _changed(smooth, "IM-INPUT", inputs, profiles=STANDARD)
    others: dict[str, Json] = {"one-channel": {"image": grey([0, 3])}, "float-pixels": FLOAT}
    yield from _changed(smooth, "IM-INPUT", channels | others)
