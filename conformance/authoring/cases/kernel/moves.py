"""Fits that need nothing but one bandwidth, so that the simplest library gets them all."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .data import blobs
from .shorthand import STANDARD, fit


def cases() -> Iterator[Case]:
    yield from _hills()
    yield from _degenerate()


def _hills() -> Iterator[Case]:
    shapes = {
        "one-hill": ("KS-MOVE KS-WEIGHTS", "A lopsided hill's centre is not its mode.", (7,), 0),
        "two-hills": ("KS-MOVE KS-BASIN", "A far hill's pull is lost.", (6, 4), 3.4),
        "three-hills": ("KS-MOVE KS-RANK", "Hills are lost or misnumbered.", (3, 6, 4), 4.5),
    }
    for name, (clauses, exposes, sizes, apart) in shapes.items():
        for d in (1, 2, 3, 5):
            for turn, h in enumerate((0.37, 1.13, 7.9, 61.0, 0.043)):
                # Hills lie along a diagonal, and are as wide in any number of columns.
                centers = [[(i * apart + 1.3) / d**0.5] * d for i in range(len(sizes))]
                rows = blobs(100 * d + 10 * turn + len(sizes), centers, sizes, 0.45 / d**0.5)
                rows = [[round(x * h, 5) for x in row] for row in rows]
                id = f"move/{name}-{d}d-{turn + 1}"
                yield fit(id, clauses, exposes, rows, h, profiles=STANDARD)


def _degenerate() -> Iterator[Case]:
    line = (0, 0.4, 0.5, 1.1, 6, 6.3)
    tables: dict[str, tuple[str, Rows]] = {
        "equal-rows": ("Equal rows give NaN, or several centres.", [[2.5, -1]] * 5),
        "zeros": ("A test that is relative to the position divides by 0.", [[0, 0]] * 3),
        "mode-at-the-origin": ("A test is relative to the position.", column(-0.5, 0, 0.5)),
        "signed-zeros": ("The two zeros are two places.", column(0.0, -0.0, 0.0, 9, 9)),
        "constant-column": ("A column with no spread is divided by it.", [[x, 3] for x in line]),
        "equal-columns": ("A singular covariance is inverted.", [[x, x, x] for x in line]),
        "repeated-rows": ("Repeated rows count once.", column(*[0] * 9, 0.7, 0.7, 8, 8.4, 8.4)),
        "all-alone": ("Rows with no neighbour are lost.", column(30, 0, 90, 60)),
        "equal-hills": ("Hills of equal height are one.", column(0, 0.5, 20, 20.5, -20, -19.5)),
        "square": (
            "A tie among four distances is broken.",
            [[1, 1], [1, 1.5], [1.5, 1], [1.5, 1.5]],
        ),
        "more-columns-than-rows": ("The table is transposed.", [[0.1] * 7, [0.3] * 7, [5] * 7]),
        "far-outlier": ("A row whose other weights underflow is NaN.", column(0, 0.6, 0.7, 5000)),
    }
    for name, (exposes, rows) in tables.items():
        yield fit(f"degenerate/{name}", "KS-MOVE KS-INPUT", exposes, rows, 1, profiles=STANDARD)
    slope = [x for step in range(9) for x in [0.7 * step] * round(1.45**step)]
    exposes = "A long climb is cut short, or leaves a trail of modes."
    yield fit(
        "limit/long-slope", "KS-SUMMIT KS-LIMIT", exposes, column(*slope), 1, profiles=STANDARD
    )
