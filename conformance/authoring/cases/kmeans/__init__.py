"""The fixtures of k-means.

The modules named in `TOPICS` hold inputs only. Every expected value comes from `exact`.
"""

from collections.abc import Iterator
from importlib import import_module

from meanshift_conformance.formats.cases import Case

TOPICS = (
    *("examples", "reported", "assigning", "empties", "stopping", "sizes", "scales"),
    *("streams", "seeded", "sampled", "refusals", "repeats"),
)


def cases() -> Iterator[Case]:
    for topic in TOPICS:
        for group in import_module(f"{__name__}.{topic}").cases():
            yield from group
