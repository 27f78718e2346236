"""The example of each clause, as the pages give it."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Again, Case

from .pictures import grey, red
from .shorthand import (
    OPENCV,
    STANDARD,
    Writer,
    camshift,
    follow,
    project,
    segment,
    smooth,
    track,
    unanswered,
)

SHIFT = [[0, 0, 0, 9, 0, 0]], [0, 0, 4, 1]
AXES = [[0, 0, 0, 8, 0, 8, 0, 0, 0]], [2, 0, 5, 1]
MODEL, BOX = grey([0, 128, 255, 128, 0]), [1, 0, 3, 1]
STEP = [grey([0, 255, 255, 255, 0, 0]), grey([0, 0, 0, 255, 0, 0])], BOX


def cases() -> Iterator[Case]:
    yield from _windows()
    yield from _targets()
    yield from _filtering()
    yield from _segmenting()


def _example(write: Writer, name: str, exposes: str, *values: Any, **options: Any) -> Case:
    """`name` is the clause, and after a space what sets a further example apart."""
    id = "example/" + name.lower().replace(" ", "-")
    return write(id, name.split()[0], exposes, *values, **options)


def _windows() -> Iterator[Case]:
    exposes = "A window of no width is accepted."
    yield _example(track, "TR-PARAMS", exposes, [[0, 0, 9, 9]], [0, 0, 0, 1])
    exposes = "A histogram with too many axes is accepted."
    yield _example(project, "TR-INPUT", exposes, grey([0, 200]), [[1, 2], [3, 4]], [[0, 256]])
    exposes = "A value on an edge is in the lower bin, or the range's low end is ignored."
    yield _example(project, "TR-BIN", exposes, grey([16, 23, 24, 31]), [5, 9], [[16, 32]])
    exposes = "A value outside the range takes the nearest bin."
    yield _example(project, "TR-RANGE", exposes, grey([15, 16, 32]), [5, 9], [[16, 32]])
    exposes = "The value is normalised, not scaled, not rounded to even, or not clamped."
    image = grey([0, 64, 128, 192])
    yield _example(project, "TR-PROJECT", exposes, image, [1, 3, 5, 600], [[0, 256]], scale=0.5)
    exposes = "The window is pushed inside, and not cut."
    yield _example(track, "TR-CLIP", exposes, [[0] * 6], [-2, 0, 5, 3])
    exposes = "A window outside the image does not become the middle pixel."
    yield _example(track, "TR-CLIP outside", exposes, [[0] * 6], [9, 0, 2, 1])
    exposes = "Pixels are not weighted by their probabilities."
    yield _example(track, "TR-MOMENTS", exposes, [[1, 0, 0, 7, 0, 0]], [0, 0, 4, 1], max_iter=1)
    exposes = "A window with no mass moves, or is refused."
    yield _example(track, "TR-EMPTY", exposes, [[0, 0, 0, 9]], [0, 0, 2, 1])
    yield _example(track, "TR-SHIFT", "The shift is measured from the middle pixel.", *SHIFT)
    exposes = "The window is cut at the border, or crosses it."
    yield _example(track, "TR-CLAMP", exposes, [[0, 9, 0, 0, 0]], [1, 0, 4, 1])
    row = [[0, 0, 0, 1, 9, 0, 0, 0]], [0, 0, 4, 1]
    yield _example(track, "TR-STOP", "The last move is dropped, or `eps` is ignored.", *row, eps=2)
    yield _example(track, "TR-STOP goes-on", "The square of `eps` is not rounded.", *row, eps=1.2)
    yield _example(track, "TR-COUNT", "A still window stops although `eps` is 0.", *SHIFT, eps=0)
    exposes = "What the border cuts from the region is not gained on the other side."
    yield _example(camshift, "TR-GROW", exposes, [[0] * 30], [3, 0, 2, 1])
    yield _example(camshift, "TR-AXES", "An axis is not four standard deviations.", *AXES)
    yield _example(camshift, "TR-RESIZE", "The next window has another size or place.", *AXES)
    yield _example(camshift, "TR-BOX", "The box has another centre, order or angle.", *AXES)
    given = dict(zip(track.required, SHIFT, strict=True))
    exposes = "Two runs on one input differ."
    id = "example/tr-determinism"
    yield unanswered(track.operation, id, "TR-DETERMINISM", exposes, given, Again())


def _targets() -> Iterator[Case]:
    white, fixed = grey([255] * 5), {"adapt_scale": False}
    exposes = "Pixels are not centred on halves, or the ellipse has another size."
    yield _example(follow, "TR-ELLIPSE", exposes, [MODEL, grey([9, 128, 9, 9, 9])], BOX, **fixed)
    exposes = "Pixels are not weighted by the kernel, or the bins do not sum to 1."
    yield _example(follow, "TR-HISTOGRAM", exposes, [MODEL, grey([128] * 5)], BOX, **fixed)
    exposes = "A box that crosses the first frame's border is accepted."
    yield _example(follow, "TR-MODEL", exposes, [MODEL, MODEL], [3, 0, 3, 1])
    exposes = "The similarity is not the Bhattacharyya coefficient."
    yield _example(follow, "TR-SIMILARITY", exposes, [MODEL, white], BOX)
    exposes = "The step is not the weighted mean of the pixels."
    yield _example(follow, "TR-STEP", exposes, *STEP, max_iter=1, **fixed)
    yield _example(follow, "TR-CLIMB", "The last step is not counted.", *STEP, **fixed)
    bar = grey([0, 255, 255, 255, 0])
    yield _example(follow, "TR-SCALE", "A size wins without being better.", [MODEL, bar], BOX)
    yield _example(
        follow, "TR-LOST", "A target that is gone is not lost.", [bar, grey([0] * 5)], BOX
    )


def _filtering() -> Iterator[Case]:
    once = {"max_iter": 1}
    examples: list[tuple[str, str, list[list[float]], float, float, dict[str, Any]]] = [
        ("IM-PARAMS", "A bandwidth of 0 is not treated as the profile says.", [[0, 9]], 0, 5, {}),
        ("IM-START", "Climbs see the results of earlier ones.", [[0, 4, 8]], 1.25, 5, once),
        ("IM-WINDOW", "The window has another shape.", [[0, 3], [6, 90]], 1, 100, once),
        ("IM-RANGE", "A colour at exactly the bandwidth is left out.", [[0, 4, 9]], 4, 4, once),
        ("IM-MOVE", "The move is not to the window's plain mean.", [[0, 4, 40]], 1.25, 5, {}),
        ("IM-STOP", "The climb stops too soon or too late.", [[0, 4, 6]], 4, 5, {}),
        ("IM-STOP early", "The last move is dropped.", [[0, 4, 6]], 4, 5, {"eps": 0.5}),
        ("IM-LIMIT", "One move too many or too few is made.", [[0, 4, 6]], 4, 5, once),
        ("IM-OUTPUT", "The result is not rounded as the profile says.", [[0, 1]], 4, 4, {}),
    ]
    for name, exposes, rows, h_s, h_r, options in examples:
        yield _example(smooth, name, exposes, grey(*rows), h_s, h_r, profiles=STANDARD, **options)
        name += " opencv"
        yield _example(smooth, name, exposes, red(*rows), h_s, h_r, profiles=OPENCV, **options)
    image = grey([0, math.nan])
    yield _example(smooth, "IM-INPUT", "NaN is accepted.", image, 4, 4, dtype="float32")
    given = dict(zip(smooth.required, (grey([0, 4, 40]), 1.25, 5), strict=True))
    exposes, id = "Two runs on one input differ.", "example/im-determinism"
    yield unanswered(smooth.operation, id, "IM-DETERMINISM", exposes, given, Again(), STANDARD)


def _segmenting() -> Iterator[Case]:
    exposes = "The colour space, its constants or the order of the channels differ."
    yield _example(segment, "IM-LUV", exposes, [[[255, 0, 0]]], 1.25, 7)
    for name, exposes, row, min_size in (
        ("IM-GROUP", "Pixels of one colour are one region although apart.", [0, 0, 200, 0], 1),
        ("IM-MERGE", "A speck joins the first neighbour.", [0, 0, 150, 200, 200], 2),
        ("IM-LABELS", "Regions are numbered by size or colour, or from 1.", [200, 0, 0], 1),
        ("IM-COLORS", "A merged region keeps the colour of one part.", [0, 255], 2),
    ):
        yield _example(segment, name, exposes, grey(row), 1.25, 7, min_size=min_size)
