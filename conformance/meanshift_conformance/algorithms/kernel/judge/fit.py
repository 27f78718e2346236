"""Judge a fit, and a hierarchy of fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import structs

from meanshift_reference import RefusalError
from meanshift_reference.arrays import as_points

from ....formats.messages import Rows
from ....formats.verdicts import Comparison
from ....judging import comparing
from ....judging.comparing import CENTERS, ITERATIONS, LABELS, compare_array, compare_value
from ....judging.operations import Question
from ....judging.refusals import must_answer, must_refuse
from ....registry.profiles import legacy_name
from ..messages import HierarchyInput, HierarchyOutput, KernelFitInput, KernelFitOutput, Level
from ..rounding_aware.expecting import Expected, held
from ..rounding_aware.fit import expected_fit, expected_levels
from .bandwidth import BANDWIDTHS
from .comparing import compare_clustering, own_clause, unless_in_doubt
from .operation import KernelOperation


class KernelFit(KernelOperation[KernelFitInput, KernelFitOutput]):
    name = "kernel_mean_shift"
    input_type = KernelFitInput
    output_type = KernelFitOutput
    area = CENTERS
    main_clause = "KS-SUMMIT"

    def compare(
        self, question: Question[KernelFitInput], output: KernelFitOutput
    ) -> Iterator[Comparison]:
        comparing.check_shapes(question.input, output)
        yield from _compare_fit(question, Expected(question.expected, question.tolerance), output)
        yield comparing.compare_counts("KS-BASIN", output, output.counts)

    def judge_by_oracle(
        self, question: Question[KernelFitInput], output: KernelFitOutput | None
    ) -> Iterator[Comparison]:
        given = question.input
        if output:
            comparing.check_shapes(given, output)
            yield from _properties(output.centers, output.labels)
            yield comparing.compare_counts("KS-BASIN", output, output.counts)
        doubts: list[str] = []
        try:
            expected = expected_fit(question, doubts)
        except RefusalError as error:
            yield from unless_in_doubt(doubts, [must_refuse("KS-INPUT", output, error)])
            return
        refusal = [must_answer("KS-INPUT")]
        if output:
            yield from unless_in_doubt(expected.doubts, _compare_fit(question, expected, output))
        else:
            yield from unless_in_doubt(doubts, refusal)


def _compare_fit(
    question: Question[KernelFitInput], expected: Expected, output: KernelFitOutput
) -> Iterator[Comparison]:
    def compare(area: str, usual: str, name: str, got: Any) -> Comparison:
        wanted, bound = expected.output[name], expected.tolerance[name]
        return compare_array(area, own_clause(question, usual), name, got, wanted, bound)

    if "bandwidth" in expected.output:
        used = output.bandwidth
        used = [used] * len(question.input.X[0]) if isinstance(used, float) else used
        yield compare(BANDWIDTHS, "KS-BANDWIDTH", "bandwidth", used)
    by = "KS-NEAREST" if question.input.labeling == "nearest" else "KS-BASIN"
    labelled = {"labels": (question.blame(by, "KS-SADDLE", "KS-MERGE", "KS-SNAP"), output.labels)}
    if question.input.predict is not None and output.predicted is not None:
        labelled["predicted"] = question.blame("KS-PREDICT", "KS-FAR"), output.predicted
    usual = "KS-SNAP" if legacy_name("kernel", question.profile) == "accord" else "KS-SUMMIT"
    found = list(
        compare_clustering(expected, own_clause(question, usual), output.centers, labelled)
    )
    yield from found
    if any(one.is_broken for one in found):
        return
    stops = []
    if "n_iter" in expected.output:
        clause, n_iter = own_clause(question, "KS-STOP"), expected.output["n_iter"]
        stops.append(compare_value(ITERATIONS, clause, "n_iter", output.n_iter, n_iter))
    if "end_points" in expected.output:
        stops.append(compare(ITERATIONS, "KS-STOP", "end_points", output.end_points))
    unclear = [] if expected.clear_stops else ["a move is as long as the tolerance"]
    yield from unless_in_doubt(unclear, stops)


def _properties(centers: Rows, labels: list[int]) -> Iterator[Comparison]:
    """What holds of every answer, whichever way its decisions went."""
    if not all(0 <= label < len(centers) for label in labels):
        yield Comparison(LABELS, "fail", "KS-BASIN", "a label names no centre", got=labels)
    if not np.isfinite(centers).all():
        yield Comparison(CENTERS, "fail", "KS-MOVE", "a centre is not finite", got=centers)


class ModeHierarchy(KernelOperation[HierarchyInput, HierarchyOutput]):
    name = "mode_hierarchy"
    input_type = HierarchyInput
    output_type = HierarchyOutput
    area = CENTERS
    main_clause = "KS-HIERARCHY"

    def compare(
        self, question: Question[HierarchyInput], output: HierarchyOutput
    ) -> Iterator[Comparison]:
        _check_levels(question.input, output)
        for number, level in enumerate(output.levels):
            expected = Expected(question.expected["levels"][number], question.tolerance)
            yield from _compare_level(expected, own_clause(question, "KS-HIERARCHY"), number, level)

    def judge_by_oracle(
        self, question: Question[HierarchyInput], output: HierarchyOutput | None
    ) -> Iterator[Comparison]:
        try:
            levels = list(expected_levels(question, as_points(held(question, question.input.X))))
        except RefusalError as error:
            yield must_refuse("KS-HIERARCHY", output, error)
            return
        if output is None:
            yield must_answer("KS-HIERARCHY")
            return
        _check_levels(question.input, output)
        for number, (expected, level) in enumerate(zip(levels, output.levels, strict=True)):
            yield from _properties(level.centers, level.labels)
            found = _compare_level(expected, "KS-HIERARCHY", number, level)
            yield from unless_in_doubt(expected.doubts, found)


def _check_levels(given: HierarchyInput, output: HierarchyOutput) -> None:
    comparing.check_length("levels", output.levels, len(given.bandwidths))
    for level in output.levels:
        comparing.check_length("labels", level.labels, len(given.X))
        for center in level.centers:
            comparing.check_length("a row of centers", center, len(given.X[0]))


def _compare_level(
    expected: Expected, clause: str, number: int, level: Level
) -> Iterator[Comparison]:
    labelled = {"labels": (clause, level.labels)}
    for found in compare_clustering(expected, clause, level.centers, labelled):
        where = f"level {number}: {found.where}".rstrip(": ")
        yield structs.replace(found, where=where) if found.is_broken else found
