"""The fixtures of kernel mean shift and its bandwidth rules.

The modules named in `TOPICS` hold inputs only. Every expected value comes from `exact`.
"""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from .. import calling
from . import (
    bandwidths,
    climbs,
    densities,
    determinism,
    examples,
    labelling,
    merging,
    moves,
    pairs,
    real,
    refusals,
    scales,
    sizes,
    snapping,
    summits,
    windows,
)

TOPICS = (
    *(examples, densities, windows, moves, climbs, summits, merging, labelling, snapping),
    *(bandwidths, pairs, real, sizes, scales, refusals, determinism),
)


def cases() -> Iterator[Case]:
    for topic in TOPICS:
        yield from topic.cases()
    yield from calling.cases("kernel")
