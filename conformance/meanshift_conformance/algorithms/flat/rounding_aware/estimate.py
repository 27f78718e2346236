"""The bandwidth estimate, within what rounding can make of it."""

import math
from itertools import combinations

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.fast import neighbors
from meanshift_reference.splitmix import SplitMix64

from ....formats.verdicts import Comparison
from ....judging.operations import Question
from ....judging.refusals import must_answer, must_refuse
from ....judging.rounding import Arithmetic, Bounds, InconclusiveError, Length
from ....registry.profiles import legacy_name
from ..messages import EstimateInput, EstimateOutput
from . import refusals

ESTIMATES = "bandwidth estimates"
MOST_SUBSETS = 500
LARGEST_ERROR = 1 / 8  # as a share of the estimate
BY_IDENTITY = "the norm identity's loss of digits could explain it"


def judge_estimate(question: Question[EstimateInput], output: EstimateOutput | None) -> Comparison:
    given = question.input
    if clause := refusals.estimate_refusal(given, legacy_name("flat", question.profile)):
        return must_refuse(clause, output)
    if output is None:
        clause = "BW-PARAMS" if len(given.X) > 1 else "MS-INPUT"
        return refusals.excuse([given.X], None, question.precision) or must_answer(clause)
    arithmetic = Arithmetic.of(question.precision, question.tier)
    try:
        points = arithmetic.table(given.X, given.dtype)
        bounds, samples = Bounds.of(arithmetic, points), _samples(given, points)
        clause = "BW-ESTIMATE" if len(samples[0]) == len(points) else "BW-SAMPLE"
        found = compare_estimate(output.bandwidth, bounds, samples, given.quantile, clause)
        if found.clause == clause and _has_other_k(output.bandwidth, bounds, samples, given):
            summary = "the estimate is that of another neighbour"
            return Comparison(ESTIMATES, "fail", "BW-K", summary, found.expected, found.got)
        return found
    except InconclusiveError as error:
        return Comparison(ESTIMATES, "inconclusive", summary=error.summary, where=error.where)


def compare_estimate(
    got: float, bounds: Bounds, samples: list[Points], quantile: float, clause: str
) -> Comparison:
    possible = estimates(bounds, samples, quantile)
    if matching := [one for one in possible if abs(got - one.value) <= one.error]:
        if bounds.arithmetic.identity:
            direct = estimates(bounds.with_identity(False), samples, quantile)
            matching += [one for one in direct if abs(got - one.value) <= one.error]
        if all(one.error > LARGEST_ERROR * one.value > 0 for one in matching):
            where = f"it is {matching[0].value:.3g}, within {matching[0].error:.2g}"
            raise InconclusiveError("rounding leaves too few digits of the estimate", where)
        return Comparison(ESTIMATES, "pass")
    only = len({one.value for one in possible}) == 1
    shown = {"bandwidth": possible[0].value} if only else None, {"bandwidth": got}
    where = f"bound {possible[0].error:.2g}" if only else "no subset of the rows gives it"
    lossy = estimates(bounds.with_identity(), samples, quantile)
    if any(abs(got - one.value) <= one.error for one in lossy):
        summary = f"bandwidth differs; {BY_IDENTITY}"
        return Comparison(ESTIMATES, "fail", "MS-RANGE", summary, *shown, where)
    return Comparison(ESTIMATES, "fail", clause, "bandwidth differs", *shown, where)


def estimates(bounds: Bounds, samples: list[Points], quantile: float) -> list[Length]:
    """Each estimate that one of the samples may give."""
    ranks = _ranks(len(samples[0]), quantile, bounds.arithmetic)
    return [_estimate(bounds, rows, k) for rows in samples for k in ranks]


def _estimate(bounds: Bounds, rows: Points, k: int) -> Length:
    """BW-ESTIMATE. The k-th smallest of some values moves no more than the values do."""
    squared = neighbors.kth_squared(rows, k)
    distances = np.sqrt(squared)
    value = float(distances.mean())
    if not value and np.bincount(neighbors.distinct_rows(rows)[1]).min() >= k:
        # Equal rows differ by exactly 0, but the identity can leave a remainder.
        return Length(0.0, 0.0 if bounds.squares_are_exact(0) else math.sqrt(bounds.identity_loss))
    bounds.arithmetic.require_range(value, "the estimate")
    slack = bounds.square_error(squared, bounds.rows(rows[:1]).e)
    if bounds.squares_are_exact(squared.max()):
        slack = bounds.square_error(squared, 0.0, direct=True)
    errors = slack / np.maximum(distances, np.sqrt(slack))
    return Length(value, float(errors.mean()) + 2 * (len(rows) + 3) * bounds.arithmetic.u * value)


def _ranks(count: int, quantile: float, arithmetic: Arithmetic) -> list[int]:
    """BW-K. The product is a float64 one by definition, so only float32 can doubt it."""
    products = [count * quantile]
    if arithmetic.precision == "float32":
        narrowed = np.float32(quantile)
        products += [count * float(narrowed), float(np.float32(count) * narrowed)]
    return list(dict.fromkeys(max(1, math.floor(product)) for product in products))


def _samples(given: EstimateInput, points: Points) -> list[Points]:
    """BW-SAMPLE: each set of rows that may be drawn."""
    count, size = len(points), given.n_samples
    if size is None or size >= count:
        return [points]
    if given.stream:
        return [points[SplitMix64(given.random_state or 0).subset(count, size)]]
    if math.comb(count, size) > MOST_SUBSETS:
        summary = "too many subsets could have been drawn to try them all"
        raise InconclusiveError(summary, f"{size} of {count} rows")
    return [points[list(subset)] for subset in combinations(range(count), size)]


def _has_other_k(got: float, bounds: Bounds, samples: list[Points], given: EstimateInput) -> bool:
    count = len(samples[0])
    k = _ranks(count, given.quantile, bounds.arithmetic)[0]
    others = [other for other in (k - 1, k + 1) if 1 <= other <= count and len(samples) == 1]
    near = (_estimate(bounds.with_identity(False), samples[0], other) for other in others)
    return any(abs(got - one.value) <= one.error for one in near)
