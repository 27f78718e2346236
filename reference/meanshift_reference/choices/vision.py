"""The choices of the image operations."""

from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice


@dataclass(frozen=True)
class VisionChoices(Choices):
    bad_input: Literal["refused", "clamped"] = choice(
        "refused", "TR-PARAMS", "what is out of range"
    )
    filter: Literal["real", "integer"] = choice("real", "IM-MOVE", "the filter's arithmetic")


PROFILES = {
    "standard": VisionChoices(),
    "opencv": VisionChoices(bad_input="clamped", filter="integer"),
}
