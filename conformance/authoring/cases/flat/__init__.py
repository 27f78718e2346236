"""The fixtures of flat mean shift and the bandwidth estimate.

The modules named in `TOPICS` hold inputs only. Every expected value comes from `exact`.
"""

from collections.abc import Iterator
from importlib import import_module

from meanshift_conformance.formats.cases import Case

from .. import calling

TOPICS = (
    *("examples", "reported", "seeding", "moving", "stopping", "ranking", "labelling"),
    *("estimates", "margins", "sizes", "scales", "pairs", "refusals", "repeats"),
)


def cases() -> Iterator[Case]:
    for topic in TOPICS:
        yield from import_module(f"{__name__}.{topic}").cases()
    yield from calling.cases("flat")
