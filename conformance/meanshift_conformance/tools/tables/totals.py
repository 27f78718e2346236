"""A last row that sums up the others is not a point."""

import re

import numpy as np

from meanshift_reference.arrays import Points

from .block import ENOUGH, Block
from .table import DataError

_LABEL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|all):?", re.IGNORECASE)


def ends_with_totals(block: Block, points: Points) -> bool:
    """It takes both a label and the arithmetic. One without the other is the user's to settle."""
    above, last = points[:-1], points[-1]
    if len(above) < 2:
        return False
    labels = [
        cell
        for at, cell in enumerate(block.rows[-1])
        if _LABEL.fullmatch(cell.strip()) and all(row[at] != cell for row in block.rows[:-1])
    ]
    with np.errstate(all="ignore"):
        sums = np.isclose(last, above.sum(axis=0), rtol=1e-3, atol=0).all()
        means = np.isclose(last, above.mean(axis=0), rtol=1e-2, atol=0).all()
    if labels and (sums or means):
        return True
    if labels:
        raise DataError(
            f"line {block.lines[-1]} is labelled {labels[0]!r} and may be a summary;"
            " delete the line, or change the label if it is data"
        )
    # Labels such as 0, 0, 1, 1, 2 add up by chance, so it takes many rows that are not 0.
    far_beyond = np.abs(last) > ENOUGH / 2 * np.abs(above).max(axis=0)
    if sums and len(above) >= ENOUGH and far_beyond.any():
        raise DataError(f"line {block.lines[-1]} holds the sum of each column; delete the line")
    return False
