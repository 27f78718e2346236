"""Summits, saddles and ranking, in the `standard` profile."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from . import shorthand
from .shorthand import STANDARD

fit = partial(shorthand.fit, profiles=STANDARD)


def cases() -> Iterator[Case]:
    yield from _summits()
    yield from _saddles()
    yield from _ranks()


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
    edge = 1 + 2**-12
    yield fit(
        "saddle/crease-behind",
        "KS-SADDLE",
        "Only forward probes are made.",
        [[-0.4, 0], [0.4, 0], [0, -edge]],
        1,
        kernel="uniform",
    )
    yield fit(
        "saddle/two-creases",
        "KS-SADDLE",
        "The axes are probed in another order.",
        [[0, 0], [0, edge], [edge, 0]],
        1,
        kernel="uniform",
    )


def _ranks() -> Iterator[Case]:
    yield fit(
        "rank/run-of-ties",
        "KS-RANK",
        "A tie is measured from the head of its run.",
        column(0, 1, 20, 21 - 2.8e-9, 40, 41 - 5.6e-9),
        1,
    )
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
