"""Bin seeds, with a check that no row is too near the edge of its cell."""

import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

from ....exact.admitting import Undecided, is_power_of_two
from .rounding import Bounds, Length, decimal
from .table import Point, Table


def bin_seeds(data: Table, h: Length, least: int, profile: str, bounds: Bounds) -> list[Point]:
    """MS-BINS and MS-BIN-FREQ."""
    indices = [
        _cell_indices(set(values), column, h, profile, bounds)
        for column, values in enumerate(zip(*data.rows, strict=True))
    ]
    cells: dict[tuple[int, ...], list[Point]] = defaultdict(list)
    for row in data.rows:
        cells[tuple(index[x] for index, x in zip(indices, row, strict=True))].append(row)
    kept = {cell: rows for cell, rows in cells.items() if len(rows) >= least}
    if profile != "sklearn":
        return [rows[0] for rows in kept.values()]
    if len(kept) == len(data.rows):
        return list(data.rows)
    return [tuple(index * h.value for index in cell) for cell in kept]


def _cell_indices(
    values: set[Fraction], column: int, h: Length, profile: str, bounds: Bounds
) -> dict[Fraction, int]:
    least = min(values)
    first_edge = h.value / 2 if profile == "sklearn" else least
    exact = h.literal and is_power_of_two(h.value) and bounds.short[column]
    for x in values:
        edge = round((x - first_edge) / h.value)
        margin = abs(x - first_edge - edge * h.value)
        slack = 2 * bounds.column_error(column, 1) + (abs(edge) + Decimal("0.5")) * h.error
        if decimal(margin) > slack or (exact and not margin):
            continue
        # Where cells only group the rows, the first edge parts none, nor does one at a stray value.
        stray = all(abs(x - other) > 2 * h.value for other in values - {x})
        if profile == "sklearn" or not (edge == 0 or stray) or slack >= decimal(h.value) / 4:
            raise Undecided(f"cell: {float(x)} is too near an edge")
    if profile == "sklearn":
        return {x: round(x / h.value) for x in values}
    return {x: math.floor((x - least) / h.value) for x in values}
