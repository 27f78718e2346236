"""Judge mean shift and its bandwidth estimate against a fixture's expected values."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from ...formats.cases import Json
from ...formats.messages import Rows
from ...formats.verdicts import Comparison
from ...judging import comparing
from ...judging.comparing import CENTERS, ITERATIONS, compare_value
from ...judging.operations import Operation, Question
from ...judging.rounding import WIDEST_PASS
from ...judging.sampling import greatest_surprise
from .messages import ESTIMATES, EstimateInput, EstimateOutput, MeanShiftInput, MeanShiftOutput

ARITHMETIC = ("MS-RANGE", "MS-TYPES")
# A case about one of these says nothing about why its centres came out wrong.
AFTER_CENTERS = ("MS-LABEL", "MS-NOISE", "MS-COUNTS", "MS-PREDICT", "MS-ITERATIONS", "MS-SAVE")


class FlatFit(Operation[MeanShiftInput, MeanShiftOutput]):
    name = "mean_shift"
    algorithm = "flat"
    input_type = MeanShiftInput
    output_type = MeanShiftOutput
    area = CENTERS
    determinism_clause = "MS-DETERMINISM"
    main_clause = "MS-MOVE"

    def compare(
        self, question: Question[MeanShiftInput], output: MeanShiftOutput
    ) -> Iterator[Comparison]:
        given, expected = question.input, question.expected
        comparing.check_shapes(given, output)
        if given.bandwidth is None:
            clause, bound = question.blame("MS-AUTO", *ARITHMETIC), question.tolerance["bandwidth"]
            yield compare_value(
                ESTIMATES, clause, "bandwidth", output.bandwidth, expected["bandwidth"], bound
            )
        bounds = question.tolerance.get("centers", 0)
        numbers = comparing.match_centers(output.centers, expected["centers"], bounds)
        if numbers is None:
            clause = _cause_of_centers(question)
            yield comparing.different_centers(clause, output.centers, expected["centers"], bounds)
            return
        ranked = numbers == sorted(numbers) or question.profile.flat.numbering == "any"
        gap = np.abs(np.array(expected["centers"])[numbers] - output.centers).max(initial=0)
        if gap > WIDEST_PASS * (given.bandwidth or expected["bandwidth"]):
            summary = f"{question.precision} has too few digits to tell these from wrong centres"
            yield Comparison(CENTERS, "inconclusive", summary=summary)
        yield comparing.compare_order("MS-RANK", output.centers, expected["centers"], ranked)
        labels = _compare_labels(question, "labels", given.X, output.labels, numbers)
        yield labels
        if given.predict is not None and output.predicted is not None:
            yield _compare_labels(question, "predicted", given.predict, output.predicted, numbers)
        if labels.verdict == "pass":
            yield comparing.compare_counts("MS-COUNTS", output, output.counts)
        clause = question.blame("MS-ITERATIONS", "MS-STOP", "MS-TOL", "MS-LIMIT", *ARITHMETIC)
        yield compare_value(ITERATIONS, clause, "n_iter", output.n_iter, expected["n_iter"])

    def judge_within_rounding(
        self, question: Question[MeanShiftInput], output: MeanShiftOutput | None
    ) -> list[Comparison]:
        from .rounding_aware import judge_fit  # it loads SciPy, which most runs never need

        # The judge lays a centre that it cannot account for to the move. A case may know better.
        return [
            replace(found, clause=_cause_of_centers(question))
            if found.clause == "MS-MOVE"
            else found
            for found in judge_fit(question, output)
        ]

    def is_quick_in_sklearn(self, given: MeanShiftInput, expected: Json) -> bool:
        # Its time goes with the moves made, and far from the origin a seed may never settle.
        is_far = any(abs(x) > 1e9 for row in given.X[:1] for x in row)
        moves = 15 if is_far else expected.get("n_iter", 1)
        return bool(len(given.seeds or given.X) * moves <= 40)


def _cause_of_centers(question: Question[MeanShiftInput]) -> str:
    return question.first_clause("MS-MOVE", *AFTER_CENTERS)


def _compare_labels(
    question: Question[MeanShiftInput], name: str, rows: Rows, got: list[int], numbers: list[int]
) -> Comparison:
    expected, ours = question.expected[name], comparing.renumbered(got, numbers)
    wrong = [row for row in range(len(rows)) if ours[row] != expected[row]]
    given, choices = question.input, question.profile.flat
    from_rows = given.from_rows(choices.seeds)
    by_distance = name == "predicted" or choices.labels == "nearest" or not from_rows
    is_free = numbers != sorted(numbers) or "any" in (choices.numbering, choices.label_ties)
    if is_free and by_distance:
        # Under another numbering a tie rightly goes another way: that breaks only the ranking.
        centers = question.expected["centers"]
        wrong = [r for r in wrong if not _is_tie(rows[r], centers, ours[r], expected[r])]
    about_noise = any(-1 in (ours[row], expected[row]) for row in wrong)
    usual = "MS-PREDICT" if name == "predicted" else "MS-NOISE" if about_noise else "MS-LABEL"
    return comparing.compare_labels(question.blame(usual, *ARITHMETIC), name, got, expected, wrong)


def _is_tie(row: list[float], centers: Rows, one: int, other: int) -> bool:
    if not (0 <= one < len(centers) and 0 <= other < len(centers)):
        return False
    first, second = (
        sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(centers[at], row, strict=True))
        for at in (one, other)
    )
    return first == second


class Estimate(Operation[EstimateInput, EstimateOutput]):
    name = "estimate_bandwidth"
    algorithm = "flat"
    input_type = EstimateInput
    output_type = EstimateOutput
    area = ESTIMATES
    determinism_clause = "MS-DETERMINISM"
    main_clause = "BW-ESTIMATE"

    def compare(
        self, question: Question[EstimateInput], output: EstimateOutput
    ) -> Iterator[Comparison]:
        expected = _nearest_allowed(question, output)
        clause, bound = question.clauses[0], question.tolerance["bandwidth"]
        yield compare_value(ESTIMATES, clause, "bandwidth", output.bandwidth, expected, bound)

    def compare_sample(
        self, question: Question[EstimateInput], outputs: Sequence[EstimateOutput]
    ) -> Iterator[Comparison]:
        found = [one for output in outputs for one in self.compare(question, output)]
        if wrong := [comparison for comparison in found if comparison.is_broken]:
            yield wrong[0]
        elif len({_nearest_allowed(question, output) for output in outputs}) == 1:
            summary = "every random_state draws the same rows"
            yield Comparison(ESTIMATES, "fail", "BW-SAMPLE", summary, got=outputs[0].bandwidth)
        else:
            yield _compare_frequencies(question, outputs)

    def judge_within_rounding(
        self, question: Question[EstimateInput], output: EstimateOutput | None
    ) -> list[Comparison]:
        from .rounding_aware import judge_estimate

        return [judge_estimate(question, output)]

    def is_quick_in_sklearn(self, given: EstimateInput, expected: Json) -> bool:
        return len(given.X) <= 500 and given.stream is None


def _nearest_allowed(question: Question[EstimateInput], output: EstimateOutput) -> float:
    allowed = question.expected.get("bandwidth_one_of") or [question.expected["bandwidth"]]
    return float(min(allowed, key=lambda value: abs(value - output.bandwidth)))


def _compare_frequencies(
    question: Question[EstimateInput], outputs: Sequence[EstimateOutput]
) -> Comparison:
    """Where the estimate tells every subset apart, each value must be as likely as any other."""
    given, allowed = question.input, question.expected["bandwidth_one_of"]
    subsets = math.comb(len(given.X), given.n_samples or 0)
    if len(allowed) != subsets or np.diff(allowed).min() <= 2 * question.tolerance["bandwidth"]:
        return Comparison(ESTIMATES, "pass")
    times = Counter(_nearest_allowed(question, output) for output in outputs)
    odd = greatest_surprise([times[value] for value in allowed], [1 / subsets] * subsets)
    if odd is None:
        return Comparison(ESTIMATES, "pass")
    return Comparison(
        ESTIMATES,
        "fail",
        "BW-SAMPLE",
        "some subsets are drawn more often than others",
        f"about {odd.probability * len(outputs):.0f} of {len(outputs)} runs",
        f"{odd.times} runs",
        f"the estimates {allowed[odd.first : odd.last + 1]}",
    )


OPERATIONS = (FlatFit(), Estimate())
