"""A whole fit: the refusals, and what every correct answer holds."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from meanshift_reference.choices.kmeans import KMeansChoices

from ....exact_shared.admitting import (
    Arithmetic,
    Undecided,
    check_rows,
    decided,
    is_finite,
    out_of_range,
    refuse_unless,
)
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import KMeansInput
from .assigning import inertia, nearest
from .bounds import DecisionMargins
from .chances import Key, Sample
from .groups import group_means
from .passes import Passes, RunEnd
from .seeding import best_run
from .table import Center, Point, ScaledRows

FLOAT32_RANGE = (1e-15, 1e15)


@dataclass(frozen=True)
class Result:
    """One possible answer. `exact` holds what has no bound. Lengths are in the data's unit."""

    exact: Json = field(default_factory=dict)
    centers: Sequence[Point] = ()
    ordered: bool = True
    center_errors: Sequence[Fraction] = ()
    inertia: Fraction | None = None
    inertia_error: Fraction = Fraction(0)


def check_fit(given: KMeansInput, choices: KMeansChoices) -> None:
    """KM-PARAMS, KM-INPUT, KM-WEIGHTS and KM-PREDICT."""
    counts = given.n_clusters, given.max_iter, given.n_init
    refuse_unless(all(count is None or count >= 1 for count in counts), "invalid_parameter")
    if given.tol is not None and not (given.tol == 0 and choices.allows_zero_tol):
        refuse_unless(0 < given.tol < math.inf, "invalid_parameter")
    if given.init is not None:
        fits = len(given.init) == given.n_clusters
        refuse_unless(fits and is_finite(given.init), "invalid_parameter")
    refuse_unless(not given.skip_fit, "not_fitted")
    check_rows(given.X)
    refuse_unless(len(given.X) >= given.n_clusters, "invalid_input")
    if (weights := given.sample_weight) is not None:
        refuse_unless(len(weights) == len(given.X), "dimension_mismatch")
        refuse_unless(is_finite([weights]), "non_finite")
        needed = given.n_clusters if choices.sample_weight == "repeats" else 1
        refuse_unless(min(weights) >= 0 and sum(map(bool, weights)) >= needed, "invalid_input")
    for rows in (given.init, given.predict):
        if rows is not None:
            check_rows(rows, len(given.X[0]))


class KMeansSolver:
    """Of one valid input. Distances are shared between profiles and tiers."""

    def __init__(self, given: KMeansInput) -> None:
        self.given = given
        self.tables: dict[str, ScaledRows] = {}

    def passes(self, choices: KMeansChoices, arithmetic: Arithmetic) -> Passes:
        given, narrow = self.given, arithmetic.precision == "float32"
        if arithmetic.precision not in self.tables:
            rows, init, predict = given.X, given.init or [], given.predict or []
            weights = given.sample_weight
            if narrow:
                weights = weights and _in_float32([weights])[0]
                decided(not out_of_range(rows + init + predict, 0, FLOAT32_RANGE), "the range")
                init = _in_float32(init)
            if narrow or given.dtype == "float32":  # KM-TYPES
                rows, predict = _in_float32(rows), _in_float32(predict)
            wide = self.tables.get("float64")
            same = wide and (wide.values, wide.weights) == (rows + init + predict, weights)
            self.tables[arithmetic.precision] = (
                wide if wide and same else ScaledRows(rows, init, predict, weights)
            )
        return Passes(
            DecisionMargins(self.tables[arithmetic.precision], arithmetic), given, choices
        )

    def fixed(
        self, choices: KMeansChoices, arithmetic: Arithmetic, labels: bool | None = True
    ) -> list[Result]:
        """A fit that `init` or the portable stream fixes. `labels=None`: if they are decided."""
        passes = self.passes(choices, arithmetic)
        bounds, table = passes.bounds, passes.table
        if choices.copies_k_rows and table.count == self.given.n_clusters:
            ends = list(passes.ends([Center.at(row) for row in table.rows]))
        elif self.given.init is None:
            ends = [best_run(passes)]
        else:
            ends = list(passes.ends([Center.at(row) for row in table.init]))  # KM-INIT
        if len(ends) > 1:
            return [_common(bounds, ends)]
        end, exact = ends[0], Json()
        try:
            if labels is not False:
                exact["labels"] = end.labels or nearest(bounds, end.centers, choices.tie)
        except Undecided:
            if labels:
                raise
        if self.given.predict:
            new = DecisionMargins(table, arithmetic, predicting=True)
            exact["predicted"] = nearest(new, end.centers, choices.tie)
        return [_result(bounds, end, exact)]

    def grouped(
        self, choices: KMeansChoices, arithmetic: Arithmetic, labels: Sequence[int]
    ) -> list[Result]:
        """A fit with any stream, of rows that lie in these groups."""
        passes = self.passes(choices, arithmetic)
        means = group_means(passes, labels)
        found = _result(passes.bounds, RunEnd(means, None, None), {}, ordered=False)
        if len(means) == self.given.n_clusters:
            return [found]
        return [Result(inertia=found.inertia, inertia_error=found.inertia_error)]

    def sampled(self, choices: KMeansChoices, arithmetic: Arithmetic, key: Key) -> list[Result]:
        """Every result of a fit with any stream, each with its chance."""
        passes = self.passes(choices, arithmetic)
        sample, table = Sample(passes, key), passes.table
        errors = [Fraction(e) * table.unit for e in passes.bounds.column_errors(table.count**2)]
        results = []
        for outcome, chance in sorted(sample.chances().items()):
            exact = {"probability": chance}
            if isinstance(outcome, Fraction):
                value, error = outcome * table.unit**2, Fraction(sample.inertia_error)
                results.append(Result(exact, inertia=value, inertia_error=error * table.unit**2))
            else:
                points = [tuple(x * table.unit for x in point) for point in outcome]
                results.append(Result(exact, points, key == "centers", errors))
        return results


def _result(bounds: DecisionMargins, end: RunEnd, exact: Json, ordered: bool = True) -> Result:
    unit, centers = bounds.table.unit, end.centers
    # Beside unordered centres, the judge takes the inertia for a measure of those centres.
    value, error = end.inertia(bounds) if ordered else inertia(bounds, centers, end.labels)
    decided(value * unit**2 <= sys.float_info.max, "an inertia that overflows")
    exact = exact | ({} if end.n_iter is None else {"n_iter": end.n_iter})
    points = [tuple(x * unit for x in bounds.table.point(center)) for center in centers]
    errors = [Fraction(e) * unit for e in bounds.column_errors(max(c.terms for c in centers))]
    points = points if ordered else sorted(points)
    return Result(exact, points, ordered, errors, value * unit**2, Fraction(error) * unit**2)


def _common(bounds: DecisionMargins, ends: Sequence[RunEnd]) -> Result:
    """What all the ends have in common. The judge follows the run for the rest."""
    results = [_result(bounds, end, {}, False) for end in ends]
    loosest = max(results, key=lambda result: (result.center_errors, result.inertia_error))
    same = len({(*r.centers, r.inertia, *r.exact.values()) for r in results}) == 1
    return loosest if same else Result()


def _in_float32(rows: Rows) -> Rows:
    return [np.array(row, np.float32).tolist() for row in rows]
