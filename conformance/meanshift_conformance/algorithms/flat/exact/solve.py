"""A whole answer to one input, under one set of choices and one arithmetic."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import Arithmetic, Undecided, refuse_unless
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import EstimateInput, MeanShiftInput
from .centers import keep_centers, label, merge_equal, rank
from .climb import ExactClimber, MeanOfRows, Mode
from .estimate import estimate, possible_samples
from .refusals import check_estimate, check_fit
from .rounding import Extent, Length, Margins, decimal
from .seeds import bin_seeds, lone_rows
from .table import IntegerRows, Point, points

# Beyond these, a square could leave float32's range.
FLOAT32_RANGE = (1e-12, 1e15)
SMALL_WHOLE = 256  # sums and squares of whole numbers up to this are exact in float32 too


@dataclass(frozen=True)
class FlatSolution:
    """`discrete` holds the outputs that are integers. The errors bound those that are not."""

    discrete: Json
    centers: list[Point]
    center_errors: list[Decimal]
    bandwidths: list[Length]


class FlatSolver:
    """One input. It remembers the exact work that profiles and tiers share."""

    def __init__(self, given: MeanShiftInput | EstimateInput) -> None:
        self.given = given
        self.table = cache(self._table)
        self.extent = cache(Extent)

    def solve(self, choices: FlatChoices, arithmetic: Arithmetic) -> FlatSolution:
        if isinstance(self.given, EstimateInput):
            return self._estimate(self.given, choices, arithmetic)
        return self._fit(self.given, choices, arithmetic)

    def _table(self, precision: str, chosen: tuple[int, ...] | None = None) -> IntegerRows:
        rows = self.given.X if chosen is None else [self.given.X[row] for row in chosen]
        return IntegerRows(_as_given(rows, precision))

    def _estimate(
        self, given: EstimateInput, choices: FlatChoices, arithmetic: Arithmetic
    ) -> FlatSolution:
        check_estimate(given, choices)
        extent = self.extent(self.table(arithmetic.precision), ())
        samples = [self.table(arithmetic.precision, tuple(s)) for s in possible_samples(given)]
        estimates = [
            estimate(sample, given.quantile, choices, arithmetic, extent) for sample in samples
        ]
        return FlatSolution({}, [], [], estimates)

    def _fit(
        self, given: MeanShiftInput, choices: FlatChoices, arithmetic: Arithmetic
    ) -> FlatSolution:
        check_fit(given, choices)
        _require_range([[x for x in (given.bandwidth, given.tol) if x]], arithmetic.precision)
        data = self.table(arithmetic.precision)
        h = self._bandwidth(given, data, choices, arithmetic)
        if h.value == 0:
            return _without_a_window(given, data, choices)
        seeds, others, seed_error = self._seeds(given, data, h, choices, arithmetic)
        margins = Margins(arithmetic, self.extent(data, others))
        from_rows = given.from_rows(choices.seeds)
        has_noise = from_rows and choices.lone_row == "noise"
        lone = lone_rows(data, h, choices.lone_reach, margins) if has_noise else set()
        if lone.issuperset(data.rows):
            return _only_noise(given)

        limit = choices.max_iter if given.max_iter is None else given.max_iter
        tol = _tolerance(given, h, choices)
        climber = ExactClimber(data, h, tol, limit, seed_error, choices, margins)
        ends = climber.climb_all(seeds, lone)
        modes = [end.mode for end in ends if end.mode]
        from_corners = given.seeds is None and choices.bin_seed == "corner" and seeds
        if not modes and (from_corners or any(end.moves for end in ends)):
            raise Undecided("no mode: the profile loses every one, and may answer or refuse")
        refuse_unless(bool(modes), "invalid_input")
        ranking = rank(merge_equal(modes, choices), choices)
        centers, covering = keep_centers(ranking, h, choices, margins)

        reached = []
        if from_rows and choices.labels == "climb":
            reached = [covering[end.mode.position.at] if end.mode else [] for end in ends]
        # A lone row's nearest centre plays no part, so it need not be decided.
        if lone:
            reached = [
                [-1] if row in lone else own
                for row, own in zip(data.rows, reached or [[]] * len(ends), strict=True)
            ]
        labels = label(data.rows, centers, h, not given.cluster_all, margins, reached)
        discrete = _discrete(labels, len(centers), max(end.moves for end in ends), choices)
        if given.predict is not None:
            rows = tuple(_as_given(given.predict, arithmetic.precision))
            wider = Margins(arithmetic, self.extent(data, others + rows))
            noise = not given.cluster_all and choices.predicts_noise
            discrete["predicted"] = label(rows, centers, h, noise, wider)
        size = max(center.size for center in centers)
        return FlatSolution(
            discrete,
            [center.at for center in centers],
            [margins.column_error(column, size) for column in range(margins.width)],
            [h] if given.bandwidth is None else [],
        )

    def _bandwidth(
        self, given: MeanShiftInput, data: IntegerRows, choices: FlatChoices, arithmetic: Arithmetic
    ) -> Length:
        """MS-AUTO."""
        if given.bandwidth is not None:
            return Length(Fraction(given.bandwidth))
        h = estimate(data, None, choices, arithmetic, self.extent(data, ()))
        refuse_unless(h.value > 0 or choices.zero_estimate == "used", "invalid_input")
        return h

    def _seeds(
        self,
        given: MeanShiftInput,
        data: IntegerRows,
        h: Length,
        choices: FlatChoices,
        arithmetic: Arithmetic,
    ) -> tuple[list[Point], tuple[Point, ...], Decimal]:
        """MS-SEEDS: the seeds, those that need not be rows, and what an inexact h does to them."""
        if given.seeds is not None:
            seeds = _as_given(given.seeds, arithmetic.precision)
            return seeds, tuple(seeds), Decimal(0)
        if given.from_rows(choices.seeds):
            return list(data.rows), (), Decimal(0)
        margins = Margins(arithmetic, self.extent(data, ()))
        seeds = bin_seeds(data, h, given.min_bin_freq, choices.bin_seed, margins)
        if choices.bin_seed == "first_row":
            return seeds, (), Decimal(0)
        cells_out = margins.norm / decimal(h.value) + margins.width
        return seeds, tuple(seeds), cells_out * h.error


def _without_a_window(
    given: MeanShiftInput, data: IntegerRows, choices: FlatChoices
) -> FlatSolution:
    """MS-AUTO with h = 0: each distinct row is a cluster, where no rounding can lose one."""
    is_whole = all(x.denominator == 1 and abs(x) <= SMALL_WHOLE for row in data.rows for x in row)
    stops = choices.stop_edge == "closed" or choices.tolerance_unit == "absolute" or given.tol
    is_plain = given.seeds is None and given.predict is None and choices.lone_row == "cluster"
    edges = {choices.window_edge, choices.merge_edge}
    if not (
        is_whole and is_plain and edges == {"closed"} and (stops or choices.at_limit == "counts")
    ):
        raise Undecided("estimate: with h = 0, the answer hangs on rounding or on an edge")
    modes = [
        Mode(MeanOfRows(row, size, ()), size, True) for row, size in Counter(data.rows).items()
    ]
    centers = [mode.position.at for mode in rank(modes, choices)]
    limit = choices.max_iter if given.max_iter is None else given.max_iter
    moves = 1 if stops else limit + choices.extra_move
    discrete = _discrete([centers.index(row) for row in data.rows], len(centers), moves, choices)
    return FlatSolution(discrete, centers, [Decimal(0)] * len(centers[0]), [Length(Fraction(0))])


def _only_noise(given: MeanShiftInput) -> FlatSolution:
    """MS-SEEDS where every row is lone."""
    discrete: Json = {"centers": [], "labels": [-1] * len(given.X), "counts": [], "n_iter": 0}
    if given.predict is not None:
        discrete["predicted"] = [-1] * len(given.predict)
    return FlatSolution(discrete, [], [], [])


def _discrete(labels: list[int], clusters: int, moves: int, choices: FlatChoices) -> Json:
    """MS-COUNTS and MS-ITERATIONS."""
    counts = Counter(labels)
    return {
        "labels": labels,
        "counts": [counts[number] for number in range(clusters)],
        "n_iter": moves if choices.counts_last_move else moves - 1,
    }


def _tolerance(given: MeanShiftInput, h: Length, choices: FlatChoices) -> Length:
    """MS-TOL. A default is a decimal number, which no float need hold exactly."""
    if given.tol is not None:
        return Length(Fraction(given.tol))
    share = Fraction(str(choices.tolerance))
    if choices.tolerance_unit == "absolute":
        return Length(share, literal=False)
    return Length(h.value * share, h.error * decimal(share), literal=False)


def _as_given(rows: Rows, precision: str) -> list[Point]:
    _require_range(rows, precision)
    return points(np.array(rows, precision).tolist())


def _require_range(rows: Rows, precision: str) -> None:
    least, most = FLOAT32_RANGE
    if precision == "float32" and any(x and not least < abs(x) < most for r in rows for x in r):
        raise Undecided("range: too large or too small for float32")
