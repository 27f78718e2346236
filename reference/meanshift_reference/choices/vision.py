"""The choices of the image operations."""

from dataclasses import dataclass

from .record import Choices


@dataclass(frozen=True)
class VisionChoices(Choices):
    pass


PROFILES = {
    "standard": VisionChoices(),
    "opencv": VisionChoices(),
}
