"""Squared distances, always summed in column order."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...arrays import Distances, Indices, Points

Columns: TypeAlias = NDArray[np.float64]  # points held one column a row

FEW_COLUMNS = 4
FEW_VALUES = 4000  # differences, for which a change of buffer costs more than it saves


def by_column(points: Points) -> Columns:
    return np.ascontiguousarray(points.T)


def squared_between(positions: Columns, columns: Columns) -> Distances:
    """A table with a line for each position. It is quickest when the lines are long."""
    if positions.size * columns.shape[1] <= FEW_VALUES:
        return _squared_between(positions, columns)
    with np.errstate():  # restores the buffer size
        # NumPy copies lines that are shorter than its buffer, which is slow.
        np.setbufsize(256)
        return _squared_between(positions, columns)


def _squared_between(positions: Columns, columns: Columns) -> Distances:
    shape = positions.shape[1], columns.shape[1]
    total, difference = np.empty(shape), np.empty(shape)
    np.square(np.subtract(columns[0], positions[0, :, None], out=total), out=total)
    for at in range(1, len(columns)):
        np.subtract(columns[at], positions[at, :, None], out=difference)
        total += np.square(difference, out=difference)
    return total


def sum_of_squares(differences: Columns) -> Distances:
    """Overwrites `differences`. The columns are added in order, which a plain `sum` may not do."""
    squares = np.square(differences, out=differences)
    if len(squares) > FEW_COLUMNS and squares.shape[1] > 1 and squares.flags.c_contiguous:
        # NumPy adds in pairs only along the axis whose values lie next to each other.
        return np.asarray(np.add.reduce(squares))
    if squares.shape[1] < 100:
        return np.asarray(np.add.accumulate(squares)[-1])
    total: Distances = squares[0]
    for square in squares[1:]:
        total += square
    return total


def squared_between_pairs(
    positions: Columns, some: Indices, columns: Columns, rows: Indices
) -> Distances:
    """From position `some[i]` to row `rows[i]`, for each `i`."""
    total = np.zeros(len(some))
    for position, column in zip(positions, columns, strict=True):
        total += np.square(column.take(rows) - position.take(some))
    return total
