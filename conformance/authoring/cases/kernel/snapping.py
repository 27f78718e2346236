"""The `accord` profile's starts, snapping and labels."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.cases import Case

from ...samples import column
from . import shorthand
from .data import blobs
from .shorthand import ACCORD

fit = partial(shorthand.fit, profiles=ACCORD)


def cases() -> Iterator[Case]:
    yield from _starts()
    yield from _snaps()


def _starts() -> Iterator[Case]:
    exposes = "A start is on another grid point."
    yield fit("grid/towards-zero", "KS-GRID", exposes, column(-7.7, 7.7, -1.9, 1.9), 1, max_iter=1)
    yield fit("grid/on-a-line", "KS-GRID", exposes, column(4, 5.5, -4, -5.5), 1, max_iter=1)
    yield fit(
        "grid/bandwidth", "KS-GRID", exposes, [[7.7, -0.35], [11.9, -0.47]], [3, 0.1], max_iter=1
    )
    yield fit(
        "grid/offset",
        "KS-GRID",
        "The grid hangs from a row, not the origin.",
        column(101.3, 102.9, 110.4),
        1,
        max_iter=1,
    )
    yield fit(
        "grid/standardized",
        "KS-GRID KS-STANDARDIZE",
        "The grid does not hang from the mean.",
        column(101, 104, 113, 131),
        0.2,
        standardize=True,
        max_iter=1,
    )
    yield fit(
        "grid/first-appearance",
        "KS-GRID KS-RANK",
        "The starts are sorted, or kept at their last appearance.",
        column(20.5, 0.5, 40.5, 20.7, -20.5),
        1,
    )
    yield fit(
        "grid/empty-window",
        "KS-GRID KS-BASIN",
        "A start with no row in reach gives a mode.",
        [[1.9, 1.9, 1.9], [10.5, 10.5, 10.5], [-8.5, 2.5, 0.5]],
        1,
    )
    yield fit("grid/no-mode", "KS-GRID", "A fit with no mode answers.", [[1.9, 1.9, 1.9]], 1)


def _snaps() -> Iterator[Case]:
    exposes = "The snap radius is not one bandwidth."
    for name, row in {"within": 2.2, "beyond": 2.4}.items():
        yield fit(
            f"snap/{name}",
            "KS-SNAP",
            exposes,
            column(1.3, row),
            1,
            max_neighbors=1,
            kernel="uniform",
        )
    yield fit(
        "snap/earliest-not-densest",
        "KS-SNAP",
        "A denser mode replaces an earlier one.",
        column(1.5, 2.1, 2.1, 2.1),
        1,
        max_neighbors=1,
    )
    corner = [[1.9, 1.3], [1.3, 2.2], [2.05, 2.01], [1.95, 1.9], [2.4, 1.5]]
    for name, rows in {"a": corner, "b": corner[::-1]}.items():
        yield fit(
            f"snap/two-in-reach-{name}",
            "KS-SNAP",
            "A seed joins the oldest or the nearest mode.",
            [[1.7, 1.2], [1.2, 2.3], *rows],
            1,
            max_neighbors=1,
        )
    yield fit(
        "snap/on-the-way",
        "KS-SNAP",
        "Only end points are snapped.",
        column(1.9, 2.3, 3.1, 4.2, 4.9, 5.2, 5.3, 5.4),
        1,
        max_iter=3,
    )
    yield fit(
        "snap/last-move",
        "KS-SNAP",
        "The stop test comes before the snap.",
        column(1.5, 2.5),
        1,
        tol=5,
    )
    yield fit(
        "snap/unfinished-climb",
        "KS-SNAP KS-LIMIT",
        "An end point is polished or dropped.",
        column(0.2, 1.9, 2.8, 3.1),
        1,
        max_iter=2,
    )
    yield fit(
        "snap/minimum",
        "KS-SNAP",
        "A start on a minimum is moved off it.",
        column(0.5, -0.5, *[2.5, -2.5] * 9),
        1,
    )
    yield fit(
        "snap/nearest-start",
        "KS-BASIN KS-PREDICT",
        "A row takes its own start or its nearest mode.",
        column(0.1, 0.21, 0.33, 3.83, 4.63, 5.5, 5.67),
        1,
        max_neighbors=3,
        predict=column(2.9, 3.1, -50, 50),
    )
    yield fit(
        "snap/nearest-mode",
        "KS-NEAREST",
        "`nearest` goes by the starts.",
        column(1.9, 9.9),
        1,
        labeling="nearest",
        predict=column(5, 6.5),
    )
    for name, rows in {"left": column(0.5, 8.5), "right": column(8.5, 0.5)}.items():
        yield fit(
            f"snap/tie-{name}-first",
            "KS-BASIN KS-PREDICT",
            "A tie does not go to the earliest start.",
            rows,
            1,
            predict=[[4]],
        )
    crowd = blobs(21, [[0, 0], [5, 1], [2, 6]], (14, 12, 10), 1.3)
    for kernel in ("gaussian", "uniform"):
        yield fit(
            f"snap/crowd-{kernel}",
            "KS-SNAP KS-GRID KS-BASIN",
            "The starts do not climb one after another.",
            crowd,
            0.413,
            kernel=kernel,
        )
