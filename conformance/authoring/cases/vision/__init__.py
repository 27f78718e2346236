"""The fixtures of tracking, filtering and segmentation.

The modules named in `TOPICS` hold inputs only. Every expected value comes from `exact`.
"""

from collections.abc import Iterator
from importlib import import_module

from meanshift_conformance.formats.cases import Case

TOPICS = (
    *("examples", "projecting", "moving", "boxing", "following"),
    *("smoothing", "smoothing_opencv", "grouping", "refusals", "repeats"),
)


def cases() -> Iterator[Case]:
    for topic in TOPICS:
        yield from import_module(f"{__name__}.{topic}").cases()
