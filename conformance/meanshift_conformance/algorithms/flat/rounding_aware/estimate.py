"""The bandwidth estimate, within what rounding can make of it."""

import math
from itertools import combinations

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.stream import PortableStream
from ....formats.verdicts import Comparison
from ....judging.operations import Question
from ....judging.refusals import must_answer, must_refuse
from ....judging.rounding import (
    WIDEST_PASS,
    Arithmetic,
    Bounds,
    InconclusiveError,
    Length,
    mean_roundoff,
)
from ..messages import ESTIMATES, EstimateInput, EstimateOutput
from . import geometry, refusals
from .setting import precision_of

MOST_SUBSETS = 500
BY_IDENTITY = "the norm identity's loss of digits could explain it"


def judge_estimate(question: Question[EstimateInput], output: EstimateOutput | None) -> Comparison:
    given, choices = question.input, question.profile.flat
    precision = precision_of(given, choices, question.precision)
    if clause := refusals.estimate_refusal(given, choices):
        return must_refuse(clause, output)
    if output is None:
        clause = "BW-PARAMS" if len(given.X) > 1 else "MS-INPUT"
        return refusals.excuse([given.X], None, precision) or must_answer(clause)
    arithmetic = Arithmetic.of(precision, question.tier)
    try:
        points = arithmetic.table(given.X, given.dtype)
        bounds, samples = Bounds.of(arithmetic, points), _samples(given, points)
        ks = ranks(len(samples[0]), given.quantile, choices, arithmetic)
        clause = "BW-ESTIMATE" if len(samples[0]) == len(points) else "BW-SAMPLE"
        found = compare_estimate(output.bandwidth, bounds, samples, ks, clause)
        if found.clause == clause and _has_other_k(output.bandwidth, bounds, samples, ks[0]):
            summary = "the estimate is that of another neighbour"
            return Comparison(ESTIMATES, "fail", "BW-K", summary, found.expected, found.got)
        return found
    except InconclusiveError as error:
        return Comparison(ESTIMATES, "inconclusive", summary=error.summary, where=error.where)


def compare_estimate(
    got: float, bounds: Bounds, samples: list[Points], ks: list[int], clause: str
) -> Comparison:
    possible = estimates(bounds, samples, ks)
    if matching := [one for one in possible if abs(got - one.value) <= one.error]:
        if all(abs(got - one.value) > WIDEST_PASS * one.value > 0 for one in matching):
            where = f"it is {matching[0].value:.3g}, within {matching[0].error:.2g}"
            raise InconclusiveError("rounding leaves too few digits of the estimate", where)
        return Comparison(ESTIMATES, "pass")
    only = len({one.value for one in possible}) == 1
    shown = {"bandwidth": possible[0].value} if only else None, {"bandwidth": got}
    where = f"bound {possible[0].error:.2g}" if only else "no subset of the rows gives it"
    lossy = estimates(bounds.with_identity(), samples, ks)
    if any(abs(got - one.value) <= one.error for one in lossy):
        summary = f"bandwidth differs; {BY_IDENTITY}"
        return Comparison(ESTIMATES, "fail", "MS-RANGE", summary, *shown, where)
    return Comparison(ESTIMATES, "fail", clause, "bandwidth differs", *shown, where)


def estimates(bounds: Bounds, samples: list[Points], ks: list[int]) -> list[Length]:
    """Each estimate that one of the samples may give."""
    return [_estimate(bounds, rows, k) for rows in samples for k in ks]


def _estimate(bounds: Bounds, rows: Points, k: int) -> Length:
    """BW-ESTIMATE. The k-th smallest of some values moves no more than the values do."""
    squared = geometry.kth_squared(rows, k)
    distances = np.sqrt(squared)
    value = float(distances.mean())
    if not value and np.bincount(geometry.distinct_rows(rows)[1]).min() >= k:
        # Equal rows differ by exactly 0, but the identity can leave a remainder.
        return Length(0.0, 0.0 if bounds.squares_are_exact(0) else math.sqrt(bounds.identity_loss))
    bounds.arithmetic.require_range(value, "the estimate")
    slack = bounds.square_error(squared, bounds.rows(rows[:1]).e)
    if bounds.squares_are_exact(squared.max()):
        slack = bounds.square_error(squared, 0.0, direct=True)
    errors = slack / np.maximum(distances, np.sqrt(slack))
    return Length(
        value, float(errors.mean()) + mean_roundoff(len(rows), bounds.arithmetic.u) * value
    )


def ranks(
    count: int, given: float | None, choices: FlatChoices, arithmetic: Arithmetic
) -> list[int]:
    """BW-K. The product is a float64 one by definition, so only float32 can doubt it."""
    quantile = choices.quantile if given is None else given
    products = [count * quantile]
    if arithmetic.precision == "float32":
        narrowed = np.float32(quantile)
        products += [count * float(narrowed), float(np.float32(count) * narrowed)]
    ks = [max(1, math.floor(product)) + (not choices.counts_itself) for product in products]
    if not choices.counts_itself and max(ks) > count:
        raise InconclusiveError("a row has too few others, which leaves the estimate open")
    return list(dict.fromkeys(ks))


def _samples(given: EstimateInput, points: Points) -> list[Points]:
    """BW-SAMPLE: each set of rows that may be drawn."""
    count, size = len(points), given.n_samples
    if size is None or size >= count:
        return [points]
    if given.stream:
        return [points[PortableStream(given.random_state or 0).subset(size, count)]]
    if math.comb(count, size) > MOST_SUBSETS:
        summary = "too many subsets could have been drawn to try them all"
        raise InconclusiveError(summary, f"{size} of {count} rows")
    return [points[list(subset)] for subset in combinations(range(count), size)]


def _has_other_k(got: float, bounds: Bounds, samples: list[Points], k: int) -> bool:
    count = len(samples[0])
    others = [other for other in (k - 1, k + 1) if 1 <= other <= count and len(samples) == 1]
    near = (_estimate(bounds.with_identity(False), samples[0], other) for other in others)
    return any(abs(got - one.value) <= one.error for one in near)
