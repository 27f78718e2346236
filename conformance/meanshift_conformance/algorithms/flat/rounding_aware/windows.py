"""MS-WINDOW: every window that a position may have.

A window is held as a tally, the sum over its rows of their values, of 1, and of two random whole
numbers. That gives its mean, its size and a fingerprint in one matrix product.
"""

import math
from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Mask, Points

from ....judging.rounding import InconclusiveError, point_text, squares
from .geometry import blocks, distinct_rows
from .rings import Enclosure, rings

MOST_BRANCHES = 4096  # of one step
MOST_PAIRS = 500_000_000  # of a row and a position with undecided rows, in one move


@dataclass(frozen=True)
class Tallies:
    """Each position's tally as float64 finds it, and its undecided rows: `rows[i]` of
    `positions[i]`, which that tally holds if `inside[i]`."""

    tallies: Points
    positions: Indices
    rows: Indices
    inside: Mask


class Windows:
    def __init__(self, points: Points, h: float, closed: bool = True) -> None:
        self.h, self.is_inside = h, np.less_equal if closed else np.less
        self.firsts, groups = distinct_rows(points)
        self.points, self.repeats = points[self.firsts], np.bincount(groups)
        # Small enough for their sums to be exact.
        marks = np.random.default_rng(0).integers(2**53 // len(points), size=(len(self.points), 2))
        self.shares = np.column_stack([self.points, np.ones(len(self.points)), marks])
        self.weights = self.shares * self.repeats[:, None]

    def survey(self, at: Points, doubt: Distances, enough: float = math.inf) -> Tallies:
        """A row is undecided if its squared distance is less than `doubt` from h squared.

        The search for undecided rows ends once `enough` are found. The tallies are always whole.
        """
        limit, widest = self.h * self.h, float(doubt.max()) if enough > 0 else 0.0

        def shed(ball: Enclosure, rows: Indices, core: Distances) -> tuple[Indices, Distances]:
            inside, kept = ball.sort(math.sqrt(max(0, limit - widest)), math.sqrt(limit + widest))
            return kept, core + np.ones(len(inside)) @ self.weights.take(rows.take(inside), axis=0)

        tallies = np.zeros((len(at), self.weights.shape[1]))
        found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, bool))]
        for ring in rings(at, self.points, np.zeros(self.weights.shape[1]), shed):
            weights = self.weights.take(ring.rows, axis=0)
            for some, squared in blocks(at.take(ring.members, axis=0), ring.points):
                positions, inside = ring.members[some], self.is_inside(squared, limit)
                tallies[positions] = ring.core + inside.astype(float) @ weights
                if widest == 0:
                    continue
                excess = np.abs(np.subtract(squared, limit, out=squared), out=squared)
                if excess.min(initial=np.inf) < widest:
                    i, j = np.nonzero(excess < doubt[positions, None])
                    found.append((positions[i], ring.rows[j], inside[i, j]))
                    enough -= len(i)
                    widest *= enough > 0
        return Tallies(tallies, *map(np.concatenate, zip(*found, strict=True)))

    def branches(self, survey: Tallies, at: Points, budget: int) -> tuple[Indices, Points]:
        """Every window of every position, in the order of the positions."""
        bits = np.bincount(survey.positions, np.log2(self.repeats[survey.rows] + 1))
        counts = np.round(2 ** bits.clip(max=60))
        work = np.count_nonzero(bits) * len(self.points)
        if counts.max() > MOST_BRANCHES or (counts - 1).sum() > budget or work > MOST_PAIRS:
            where = self.describe(survey, at, int((survey.positions == bits.argmax()).argmax()))
            raise InconclusiveError("too many windows are undecided to follow them all", where)
        parents, tallies = [np.arange(len(at))], [survey.tallies]
        order = np.argsort(survey.positions, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(survey.positions[order])) + 1):
            position, rows = survey.positions[own[0]], survey.rows[own]
            # Any number of a row's repeats may go the other way.
            turned = np.indices((self.repeats[rows] + 1).tolist()).reshape(len(rows), -1).T[1:]
            changes = turned * np.where(survey.inside[own], -1, 1)
            parents.append(np.full(len(changes), position))
            tallies.append(self._changed(at[position], rows, changes))
        order = np.argsort(np.concatenate(parents), kind="stable")
        return np.concatenate(parents)[order], np.concatenate(tallies)[order]

    def describe(self, survey: Tallies, at: Points, which: int = 0) -> str:
        row, position = self.firsts[survey.rows[which]], at[survey.positions[which]]
        return f"row {row} lies at h from {point_text(position)}, within rounding"

    def _changed(self, at: Points, rows: Indices, changes: Indices) -> Points:
        """Sums are taken afresh, since taking rows from a sum would leave its error behind."""
        settled = self.is_inside(squares(self.points - at), self.h * self.h)
        settled[rows] = False
        held = np.where(changes.min(axis=0) < 0, self.repeats[rows], 0)
        return np.asarray(settled @ self.weights + (held + changes) @ self.shares[rows])
