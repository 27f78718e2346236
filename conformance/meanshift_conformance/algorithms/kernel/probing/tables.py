"""Rows whose tops are at a chosen distance, and the rows that give them a grid's starts."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from .subject import KernelSubject

Table = list[list[float]]


def wings(radius: float, ratio: float, apart: float = 0) -> list[float]:
    """Two piles that each just reach one wing. The heavier the wings, the farther the tops part.

    `apart`, from 0 to 1, parts the piles too, and so the tops by as little as is wanted.
    """
    counts = Fraction(min(ratio, 1 / ratio)).limit_denominator(32).as_integer_ratio()
    wing, pile = counts if ratio < 1 else counts[::-1]
    near, far = radius / 128 * 40**apart, radius * 257 / 256
    piles, outer = [-near] * pile + [near] * pile, [-far] * wing + [far] * wing
    # The seeds with the shorter way go first, as a long one could snap before its end.
    return piles + outer if ratio <= 1 else outer + piles


def seeded(
    subject: KernelSubject,
    rows: Sequence[Any],
    at: Sequence[float] = (1, 0),
    starts: Sequence[int] = (-2, 0),
) -> Table:
    """The rows, or for a grid the rows moved so that `at` is the origin, after two for each start.

    Those two are in the start's cell, but so far out in further columns that they pull nothing.
    """
    table = np.reshape(rows, (len(rows), -1)).astype(float)
    if not subject.on_grid:
        return list(table.tolist())
    x, y = (np.pad(table, [(0, 0), (0, 2 - table.shape[1])]) - at).T
    across = _columns(np.abs(y).max())  # a cell is wide on its diagonal
    out = _columns(max(5 * subject.sigma + 1, subject.choices.flat_support + 0.1))
    moved = np.column_stack([x, *[y / math.sqrt(across or 1)] * across, np.zeros((len(x), out))])
    starters = [[1.25 * start] + [0.0] * across + [1.9] * out for start in starts for _ in range(2)]
    return [*starters, *moved.tolist()]


def _columns(length: float) -> int:
    return math.ceil((length / 1.9) ** 2)
