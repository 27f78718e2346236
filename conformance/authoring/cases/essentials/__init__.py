"""The fixtures of the essentials. They hold inputs only: the laws say what must come of them."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from . import estimates, kmeans, mean_shift


def cases() -> Iterator[Case]:
    yield from mean_shift.cases("mean_shift")
    yield from mean_shift.cases("kernel_mean_shift")
    yield from kmeans.cases()
    yield from estimates.cases()
