"""Judge a fit, and a hierarchy of fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import structs

from ....formats.messages import Rows
from ....formats.verdicts import Comparison
from ....judging import comparing
from ....judging.comparing import CENTERS, ITERATIONS, LABELS, compare_array, compare_value
from ....judging.operations import Question
from ..exact.modes import NOISE
from ..exact.solve import Solution
from ..messages import HierarchyInput, HierarchyOutput, KernelFitInput, KernelFitOutput, Level
from .bandwidth import BANDWIDTHS
from .comparing import compare_clustering, own_clause, unless_in_doubt
from .operation import KernelOperation


class KernelFit(KernelOperation[KernelFitInput, KernelFitOutput]):
    name = "kernel_mean_shift"
    input_type = KernelFitInput
    output_type = KernelFitOutput
    area = CENTERS
    main_clause = "KS-SUMMIT"

    def properties(
        self, question: Question[KernelFitInput], output: KernelFitOutput
    ) -> Iterator[Comparison]:
        comparing.check_shapes(question.input, output)
        if not question.expected:  # a fixture's own comparisons say more
            least = NOISE if question.profile.kernel.lone_row == "noise" else 0
            yield from _properties(output.centers, output.labels, least)

    def against(
        self,
        question: Question[KernelFitInput],
        right: Solution,
        output: KernelFitOutput,
        doubts: list[str],
    ) -> Iterator[Comparison]:
        yield from unless_in_doubt(doubts, _compare_fit(question, right, output))
        yield comparing.compare_counts("KS-BASIN", output, output.counts)


def _compare_fit(
    question: Question[KernelFitInput], expected: Solution, output: KernelFitOutput
) -> Iterator[Comparison]:
    def compare(area: str, usual: str, name: str, got: Any) -> Comparison:
        wanted, bound = expected.output[name], expected.tolerance[name]
        return compare_array(area, own_clause(question, usual), name, got, wanted, bound)

    if "bandwidth" in expected.output:
        used = output.bandwidth
        used = [used] * len(question.input.X[0]) if isinstance(used, float) else used
        yield compare(BANDWIDTHS, "KS-BANDWIDTH", "bandwidth", used)
    choices = question.profile.kernel
    by = "KS-NEAREST" if (question.input.labeling or choices.labels) == "nearest" else "KS-BASIN"
    labelled = {"labels": (question.blame(by, "KS-SADDLE", "KS-MERGE", "KS-SNAP"), output.labels)}
    if question.input.predict is not None and output.predicted is not None:
        labelled["predicted"] = question.blame("KS-PREDICT", "KS-FAR"), output.predicted
    clause = own_clause(
        question, "KS-SNAP" if choices.merging in ("snap", "shortcut") else "KS-SUMMIT"
    )
    found = list(
        compare_clustering(expected, clause, output.centers, labelled, choices.numbering == "any")
    )
    yield from found
    if any(one.is_broken for one in found):
        return
    if "n_iter" in expected.output:
        clause, n_iter = own_clause(question, "KS-STOP"), expected.output["n_iter"]
        yield compare_value(ITERATIONS, clause, "n_iter", output.n_iter, n_iter)
    if "end_points" in expected.output:
        yield compare(ITERATIONS, "KS-STOP", "end_points", output.end_points)


def _properties(centers: Rows, labels: list[int], least: int = 0) -> Iterator[Comparison]:
    if not all(least <= label < len(centers) for label in labels):
        yield Comparison(LABELS, "fail", "KS-BASIN", "a label names no centre", got=labels)
    if not np.isfinite(centers).all():
        yield Comparison(CENTERS, "fail", "KS-MOVE", "a centre is not finite", got=centers)


class ModeHierarchy(KernelOperation[HierarchyInput, HierarchyOutput]):
    name = "mode_hierarchy"
    input_type = HierarchyInput
    output_type = HierarchyOutput
    area = CENTERS
    main_clause = "KS-HIERARCHY"

    def clause_of_refusal(self, question: Question[HierarchyInput]) -> str:
        return "KS-HIERARCHY"

    def properties(
        self, question: Question[HierarchyInput], output: HierarchyOutput
    ) -> Iterator[Comparison]:
        _check_levels(question.input, output)
        for level in () if question.expected else output.levels:
            yield from _properties(level.centers, level.labels, NOISE)

    def against(
        self,
        question: Question[HierarchyInput],
        right: Solution,
        output: HierarchyOutput,
        doubts: list[str],
    ) -> Iterator[Comparison]:
        levels = right.levels or [
            (Solution(one, right.tolerance), []) for one in right.output["levels"]
        ]
        clause = own_clause(question, "KS-HIERARCHY")
        for number, ((own, own_doubts), level) in enumerate(
            zip(levels, output.levels, strict=True)
        ):
            yield from unless_in_doubt(own_doubts, _compare_level(own, clause, number, level))


def _check_levels(given: HierarchyInput, output: HierarchyOutput) -> None:
    comparing.check_length("levels", output.levels, len(given.bandwidths))
    for level in output.levels:
        comparing.check_length("labels", level.labels, len(given.X))
        for center in level.centers:
            comparing.check_length("a row of centers", center, len(given.X[0]))


def _compare_level(
    expected: Solution, clause: str, number: int, level: Level
) -> Iterator[Comparison]:
    labelled = {"labels": (clause, level.labels)}
    for found in compare_clustering(expected, clause, level.centers, labelled):
        where = f"level {number}: {found.where}".rstrip(": ")
        yield structs.replace(found, where=where) if found.is_broken else found
