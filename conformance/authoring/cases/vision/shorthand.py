"""Short ways to write a case of each image operation."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from msgspec import structs

from meanshift_conformance.algorithms.vision.clauses import PROFILES
from meanshift_conformance.algorithms.vision.exact.expecting import expectation
from meanshift_conformance.exact_shared.admitting import LeftOpen, Undecided
from meanshift_conformance.formats.cases import Again, Case, Json
from meanshift_conformance.judging.operations import operations
from meanshift_reference.choices.vision import PROFILES as CHOICES

from ... import writer
from ...samples import Stream

STANDARD, OPENCV = ("standard",), ("opencv",)


def unanswered(
    operation: str,
    id: str,
    clauses: str,
    exposes: str,
    given: Json,
    again: Again | None = None,
    profiles: Sequence[str] = PROFILES,
) -> Case:
    id = f"vision/{id}"
    return writer.unanswered(id, operation, clauses, exposes, given, profiles, again=again)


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
        message = operations()[self.operation].input_type(**given)
        expected, tiers = {}, []
        for profile in profiles:
            try:
                expected[profile], tier = expectation(self.operation, message, CHOICES[profile])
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
