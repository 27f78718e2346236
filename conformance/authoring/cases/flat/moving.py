"""Small witnesses for the window and the move."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from ...samples import column
from .shorthand import fit


def cases() -> Iterator[Case]:
    yield fit(
        "window/row-on-the-boundary",
        "MS-WINDOW",
        "The window test uses < where it needs <=.",
        column(0, 1),
        1,
    )
    yield fit(
        "window/boundary-below-a-seed",
        "MS-WINDOW",
        "The lower end of the window is open.",
        column(0),
        4,
        seeds=[[4]],
    )
    yield fit(
        "window/boundary-above-a-seed",
        "MS-WINDOW",
        "The upper end of the window is open.",
        column(4),
        4,
        seeds=[[0]],
    )
    yield fit(
        "window/boundary-after-a-move",
        "MS-WINDOW",
        "Only the first window includes its boundary.",
        column(0, 2, 5, 21),
        4,
    )
    yield fit(
        "window/boundary-in-the-last-column",
        "MS-WINDOW",
        "A box test before the distance is strict.",
        [[1, 2, 0], [1, 2, 0.5]],
        0.5,
    )
    yield fit(
        "window/boundary-3-4-5",
        "MS-WINDOW",
        "The window is strict off the axes.",
        [[0, 0], [3, 4]],
        5,
    )
    yield fit(
        "window/boundary-among-many",
        "MS-WINDOW",
        "A tree search leaves out the boundary.",
        column(*(10 * (i // 2) + 2 * (i % 2) for i in range(80))),
        2,
    )
    yield fit("window/not-a-box", "MS-WINDOW", "The window is a box.", [[0, 0], [8, 8]], 10)
    yield fit(
        "window/not-a-diamond",
        "MS-WINDOW",
        "The distance is a sum of absolute differences.",
        [[0, 0], [7, 7]],
        10,
    )
    yield fit(
        "window/radius-above-one",
        "MS-WINDOW",
        "A distance is compared with h squared, or h is a diameter.",
        column(0, 3, 20, 25),
        4,
    )
    yield fit(
        "window/radius-below-one",
        "MS-WINDOW",
        "A squared distance is compared with h.",
        column(0, 0.2, 2, 2.3),
        0.25,
    )
    yield fit(
        "window/repeats-count",
        "MS-WINDOW MS-MOVE",
        "Repeated rows count once.",
        column(0, 0, 0, 1, 9, 10),
        3,
    )
    yield fit(
        "window/rows-never-move",
        "MS-WINDOW",
        "The rows move with the seeds, as in blurring mean shift.",
        column(0, 9, 17, 24, 33, 41),
        10,
    )
    yield fit(
        "window/rows-leave",
        "MS-WINDOW",
        "A row stays in the window once it is inside.",
        column(0, 9, 14, 17, 18, 19, 19),
        10.3,
        seeds=[[0]],
    )
    yield fit(
        "move/plain-mean",
        "MS-MOVE",
        "The move is to a median, a midrange, a row or a weighted mean.",
        [[0, 1], [1, 6], [6, 4]],
        10,
    )
    yield fit(
        "move/whole-step",
        "MS-MOVE",
        "A move is damped or overshoots.",
        column(0, 2, 3),
        2.4,
        max_iter=1,
    )
    yield fit(
        "move/mean-at-the-origin",
        "MS-MOVE MS-EMPTY",
        "A mode at the origin is taken for an empty window.",
        [[-1, 1], [1, -1], [20, 20]],
        3,
    )
    yield fit(
        "move/square-table",
        "MS-MOVE",
        "Rows and columns are swapped.",
        [[0, 1, 7], [2, 0, 9], [30, 4, 1]],
        5,
    )
    yield fit(
        "move/constant-column",
        "MS-MOVE",
        "A column without spread is dropped or divided by 0.",
        [[5, 0], [5, 1], [5, 3], [5, 20]],
        4,
    )
