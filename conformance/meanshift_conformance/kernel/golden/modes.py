"""Summits, saddles, ranking, merging, plateaus and hierarchies, in the `standard` profile."""

from collections.abc import Iterator
from functools import partial

from ...cases import Case
from ...messages import Rows
from ...samples import column
from . import expecting
from .data import LINE, PLANE, STRETCHED
from .expecting import STANDARD, hierarchy
from .precise.numbers import mp

fit = partial(expecting.fit, profiles=STANDARD)


def cases() -> Iterator[Case]:
    yield from _summits()
    yield from _saddles()
    yield from _ranks()
    yield from _merges()
    yield from _plateaus()
    yield from _hierarchies()


def _summits() -> Iterator[Case]:
    yield fit(
        "summit/slow-top",
        "KS-SUMMIT",
        "Climbs that stop far apart are two modes.",
        column(0, 1.98),
        1,
    )
    yield fit(
        "summit/slow-top-plane",
        "KS-SUMMIT",
        "Climbs that stop far apart are two modes.",
        [[0, 0], [1.5, 1.2]],
        1,
        tol=0.01,
    )
    yield fit(
        "summit/shoulder",
        "KS-SUMMIT",
        "A slow stretch is taken for a top.",
        column(0, 0, 2.6),
        1,
        tol=0.01,
    )
    yield fit(
        "summit/small-hill",
        "KS-SUMMIT",
        "A long stride jumps over a shallow mode.",
        column(0, 0, 2.68),
        1,
    )


def _saddles() -> Iterator[Case]:
    def between(end: list[float], copies: int = 4) -> Rows:
        return [[0] * len(end), *[[-x for x in end]] * copies, *[end] * copies]

    exposes = "A row on a saddle is a mode, or leaves it the wrong way."
    yield fit("saddle/second-axis", "KS-SADDLE", exposes, between([0, 2]), 1)
    yield fit("saddle/falling-diagonal", "KS-SADDLE", exposes, between([1, -1.75]), 1)
    yield fit("saddle/only-off-the-axes", "KS-SADDLE", exposes, between([1, -1, 1, -1], 2), 1)
    yield fit(
        "saddle/per-column",
        "KS-SADDLE",
        exposes,
        between([-64, 0.25]),
        [64, 0.125],
        predict=[[0, 0]],
    )
    yield fit("saddle/biweight", "KS-SADDLE", exposes, between([0.875], 3), 1, kernel="biweight")
    yield fit(
        "saddle/new-row",
        "KS-SADDLE KS-PREDICT",
        "A new row on a minimum stays there.",
        column(-2, 2),
        1,
        predict=[[0]],
    )
    yield fit(
        "saddle/real-mode-between",
        "KS-SADDLE",
        "A light mode between heavy ones is dropped.",
        between([3.5]),
        1,
    )
    yield fit(
        "saddle/crease",
        "KS-SADDLE",
        "A row at the edge, with no weight, hides the way up.",
        column(0, 1),
        1,
        kernel="biweight",
    )
    yield fit(
        "saddle/crease-just-outside",
        "KS-SADDLE",
        "A row just past the edge is not found by a probe.",
        [[0, 0], [0, 1 + 2**-12]],
        1,
        kernel="uniform",
    )
    yield fit(
        "saddle/crease-out-of-reach",
        "KS-SADDLE",
        "The probe is too long.",
        [[0, 0], [0, 1 + 2**-8]],
        1,
        kernel="uniform",
    )


def _ranks() -> Iterator[Case]:
    yield fit(
        "rank/height-not-size",
        "KS-RANK",
        "Clusters are ranked by their sizes.",
        column(0, 1.3, 2.2, 3.4, 20, 20, 20),
        1,
    )
    yield fit(
        "rank/flat-height-not-count",
        "KS-RANK",
        "The rows in the window are counted.",
        column(0, 0.75, 1.4, 20, 20.1),
        0.9,
        kernel="uniform",
    )
    yield fit(
        "rank/mirror-images",
        "KS-RANK",
        "Rounding or coordinates order equal summits.",
        column(0.3, 20.7, -20.1, 1.0, 20.0, -19.4),
        0.7,
    )
    yield fit(
        "rank/first-seed-not-last",
        "KS-RANK",
        "A tie goes by the last seed.",
        column(0, 20, 21, 1),
        1,
    )
    yield fit(
        "rank/within-the-tie",
        "KS-RANK",
        "Heights are compared exactly.",
        column(0, 1, 20, 21 - 1e-9),
        1,
    )
    yield fit(
        "rank/beyond-the-tie",
        "KS-RANK",
        "Heights that differ are taken to tie.",
        column(0, 1, 20, 21 - 2e-8),
        1,
    )
    yield fit(
        "rank/adaptive",
        "KS-RANK KS-ADAPTIVE",
        "Heights leave out the factors.",
        column(0, 1.1, 2, 3.2, 4, 30, 30, 30),
        1,
        adaptive=True,
    )
    yield fit(
        "rank/cutoff",
        "KS-RANK KS-CUTOFF",
        "Heights use the profile that is not lowered.",
        column(0, 0.8, 1.55, 20, 20),
        1,
        cutoff=1.1,
    )
    yield fit(
        "rank/cap",
        "KS-RANK KS-CAP",
        "Heights leave out the cap.",
        column(0, 0.3, 0.7, 0.8, 20, 20),
        1,
        max_neighbors=2,
    )
    yield fit(
        "rank/many-ties",
        "KS-RANK",
        "An unstable sort orders equal summits.",
        column(*(7 * i % 20 * 4 for i in range(20)), 36),
        1,
        kernel="uniform",
    )


def _merges() -> Iterator[Case]:
    yield fit(
        "merge/close-real-modes",
        "KS-MERGE",
        "A smooth density's modes are merged by distance.",
        column(-1.006, 1.006),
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
        column(0, 0, 0, 0.9, 1.5, 1.5),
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
        column(-1.006, 1.006, 20, 22.1),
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
