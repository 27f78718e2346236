"""Judge the operations on images.

A fixture's `expect.output` and `expect.tolerance[precision]` carry these keys. A bound is absolute,
and is a number or anything that broadcasts against its output. Outputs with no bound are exact.

    operation      output                                 tolerance            smoke case
    back_project   probability                            probability          tr-project
    track_window   window, n_iter                         (an empty object)    tr-shift
    camshift       window, center, size, angle            size, angle          tr-axes
    track_target   boxes, similarities, lost, n_iter      boxes, similarities  tr-step
    filter_image   image                                  image                im-move
    segment_image  labels, colors                         colors               im-group

The smoke case's id starts `vision/example/`. A bound that is left out is 0, as suits 8-bit results.
Leave out `angle` where the mass has no longest direction; it is compared modulo 180. Leave out a
precision at which the case is not decided, and the answer goes to `judge_undecided`.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from meanshift_reference import RefusalError

from ..formats.verdicts import Comparison
from ..judging.answers import ERRORS
from ..judging.comparing import ITERATIONS, compare_value
from ..judging.operations import MalformedAnswerError, Operation, Question
from . import messages as m
from .undecided import images, projection, target, windows
from .undecided.base import UndecidedError, Worked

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

    @abstractmethod
    def work(self, question: Question[Input], output: Output | None) -> Worked:
        """What a fixture of this input would expect. Raises what the oracle would."""

    def judge_undecided(
        self, question: Question[Input], output: Output | None
    ) -> Iterator[Comparison]:
        try:
            worked = self.work(question, output)
        except RefusalError as error:
            yield self._judge_invalid(question, output, error)
            return
        except UndecidedError as step:
            worked = Worked({}, doubt=str(step))
        if output is None:
            summary, clause = "it refuses a valid input", f"{self.prefix}-PARAMS"
            yield Comparison(ERRORS, "fail", clause, summary, "an answer")
            return
        if worked.expected:
            fixture = replace(question, expected=worked.expected, tolerance=worked.tolerance)
            yield from self.compare(fixture, output)
        if worked.doubt:
            yield Comparison(self.area, "inconclusive", summary=f"rounding decides {worked.doubt}")

    def _judge_invalid(
        self, question: Question[Input], output: Output | None, error: RefusalError
    ) -> Comparison:
        if output is None:
            return Comparison(ERRORS, "pass")
        if question.profile == "opencv" and _is_left_open(question.input, error):
            return Comparison(ERRORS, "inconclusive", summary="the profile leaves this input open")
        clause = self.prefix + ("-PARAMS" if error.code == "invalid_parameter" else "-INPUT")
        summary = "it answers where it must refuse"
        return Comparison(ERRORS, "fail", clause, summary, f"a refusal: {error}")


def _is_left_open(given: m.ImageInput, error: RefusalError) -> bool:
    """An empty image, a negative probability, or a number that is not finite."""
    negative = any(value < 0 for row in getattr(given, "probability", []) for value in row)
    non_finite = b"null" in msgspec.json.encode(given)  # defaults are omitted
    return error.code == "empty_input" or negative or non_finite


def compare_array(
    area: str, clause: str, name: str, question: Question[Any], got: Any, *axes: str
) -> Comparison:
    """One output, within its bound. `axes` name its dimensions, to say where it first differs."""
    expected = question.expected[name]
    if got is None:
        return Comparison(area, "unsupported", summary=f"no `{name}` in the answer")
    ours = np.asarray(expected, float)
    try:
        theirs = np.asarray(got, float)
    except ValueError:
        raise MalformedAnswerError(f"the rows of `{name}` differ in length") from None
    if theirs.shape != ours.shape:
        raise MalformedAnswerError(f"`{name}` has the shape {theirs.shape}, not {ours.shape}")
    bounds = np.broadcast_to(question.tolerance.get(name, 0) if ours.size else 0, ours.shape)
    wrong = np.argwhere(~(np.abs(theirs - ours) <= bounds))
    if len(wrong) == 0:
        return Comparison(area, "pass")
    at = tuple(wrong[0])
    place = ", ".join(f"{axis} {index}" for axis, index in zip(axes, at, strict=False))
    where = f"{place}: " * bool(place) + f"{theirs[at]:.15g}, not {ours[at]:.15g}"
    where += f", bound {bounds[at]:.2g}" if bounds[at] else ""
    summary = f"`{name}` differs"
    return Comparison(area, "fail", clause, summary, {name: expected}, {name: got}, where)


def first_clause(question: Question[Any], usual: str, *innocent: str) -> str:
    """The case's first clause that could cause this failure."""
    return next((clause for clause in question.clauses if clause not in innocent), usual)


