"""An input's right answer under any choices, with its tolerances."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from meanshift_reference.choices.vision import VisionChoices

from ....exact_shared.admitting import Refusal, Undecided
from ....formats.cases import Case, Expectation, Json, Precision, Tier
from ..messages import INPUTS
from . import filtering, projection, segmenting, target, windows
from .base import ImageSetting, ImageSolution

SOLVERS: dict[str, Callable[[Any, ImageSetting], ImageSolution]] = {
    "back_project": projection.back_project,
    "track_window": windows.track_window,
    "camshift": windows.camshift,
    "track_target": target.track_target,
    "filter_image": filtering.filter_image,
    "segment_image": segmenting.segment_image,
}


def expect(case: Case, choices: VisionChoices) -> Expectation | None:
    given = msgspec.convert(case.input, INPUTS[case.operation], strict=False)
    try:
        return expectation(case.operation, given, choices)[0]
    except Undecided:
        return None


def expectation(operation: str, given: Any, choices: VisionChoices) -> tuple[Expectation, Tier]:
    """Raises `Undecided` unless it is decided in float64."""
    solve, setting = SOLVERS[operation], ImageSetting(choices)
    try:
        right = solve(given, setting)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind), "core"
    tolerance: dict[Precision, Json] = {"float64": right.tolerance}
    with suppress(Undecided):
        narrow = solve(given, ImageSetting(choices, "float32"))
        if narrow.output == right.output:
            tolerance["float32"] = narrow.tolerance
    return Expectation(right.output, tolerance), setting.tier
