"""A whole fit: the refusals, and what every correct answer holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from ....exact.admitting import Arithmetic, check_rows, is_finite, out_of_range, refuse_unless
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import KMeansInput
from .bounds import Bounds, require
from .chances import Key, Sample
from .groups import group_means
from .passes import End, Passes, inertia, nearest
from .seeding import best_run
from .table import Center, Point, Table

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


def check_fit(given: KMeansInput, profile: str) -> None:
    """KM-PARAMS, KM-INPUT and KM-PREDICT."""
    counts = given.n_clusters, given.max_iter, 1 if given.n_init is None else given.n_init
    refuse_unless(min(counts) >= 1, "invalid_parameter")
    no_tolerance = given.tol == 0 and profile == "sklearn"
    refuse_unless(0 < given.tol < math.inf or no_tolerance, "invalid_parameter")
    if given.init is not None:
        fits = len(given.init) == given.n_clusters
        refuse_unless(fits and is_finite(given.init), "invalid_parameter")
    refuse_unless(not given.skip_fit, "not_fitted")
    check_rows(given.X)
    refuse_unless(len(given.X) >= given.n_clusters, "invalid_input")
    for rows in (given.init, given.predict):
        if rows is not None:
            check_rows(rows, len(given.X[0]))


class Solver:
    """Of one valid input. Distances are shared between profiles and tiers."""

    def __init__(self, given: KMeansInput) -> None:
        self.given = given
        self.tables: dict[str, Table] = {}

    def passes(self, profile: str, arithmetic: Arithmetic) -> Passes:
        given, narrow = self.given, arithmetic.precision == "float32"
        if arithmetic.precision not in self.tables:
            rows, init, predict = given.X, given.init or [], given.predict or []
            if narrow:
                require(not out_of_range(rows + init + predict, 0, FLOAT32_RANGE), "the range")
                init = _in_float32(init)
            if narrow or given.dtype == "float32":  # KM-TYPES
                rows, predict = _in_float32(rows), _in_float32(predict)
            wide = self.tables.get("float64")
            same = wide and wide.values == rows + init + predict
            self.tables[arithmetic.precision] = (
                wide if wide and same else Table(rows, init, predict)
            )
        return Passes(Bounds(self.tables[arithmetic.precision], arithmetic), given, profile)

    def fixed(self, profile: str, arithmetic: Arithmetic, labels: bool = True) -> list[Result]:
        """A fit that `init` or the portable stream fixes."""
        passes = self.passes(profile, arithmetic)
        bounds, table = passes.bounds, passes.table
        if self.given.init is None:
            ends = [best_run(passes)]
        else:
            ends = list(passes.ends([Center.at(row) for row in table.init]))  # KM-INIT
        if len(ends) > 1:
            return [_common(bounds, ends)]
        centers = ends[0].centers
        exact: Json = {"labels": nearest(bounds, centers)} if labels else {}
        if self.given.predict:
            exact["predicted"] = nearest(Bounds(table, arithmetic, predicting=True), centers)
        return [_result(bounds, centers, exact | {"n_iter": ends[0].n_iter})]

    def grouped(self, profile: str, arithmetic: Arithmetic, labels: Sequence[int]) -> list[Result]:
        """A fit with any stream, of rows that lie in these groups."""
        passes = self.passes(profile, arithmetic)
        means = group_means(passes, labels)
        found = _result(passes.bounds, means, {}, ordered=False)
        if len(means) == self.given.n_clusters:
            return [found]
        return [Result(inertia=found.inertia, inertia_error=found.inertia_error)]

    def sampled(self, profile: str, arithmetic: Arithmetic, key: Key) -> list[Result]:
        """Every result of a fit with any stream, each with its chance."""
        passes = self.passes(profile, arithmetic)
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


def _result(bounds: Bounds, centers: Sequence[Center], exact: Json, ordered: bool = True) -> Result:
    unit, (value, error) = bounds.table.unit, inertia(bounds, centers)
    points = [tuple(x * unit for x in bounds.table.point(center)) for center in centers]
    errors = [Fraction(e) * unit for e in bounds.column_errors(max(c.terms for c in centers))]
    points = points if ordered else sorted(points)
    return Result(exact, points, ordered, errors, value * unit**2, Fraction(error) * unit**2)


def _common(bounds: Bounds, ends: Sequence[End]) -> Result:
    """What all the ends have in common. The judge follows the run for the rest."""
    results = [_result(bounds, end.centers, {"n_iter": end.n_iter}, False) for end in ends]
    loosest = max(results, key=lambda result: (result.center_errors, result.inertia_error))
    same = all((r.centers, r.exact) == (loosest.centers, loosest.exact) for r in results)
    return loosest if same else Result()


def _in_float32(rows: Rows) -> Rows:
    return [np.array(row, np.float32).tolist() for row in rows]
