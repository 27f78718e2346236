"""The choices of k-means."""

from dataclasses import dataclass

from .record import Choices


@dataclass(frozen=True)
class KMeansChoices(Choices):
    pass


PROFILES = {
    "standard": KMeansChoices(),
    "rustyml": KMeansChoices(),
    "sklearn": KMeansChoices(),
}
