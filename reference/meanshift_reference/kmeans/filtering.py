"""The nearest centre, quickly, for rows that are asked about again and again.

Two filters prove most labels: a row's lead over its second centre may outlast the centres' moves,
and a matrix product may put one centre ahead by more than its rounding. Every other row goes to the
plain search. So the labels are that search's, however BLAS rounds and whatever its thread count.
"""

import numpy as np

from .. import neighbors
from ..arrays import Distances, Indices, Points

SCORES_A_BLOCK = 60_000
LEAST_BLOCK = 64
EPSILON = float(np.finfo(np.float64).eps)
UNDERFLOW = 1e-300


class Filter:
    def __init__(self, points: Points, origin: Distances) -> None:
        self.points, self.origin = points, origin
        # Row (x, 1) times (-2c, |c|²) is the squared distance less |x|².
        self.lifted = np.ones((len(points), points.shape[1] + 1))
        offsets = np.subtract(points, origin, out=self.lifted[:, :-1])
        self.norms = np.einsum("ij,ij->i", offsets, offsets)
        self.radius = float(np.sqrt(self.norms.max()))
        self.centers = np.empty((0, 0))
        self.labels = np.zeros(len(points), np.intp)
        # A row's label holds until `drift`, a bound on the lead that it has lost, gets this far.
        self.expiry, self.drift = np.zeros(len(points)), 0.0

    def nearest(self, centers: Points) -> Indices:
        offsets = centers - self.origin
        norms = np.square(offsets).sum(axis=1)
        reach = self.radius + float(np.sqrt(norms.max()))  # no distance is longer
        rounding = 16 * (centers.shape[1] + 4) * EPSILON
        self.move_to(centers, rounding, reach)
        lifted = np.column_stack([-2 * offsets, norms])
        # Twice the centres, for the bits that `lead` borrows.
        error = 2 * len(centers) * rounding * reach * reach + UNDERFLOW
        expired = np.flatnonzero(self.expiry <= self.drift)
        block = max(LEAST_BLOCK, SCORES_A_BLOCK // len(centers))
        for start in range(0, len(expired), block):
            rows = expired[start : start + block]
            labels, lead = self.lead(rows, lifted, error)
            lead -= rounding * reach  # what the plain search may lose
            if len(close := np.flatnonzero(lead <= 0)):
                labels[close], _ = neighbors.nearest(centers, self.points[rows[close]])
            self.labels[rows], self.expiry[rows] = labels, self.drift + lead
        return self.labels.copy()

    def move_to(self, centers: Points, rounding: float, reach: float) -> None:
        """A lead shrinks by no more than the two longest moves."""
        if centers.shape == self.centers.shape:
            moves = np.sqrt(np.square(centers - self.centers).sum(axis=1) + UNDERFLOW)
            self.drift += float(np.sort(moves)[-2:].sum())
            self.drift += rounding * (self.drift + reach)
        else:
            self.expiry[:] = 0
        self.centers = centers.copy()

    def lead(self, rows: Indices, lifted: Points, error: float) -> tuple[Indices, Distances]:
        """Each row's best centre, and how much farther every other one surely is."""
        scores = lifted @ self.lifted.take(rows, axis=0).T
        # With each centre's number in a score's last bits, `min` does the work of a slow `argmin`.
        bits, mask = scores.view(np.int64), 2 ** (len(lifted) - 1).bit_length() - 1
        bits &= ~mask
        bits |= np.arange(len(lifted))[:, None]
        best = scores.min(axis=0)
        labels = best.view(np.int64) & mask
        scores.reshape(-1)[labels * len(rows) + np.arange(len(rows))] = np.inf
        norms = self.norms.take(rows)
        second = np.sqrt(np.maximum(scores.min(axis=0) + norms - error, 0))
        return labels, second - np.sqrt(best + norms + error)
