"""What rounding can change: the bounds of docs/spec/rounding.md, and where nothing rounds."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ....exact_shared.admitting import Arithmetic, grain, mean_roundoff
from .table import Center, Floats, ScaledRows

RECENT_CENTERS = 1024


class DecisionMargins:
    """Of one arithmetic, in the table's unit. If `predicting`, the rows are those to predict."""

    def __init__(self, table: ScaledRows, arithmetic: Arithmetic, predicting: bool = False) -> None:
        self.table, self.predicting = table, predicting
        # Most centres of a long run stand still in most passes.
        self.squares = lru_cache(RECENT_CENTERS)(self._squares)
        self.core, self.u = arithmetic.tier == "core", 2.0**-arithmetic.digits
        new = [table.predict] if predicting else []
        known = np.vstack([table.rows, table.init, *new])
        self.magnitudes = [value / table.scale for value in np.abs(known).max(axis=0)]
        self.norm = math.sqrt(math.fsum(m * m for m in self.magnitudes))
        largest_square = (known * known).sum(axis=1).max()
        self.identity_loss = 4 * (table.width + 2) * self.u * (largest_square / table.scale**2)
        self.identity_loss *= self.core

        # The means count because some implementations centre the data first.
        means = [Fraction(total, table.count) for total in table.rows.sum(axis=0)]
        step = grain(means) and grain([Fraction(math.gcd(*known.flat)), *means])
        spans = known.max(axis=0) - known.min(axis=0)
        square = 16 * largest_square if self.core else (spans * spans).sum()
        room = Fraction(2**arithmetic.digits, table.count)
        # Then sums of rows, midpoints, and sums of squared distances to them are all exact.
        self.short = not table.is_weighted and bool(
            step and 8 * np.abs(known).max() < room * step and 4 * square < room * step**2
        )

    def are_exact(self, centers: Iterable[Center]) -> bool:
        return self.short and all(center.plain for center in centers)

    def mean_share(self, terms: float) -> float:
        return mean_roundoff(terms, self.u)  # type: ignore[arg-type]  # it holds for a fraction too

    def column_errors(self, terms: float) -> list[float]:
        return [self.mean_share(terms) * magnitude for magnitude in self.magnitudes]

    def mean_error(self, terms: float) -> float:
        return self.mean_share(terms) * self.norm

    def _squares(self, center: Center) -> tuple[Floats, Floats]:
        """The squared distance of each row from this centre, and the bound on it."""
        squares = self.table.squares(center, self.predicting)
        return squares, self.square_error(squares, center.terms)

    def square_error(self, squares: Floats, terms: float) -> Floats:
        e = self.mean_error(terms) + self.mean_error(1)
        # One more rounding than the page has, as `squares` are themselves rounded.
        summing = 2 * (self.table.width + 5) * self.u * squares
        return np.asarray(2 * np.sqrt(squares) * e + e * e + summing + self.identity_loss)

    def sum_error(self, terms: Floats, errors: Floats) -> float:
        """Of a sum over the rows, each times its sample weight, in any order."""
        terms, errors = terms * self.table.float_masses, errors * self.table.float_masses
        error = math.fsum(errors)
        return error + 2 * len(terms) * self.u * (math.fsum(terms) + error)

    def variance_error(self, variances: Iterable[Fraction]) -> float:
        """Of KM-TOL's mean variance. The `core` tier allows the mean square less squared mean."""
        table, terms = self.table, self.table.count * (1 + self.table.is_weighted)
        relative = 2 * (terms + table.width + 4) * self.u
        errors = [
            (2 * math.sqrt(variance) + e) * e + relative * (variance + 2 * m * m * self.core)
            for variance, e, m in zip(
                variances, self.column_errors(terms), self.magnitudes, strict=True
            )
        ]
        return math.fsum(errors) / table.width
