"""From an input to a case: its right answer in each profile, its tolerances and its tier."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from msgspec import structs

from meanshift_conformance.algorithms.vision import messages as m
from meanshift_conformance.algorithms.vision.clauses import PROFILES
from meanshift_conformance.algorithms.vision.exact import (
    filtering,
    projection,
    segmenting,
    target,
    windows,
)
from meanshift_conformance.algorithms.vision.exact.base import LeftOpen, Setting, Solution
from meanshift_conformance.exact.admitting import Refusal, Undecided
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json, Precision, Tier

from ...samples import Stream

STANDARD, OPENCV = ("standard",), ("opencv",)
SOLVERS: dict[str, tuple[type[m.ImageInput], Callable[[Any, Setting], Solution]]] = {
    "back_project": (m.ProjectInput, projection.back_project),
    "track_window": (m.WindowInput, windows.track_window),
    "camshift": (m.WindowInput, windows.camshift),
    "track_target": (m.TargetInput, target.track_target),
    "filter_image": (m.FilterInput, filtering.filter_image),
    "segment_image": (m.SegmentInput, segmenting.segment_image),
}


def expectation(operation: str, given: Json, profile: str) -> tuple[Expectation, Tier]:
    """Raises `Undecided` unless it is decided in float64, or `LeftOpen`."""
    message, solve = SOLVERS[operation]
    setting = Setting(profile)
    try:
        right = solve(message(**given), setting)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind), "core"
    tolerance: dict[Precision, Json] = {"float64": right.tolerance}
    with suppress(Undecided):
        narrow = solve(message(**given), Setting(profile, "float32"))
        if narrow.output == right.output:
            tolerance["float32"] = narrow.tolerance
    return Expectation(right.output, tolerance), setting.tier


def unanswered(
    operation: str,
    id: str,
    clauses: str,
    exposes: str,
    given: Json,
    again: Again | None = None,
    profiles: Sequence[str] = PROFILES,
) -> Case:
    return Case(
        format=1,
        id=f"vision/{id}",
        operation=operation,
        clauses=clauses.split(),
        profiles=list(profiles),
        tier="core",
        exposes=exposes,
        input=given,
        again=again,
    )


class Writer:
    """Writes the cases of one operation, whose required inputs are given in order."""

    def __init__(self, operation: str, *required: str) -> None:
        self.operation, self.required = operation, required

    def __call__(
        self,
        id: str,
        clauses: str,
        exposes: str,
        *values: Any,
        **options: Any,
    ) -> Case:
        """The option `profiles` narrows the case to those. The others are inputs."""
        profiles = options.pop("profiles", PROFILES)
        given = dict(zip(self.required, values, strict=True)) | options
        expected, tiers = {}, []
        for profile in profiles:
            try:
                expected[profile], tier = expectation(self.operation, given, profile)
            except LeftOpen:
                continue
            except Undecided as step:
                raise Undecided(f"{id} in {profile}: {step}") from None
            tiers.append(tier)
        # An override can add to an answer, so a refusal must not be the one that is overridden.
        ordered = dict(sorted(expected.items(), key=lambda item: item[1].output is None))
        case = unanswered(self.operation, id, clauses, exposes, given).expecting(ordered)
        return structs.replace(case, profiles=list(expected), tier=max(tiers))


project = Writer("back_project", "image", "histogram", "ranges")
track = Writer("track_window", "probability", "window")
camshift = Writer("camshift", "probability", "window")
follow = Writer("track_target", "frames", "box")
smooth = Writer("filter_image", "image", "spatial_bandwidth", "range_bandwidth")
segment = Writer("segment_image", "image", "spatial_bandwidth", "range_bandwidth")


def drawn(count: int, draw: Callable[[int, Stream], Case]) -> Iterator[Case]:
    """The first `count` decided cases that `draw` makes from the seeds 1, 2, 3 and so on."""

    def attempts() -> Iterator[Case]:
        for seed in range(1, 50 * count):
            with suppress(Undecided):
                yield draw(seed, Stream(seed))
        raise Undecided(f"too few cases from {draw.__name__}")

    return islice(attempts(), count)
