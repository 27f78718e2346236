"""The rows' nearest centres, and the inertia."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ....exact_shared.admitting import decided
from .bounds import DecisionMargins
from .table import Center


def nearest(
    bounds: DecisionMargins, centers: Sequence[Center], tie: str, strictly: bool = True
) -> list[int]:
    """KM-ASSIGN. Unless `strictly`, a label need not be the only possible one."""
    squares, errors = np.stack([bounds.squares(center) for center in centers], axis=2)
    possible = squares - errors <= (squares + errors).min(axis=1, keepdims=True)
    labels: list[int] = squares.argmin(axis=1).tolist()
    for row in np.flatnonzero(possible.sum(axis=1) > 1).tolist():
        exact = {
            number: bounds.table.square(centers[number], row, bounds.predicting)
            for number in sorted(np.flatnonzero(possible[row]).tolist(), reverse=tie == "highest")
        }
        labels[row] = min(exact, key=exact.__getitem__)
        rivals = [centers[number] for number in exact]
        copies = len({center.origin for center in rivals}) == 1
        is_tie = len(set(exact.values())) == 1 and bounds.are_exact(rivals)
        decided(copies or is_tie or not strictly, f"the nearest centre of row {row}")
    return labels


def members_of(labels: Sequence[int], clusters: int) -> list[list[int]]:
    members: list[list[int]] = [[] for _ in range(clusters)]
    for row, label in enumerate(labels):
        members[label].append(row)
    return members


def inertia(
    bounds: DecisionMargins, centers: Sequence[Center], labels: Sequence[int] | None = None
) -> tuple[Fraction, float]:
    """KM-INERTIA, and the bound on it. Without `labels`, each row has its nearest centre."""
    squares, errors = np.stack([bounds.squares(center) for center in centers], axis=2)
    if labels is None:
        possible = squares - errors <= (squares + errors).min(axis=1, keepdims=True)
        error = bounds.sum_error(squares.min(axis=1), (errors * possible).max(axis=1))
        labels = nearest(bounds, centers, "lowest", strictly=False)
    else:
        own = np.arange(len(labels)), labels
        error = bounds.sum_error(squares[own], errors[own])
    clusters = members_of(labels, len(centers))
    return sum(map(bounds.table.summed_squares, centers, clusters), Fraction(0)), error
