"""`segment_image`: the colour space, regions, merging and numbering."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case

from ...samples import Stream
from .pictures import crop, grey, noise, painted, patches, transposed
from .shorthand import drawn, segment

SHADES = {".": [0], "a": [60], "b": [110], "c": [170], "d": [200], "#": [255]}


def cases() -> Iterator[Case]:
    yield from _colors()
    yield from _regions()
    yield from _mergers()
    yield from drawn(6, _mixed)


def _case(id: str, clauses: str, exposes: str, *values: Any, **options: Any) -> Case:
    return segment(f"segment/{id}", clauses, exposes, *values, **{"min_size": 1} | options)


def _colors() -> Iterator[Case]:
    exposes = "A constant or a branch of the conversion differs."
    levels = [0, 1, 10, 11, 23, 24, 25, 128, 254, 255]
    yield _case("luv-grey", "IM-LUV", exposes, grey(levels), 0.5, 1)
    yield _case("luv-neutral", "IM-LUV", exposes, [[[level] * 3 for level in levels]], 0.5, 1)
    corners = [[r, g, b] for r in (0, 255) for g in (0, 255) for b in (0, 255)]
    yield _case("luv-corners", "IM-LUV", exposes, [corners], 0.5, 1)
    yield _case("luv-dark", "IM-LUV", exposes, noise(Stream(1), 3, 2, 3, 0, 30), 0.5, 1)
    exposes = "The modes are found among the levels, or by lightness alone."
    yield _case("luv-first", "IM-LUV", exposes, grey([100, 100, 112, 112]), 3.3, 7)
    image = [[[200, 60, 60]] * 2 + [[40, 130, 40]] * 2]
    yield _case("luv-same-lightness", "IM-LUV", exposes, image, 3.3, 7)
    exposes = "A region's colour is the mean of its pixels, or one pixel's mode."
    yield _case(
        "mean-of-modes", "IM-COLORS", exposes, grey([100, 104, 105, 106, 106, 107]), 1.3, 19
    )


def _regions() -> Iterator[Case]:
    for name, clause, exposes, drawing in (
        ("diagonal", "IM-GROUP", "Pixels that share a corner are adjacent.", "#.# .#. #.#"),
        ("row-ends", "IM-GROUP", "The end of a row is adjacent to a start.", "#.# #.# ... #.#"),
        ("comb", "IM-GROUP", "Arms that meet further down stay apart.", "#.#.# #.#.# #####"),
        (
            "spiral",
            "IM-GROUP",
            "A chain that turns back is broken.",
            "###### .....# ####.# #....# ######",
        ),
        (
            "order",
            "IM-LABELS",
            "Regions are numbered by column, size or last pixel.",
            "a##b a#cc .#cc ddd.",
        ),
        ("plain", "IM-GROUP", "A plain image is cut into pieces.", "bbbbbbbb bbbbbbbb"),
    ):
        yield _case(name, clause, exposes, painted(SHADES, drawing), 1.7, 7)
    exposes = "Modes are joined at another distance in colour than an eighth of the bandwidth."
    ramp = grey([100, 103, 107, 112, 118, 125, 133, 142, 152])
    for h_r in (5.3, 12.3, 19.3):
        yield _case(f"ramp-{h_r}", "IM-GROUP", exposes, ramp, 1.3, h_r)
    exposes = "The distance between modes in position is ignored."
    yield _case("apart", "IM-GROUP", exposes, grey([9, 9], [9, 9]), 0.9, 7)
    exposes = "A label is kept in 8 bits."
    board = grey(*[[255 * ((x + y) % 2) for x in range(20)] for y in range(13)])
    yield _case("260-regions", "IM-LABELS", exposes, board, 0.5, 7)
    exposes = "The limit or the tolerance is not passed on to the climbs."
    image = noise(Stream(2), 6, 4, 1, 90, 130)
    yield _case("limit", "IM-LIMIT IM-GROUP", exposes, image, 2.3, 5.3, max_iter=1)
    yield _case("eps", "IM-STOP IM-GROUP", exposes, image, 2.3, 5.3, eps=0.45)


def _mergers() -> Iterator[Case]:
    for name, exposes, drawing, min_size in (
        ("at-min-size", "A region of exactly `min_size` is merged.", "aa###", 2),
        ("under-min-size", "A region just under `min_size` is kept.", "aa###", 3),
        (
            "nearest",
            "A speck joins the largest neighbour, or that of the longest border.",
            "..... ..c## ...##",
            2,
        ),
        ("adjacent", "A speck joins a region that it does not touch.", "dd..caa", 2),
        ("corner", "A speck joins a region that it touches at a corner.", "dd.. ..c. ....", 2),
        ("smallest-first", "Regions are merged in the order of their numbers.", "...bbc###", 3),
        ("smallest-first-mirrored", "The largest small region is merged first.", "aaabbd###", 3),
        ("equal-sizes", "Of two equally small regions the later is merged first.", "aabcdd", 2),
        ("equal-sizes-mirrored", "Of two equally small regions the darker is first.", "ddcbaa", 2),
        (
            "two-specks",
            "Specks join only large regions, or a union's size is stale.",
            "...cd...",
            2,
        ),
        ("still-small", "A union that is still small is kept.", "aaacd...", 3),
        ("first-pixel", "A union is numbered by its larger part.", "c... d### dddd", 2),
        ("all-small", "The last region is merged or dropped.", "a#. bcd", 50),
    ):
        image = painted(SHADES, drawing)
        yield _case(f"merge-{name}", "IM-MERGE", exposes, image, 1.3, 3, min_size=min_size)
    exposes = "The default `min_size` is not 20."
    image = transposed(grey([0] * 19 + [90] * 20 + [255] * 20))
    yield segment("segment/merge-default", "IM-MERGE IM-PARAMS", exposes, image, 1.3, 3)

    def specks(seed: int, stream: Stream) -> Case:
        image = noise(stream, 6, 4, 3 if seed % 2 else 1, 0, 255)
        exposes = "A union's colour, size or neighbours are stale, or nearness is not Euclidean."
        return _case(
            f"merge-specks-{seed}", "IM-MERGE", exposes, image, 0.5, 3, min_size=2 + seed % 4
        )

    yield from drawn(8, specks)
    exposes = "A fault shows only on a photograph."
    yield _case(
        "camera",
        "IM-GROUP IM-MERGE",
        exposes,
        crop("camera", 210, 130, 11, 8, 6),
        2.63,
        9.3,
        min_size=4,
    )
    yield _case(
        "coffee",
        "IM-GROUP IM-MERGE",
        exposes,
        crop("coffee", 150, 60, 9, 10, 12),
        2.3,
        16.3,
        min_size=5,
    )


def _mixed(seed: int, stream: Stream) -> Case:
    image = patches(stream, stream.between(5, 8), stream.between(4, 6), 3 if seed % 2 else 1, 4, 9)
    h_s, h_r = stream.between(12, 28) / 10 + 0.03, stream.between(4, 12) + 0.3
    exposes = "A fault shows only where noisy regions meet."
    id, min_size = f"mixed-{seed}", (1, 1, 4)[seed % 3]
    return _case(id, "IM-GROUP IM-MERGE", exposes, image, round(h_s, 2), h_r, min_size=min_size)
