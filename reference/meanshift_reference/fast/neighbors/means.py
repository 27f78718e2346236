"""The mean of each position's window."""

import numpy as np

from ...arrays import Counts, Points
from . import progress
from .boxes import BLOCK_PAIRS
from .distances import Columns, by_column, squared_between
from .distinct import distinct_rows
from .products import product
from .rings import Window, window_sums
from .sums import Limbs

FEW_VALUES = 20_000  # taking this many differences is quicker than looking for equal positions
ALL_PAIRS_VALUES = 100_000  # and this many, than any search
FEW_POSITIONS = 12  # a search costs about as much as the distances from this many
ROWS_AT_ONCE = 40_000  # with few positions: few enough to stay in the cache
ROWS_A_POSITION = 200  # at once, at least, since each search groups the positions afresh


class Memory:
    """What one move worked out about the rows, kept for the next move on the same rows."""

    def __init__(self) -> None:
        self._last: tuple[Columns, Limbs] | None = None

    def prepared(self, points: Points) -> tuple[Columns, Limbs]:
        last = self._last
        if last is None or not np.array_equal(last[0], points.T):
            columns = points.T.copy()
            last = self._last = columns, Limbs(columns)
        return last


def window_means(
    points: Points,
    positions: Points,
    reach: float,
    in_window: Window,
    memory: Memory | None = None,
) -> tuple[Points, Counts]:
    """Each position's window mean and window size. An empty window gives the position itself.

    `in_window` decides on squared distances. It accepts one unbroken range of them, and nothing
    beyond `reach`. A mean is the float nearest to the exact mean of its window's rows.
    """
    columns, limbs = (memory or Memory()).prepared(points)

    def means(starts: Points) -> tuple[Points, Counts]:
        if len(starts) <= FEW_POSITIONS or len(starts) * points.size <= ALL_PAIRS_VALUES:
            sums = _all_pairs(columns, by_column(starts), limbs.table, in_window)
        else:
            sums = _search(columns, starts, limbs.table, reach, in_window)
        return limbs.means(sums, starts)

    if len(positions) * points.size <= FEW_VALUES:
        return means(positions)
    firsts, groups = distinct_rows(positions)
    progress.finished(len(positions) - len(firsts))
    ends, sizes = means(positions.take(firsts, axis=0))
    return ends.take(groups, axis=0), sizes.take(groups)


def _search(
    columns: Columns, positions: Points, terms: Columns, reach: float, in_window: Window
) -> Columns:
    sums, rows = np.zeros((len(positions), len(terms))), columns.shape[1]
    runs = max(1, rows // max(ROWS_AT_ONCE, ROWS_A_POSITION * len(positions)))
    for at in range(runs):
        run = slice(rows * at // runs, rows * (at + 1) // runs)
        for some, found in window_sums(columns.T[run], positions, terms[:, run], reach, in_window):
            sums[some] += found
            if at == runs - 1:
                progress.finished(len(some))
    return sums.T


def _all_pairs(columns: Columns, places: Columns, terms: Columns, in_window: Window) -> Columns:
    sums = np.zeros((len(terms), places.shape[1]))
    step = 1 + BLOCK_PAIRS // (1 + 2 * places.shape[1])
    for at in range(0, columns.shape[1], step):
        inside = in_window(squared_between(places, columns[:, at : at + step]))
        sums += product(terms[:, at : at + step], inside.T.astype(float))
    progress.finished(places.shape[1])
    return sums
