"""`track_window`: borders, ties, stops and large sums."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .pictures import channel, crop, dots, hill, noise, transposed
from .shorthand import drawn, track

FLOAT: dict[str, Any] = {"dtype": "float32"}
RAMP: Rows = [[2.0**power for power in range(0, 96, 4)]]  # a window climbs it to the end


def cases() -> Iterator[Case]:
    yield from _clips()
    yield from _moments()
    yield from _shifts()
    yield from _stops()
    yield from drawn(6, _mixed)


def _both_ways(
    id: str, clauses: str, exposes: str, rows: Rows, window: list[int], **options: Any
) -> Iterator[Case]:
    x, y, w, h = window
    yield track(f"{id}-across", clauses, exposes, rows, window, **options)
    yield track(f"{id}-down", clauses, exposes, transposed(rows), [y, x, h, w], **options)


def _clips() -> Iterator[Case]:
    image = channel(noise(Stream(1), 9, 6, 1, 0, 9))
    exposes = "A window across the border is not cut, or keeps its first half-sizes."
    for name, window in {
        "left": [-3, 1, 6, 3],
        "right": [6, 1, 7, 3],
        "top": [2, -3, 4, 5],
        "bottom": [2, 3, 4, 6],
        "top-left": [-4, -2, 7, 5],
        "top-right": [5, -4, 9, 6],
        "bottom-left": [-5, 4, 8, 5],
        "bottom-right": [8, 5, 3, 3],
        "all-round": [-2, -3, 20, 30],
    }.items():
        yield track(f"clip/{name}", "TR-CLIP", exposes, image, window)
    exposes = "A window outside the image does not become the middle pixel, with half-sizes of 0."
    for name, window in {
        "left": [-4, 1, 4, 3],
        "right": [9, 1, 4, 3],
        "above": [2, -5, 3, 5],
        "below": [2, 6, 3, 4],
        "far": [-70000, 70000, 5, 5],
    }.items():
        yield track(f"clip/outside-{name}", "TR-CLIP", exposes, image, window)
    yield track("clip/one-pixel", "TR-CLIP", "An image of one pixel fails.", [[5]], [0, 0, 1, 1])
    exposes = "A window that was cut grows again as it leaves the border."
    yield from _both_ways(
        "clip/stays-cut", "TR-CLIP", exposes, [[0, 0, 0, 1, 9, 90, 0, 0]], [-3, 0, 7, 1]
    )


def _moments() -> Iterator[Case]:
    exposes = "The window takes in a pixel beyond an edge, or leaves out its last."
    image = dots(9, 8, (1, 3, 200), (7, 3, 200), (4, 1, 200), (4, 6, 200), (6, 5, 1))
    yield track("moments/edges", "TR-MOMENTS", exposes, image, [2, 2, 5, 4], max_iter=1)
    exposes = "Probabilities are squared, thresholded or signed, or only the highest counts."
    row: Rows = [[*[0] * 9, 200, *[0] * 17, 90, 90, 90, *[0] * 6]]
    yield from _both_ways("moments/weights", "TR-MOMENTS", exposes, row, [8, 0, 22, 1], max_iter=1)
    exposes = "Float probabilities are rounded to whole numbers."
    row = [[0, 0.125, 0, 0, 0, 0, 0.4375, 0, 0]]
    yield track("moments/float", "TR-MOMENTS", exposes, row, [1, 0, 6, 1], **FLOAT)
    exposes = "Float probabilities are clamped."
    row = [[0, 3e9, 0, 0, 0, 0, 4e10, 0, 0]]
    yield track("moments/float-large", "TR-MOMENTS", exposes, row, [1, 0, 6, 1], **FLOAT)
    for name, rows in {
        "one-row": [[0, 0, 8, 0]],
        "whole-rows": [[0, 0], [0, 0], [0, 0], [8, 8], [0, 0]],
    }.items():
        exposes = "A float window two columns wide is not read as pixels."
        window = [2, 0, 2, 1] if len(rows) == 1 else [0, 0, 2, 4]
        yield track(f"moments/two-columns-{name}", "TR-MOMENTS", exposes, rows, window, **FLOAT)
    exposes = "The mass overflows 16 bits."
    image = [[*[0] * 6, *[255] * 22]] * 17
    yield track("moments/past-16-bits", "TR-MOMENTS", exposes, image, [0, 0, 23, 17])
    exposes = "Moments past 24 bits are summed in float32, which turns a tie."
    for name, zeros in {"back": 1, "forward": 3}.items():
        row = [[*[0] * zeros, *[255] * (502 - zeros), 0]]
        yield track(f"moments/past-24-bits-{name}", "TR-MOMENTS", exposes, row, [1, 0, 501, 1])
    exposes = "A coordinate is kept in 8 bits."
    row = dots(300, 1, (270, 0, 9))
    yield track("moments/far", "TR-MOMENTS", exposes, row, [250, 0, 22, 1])
    for name, mass in {"least": 2.0**-52, "too-little": 2.0**-53, "small": 2.0**-30}.items():
        exposes = "The least mass is not that of the specification."
        yield track(
            f"empty/{name}", "TR-EMPTY", exposes, [[0, 0, 0, mass, 0, 0]], [0, 0, 4, 1], **FLOAT
        )
    exposes = "The threshold is put to each pixel, and not to their sum."
    row = [[0, 0, 0, 0, *[2.0**-53] * 3, 0, 0, 0]]
    yield track("empty/sum-of-little", "TR-EMPTY", exposes, row, [0, 0, 7, 1], **FLOAT)
    exposes = "An empty window looks further afield, or goes to the middle or the corner."
    ring = dots(9, 7, (3, 3, 9), (7, 3, 9), (5, 1, 9), (5, 5, 9))
    yield track("empty/surrounded", "TR-EMPTY", exposes, ring, [4, 2, 3, 3])
    exposes = "An empty window uses up every pass when `eps` is 0."
    yield track("empty/eps-zero", "TR-EMPTY TR-COUNT", exposes, dots(5, 4), [1, 2, 3, 2], eps=0)
    row = [[0, 0, 0, 1, 0, 0, 0]]
    yield track("empty/mass-of-one", "TR-EMPTY", "A mass of 1 is empty.", row, [0, 0, 4, 1])


def _shifts() -> Iterator[Case]:
    exposes = "A shift of a half is not rounded to even."
    for column in range(7):
        row = dots(15, 1, (4 + column, 0, 7))
        name = f"shift/half-{column}"
        cases = list(_both_ways(name, "TR-SHIFT", exposes, row, [4, 0, 7, 1], max_iter=1))
        yield from cases if column in (2, 3, 4, 6) else cases[:1]
    exposes = "The new corner is rounded, and not the shift."
    yield from _both_ways(
        "shift/odd-corner", "TR-SHIFT", exposes, dots(9, 1, (5, 0, 7)), [3, 0, 3, 1]
    )
    exposes = "A window on even mass drifts."
    for name, (w, h) in {"odd": (5, 3), "even": (4, 2), "one-pixel": (1, 1)}.items():
        yield track(f"shift/even-mass-{name}", "TR-SHIFT", exposes, [[7] * 9] * 6, [3, 1, w, h])
    exposes = "The centroid is a product with the mass's reciprocal, which misses a half."
    yield track("shift/mass-49", "TR-SHIFT", exposes, dots(9, 1, (4, 0, 49)), [3, 0, 3, 1])
    exposes = "The shift is truncated, or the centroid is rounded first."
    for name, (left, right) in {"under": (51, 50), "over": (50, 51)}.items():
        for side, column in {"back": 3, "forward": 6}.items():
            row = dots(12, 1, (column, 0, left), (column + 1, 0, right))
            yield track(
                f"shift/just-{name}-{side}", "TR-SHIFT", exposes, row, [2, 0, 6, 1], max_iter=1
            )
    exposes = "At a border the window is cut, stopped short, or held in both directions."
    for across, x in {"left": 1, "middle": 6, "right": 8}.items():
        for down, y in {"top": 1, "middle": 3, "bottom": 7}.items():
            image = dots(10, 9, (x, y, 9))
            yield track(f"clamp/{down}-{across}", "TR-CLAMP", exposes, image, [1, 1, 8, 7])
    exposes = "The stop test sees the shift, and not what the border leaves of it."
    yield from _both_ways(
        "clamp/held", "TR-CLAMP TR-STOP", exposes, dots(8, 1, (7, 0, 9)), [2, 0, 6, 1]
    )


def _stops() -> Iterator[Case]:
    exposes = "The stop test has another norm, another threshold, or takes in its boundary."
    for (dx, dy), values in {
        (1, 0): (0.7, 0.71, 1.22, 1.23),
        (0, 2): (2, 2.2),
        (1, 1): (1.5, 1.6),
        (2, 1): (2.3, 2.4),
        (3, 4): (5, 5.1),
    }.items():
        for eps in values:
            image = (
                dots(14, 15, (5 + dx, 5 + dy, 9)) if dx == 3 else dots(8, 8, (3 + dx, 3 + dy, 9))
            )
            window = [0, 0, 10, 10] if dx == 3 else [0, 0, 6, 6]
            yield track(
                f"stop/move-{dx}-{dy}-eps-{eps}", "TR-STOP", exposes, image, window, eps=eps
            )
    exposes = "Moves in opposite directions cancel in the stop test."
    yield track("stop/opposite", "TR-STOP", exposes, dots(8, 8, (5, 3, 9)), [1, 1, 6, 6])
    exposes = "A large `eps` stops the window before it moves."
    yield track("stop/large-eps", "TR-STOP", exposes, RAMP, [0, 0, 6, 1], eps=300, **FLOAT)
    exposes = "One pass too many or too few is made or counted."
    for limit in (1, 2, 19, 20, 21, 22):
        yield track(
            f"count/limit-{limit}", "TR-COUNT", exposes, RAMP, [0, 0, 4, 1], max_iter=limit, **FLOAT
        )
    yield track(
        "count/default",
        "TR-COUNT TR-PARAMS",
        "The default limit is not 10.",
        RAMP,
        [0, 0, 4, 1],
        **FLOAT,
    )
    exposes = "The limit is clamped to 100, or the count is kept in 8 bits."
    yield track("count/limit-260", "TR-COUNT", exposes, [[9]], [0, 0, 1, 1], max_iter=260, eps=0)
    exposes = "The pass that stops is counted."
    yield track("count/settled", "TR-COUNT", exposes, dots(7, 1, (3, 0, 9)), [1, 0, 4, 1])
    exposes = "A fault shows only on a photograph."
    for name, window in {"middle": [3, 5, 8, 6], "border": [14, -2, 9, 7]}.items():
        image = channel(crop("camera", 120, 60, 20, 14, 12))
        yield track(f"real/camera-{name}", "TR-MOMENTS", exposes, image, window)


def _mixed(seed: int, stream: Stream) -> Case:
    width, height = stream.between(9, 16), stream.between(7, 13)
    form = stream.between(2, 6), stream.between(-3, 3), stream.between(2, 6)
    image = hill(width, height, stream.below(width), stream.below(height), form)
    window = [stream.between(-2, width - 4), stream.between(-2, height - 4)]
    window += [stream.between(5, 9), stream.between(5, 8)]
    if seed % 3 == 0:
        image = [[value * value / 16 for value in row] for row in image]
    exposes = "A fault shows only on a climb in both directions."
    options = FLOAT if seed % 3 == 0 else {}
    return track(f"moments/mixed-{seed}", "TR-MOMENTS TR-SHIFT", exposes, image, window, **options)
