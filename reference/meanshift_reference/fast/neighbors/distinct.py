"""Groups of equal rows."""

import numpy as np

from ...arrays import Indices, Mask, Points
from .distances import Columns, by_column


def distinct_rows(points: Points) -> tuple[Indices, Indices]:
    """The first row of each group of equal rows, and each row's group."""
    order, starts = _sort(by_column(points))
    groups = np.empty(len(points), np.intp)
    groups[order] = np.cumsum(starts) - 1
    return np.minimum.reduceat(order, starts.nonzero()[0]), groups


def _sort(columns: Columns) -> tuple[Indices, Mask]:
    """The groups in the order of `lexsort`, by the quickest way, and where each one starts."""
    small = columns.clip(-30_000, 30_000).astype(np.int16)
    if (small == columns).all():  # such as grid cells; NumPy has a radix sort for these
        order = np.lexsort(small)
        return order, _starts(columns, order)
    order = np.argsort(columns[-1])
    starts = _starts(columns, order)
    if (starts == _starts(columns[-1:], order)).all():  # one column tells the rows apart
        return order, starts
    order = np.lexsort(columns)
    return order, _starts(columns, order)


def _starts(columns: Columns, order: Indices) -> Mask:
    ordered = columns.take(order, axis=1)
    starts = np.ones(len(order), bool)
    starts[1:] = (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)
    return starts
