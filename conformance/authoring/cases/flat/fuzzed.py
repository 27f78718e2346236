"""Inputs that `fuzz` found on real libraries, as it shrank them."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from ...samples import column
from .shorthand import estimate, fit


def cases() -> Iterator[Case]:
    lost = "MS-RANGE", "Distances lose their digits far from the origin."
    yield fit("fuzzed/two-far-rows", *lost, column(999999999, 1000000003), 1)
    yield estimate("fuzzed/three-far-rows", *lost, column(10**9, 10**9, 10**9 + 1), quantile=0.9)
    yield fit(
        "fuzzed/seed-just-out-of-reach",
        "MS-RANGE MS-NO-MODE",
        "A tiny window far from the origin takes in a row that is outside it.",
        column(-1000),
        1e-6,
        seeds=[[-999.999998]],
    )
    corners = "The climbs start from the corners of grid cells, not from the rows."
    yield fit("fuzzed/rows-between-corners", "MS-SEEDS", corners, column(1, 5, -1, -5), 3)
    yield fit(
        "fuzzed/weaker-mode-comes-first",
        "MS-RANK MS-SUPPRESS",
        "Of two modes within h, the earlier is kept and not the stronger.",
        [[0, 0], [0, 3.1], [0, 0], [0, -3.1]],
        4,
    )
