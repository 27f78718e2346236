"""The rows of one k-means question, and how far rounding may move what is computed from them."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from meanshift_reference.arrays import Indices, Points

from ....judging import rounding
from ....judging.operations import Question
from ....judging.rounding import WIDEST_PASS, Amount
from ..messages import KMeansInput

Floats: TypeAlias = NDArray[np.float64]

MASSES = (1e-15, 1e15)
BLOCK = 2**15  # the most distances that are held at once


class Range(NamedTuple):
    least: Floats
    most: Floats

    def total(self, u: float) -> tuple[float, float]:
        """The range of the sum, added in any order."""
        slack = 2 * self.least.size * u
        return float(self.least.sum() * (1 - slack)), float(self.most.sum() * (1 + slack))


class Nearness(NamedTuple):
    """For each row: its squared distances, without the whole table of them."""

    nearest: Range
    number: Indices  # of the centre that is likeliest to be the nearest
    second: Floats  # the least that the second nearest can be
    own: Range  # to the centre that its label names; infinite if that is none


def blocks(rows: int, centers: int) -> Iterator[slice]:
    size = max(1, BLOCK // centers)
    return (slice(start, start + size) for start in range(0, rows, size))


def in_safe_range(question: Question[KMeansInput]) -> bool:
    """KM-RANGE: no square can overflow or underflow."""
    given, (smallest, largest) = question.input, rounding.RANGES[question.precision]
    values = np.vstack([table for table in (given.X, given.init, given.predict) if table])
    if np.abs(values).max() > largest or np.ptp(values, axis=0).max() > largest:
        return False
    if not all(MASSES[0] <= mass <= MASSES[1] for mass in given.sample_weight or () if mass):
        return False
    lengths = np.abs(np.vstack([values, np.diff(np.sort(values, axis=0), axis=0)]))
    return bool((lengths[lengths > 0] >= smallest).all())


def as_computed(question: Question[KMeansInput]) -> Question[KMeansInput]:
    """KM-TYPES: where float32 data stays float32, it is judged at that precision."""
    is_narrow = question.profile.kmeans.keeps_float32 and question.input.dtype == "float32"
    return replace(question, precision="float32") if is_narrow else question


class FitIntervals:
    """For a question in the safe range. If `exact`, no distance to a row or a midpoint rounds.

    `blur` is how far each column may be from the data that the implementation had, and `printed`
    what printing may have done to each value of the answer's centres.
    """

    def __init__(
        self, question: Question[KMeansInput], blur: Amount = 0.0, printed: Amount = 0.0
    ) -> None:
        self.printed = printed
        self.given, self.choices = question.input, question.profile.kmeans
        max_iter = self.given.max_iter or self.choices.default_max_iter
        self.limit = max(1, max_iter - self.choices.limit_counts_start)  # KM-LIMIT
        self.arithmetic = rounding.Arithmetic.of(question.precision, question.tier)
        self.u = self.arithmetic.u
        self.rows = self.arithmetic.table(self.given.X, self.given.dtype)
        self.columns = self.rows.shape[1]
        self.init = None if self.given.init is None else self.arithmetic.table(self.given.init)
        others = [] if self.init is None else [self.init]
        self.known = np.vstack([self.rows, *others])
        self.shared = rounding.Bounds.of(self.arithmetic, self.rows, *others, blur=blur)
        diagonal = float(np.square(np.ptp(self.known, axis=0)).sum())
        self.is_weighted = self.given.sample_weight is not None
        self.exact = bool(self.shared.squares_are_exact(diagonal)) and not self.is_weighted
        masses = np.array(self.given.sample_weight or np.ones(len(self.rows)))
        self.masses = masses.astype(question.precision).astype(np.float64)
        # KM-WEIGHTS: a row that is repeated 0 times is not there.
        self.present = (self.masses > 0) | (self.choices.sample_weight != "repeats")
        self.widest = math.inf

    def narrowed(self, labels: Sequence[int]) -> "FitIntervals | None":
        """Bounds that are small beside the spread of these clusters; `None` if these are."""
        _, firsts, numbers, counts = np.unique(labels, True, True, True)
        offsets = self.rows - self.rows[firsts][numbers]
        if not offsets.any():  # piles of equal rows, so only the gaps between them count
            offsets, numbers, counts = (
                self.rows - self.rows[0],
                0 * numbers,
                counts.sum(keepdims=True),
            )
        means = np.transpose([np.bincount(numbers, column) / counts for column in offsets.T])
        widest = WIDEST_PASS * math.sqrt(rounding.squares(offsets - means[numbers]).mean())
        error = float(rounding.norms(self.mean_error(len(self.rows)))[0])
        if (
            widest == 0
            or max(error, WIDEST_PASS**0.5 * math.sqrt(self.shared.identity_loss)) <= widest
        ):
            return None
        narrow = copy.copy(self)
        narrow.widest, narrow.shared = widest, self.shared.with_identity(False)
        vars(narrow).pop("tolerance", None)
        return narrow

    def mean_error(self, counts: ArrayLike) -> Floats:
        """For each count, the error in each column of a mean of that many rows."""
        terms = np.atleast_1d(counts) * (1 + self.is_weighted)
        return np.minimum(self.shared.column_errors(terms), self.widest)

    def mean(self, members: Indices) -> Floats:
        """Of the rows with these numbers."""
        masses = self.masses[members]
        sums = [math.fsum(column) for column in (self.rows[members].T * masses).tolist()]
        return np.asarray(np.divide(sums, math.fsum(masses)))

    def weighed(self, squared: Range) -> tuple[float, float]:
        """The range of a sum over the rows, each times its sample weight."""
        return Range(squared.least * self.masses, squared.most * self.masses).total(self.u)

    def squared(self, rows: Points, centers: Points, errors: Floats) -> Range:
        """From each row to each centre. `errors` has each centre's, by column."""
        squared = cdist(rows, centers, "sqeuclidean")
        slack = self.shared.square_error(squared, rounding.norms(errors))
        return Range(np.maximum(squared - slack, 0), squared + slack)

    def nearness(self, rows: Points, centers: Points, errors: Floats, labels: Indices) -> Nearness:
        least, most, second, own_least, own_most = np.full((5, len(rows)), np.inf)
        number = np.zeros(len(rows), np.intp)
        is_named = (labels >= 0) & (labels < len(centers))
        for block in blocks(len(rows), len(centers)):
            low, high = self.squared(rows[block], centers, errors)
            named = np.flatnonzero(is_named[block])
            own = named, labels[block][named].astype(np.intp)
            own_least[block][named], own_most[block][named] = low[own], high[own]
            number[block], most[block] = high.argmin(axis=1), high.min(axis=1)
            lowest = np.arange(len(low)), low.argmin(axis=1)
            least[block], low[lowest] = low[lowest], np.inf
            second[block] = low.min(axis=1)
        return Nearness(Range(least, most), number, second, Range(own_least, own_most))

    def shift(self, before: Points, after: Points, errors: Floats) -> tuple[float, float]:
        """KM-STOP. `errors` has those of both ends of each move, added."""
        moves, slack = np.abs(after - before), 8 * self.u
        least, most = np.maximum(moves - errors, 0) ** 2, (moves + errors) ** 2
        squares = Range(least * (1 - slack), most * (1 + slack))
        if self.choices.shift == "summed":
            return squares.total(self.u)
        lows, highs = zip(
            *(Range(*move).total(self.u) for move in zip(*squares, strict=True)), strict=True
        )
        return max(lows), max(highs)

    @cached_property
    def tolerance(self) -> tuple[float, float]:
        """KM-TOL: the range of the largest shift that stops a run."""
        kind = self.choices.tolerance
        tol = self.choices.default_tol if self.given.tol is None else self.given.tol
        if kind == "none":
            return -math.inf, -math.inf
        scale = tol if kind == "distance" else 1
        least, most = (1 - 4 * self.u) * scale, (1 + 4 * self.u) * scale
        if kind == "relative":
            least, most = self.variance()
        return tol * least, tol * most

    def variance(self) -> tuple[float, float]:
        """The `core` tier allows the mean square less the squared mean."""
        count, masses = (
            len(self.rows),
            self.masses if self.choices.sample_weight == "repeats" else None,
        )
        offsets = self.rows - self.mean(np.arange(count))
        offsets -= np.average(offsets, 0, masses)
        deviations, error = np.sqrt(np.average(offsets**2, 0, masses)), self.mean_error(count)
        slack = 2 * (count * (1 + self.is_weighted) + self.columns + 4) * self.u
        slack = slack if self.widest == math.inf else min(slack, WIDEST_PASS)
        lost = 0.0
        if self.shared.arithmetic.identity:
            lost = 2 * slack * np.square(self.shared.magnitudes).mean()
        least = np.square(np.maximum(deviations - error, 0)).mean() * (1 - slack) - lost
        most = np.square(deviations + error).mean() * (1 + slack) + lost
        return float(least), float(most)
