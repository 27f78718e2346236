"""Bin seeds, with a check that no row is too near the edge of its cell; and lone rows."""

import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

from ....exact_shared.admitting import Undecided, is_power_of_two
from .rounding import Length, Margins, decimal
from .table import IntegerRows, Point


def bin_seeds(data: IntegerRows, h: Length, least: int, kind: str, margins: Margins) -> list[Point]:
    """MS-BINS and MS-BIN-FREQ."""
    indices = [
        _cell_indices(set(values), column, h, kind, margins)
        for column, values in enumerate(zip(*data.rows, strict=True))
    ]
    cells: dict[tuple[int, ...], list[Point]] = defaultdict(list)
    for row in data.rows:
        cells[tuple(index[x] for index, x in zip(indices, row, strict=True))].append(row)
    kept = {cell: rows for cell, rows in cells.items() if len(rows) >= least}
    if kind == "first_row":
        return [rows[0] for rows in kept.values()]
    if kind == "grid_point" and len(kept) == len(data.rows):
        return list(data.rows)
    in_order = sorted(kept) if kind == "corner" else kept
    return [tuple(index * h.value for index in cell) for cell in in_order]


def _cell_indices(
    values: set[Fraction], column: int, h: Length, kind: str, margins: Margins
) -> dict[Fraction, int]:
    first_edge = {"first_row": min(values), "grid_point": h.value / 2, "corner": Fraction(0)}[kind]
    # Corners are found from the values as they stand, with no subtraction that could round.
    exact = h.literal and is_power_of_two(h.value) and (margins.short[column] or kind == "corner")
    for x in values:
        edge = round((x - first_edge) / h.value)
        margin = abs(x - first_edge - edge * h.value)
        slack = 2 * margins.column_error(column, 1) + (abs(edge) + Decimal("0.5")) * h.error
        if decimal(margin) > slack or (not margin and (exact or (kind == "corner" and not x))):
            continue
        # Where cells only group the rows, the first edge parts none, nor does one at a stray value.
        stray = all(abs(x - other) > 2 * h.value for other in values - {x})
        if kind != "first_row" or not (edge == 0 or stray) or slack >= decimal(h.value) / 4:
            raise Undecided(f"cell: {float(x)} is too near an edge")
    if kind == "grid_point":
        return {x: round(x / h.value) for x in values}
    return {x: math.floor((x - first_edge) / h.value) for x in values}


def lone_rows(data: IntegerRows, h: Length, reach: str, margins: Margins) -> set[Point]:
    """MS-SEEDS: the rows with no other within reach."""
    if len(data.rows) == 1:
        return set(data.rows)
    if reach == "next_float32":
        h = _next_float32(h)
    gaps = {row: data.kth_square(row, 2) for row in set(data.rows)}
    for square in set(gaps.values()):
        if square == h.value**2:
            margins.require_exact_boundary("lone row", h, exact_ends=True)
        else:
            margins.require_margin("lone row", square, margins.mean_error(1), h)
    return {row for row, square in gaps.items() if square > h.value**2}


def _next_float32(h: Length) -> Length:
    """Its square may be rounded to float32 too, and an inexact h may round to either side."""
    unit = Fraction(2) ** (math.frexp(h.value)[1] - 24)
    steps = round(h.value / unit)
    value = (steps + 1 + (steps == 2**24)) * unit
    error = decimal(value) / 2**25 + (h.error and h.error + 2 * decimal(unit))
    return Length(value, error, literal=False)
