"""Correct implementations, each with its own arithmetic. The suite must accuse none of them."""

from typing import Any

import numpy as np

from ...interface.catalogue import Catalogue
from .arithmetic import Arithmetic, Numbers

CATALOGUE = Catalogue("flat")


@CATALOGUE.add("forward-sums")
class ForwardSums(Arithmetic):
    """Sums run from the first term to the last."""


@CATALOGUE.add("backward-sums")
class BackwardSums(Arithmetic):
    """Sums run from the last row and the last column to the first."""

    @classmethod
    def total(cls, terms: Numbers) -> Any:
        return super().total(terms[::-1])


@CATALOGUE.add("pairwise-sums")
class PairwiseSums(Arithmetic):
    """Terms are added in pairs, then the pairs in pairs, as in a parallel reduction."""

    @classmethod
    def total(cls, terms: Numbers) -> Any:
        while len(terms) > 1:
            half = len(terms) // 2
            terms = np.concatenate([terms[:half] + terms[half : 2 * half], terms[2 * half :]])
        return terms[0]


@CATALOGUE.add("compensated-sums")
class CompensatedSums(Arithmetic):
    """What each addition rounds away is found exactly, and added back at the end."""

    @classmethod
    def total(cls, terms: Numbers) -> Any:
        sums = np.add.accumulate(terms)
        added = sums[1:] - sums[:-1]
        lost = (sums[:-1] - (sums[1:] - added)) + (terms[1:] - added)
        return sums[-1] + lost.sum(axis=0)


@CATALOGUE.add("running-mean")
class RunningMean(Arithmetic):
    """The mean is updated a row at a time, as in Welford's method."""

    @classmethod
    def mean(cls, rows: Numbers, position: Any) -> Any:
        means = []
        for values in np.atleast_2d(rows.T).tolist():
            mean = 0.0
            for count, value in enumerate(values, 1):
                mean += (value - mean) / count
            means.append(mean)
        return np.reshape(means, rows.shape[1:])


@CATALOGUE.add("shift-vector")
class ShiftVector(Arithmetic):
    """A seed moves by the mean of the differences between its window and itself."""

    @classmethod
    def mean(cls, rows: Numbers, position: Any) -> Any:
        return position + cls.total(rows - position) / len(rows)


@CATALOGUE.add("reciprocals")
class Reciprocals(Arithmetic):
    """Each division is a multiplication by the reciprocal."""

    @classmethod
    def mean(cls, rows: Numbers, position: Any) -> Any:
        return cls.total(rows) * (1 / len(rows))

    @classmethod
    def in_cells(cls, lengths: Numbers, side: Any) -> Any:
        return lengths * (1 / side)


@CATALOGUE.add("square-roots")
class SquareRoots(Arithmetic):
    """Distances are compared after taking their square roots."""

    @classmethod
    def measure(cls, differences: Numbers) -> Any:
        return np.sqrt(super().measure(differences))

    @classmethod
    def length(cls, measure: Numbers) -> Any:
        return measure


@CATALOGUE.add("centered-data")
class CenteredData(Arithmetic):
    """The mean of the data is taken from every row first, and added to the centres last."""

    @classmethod
    def origin(cls, points: Numbers) -> Any:
        return points.mean(axis=0)


@CATALOGUE.add("extended-precision")
class ExtendedPrecision(Arithmetic):
    """All arithmetic is in the machine's long double."""

    dtype = np.longdouble


@CATALOGUE.add("float32", precision="float32")
class Float32(Arithmetic):
    """All arithmetic is in float32, and it says so."""

    dtype = np.float32
