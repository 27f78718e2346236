"""Choose the rows that are points, and say why the others are left out."""

import re

import numpy as np

from meanshift_reference.arrays import Mask, Points

from .columns import listed
from .numerals import Place
from .table import Block, DataError

_SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|all):?", re.IGNORECASE)


def gaps(
    block: Block, points: Points, names: list[str], place: Place, skip: bool | None
) -> dict[int, str]:
    """`skip` is None where the command has no --skip-missing."""
    missing, reasons = np.isnan(points), {}
    for row in np.flatnonzero(missing.any(axis=1)).tolist():
        is_empty = not "".join(map(str, block.rows[row])).strip()
        reasons[row], missing[row] = ("empty", False) if is_empty else ("missing", missing[row])
    if missing.any() and not skip:
        way = "delete them" if skip is None else "leave them out with --skip-missing"
        first = place(*np.argwhere(missing)[0])
        raise DataError(
            f"{missing_values(missing, names, len(points))}, first at {first};"
            f" fill those rows in, or {way}, or choose other --columns"
        )
    if len(reasons) == len(points):
        raise DataError("every row has a missing value; choose other --columns")
    return reasons


def missing_values(missing: Mask, names: list[str], rows: int) -> str:
    """The columns to blame, the worst first."""
    counts, lacking = missing.sum(axis=0), missing.any(axis=1).sum()
    blamed = [
        f"{counts[at]:,} in {names[at]}" for at in np.argsort(-counts, kind="stable") if counts[at]
    ]
    return f"values are missing from {lacking:,} of {rows:,} rows ({listed(blamed)})"


def summary(block: Block, points: Points, rows: list[int]) -> dict[int, str]:
    """A first or last row that sums up the others. It takes both a label and the arithmetic."""
    for row, others in [(rows[-1], rows[:-1]), (rows[0], rows[1:])] if len(rows) > 2 else []:
        where, own, rest = f"{block.unit} {block.lines[row]}", points[row], points[others]
        labels = [
            cell
            for at, cell in enumerate(block.rows[row])
            if _SUMMARY.fullmatch(cell.strip()) and all(block.rows[o][at] != cell for o in others)
        ]
        with np.errstate(all="ignore"):
            sums = np.isclose(own, rest.sum(axis=0), rtol=1e-3, atol=0).all()
            if labels and (sums or np.isclose(own, rest.mean(axis=0), rtol=1e-2, atol=0).all()):
                return {row: "a summary"}
        if labels:
            raise DataError(f"{where} is labelled {labels[0]!r}; delete it, or relabel it if data")
        # Labels such as 0, 0, 1, 1, 2 add up by chance, so it takes many rows that are not 0.
        if sums and len(others) >= 10 and (np.abs(own) / 5 > np.abs(rest).max(axis=0)).any():
            raise DataError(f"{where} holds the sum of each column; delete it")
    return {}
