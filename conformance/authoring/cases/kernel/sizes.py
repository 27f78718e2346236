"""Many rows, columns and modes."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .data import blobs
from .shorthand import STANDARD, density, fit


def cases() -> Iterator[Case]:
    yield from _past_a_block()
    yield from _larger()
    yield from _past_a_byte()


def _past_a_byte() -> Iterator[Case]:
    """It needs no option, so the simplest library gets it."""
    exposes = "The count of equal rows wraps or saturates, which moves a mode or ranks it too low."
    rows = column(*[40] * 270, *[0] * 300, *[1] * 20)
    yield fit("size/row-repeated-300-times", "KS-MOVE KS-RANK", exposes, rows, 2, profiles=STANDARD)


def _past_a_block() -> Iterator[Case]:
    """The last row, or column, is one past a block, and alone decides a centre."""
    exposes = "What lies past a whole block is lost."
    for size in (16, 32, 64, 128, 256):
        rows: Rows = [*Stream(size).blobs([[0], [60]], (size - 5, 5), 1), [64]]
        yield fit(f"size/{size + 1}-rows", "KS-MOVE", exposes, rows, 4.3, profiles=STANDARD)
    for size in (4, 8, 16, 64):
        rows = [[1.0] * size + [x] for x in (0, 0.5, 0.6, 9, 9.2)]
        yield fit(
            f"size/last-of-{size + 1}-columns", "KS-MOVE", exposes, rows, 1, profiles=STANDARD
        )


def _larger() -> Iterator[Case]:
    stream = Stream(41)
    rows = stream.blobs([[0], [17], [41]], (300, 150, 70), 2)
    yield fit(
        "size/520-rows",
        "KS-MOVE KS-BASIN",
        "Rows past a block are lost, or many are sampled.",
        rows,
        3.71,
        tol=0.1,
    )
    rows = stream.blobs([[0], [25]], (700, 400), 1)
    yield density(
        "size/1100-rows",
        "KS-DENSITY KS-MOVE",
        "Rows past a block are lost, or many are sampled.",
        rows,
        4.7,
        [[3], [14.5], [27]],
    )
    yield density(
        "size/adaptive-600-rows",
        "KS-ADAPTIVE",
        "The pilot comes from some of the rows.",
        rows[:600],
        4.7,
        [[3], [14.5], [27]],
        adaptive=True,
    )
    yield density(
        "size/cap-of-300",
        "KS-CAP",
        "A large cap is clamped.",
        rows[:330],
        9.7,
        [[3.3], [14.2]],
        max_neighbors=300,
    )
    yield fit(
        "size/260-modes",
        "KS-RANK KS-BASIN",
        "Labels are held in 8 bits.",
        [[3 * i] for i in range(260)],
        1,
        kernel="uniform",
    )
    for d in (12, 40):
        centers = stream.scatter(2, d, 3)
        yield fit(
            f"size/{d}-columns",
            "KS-MOVE",
            "Columns past the first few are ignored.",
            blobs(d, centers, (4, 3), 0.3),
            2.3,
            profiles=STANDARD,
        )
