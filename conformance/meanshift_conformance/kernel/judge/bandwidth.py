"""Judge a bandwidth rule."""

from collections.abc import Iterator

import numpy as np

from meanshift_reference import KernelMeanShift, RefusalError, select_bandwidth
from meanshift_reference.arrays import Points, as_points
from meanshift_reference.kernel.bandwidth import (
    COVERAGE_GRID,
    CROSS_VALIDATION_GRID,
    BandwidthRules,
    dips,
)
from meanshift_reference.kernel.frame import deviations, middle
from meanshift_reference.kernel.kernels import Gaussian

from ...formats.cases import Precision
from ...formats.verdicts import Comparison
from ...judging.operations import Question
from ..messages import SelectInput, SelectOutput
from ..undecided.expecting import Fit, held
from ..undecided.margins import LOOSEST, distances, rounding
from .comparing import compare_array, compare_refusal, own_clause, unless_in_doubt
from .operation import KernelOperation

BANDWIDTHS = "bandwidth rules"
SEARCHES = ("cross-validation", "self-coverage")  # the rules that take decisions


class SelectBandwidth(KernelOperation[SelectInput, SelectOutput]):
    name = "select_bandwidth"
    input_type = SelectInput
    output_type = SelectOutput
    area = BANDWIDTHS
    smoke_case = "kernel/example/br-scott"

    def compare(
        self, question: Question[SelectInput], output: SelectOutput
    ) -> Iterator[Comparison]:
        clause = own_clause(question, "BR-COLUMNS")
        expected, bound = question.expected["bandwidth"], question.tolerance["bandwidth"]
        yield compare_array(BANDWIDTHS, clause, "bandwidth", output.bandwidth, expected, bound)

    def judge_by_oracle(
        self, question: Question[SelectInput], output: SelectOutput | None
    ) -> Iterator[Comparison]:
        given, precision = question.input, question.precision
        try:
            points = as_points(held(question, given.X))
            KernelMeanShift(given.kernel, given.rule)
        except RefusalError as error:
            yield compare_refusal(not output, str(error), "BR-COLUMNS")
            return
        clause, doubts = f"BR-{given.rule.upper()}", []
        try:
            expected = select_bandwidth(points, given.rule, given.kernel)
        except RefusalError as error:
            found = compare_refusal(not output, str(error), clause)
        else:
            found = compare_refusal(True, None, clause)
            if output:
                relative = relative_bound(given.rule, points, precision)
                doubts = ["rounding can change the scales much"] * (relative > LOOSEST)
                bound, got = min(relative, LOOSEST) * expected, output.bandwidth
                found = compare_array(
                    BANDWIDTHS, clause, "bandwidth", got, expected.tolist(), bound
                )
        if found.is_broken and given.rule in SEARCHES:
            doubts += search_doubts(given.rule, points, precision)
        yield from unless_in_doubt(doubts, [found])


def relative_bound(rule: str, points: Points, precision: Precision) -> float:
    lost = _rounding(points, precision)
    if rule == "cross-validation":
        return 1e-4 + float(np.sqrt(lost))
    return lost * (16 if rule == "plug-in" else 1)


def search_doubts(rule: str, points: Points, precision: Precision) -> list[str]:
    """The decisions of a search that rounding could turn."""
    varying = points[:, np.ptp(points, axis=0) > 0]
    if varying.size == 0:
        return []
    if rule == "cross-validation":
        return _score_doubts(varying, _rounding(points, precision))
    return next(filter(None, (_coverage_doubts(varying, s, precision) for s in COVERAGE_GRID)), [])


def _rounding(points: Points, precision: Precision) -> float:
    """Of a value, in standard deviations."""
    varying = np.ptp(points, axis=0) > 0
    return rounding(points * varying, deviations(points), len(points), precision)


def _score_doubts(points: Points, lost: float) -> list[str]:
    rules = BandwidthRules("cross-validation", Gaussian())
    rows = (points - middle(points)) / deviations(points)
    grid = rules.silverman(rows) * CROSS_VALIDATION_GRID
    scores = np.array([rules.score(rows, sigma) for sigma in grid])
    # The score is a difference of two sums, so it can be small where its error is not.
    sizes = np.abs(scores) + CROSS_VALIDATION_GRID ** -rows.shape[1] / len(rows)
    slack = 8 * sizes * lost * (1 + 1 / grid)
    if (np.abs(np.diff(scores)) <= slack[1:] + slack[:-1]).any():
        return ["the score is nearly level"]
    lowest = sorted(dips(scores.tolist()), key=scores.__getitem__)[:2]
    if len(lowest) == 2 and np.ptp(scores[lowest]) <= slack[lowest].sum():
        return ["the score has two equal dips"]
    return []


def _coverage_doubts(points: Points, sigma: float, precision: Precision) -> list[str]:
    fit = Fit(KernelMeanShift(), points, sigma * np.ptp(points, axis=0), precision, points)
    centers = fit.frame.inward(np.array(fit.expected().output["centers"]))
    on_edge = np.abs(distances(fit.scaled, centers) - 1) <= 2 * fit.bound
    fit.margins.doubt(on_edge, "a row is one bandwidth from a centre")
    return fit.margins.doubts
