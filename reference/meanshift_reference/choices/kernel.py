"""The choices of kernel mean shift."""

from dataclasses import dataclass

from .record import Choices


@dataclass(frozen=True)
class KernelChoices(Choices):
    pass


PROFILES = {
    "standard": KernelChoices(),
    "accord": KernelChoices(),
}
