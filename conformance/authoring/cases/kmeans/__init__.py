"""The fixtures of k-means.

The modules in `TOPICS` hold inputs only. Every expected value comes from `exact`.
"""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from .. import calling
from . import (
    assigning,
    empties,
    examples,
    means,
    pairs,
    refusals,
    repeats,
    restarts,
    runs,
    scales,
    seeding,
    sizes,
    stopping,
    streams,
    weights,
)

TOPICS = (
    *(examples, refusals, scales, seeding, streams, assigning, means, empties, stopping),
    *(runs, restarts, weights, repeats, sizes, pairs),
)


def cases() -> Iterator[Case]:
    for topic in TOPICS:
        for group in topic.cases():
            yield from group
    yield from calling.cases("kmeans")