class BackProject(ImageOperation[m.ProjectInput, m.ProjectOutput]):
    name = "back_project"
    input_type, output_type = m.ProjectInput, m.ProjectOutput
    area = "back-projections"
    smoke_case = "vision/example/tr-project"

    def work(self, question: Question[m.ProjectInput], output: object) -> Worked:
        return projection.work(question)

    def compare(
        self, question: Question[m.ProjectInput], output: m.ProjectOutput
    ) -> Iterator[Comparison]:
        clause, got = question.clauses[0], output.probability
        yield compare_array(self.area, clause, "probability", question, got, "row", "column")


class TrackWindow(ImageOperation[m.WindowInput, m.WindowOutput]):
    name = "track_window"
    input_type, output_type = m.WindowInput, m.WindowOutput
    area = WINDOWS
    smoke_case = "vision/example/tr-shift"

    def work(self, question: Question[m.WindowInput], output: object) -> Worked:
        return Worked(windows.Exact(question).track()._asdict())

    def compare(
        self, question: Question[m.WindowInput], output: m.WindowOutput
    ) -> Iterator[Comparison]:
        yield (
            found := compare_array(WINDOWS, question.clauses[0], "window", question, output.window)
        )
        if not found.is_broken:
            clause = question.blame("TR-COUNT", "TR-STOP", "TR-EMPTY", "TR-CLAMP", "TR-PARAMS")
            expected = question.expected["n_iter"]
            yield compare_value(ITERATIONS, clause, "n_iter", output.n_iter, expected)


class CamShift(ImageOperation[m.WindowInput, m.CamShiftOutput]):
    name = "camshift"
    input_type, output_type = m.WindowInput, m.CamShiftOutput
    area = BOXES
    smoke_case = "vision/example/tr-axes"

    def work(self, question: Question[m.WindowInput], output: m.CamShiftOutput | None) -> Worked:
        return windows.Exact(question).camshift(output.window if output else None)

    def compare(
        self, question: Question[m.WindowInput], output: m.CamShiftOutput
    ) -> Iterator[Comparison]:
        swapped = replace(question, expected={"size": question.expected["size"][::-1]})
        in_other_order = compare_array(BOXES, "", "size", swapped, output.size).verdict == "pass"
        clause = (
            "TR-BOX" if in_other_order else first_clause(question, "TR-AXES", "TR-BOX", "TR-RESIZE")
        )
        yield (size := compare_array(BOXES, clause, "size", question, output.size))
        # Right axes put the fault in a later step.
        clause = first_clause(question, "TR-RESIZE", "TR-BOX", *["TR-AXES"] * (not size.is_broken))
        yield (window := compare_array(WINDOWS, clause, "window", question, output.window))
        if not window.is_broken:
            clause = question.blame("TR-BOX", "TR-GROW")
            yield compare_array(BOXES, clause, "center", question, output.center)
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
    smoke_case = "vision/example/tr-step"

    def work(self, question: Question[m.TargetInput], output: object) -> Worked:
        return target.work(question)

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
            found = compare_array(area, clause, name, question, getattr(output, name), "entry")
            yield found
            if found.is_broken:  # the rest follows from it
                return


class FilterImage(ImageOperation[m.FilterInput, m.FilterOutput]):
    name, prefix = "filter_image", "IM"
    input_type, output_type = m.FilterInput, m.FilterOutput
    area = "filtered images"
    smoke_case = "vision/example/im-move"

    def work(self, question: Question[m.FilterInput], output: object) -> Worked:
        return images.work_filter(question)

    def compare(
        self, question: Question[m.FilterInput], output: m.FilterOutput
    ) -> Iterator[Comparison]:
        axes = "row", "column", "channel"
        yield compare_array(self.area, question.clauses[0], "image", question, output.image, *axes)


class SegmentImage(ImageOperation[m.SegmentInput, m.SegmentOutput]):
    name, prefix = "segment_image", "IM"
    input_type, output_type = m.SegmentInput, m.SegmentOutput
    area = REGIONS
    smoke_case = "vision/example/im-group"

    def work(self, question: Question[m.SegmentInput], output: object) -> Worked:
        return images.work_segment(question)

    def compare(
        self, question: Question[m.SegmentInput], output: m.SegmentOutput
    ) -> Iterator[Comparison]:
        clause = first_clause(question, "IM-GROUP", "IM-LABELS", "IM-COLORS")
        labels = compare_array(REGIONS, clause, "labels", question, output.labels, "row", "column")
        if labels.is_broken:
            ours, theirs = np.ravel(question.expected["labels"]), np.ravel(output.labels)
            if len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs)):
                summary = "the right regions, numbered otherwise"
                labels = msgspec.structs.replace(labels, clause="IM-LABELS", summary=summary)
        yield labels
        if not labels.is_broken:
            clause = first_clause(question, "IM-COLORS", "IM-GROUP", "IM-MERGE", "IM-LABELS")
            yield compare_array(REGIONS, clause, "colors", question, output.colors, "region")


OPERATIONS = BackProject(), TrackWindow(), CamShift(), TrackTarget(), FilterImage(), SegmentImage()
