"""Exact sums of rows, and correctly rounded means.

Each value is cut into limbs: pieces with so few bits that any sum of them is exact. The order of
addition then has no effect, so a sum may be made in parts, or by a matrix product on any number of
threads. The mean is the float nearest to the true one, so it does not depend on the cuts either.
"""

from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...arrays import Counts, Indices, Points
from .distances import Columns

Floats: TypeAlias = NDArray[np.float64]

MEANS_AT_ONCE = 8192  # values: few enough to stay in the cache
UNDERFLOWS = 1e-280  # below this the remainder of a division may be lost
HALF_BITS = 26
USUAL_LIMBS = 3  # of a column; room for more is made when they are needed


class Limbs:
    """A table with a column for each row: the number 1, which counts it, and then its limbs."""

    def __init__(self, columns: Columns) -> None:
        self.width, rows = columns.shape
        bits = 53 - rows.bit_length()
        rest = np.where(np.isfinite(columns), columns, 0.0)  # no window holds the others
        table, lines = np.empty((1 + USUAL_LIMBS * self.width, rows)), 1
        table[0] = 1
        self.owners: list[Indices] = []  # for each round of cuts, the columns that needed it
        owners, largest = np.arange(self.width), _largest(rest)
        while len(owners):
            if lines + len(owners) > len(table):
                table = np.concatenate([table[:lines], np.empty((lines, rows))])
            unit = np.ldexp(1.0, np.maximum(np.frexp(largest)[1] - bits, -1074))[:, None]
            limb = np.divide(rest, unit, out=table[lines : lines + len(owners)])
            rest -= np.multiply(np.rint(limb, out=limb), unit, out=limb)
            lines += len(owners)
            self.owners.append(owners)
            largest = _largest(rest)
            if len(left := largest.nonzero()[0]) < len(owners):
                rest, owners, largest = rest[left], owners[left], largest[left]
        self.table: Columns = table[:lines]

    def means(self, sums: Columns, if_empty: Points) -> tuple[Points, Counts]:
        """For each sum of columns of the table, the mean of those rows, and their number."""
        means, step = np.empty(if_empty.shape), max(1, MEANS_AT_ONCE // self.width)
        for at in range(0, len(means), step):
            means[at : at + step] = self._divide(np.ascontiguousarray(sums[:, at : at + step])).T
        sizes = sums[0].astype(np.intp)
        if not sizes.all():
            means[sizes == 0] = if_empty[sizes == 0]
        return means, sizes

    def _divide(self, sums: Floats) -> Columns:
        """Divide, and correct the quotient by its remainder. Fractions settle what is in doubt."""
        counts = np.maximum(sums[0], 1.0)
        total, error, doubt = self._add_limbs(sums)
        quotient = total / counts
        scaled = quotient * (2.0 ** (HALF_BITS + 1) + 1)
        high = scaled - (scaled - quotient)  # each half of the quotient times a count is exact
        remainder, lost = _two_sum(total - high * counts - (quotient - high) * counts, error)
        means: Columns = quotient + remainder / counts + 0.0  # the last term turns -0 into 0

        doubt += np.abs(lost)
        unsure = (np.abs(total) < UNDERFLOWS) & (total != 0)
        if doubt.any():
            slack = np.where(doubt > 0, 4 * doubt + np.abs(remainder) * 2.0**-50, 0.0)
            least, most = (quotient + (remainder + side * slack) / counts for side in (-1, 1))
            unsure |= least < most
        if self.table.shape[1] >> HALF_BITS:
            unsure |= counts >= 2**HALF_BITS
        if unsure.any():
            owners = np.concatenate(self.owners)
            for column, line in np.argwhere(unsure):
                exact = sum(map(Fraction, sums[1:, line][owners == column]))
                means[column, line] = float(exact / int(counts[line])) + 0.0
        return means

    def _add_limbs(self, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """Each column's sum, as a float and its error, and about how much those two leave out."""
        at = 1 + self.width
        total, (error, doubt) = sums[1:at].copy(), np.zeros((2, self.width, sums.shape[1]))
        for cut, owners in enumerate(self.owners[1:]):
            some = slice(None) if len(owners) == self.width else owners
            total[some], spilt = _two_sum(total[some], sums[at : at + len(owners)])
            at += len(owners)
            if cut == 0:
                error[some] = spilt
            else:
                error[some], lost = _two_sum(error[some], spilt)
                doubt[some] += np.abs(lost)
        if len(self.owners) > 2:
            total, error = _two_sum(total, error)
        return total, error, doubt


def _largest(columns: Columns) -> Floats:
    return np.asarray(np.maximum(columns.max(axis=1), -columns.min(axis=1)))


def _two_sum(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The rounded sum, and exactly what the rounding took from it (Knuth)."""
    total = one + other
    part = total - one
    return total, (one - (total - part)) + (other - part)
