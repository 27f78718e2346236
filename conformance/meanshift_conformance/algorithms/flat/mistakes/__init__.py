"""Wrong variants of flat mean shift. Each docstring is the sentence that a report prints.

Of two that explain a backend equally well, a report names the earlier, so common ones come first.
"""

from importlib import import_module

from meanshift_reference import MeanShift

from ... import calling_mistakes
from .catalogue import CATALOGUE

TOPICS = (
    "windows",
    "stopping",
    "centers",
    "labels",
    "seeds",
    "estimate",
    "sampling",
    "inputs",
    "precision",
    "limits",
    "model",
)
for _topic in TOPICS:
    import_module(f"{__name__}.{_topic}")
calling_mistakes.add_to(CATALOGUE, MeanShift, "MS")

__all__ = ["CATALOGUE"]
