"""Judge the operations on images.

A fixture's `expect.output` and `expect.tolerance[precision]` carry these keys. A bound is absolute,
and is a number or anything that broadcasts against its output. Outputs with no bound are exact.

    operation      output                                 tolerance
    back_project   probability                            probability
    track_window   window, n_iter                         (an empty object)
    camshift       window, center, size, angle            size, angle
    track_target   boxes, similarities, lost, n_iter      boxes, similarities
    filter_image   image                                  image
    segment_image  labels, colors                         colors

A bound that is left out is 0, as suits 8-bit results.
Leave out `angle` where the mass has no longest direction; it is compared modulo 180. Leave out a
precision at which the case is not decided, and the answer goes to `judge_within_rounding`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from ...exact_shared.admitting import LeftOpen, Refusal, Undecided
from ...formats.verdicts import Comparison, Verdict
from ...judging import comparing
from ...judging.comparing import ITERATIONS, compare_value
from ...judging.operations import Operation, Question
from ...judging.refusals import ERRORS, must_answer, must_refuse
from . import messages as m
from .exact.base import ImageSetting, ImageSolution
from .exact.expecting import SOLVERS

Input = TypeVar("Input", bound=m.ImageInput)
Output = TypeVar("Output", bound=m.ImageOutput)

WINDOWS = "windows"
BOXES = "rotated boxes"
TARGETS = "targets"
REGIONS = "regions"


class ImageOperation(Operation[Input, Output]):
    algorithm = "vision"
    prefix = "TR"

    def __init__(self) -> None:
        self.determinism_clause = f"{self.prefix}-DETERMINISM"

    def judge_within_rounding(
        self, question: Question[Input], output: Output | None
    ) -> Iterator[Comparison]:
        setting = ImageSetting(question.profile.vision, question.precision, answer=output)
        try:
            right = SOLVERS[self.name](question.input, setting)
        except Refusal as refusal:
            clause = self.prefix + ("-PARAMS" if refusal.kind == "invalid_parameter" else "-INPUT")
            yield must_refuse(clause, output, refusal.kind)
            return
        except LeftOpen:
            verdict: Verdict = "pass" if output is None else "inconclusive"
            yield Comparison(ERRORS, verdict, summary="the profile leaves this input open")
            return
        except Undecided as step:
            right, setting.doubts = ImageSolution({}, {}), [str(step)]
        if output is None:
            yield must_answer(f"{self.prefix}-PARAMS")
            return
        if right.output:
            fixture = replace(question, expected=right.output, tolerance=right.tolerance)
            yield from self.compare(fixture, output)
        for doubt in setting.doubts[:1]:
            yield Comparison(self.area, "inconclusive", summary=f"rounding decides {doubt}")


def _compare(
    area: str, clause: str, name: str, question: Question[Any], got: Any, *axes: str
) -> Comparison:
    expected, bound = question.expected[name], question.tolerance.get(name, 0)
    return comparing.compare_array(area, clause, name, got, expected, bound, *axes)


class BackProject(ImageOperation[m.ProjectInput, m.ProjectOutput]):
    name = "back_project"
    input_type, output_type = m.ProjectInput, m.ProjectOutput
    area = "back-projections"
    main_clause = "TR-PROJECT"

    def compare(
        self, question: Question[m.ProjectInput], output: m.ProjectOutput
    ) -> Iterator[Comparison]:
        clause, got = question.clauses[0], output.probability
        yield _compare(self.area, clause, "probability", question, got)


class TrackWindow(ImageOperation[m.WindowInput, m.WindowOutput]):
    name = "track_window"
    input_type, output_type = m.WindowInput, m.WindowOutput
    area = WINDOWS
    main_clause = "TR-SHIFT"

    def compare(
        self, question: Question[m.WindowInput], output: m.WindowOutput
    ) -> Iterator[Comparison]:
        yield (found := _compare(WINDOWS, question.clauses[0], "window", question, output.window))
        if not found.is_broken:
            clause = question.blame("TR-COUNT", "TR-STOP", "TR-EMPTY", "TR-CLAMP", "TR-PARAMS")
            expected = question.expected["n_iter"]
            yield compare_value(ITERATIONS, clause, "n_iter", output.n_iter, expected)


class CamShift(ImageOperation[m.WindowInput, m.CamShiftOutput]):
    name = "camshift"
    input_type, output_type = m.WindowInput, m.CamShiftOutput
    area = BOXES
    main_clause = "TR-AXES"

    def compare(
        self, question: Question[m.WindowInput], output: m.CamShiftOutput
    ) -> Iterator[Comparison]:
        swapped = replace(question, expected={"size": question.expected["size"][::-1]})
        in_other_order = _compare(BOXES, "", "size", swapped, output.size).verdict == "pass"
        clause = (
            "TR-BOX" if in_other_order else question.first_clause("TR-AXES", "TR-BOX", "TR-RESIZE")
        )
        yield (size := _compare(BOXES, clause, "size", question, output.size))
        # Right axes put the fault in a later step.
        innocent = ["TR-BOX"] if size.is_broken else ["TR-BOX", "TR-AXES"]
        clause = question.first_clause("TR-RESIZE", *innocent)
        yield (window := _compare(WINDOWS, clause, "window", question, output.window))
        if not window.is_broken:
            clause = question.blame("TR-BOX", "TR-GROW")
            yield _compare(BOXES, clause, "center", question, output.center)
        if "angle" in question.expected:
            yield _compare_angle(question, output.angle)


def _compare_angle(question: Question[m.WindowInput], got: float | None) -> Comparison:
    expected, bound = question.expected["angle"], question.tolerance.get("angle", 0)
    if got is not None and 0 <= got <= 180 and 180 - abs(got - expected) <= bound:
        return Comparison(BOXES, "pass")
    return compare_value(BOXES, question.blame("TR-BOX", "TR-AXES"), "angle", got, expected, bound)


class TrackTarget(ImageOperation[m.TargetInput, m.TargetOutput]):
    name = "track_target"
    input_type, output_type = m.TargetInput, m.TargetOutput
    area = TARGETS
    main_clause = "TR-STEP"

    def compare(
        self, question: Question[m.TargetInput], output: m.TargetOutput
    ) -> Iterator[Comparison]:
        weighing = "TR-ELLIPSE", "TR-HISTOGRAM", "TR-MODEL", "TR-SCALE"
        for area, name, clause in (
            (TARGETS, "boxes", question.clauses[0]),
            (TARGETS, "similarities", question.blame("TR-SIMILARITY", *weighing)),
            (TARGETS, "lost", "TR-LOST"),
            (ITERATIONS, "n_iter", question.blame("TR-CLIMB", "TR-SCALE")),
        ):
            found = _compare(area, clause, name, question, getattr(output, name), "entry")
            yield found
            if found.is_broken:  # the rest follows from it
                return


class FilterImage(ImageOperation[m.FilterInput, m.FilterOutput]):
    name, prefix = "filter_image", "IM"
    input_type, output_type = m.FilterInput, m.FilterOutput
    area = "filtered images"
    main_clause = "IM-MOVE"

    def compare(
        self, question: Question[m.FilterInput], output: m.FilterOutput
    ) -> Iterator[Comparison]:
        yield _compare(self.area, question.clauses[0], "image", question, output.image)


class SegmentImage(ImageOperation[m.SegmentInput, m.SegmentOutput]):
    name, prefix = "segment_image", "IM"
    input_type, output_type = m.SegmentInput, m.SegmentOutput
    area = REGIONS
    main_clause = "IM-GROUP"

    def compare(
        self, question: Question[m.SegmentInput], output: m.SegmentOutput
    ) -> Iterator[Comparison]:
        clause = question.first_clause("IM-GROUP", "IM-LABELS", "IM-COLORS")
        labels = _compare(REGIONS, clause, "labels", question, output.labels)
        if labels.is_broken:
            ours, theirs = np.ravel(question.expected["labels"]), np.ravel(output.labels)
            if len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs)):
                summary = "the right regions, numbered otherwise"
                labels = msgspec.structs.replace(labels, clause="IM-LABELS", summary=summary)
        yield labels
        if not labels.is_broken:
            clause = question.first_clause("IM-COLORS", "IM-GROUP", "IM-MERGE", "IM-LABELS")
            yield _compare(REGIONS, clause, "colors", question, output.colors, "region")


OPERATIONS = BackProject(), TrackWindow(), CamShift(), TrackTarget(), FilterImage(), SegmentImage()
