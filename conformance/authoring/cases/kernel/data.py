"""Small tables that several topics share. None is symmetric, and no column is like another."""

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column


def blobs(seed: int, centers: Rows, sizes: tuple[int, ...], spread: float) -> Rows:
    """Shuffled rows with two decimals."""
    hundredths = [[100 * x for x in center] for center in centers]
    rows = Stream(seed).blobs(hundredths, sizes, round(100 * spread))
    return [[x / 100 for x in row] for row in rows]


LINE = column(0.3, 5.1, 0.9, 1.27, 5.8, 0.55, 2.45, 6.15, 9.7, 0.9)
PLANE = blobs(11, [[-2, 1], [3, 2], [0, 7]], (6, 4, 3), 0.6)
SPACE = blobs(12, [[1, -2, 0], [4, 1, 3]], (6, 4), 0.5)
STRETCHED = [[round(x * 100 + 30, 2), round(y / 10 - 4, 3)] for x, y in PLANE]
TABLES = {"line": LINE, "plane": PLANE, "space": SPACE}
