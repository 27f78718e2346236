"""Wrong variants of flat mean shift. Each docstring is the sentence that a report prints.

Of two that explain a backend equally well, a report names the earlier, so common ones come first.
"""

from importlib import import_module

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

__all__ = ["CATALOGUE"]
