"""The fixtures of the essentials. They hold inputs only: the laws say what must come of them."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from . import awkward, estimates, kmeans, mean_shift, options, recipes, work


def cases() -> Iterator[Case]:
    yield from mean_shift.cases("mean_shift")
    yield from mean_shift.cases("kernel_mean_shift")
    for topic in kmeans, estimates, work, options, awkward, recipes:
        yield from topic.cases()
