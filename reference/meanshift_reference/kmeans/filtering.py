"""The nearest centre, quickly, for rows that are asked about again and again.

Two filters prove most labels: a row's lead over its second centre may outlast the centres' moves,
and a matrix product may put one centre ahead by more than its rounding. Every other row goes to the
plain search. So the labels are that search's, however BLAS rounds and whatever its thread count.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from .. import neighbors
from ..arrays import Distances, Indices, Points

Rows: TypeAlias = Indices | slice

VALUES_A_BLOCK = 60_000
LEAST_BLOCK = 256
MOST_PICKED = 0.7  # for a larger share of the rows, it is quicker to take them all
NARROW = 4
EPSILON = float(np.finfo(np.float64).eps)
UNDERFLOW = 1e-300


class Filter:
    def __init__(self, points: Points, origin: Distances) -> None:
        self.points, self.origin = points, origin
        # Row (x, 1) times (-2c, |c|²) is the squared distance less |x|².
        self.lifted = np.ones((len(points), points.shape[1] + 1))
        # NumPy is slow along short rows, so walk a narrow table by column.
        order: Literal["C", "F"] = "F" if points.shape[1] <= NARROW else "C"
        offsets = np.subtract(points, origin, out=self.lifted[:, :-1], order=order)
        self.norms = np.einsum("ij,ij->i", offsets, offsets, order=order)
        self.radius = float(np.sqrt(self.norms.max()))
        self.centers = np.empty((0, 0))
        self.labels = np.zeros(len(points), np.intp)
        # A centre's drift bounds the lead that it has lost so far. A row's label holds until its
        # centre's drift reaches the row's expiry.
        self.expiry, self.drift = np.zeros(len(points)), np.zeros(0)

    def nearest(self, centers: Points) -> Indices:
        offsets = centers - self.origin
        norms = np.square(offsets).sum(axis=1)
        reach = self.radius + float(np.sqrt(norms.max()))  # no distance is longer
        rounding = 16 * (centers.shape[1] + 4) * EPSILON
        self.move_to(centers, rounding, reach)
        lifted = np.column_stack([-2 * offsets, norms])
        # Twice the centres, for the bits that `lead` borrows.
        error = 2 * len(centers) * rounding * reach * reach + UNDERFLOW
        for rows in self.expired(max(LEAST_BLOCK, VALUES_A_BLOCK // len(centers))):
            labels, lead = self.lead(rows, lifted, error)
            lead -= rounding * reach  # what the plain search may lose
            if lead.min() <= 0:
                close = lead <= 0
                labels[close], _ = neighbors.nearest(centers, _pick(self.points, rows)[close])
            lead += self.drift.take(labels)
            self.labels[rows], self.expiry[rows] = labels, lead
        return self.labels.copy()

    def expired(self, size: int) -> Sequence[Rows]:
        """Blocks that hold every row whose label may have changed."""
        expired = self.expiry <= self.drift.take(self.labels)
        if np.count_nonzero(expired) > MOST_PICKED * len(expired):
            return [slice(start, start + size) for start in range(0, len(expired), size)]
        rows = np.flatnonzero(expired)
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def move_to(self, centers: Points, rounding: float, reach: float) -> None:
        """A centre's lead shrinks by no more than its own move and the longest of the others."""
        if centers.shape == self.centers.shape:
            moves = np.sqrt(np.square(centers - self.centers).sum(axis=1) + UNDERFLOW)
            second, longest = np.sort(np.append(moves, 0))[-2:]
            self.drift += moves + np.where(moves == longest, second, longest)
            self.drift += rounding * (self.drift + reach)
        else:
            self.expiry[:], self.labels[:], self.drift = 0, 0, np.zeros(len(centers))
        self.centers = centers.copy()

    def lead(self, rows: Rows, lifted: Points, error: float) -> tuple[Indices, Distances]:
        """Each row's best centre, and how much farther every other one surely is."""
        scores = lifted @ _pick(self.lifted, rows).T
        # With each centre's number in a score's last bits, `min` does the work of a slow `argmin`.
        bits, mask = scores.view(np.int64), 2 ** (len(lifted) - 1).bit_length() - 1
        bits &= ~mask
        bits |= np.arange(len(lifted))[:, None]
        best = scores.min(axis=0)
        labels = best.view(np.int64) & mask
        scores.reshape(-1)[labels * len(labels) + np.arange(len(labels))] = np.inf
        norms, second = _pick(self.norms, rows), scores.min(axis=0)
        best += norms + error
        second += norms - error
        return labels, np.sqrt(np.maximum(second, 0, out=second)) - np.sqrt(best)


def _pick(table: Points, rows: Rows) -> Points:
    return table[rows] if isinstance(rows, slice) else table.take(rows, axis=0)
