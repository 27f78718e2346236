"""The nearest centre, quickly, for rows that are asked about again and again.

Two filters prove most labels: a row's lead over its second centre may outlast the centres' moves,
and a matrix product may put one centre ahead by more than its rounding. Every other row goes to the
plain search.

KM-DETERMINISM: the labels are that search's, however BLAS rounds and whatever its thread count.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Distances, Indices, Points
from . import neighbors

Rows: TypeAlias = Indices | slice

VALUES_A_BLOCK = 100_000
LEAST_BLOCK = 256
MOST_PICKED = 0.7  # for a larger share of the rows, it is quicker to take them all
MOST_CLOSE = 0.05  # a larger share of close calls shows that float32 is too coarse
COARSE_LENGTHS = (1e-12, 1e12)  # whose squares float32 holds with room to spare
MOST_COARSE_CLUSTERS = 32  # more would borrow too many of its bits
NARROW = 4
EPSILON = float(np.finfo(np.float64).eps)
UNDERFLOW = 1e-300


class Product:
    """Squared distances by the norm identity: row (x, 1) times (-2c, |c|²), plus |x|²."""

    def __init__(self, points: Points, origin: Distances, dtype: type[np.floating[Any]]) -> None:
        self.lifted = np.ones((len(points), points.shape[1] + 1), dtype)
        # NumPy is slow along short rows, so walk a narrow table by column.
        order: Literal["C", "F"] = "F" if points.shape[1] <= NARROW else "C"
        offsets = np.subtract(points, origin, out=self.lifted[:, :-1], order=order)
        self.norms = np.einsum("ij,ij->i", offsets, offsets, order=order)
        self.epsilon = float(np.finfo(dtype).eps)

    def lead(self, rows: Rows, lifted: Points, reach: float) -> tuple[Indices, Distances]:
        """Each row's best centre, and how much farther every other one surely is."""
        scores = lifted.astype(self.lifted.dtype) @ _pick(self.lifted, rows).T
        # With each centre's number in a score's last bits, `min` does the work of a slow `argmin`.
        bits, mask = scores.view(f"i{scores.itemsize}"), 2 ** (len(lifted) - 1).bit_length() - 1
        bits &= ~mask
        bits |= np.arange(len(lifted), dtype=bits.dtype)[:, None]
        best = scores.min(axis=0)
        labels = (best.view(bits.dtype) & mask).astype(np.intp)
        scores.reshape(-1)[labels * len(labels) + np.arange(len(labels))] = np.inf
        norms, second = _pick(self.norms, rows), scores.min(axis=0)
        # Those bits, and twice what the product, the norms, the sums and the roots can lose.
        error = (mask + 2 * lifted.shape[1] + 16) * self.epsilon * reach * reach + UNDERFLOW
        best += norms + error
        second += norms - error
        lead = np.sqrt(np.maximum(second, 0, out=second)) - np.sqrt(best)
        return labels, lead.astype(np.float64, copy=False)


class Filter:
    """`low` and `high` are the corners of a box around the points."""

    def __init__(self, points: Points, low: Distances, high: Distances) -> None:
        self.points, self.origin = points, (low + high) / 2
        corner = np.maximum(high - self.origin, self.origin - low)
        self.radius = float(np.sqrt(np.square(corner).sum()))
        self.too_coarse = False
        self.centers = np.empty((0, 0))
        self.labels = np.zeros(len(points), np.intp)
        # A centre's drift bounds the lead that it has lost so far. A row's label holds until its
        # centre's drift reaches the row's expiry.
        self.expiry, self.drift = np.zeros(len(points)), np.zeros(0)

    @cached_property
    def coarse(self) -> Product:
        return Product(self.points, self.origin, np.float32)

    @cached_property
    def fine(self) -> Product:
        return Product(self.points, self.origin, np.float64)

    def nearest(self, centers: Points) -> Indices:
        offsets = centers - self.origin
        norms = np.square(offsets).sum(axis=1)
        lifted = np.column_stack([-2 * offsets, norms])
        reach = self.radius + float(np.sqrt(norms.max()))  # no distance is longer
        rounding = 16 * (centers.shape[1] + 4) * EPSILON
        self.move_to(centers, rounding, reach)
        # Less what the plain search may lose, which could turn so small a lead.
        credit = self.drift - rounding * reach
        product, close = self.product(len(centers), reach), np.zeros(len(self.points), bool)
        for rows in self.expired(max(LEAST_BLOCK, VALUES_A_BLOCK // len(centers))):
            labels, lead = product.lead(rows, lifted, reach)
            if lead.min() <= rounding * reach:
                close[rows] = lead <= rounding * reach
            lead += credit.take(labels)
            self.labels[rows], self.expiry[rows] = labels, lead
        self.settle(np.flatnonzero(close))
        return self.labels.copy()

    def product(self, clusters: int, reach: float) -> Product:
        fits = COARSE_LENGTHS[0] < reach < COARSE_LENGTHS[1] and clusters <= MOST_COARSE_CLUSTERS
        return self.coarse if fits and not self.too_coarse else self.fine

    def settle(self, close: Indices) -> None:
        if len(close):
            self.labels[close], _ = neighbors.nearest(self.centers, self.points[close])
            self.expiry[close] = 0
            self.too_coarse |= len(close) > MOST_CLOSE * len(self.points)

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


def _pick(table: NDArray[Any], rows: Rows) -> NDArray[Any]:
    return table[rows] if isinstance(rows, slice) else table.take(rows, axis=0)
