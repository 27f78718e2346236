"""Merging, plateaus and hierarchies, by the `standard` rules."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.algorithms.kernel.exact.numbers import mp
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from . import shorthand
from .data import LINE, PLANE, STRETCHED
from .shorthand import STANDARD, hierarchy

fit = partial(shorthand.fit, profiles=STANDARD)


def cases() -> Iterator[Case]:
    yield from _merges()
    yield from _plateaus()
    yield from _hierarchies()


def _merges() -> Iterator[Case]:
    yield fit(
        "merge/close-real-modes",
        "KS-MERGE",
        "A smooth density's modes are merged by distance.",
        column(-1.002, 1.002),
        1,
    )
    yield fit(
        "merge/flat-ripples",
        "KS-MERGE",
        "Small summits on one hill are kept, or averaged.",
        column(0, 0.75, 1.5, 1.5),
        1,
        kernel="uniform",
    )
    chain = column(0, 0.1, 0.2, 0.86, 1.51, 2.22, 2.95, 3.63, 3.77)
    yield fit(
        "merge/no-chains",
        "KS-MERGE",
        "A summit joins one that was itself merged.",
        chain,
        0.97,
        kernel="uniform",
    )
    yield fit(
        "merge/first-not-nearest",
        "KS-MERGE",
        "A summit joins the nearest kept one.",
        column(0, 1.5, 0.9, -0.7, -1.4),
        1,
        kernel="uniform",
        max_neighbors=1,
    )
    for name, gap in {"at": 1, "beyond": 1 + 2**-7}.items():
        for kernel in ("uniform", "biweight"):
            yield fit(
                f"merge/{kernel}-{name}-the-radius",
                "KS-MERGE",
                "The merge radius is not the support, edge included.",
                column(0, 2 * gap),
                2,
                kernel=kernel,
                max_neighbors=1,
            )
    for name, gap in {"within": 0.48, "beyond": 0.52}.items():
        yield fit(
            f"merge/gaussian-cap-{name}",
            "KS-MERGE",
            "A capped Gaussian's merge radius is not 1/2.",
            column(0, gap),
            1,
            max_neighbors=1,
        )
    yield fit(
        "merge/gaussian-short-cutoff",
        "KS-MERGE KS-CUTOFF",
        "The merge radius exceeds the cut-off.",
        column(0, 0.4),
        1,
        cutoff=0.3,
    )
    yield fit(
        "merge/gaussian-long-cutoff",
        "KS-MERGE KS-CUTOFF",
        "The merge radius is the cut-off, or the smooth one.",
        column(-1.02, 1.02, 20, 22.1),
        1,
        cutoff=4,
    )
    yield fit(
        "merge/flat-cutoff",
        "KS-MERGE KS-CUTOFF",
        "The merge radius exceeds the cut-off.",
        column(0, 0.8),
        1,
        kernel="uniform",
        cutoff=0.6,
    )
    yield fit(
        "merge/per-column",
        "KS-MERGE KS-SCALE",
        "The merge radius is in the data's units.",
        [[0, 0], [70, 0], [0, 0.02]],
        [100, 0.01],
        kernel="uniform",
        max_neighbors=1,
    )


def _ring(count: int, radius: float) -> Rows:
    turns = [mp.mpf(2 * i) / count for i in range(count)]
    return [[float(radius * f(turn)) for f in (mp.cospi, mp.sinpi)] for turn in turns]


def _plateaus() -> Iterator[Case]:
    yield fit(
        "plateau/ring",
        "KS-PLATEAU",
        "The way between summits does not follow a curved ridge.",
        _ring(16, 2.7),
        1,
        max_iter=2,
    )
    yield fit(
        "plateau/rippled-ring",
        "KS-PLATEAU",
        "Ripples above the level are joined.",
        _ring(12, 2.7),
        1,
        max_iter=2,
    )
    yield fit(
        "plateau/valley",
        "KS-PLATEAU",
        "Equal heights are joined across a valley.",
        column(0, 2.04),
        1,
    )
    line = column(*range(15))
    yield fit(
        "plateau/beside-a-peak",
        "KS-PLATEAU KS-RANK",
        "A plateau is misnumbered, or its new rows are lost.",
        [*line, [40], [40], [40], [60]],
        1,
        max_iter=2,
        predict=column(-3, 13.5, 39),
    )


def _hierarchies() -> Iterator[Case]:
    exposes = "A level is not a fit of the rows from the centres below."
    yield hierarchy("hierarchy/plane", "KS-HIERARCHY", exposes, PLANE, [0.45, 1.1, 4])
    yield hierarchy(
        "hierarchy/flat", "KS-HIERARCHY", exposes, LINE, [0.43, 1.37, 4.21], kernel="epanechnikov"
    )
    yield hierarchy(
        "hierarchy/biweight", "KS-HIERARCHY", exposes, LINE, [0.93, 2.9], kernel="biweight"
    )
    yield hierarchy(
        "hierarchy/standardized",
        "KS-HIERARCHY KS-STANDARDIZE",
        exposes,
        STRETCHED,
        [0.37, 1.5],
        standardize=True,
    )
    yield hierarchy(
        "hierarchy/one-level", "KS-HIERARCHY", "One bandwidth is refused.", LINE, [0.73]
    )
    split = column(*[0] * 12, 2.1, 2.75, 3.4, 4, 4.1, 4.2)
    yield hierarchy(
        "hierarchy/separate-fits-do-not-nest",
        "KS-HIERARCHY",
        "Each level is fitted from the rows.",
        split,
        [0.6, 0.95],
    )
    yield hierarchy(
        "hierarchy/ranked-afresh",
        "KS-HIERARCHY KS-RANK",
        "A level keeps the order of the one below.",
        column(0, 0, 30, 31.5, 33.1),
        [0.25, 3],
    )
