"""The nearest centre, quickly, for rows that are asked about again and again.

Two filters prove most labels: a row's lead over its second centre may outlast the centres' moves,
and a matrix product may put one centre ahead by more than its rounding. Every other row goes to the
plain search.

KM-DETERMINISM: the labels are that search's, however BLAS rounds and whatever its thread count.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Distances, Indices, Points
from . import neighbors
from .neighbors.distances import sum_of_squares

Rows: TypeAlias = Indices | slice

VALUES_A_BLOCK = 100_000
LEAST_BLOCK = 256
MULTIPLICATIONS = 800_000  # in one piece of a product
LEAST_PIECE = 32  # rows
MOST_PICKED = 0.7  # for a larger share of the rows, it is quicker to take them all
MOST_CLOSE = 0.05  # a larger share of close calls shows that float32 is too coarse
COARSE_LENGTHS = (1e-12, 1e12)  # whose squares float32 holds with room to spare
MOST_COARSE_CLUSTERS = 32  # and one for each column: more would borrow too many of its bits
SAMPLE = 200  # rows, whose mean is the origin
NARROW = 4  # columns
EPSILON = float(np.finfo(np.float64).eps)
UNDERFLOW = 1e-300


class Product:
    """Squared distances by the norm identity: row (x, 1) times (-2c, |c|²), plus |x|².

    Rows and centres are measured from `origin`. The nearer it is to them, the less is lost.
    """

    def __init__(self, points: Points, origin: Distances, dtype: type[np.floating[Any]]) -> None:
        self.origin, self.epsilon = origin, float(np.finfo(dtype).eps)
        # NumPy is slow along short rows, so a narrow table is held by column.
        order: Literal["C", "F"] = "F" if points.shape[1] <= NARROW else "C"
        self.lifted = np.empty((len(points), points.shape[1] + 1), dtype, order)
        self.lifted[:, -1] = 1
        offsets = np.subtract(points, origin, out=self.lifted[:, :-1], order=order)
        self.norms = np.einsum("ij,ij->i", offsets, offsets, order=order)
        # At most this share of a sum of products is lost, with the rounding of its factors.
        self.loss = (points.shape[1] + 8) * self.epsilon
        self.norms *= 1 + self.loss  # so that none is too small
        self.radius = math.sqrt(self.norms.max())

    def lift(self, centers: Points) -> tuple[Points, float]:
        """What the rows are multiplied by, and the farthest centre's distance from the origin."""
        offsets = centers - self.origin
        norms = np.square(offsets).sum(axis=1)
        lifted = np.column_stack([-2 * offsets, norms]).astype(self.lifted.dtype)
        return lifted, math.sqrt(norms.max())

    def scores(self, rows: Rows, lifted: Points) -> Distances:
        """For each centre a line of these rows' squared distances, less their norms."""
        table = _pick(self.lifted, rows)
        if table.flags.f_contiguous or 2 * len(lifted) > table.shape[1]:
            return np.asarray(lifted @ table.T)
        # With few centres, BLAS is quickest in the other direction and in small pieces.
        scores = np.empty((len(table), len(lifted)), lifted.dtype)
        size, factors = max(LEAST_PIECE, MULTIPLICATIONS // lifted.size), lifted.T.copy()
        for at in range(0, len(table), size):
            np.matmul(table[at : at + size], factors, out=scores[at : at + size])
        return scores.T.copy()

    def floors(self, centers: Points) -> tuple[Distances, float]:
        """For each centre a line of squared distances, too small by from 0 to the given error."""
        lifted, farthest = self.lift(centers)
        # A norm is too large by up to twice its loss.
        error = self.loss * (self.radius**2 + (self.radius + farthest) ** 2) + UNDERFLOW
        lifted[:, -1] -= error
        floors = self.scores(slice(None), lifted)
        return np.add(floors, self.norms, out=floors), 2 * error

    def lead(self, rows: Rows, lifted: Points, farthest: float) -> tuple[Indices, Distances]:
        """Each row's best centre, and how much farther every other one surely is."""
        scores = self.scores(rows, lifted)
        # With each centre's number in a score's last bits, `min` does the work of a slow `argmin`.
        bits, mask = scores.view(f"i{scores.itemsize}"), 2 ** (len(lifted) - 1).bit_length() - 1
        bits &= ~mask
        bits |= np.arange(len(lifted), dtype=bits.dtype)[:, None]
        best = scores.min(axis=0)
        labels = (best.view(bits.dtype) & mask).astype(np.intp)
        scores.reshape(-1)[labels * len(labels) + np.arange(len(labels))] = np.inf
        norms, second = _pick(self.norms, rows), scores.min(axis=0)
        # A score loses those bits and the product's rounding, and then the sums and roots round.
        # A norm that is too large only shortens the lead.
        error = (mask * self.epsilon + self.loss) * farthest * (2 * self.radius + farthest)
        error += 16 * self.epsilon * (self.radius + farthest) ** 2 + UNDERFLOW
        best += norms + error
        second += norms - error
        lead = np.sqrt(np.maximum(second, 0, out=second)) - np.sqrt(best)
        return labels, lead.astype(np.float64, copy=False)


class Filter:
    """`low` and `high` are the corners of a box around the points."""

    def __init__(self, points: Points, low: Distances, high: Distances) -> None:
        self.points, self.low, self.high = points, low, high
        self.origin = points[:: 1 + len(points) // SAMPLE].mean(axis=0).clip(low, high)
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
        product = self.product(centers)
        lifted, farthest = product.lift(centers)
        reach = product.radius + farthest  # no distance is longer
        rounding = 16 * (centers.shape[1] + 4) * EPSILON
        self.move_to(centers, rounding, reach)
        least_lead = rounding * reach  # what the plain search may lose could turn a smaller one
        credit, close = self.drift - least_lead, np.zeros(len(self.points), bool)
        for rows in self.expired(max(LEAST_BLOCK, VALUES_A_BLOCK // max(centers.shape))):
            labels, lead = product.lead(rows, lifted, farthest)
            if lead.min() <= least_lead:
                close[rows] = lead <= least_lead
            lead += credit.take(labels)
            self.labels[rows], self.expiry[rows] = labels, lead
        if close.any():
            self.settle(np.flatnonzero(close), least_lead)
        return self.labels.copy()

    def product(self, centers: Points) -> Product:
        """The one in float32, if it can hold the distances to these centres and tell them apart."""
        widths = np.maximum(self.high, centers.max(axis=0)) - np.minimum(self.low, centers.min(0))
        fits = COARSE_LENGTHS[0] < widths.max() < COARSE_LENGTHS[1]
        few = len(centers) <= MOST_COARSE_CLUSTERS + centers.shape[1]
        return self.coarse if fits and few and not self.too_coarse else self.fine

    def settle(self, close: Indices, least_lead: float) -> None:
        self.expiry[close] = 0
        self.too_coarse |= len(close) > MOST_CLOSE * len(self.points)
        pairs, width = len(close) * len(self.centers), len(self.origin)
        if pairs <= VALUES_A_BLOCK < pairs * width:  # float64 decides nearly all of them sooner
            product = Product(self.points[close], self.origin, np.float64)
            self.labels[close], lead = product.lead(slice(None), *product.lift(self.centers))
            close = close[lead <= least_lead]
        self.labels[close] = plain_search(self.centers, self.points[close])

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


def plain_search(centers: Points, points: Points) -> Indices:
    if len(points) * centers.size > VALUES_A_BLOCK:
        return neighbors.nearest(centers, points)[0]
    differences = np.subtract(points.T[:, :, None], centers.T[:, None], order="C")
    squared = sum_of_squares(differences.reshape(len(differences), -1))
    return np.asarray(squared.reshape(-1, len(centers)).argmin(axis=1))


def _pick(table: NDArray[Any], rows: Rows) -> NDArray[Any]:
    if isinstance(rows, slice):
        return table[rows]
    return table.take(rows, axis=0) if table.flags.c_contiguous else table.T.take(rows, axis=1).T
