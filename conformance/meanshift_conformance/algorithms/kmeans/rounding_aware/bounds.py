"""The rows of one k-means question, and how far rounding may move what is computed from them."""

import math
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meanshift_reference.arrays import Points

from ....judging import rounding
from ....judging.operations import Question
from ....judging.rounding import Amount
from ....registry.profiles import legacy_name
from ..messages import KMeansInput

Floats: TypeAlias = NDArray[np.float64]


class Range(NamedTuple):
    least: Floats
    most: Floats

    def total(self, u: float) -> tuple[float, float]:
        """The range of the sum, added in any order."""
        slack = 2 * self.least.size * u
        return float(self.least.sum() * (1 - slack)), float(self.most.sum() * (1 + slack))


def in_safe_range(question: Question[KMeansInput]) -> bool:
    """KM-RANGE: no square can overflow or underflow."""
    given, (smallest, largest) = question.input, rounding.RANGES[question.precision]
    values = np.vstack([table for table in (given.X, given.init, given.predict) if table])
    if np.abs(values).max() > largest or np.ptp(values, axis=0).max() > largest:
        return False
    lengths = np.abs(np.vstack([values, np.diff(np.sort(values, axis=0), axis=0)]))
    return bool((lengths[lengths > 0] >= smallest).all())


class Bounds:
    """For a question in the safe range. If `exact`, no distance to a row or a midpoint rounds.

    `blur` is how far each column may be from the data that the implementation had, and `printed`
    what printing may have done to each value of the answer's centres.
    """

    def __init__(
        self, question: Question[KMeansInput], blur: Amount = 0.0, printed: Amount = 0.0
    ) -> None:
        self.printed = printed
        self.given, self.profile = question.input, legacy_name("kmeans", question.profile)
        self.arithmetic = rounding.Arithmetic.of(question.precision, question.tier)
        self.u = self.arithmetic.u
        self.rows = self.arithmetic.table(self.given.X, self.given.dtype)
        self.columns = self.rows.shape[1]
        self.init = None if self.given.init is None else self.arithmetic.table(self.given.init)
        others = [] if self.init is None else [self.init]
        self.known = np.vstack([self.rows, *others])
        self.shared = rounding.Bounds.of(self.arithmetic, self.rows, *others, blur=blur)
        diagonal = float(np.square(np.ptp(self.known, axis=0)).sum())
        self.exact = bool(self.shared.squares_are_exact(diagonal))

    def mean_error(self, counts: ArrayLike) -> Floats:
        """For each count, the error in each column of a mean of that many rows."""
        return self.shared.column_errors(np.atleast_1d(counts))

    def mean(self, rows: Points) -> Floats:
        return np.array([math.fsum(column) / len(rows) for column in rows.T.tolist()])

    def squared(self, rows: Points, centers: Points, errors: Floats) -> Range:
        """From each row to each centre. `errors` has each centre's, by column."""
        squared = np.stack([rounding.squares(rows - center) for center in centers], axis=1)
        slack = self.shared.square_error(squared, rounding.norms(errors))
        return Range(np.maximum(squared - slack, 0), squared + slack)

    def shift(self, before: Points, after: Points, errors: Floats) -> tuple[float, float]:
        """KM-STOP. `errors` has those of both ends of each move, added."""
        moves, slack = np.abs(after - before), 8 * self.u
        least, most = np.maximum(moves - errors, 0) ** 2, (moves + errors) ** 2
        return Range(least * (1 - slack), most * (1 + slack)).total(self.u)

    @cached_property
    def tolerance(self) -> tuple[float, float]:
        """KM-TOL. The `core` tier allows the mean square less the squared mean."""
        count = len(self.rows)
        deviations, error = (self.rows - self.mean(self.rows)).std(axis=0), self.mean_error(count)
        slack = 2 * (count + self.columns + 4) * self.u
        lost = 2 * slack * np.square(self.shared.magnitudes).mean() * self.arithmetic.identity
        least = np.square(np.maximum(deviations - error, 0)).mean() * (1 - slack) - lost
        most = np.square(deviations + error).mean() * (1 + slack) + lost
        return self.given.tol * float(least), self.given.tol * float(most)
