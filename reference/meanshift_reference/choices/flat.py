"""The choices of flat mean shift."""

from dataclasses import dataclass

from .record import Choices


@dataclass(frozen=True)
class FlatChoices(Choices):
    pass


PROFILES = {
    "standard": FlatChoices(),
    "rustyml": FlatChoices(),
    "sklearn": FlatChoices(),
}
