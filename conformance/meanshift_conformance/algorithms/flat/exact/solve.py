"""A whole answer to one input, in one profile and one arithmetic."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np

from ....exact.admitting import Arithmetic, Undecided, refuse_unless
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import EstimateInput, MeanShiftInput
from .centers import keep_centers, label, merge_equal
from .climb import Climber
from .estimate import estimate, possible_samples
from .refusals import check_estimate, check_fit
from .rounding import Bounds, Extent, Length, decimal
from .seeds import bin_seeds
from .table import Point, Table, points

# Beyond these, a square could leave float32's range.
FLOAT32_RANGE = (1e-12, 1e15)


@dataclass(frozen=True)
class Solution:
    """`discrete` holds the outputs that are integers. The errors bound those that are not."""

    discrete: Json
    centers: list[Point]
    center_errors: list[Decimal]
    bandwidths: list[Length]


class Solver:
    """One input. It remembers the exact work that profiles and tiers share."""

    def __init__(self, given: MeanShiftInput | EstimateInput) -> None:
        self.given = given
        self.table = cache(self._table)
        self.extent = cache(Extent)

    def solve(self, profile: str, arithmetic: Arithmetic) -> Solution:
        if isinstance(self.given, EstimateInput):
            return self._estimate(self.given, profile, arithmetic)
        return self._fit(self.given, profile, arithmetic)

    def _table(self, precision: str, chosen: tuple[int, ...] | None = None) -> Table:
        rows = self.given.X if chosen is None else [self.given.X[row] for row in chosen]
        return Table(_as_given(rows, precision))

    def _estimate(self, given: EstimateInput, profile: str, arithmetic: Arithmetic) -> Solution:
        check_estimate(given, profile)
        extent = self.extent(self.table(arithmetic.precision), ())
        samples = [self.table(arithmetic.precision, tuple(s)) for s in possible_samples(given)]
        estimates = [estimate(sample, given.quantile, arithmetic, extent) for sample in samples]
        return Solution({}, [], [], estimates)

    def _fit(self, given: MeanShiftInput, profile: str, arithmetic: Arithmetic) -> Solution:
        check_fit(given, profile)
        _require_range([[x for x in (given.bandwidth, given.tol) if x]], arithmetic.precision)
        data = self.table(arithmetic.precision)
        h = self._bandwidth(given, data, arithmetic)
        seeds, others, seed_error = self._seeds(given, data, h, profile, arithmetic)
        bounds = Bounds(arithmetic, self.extent(data, others))

        climber = Climber(data, h, _tolerance(given, h, profile), given.max_iter, profile, bounds)
        climbs = {seed: climber.climb(seed, seed_error) for seed in dict.fromkeys(seeds)}
        modes = [mode for seed in seeds if (mode := climbs[seed])]
        refuse_unless(bool(modes), "invalid_input")
        centers = keep_centers(merge_equal(modes, profile), h, bounds)

        labels = label(data.rows, centers, h, not given.cluster_all, bounds)
        counts = Counter(labels)
        discrete: Json = {
            "labels": labels,
            "counts": [counts[number] for number in range(len(centers))],
            "n_iter": max(mode.moves for mode in modes) - (profile == "sklearn"),
        }
        if given.predict is not None:
            rows = tuple(_as_given(given.predict, arithmetic.precision))
            wider = Bounds(arithmetic, self.extent(data, others + rows))
            noise = not given.cluster_all and profile != "sklearn"
            discrete["predicted"] = label(rows, centers, h, noise, wider)
        size = max(center.size for center in centers)
        return Solution(
            discrete,
            [center.at for center in centers],
            [bounds.column_error(column, size) for column in range(bounds.width)],
            [] if h.literal else [h],
        )

    def _bandwidth(self, given: MeanShiftInput, data: Table, arithmetic: Arithmetic) -> Length:
        """MS-AUTO."""
        if given.bandwidth is not None:
            return Length(Fraction(given.bandwidth))
        h = estimate(data, 0.3, arithmetic, self.extent(data, ()))
        refuse_unless(h.value > 0, "invalid_input")
        return h

    def _seeds(
        self, given: MeanShiftInput, data: Table, h: Length, profile: str, arithmetic: Arithmetic
    ) -> tuple[list[Point], tuple[Point, ...], Decimal]:
        """MS-SEEDS: the seeds, those that need not be rows, and what an inexact h does to them."""
        if given.seeds is not None:
            seeds = _as_given(given.seeds, arithmetic.precision)
            return seeds, tuple(seeds), Decimal(0)
        if not given.bin_seeding:
            return list(data.rows), (), Decimal(0)
        bounds = Bounds(arithmetic, self.extent(data, ()))
        seeds = bin_seeds(data, h, given.min_bin_freq, profile, bounds)
        if profile != "sklearn":
            return seeds, (), Decimal(0)
        cells_out = bounds.norm / decimal(h.value) + bounds.width
        return seeds, tuple(seeds), cells_out * h.error


def _tolerance(given: MeanShiftInput, h: Length, profile: str) -> Length:
    """MS-TOL. No float is a thousandth, so a default is never held exactly."""
    if given.tol is not None:
        return Length(Fraction(given.tol))
    if profile == "rustyml":
        return Length(Fraction(1, 1000), literal=False)
    return Length(h.value / 1000, h.error / 1000, literal=False)


def _as_given(rows: Rows, precision: str) -> list[Point]:
    _require_range(rows, precision)
    return points(np.array(rows, precision).tolist())


def _require_range(rows: Rows, precision: str) -> None:
    least, most = FLOAT32_RANGE
    if precision == "float32" and any(x and not least < abs(x) < most for r in rows for x in r):
        raise Undecided("range: too large or too small for float32")
