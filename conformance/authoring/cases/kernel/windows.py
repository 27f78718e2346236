"""Which rows have weight: at an edge, under a cap, and from far away."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .data import LINE
from .shorthand import KERNELS, STANDARD, density


def cases() -> Iterator[Case]:
    yield from _edges()
    yield from _caps()
    yield from _far()


def _edges() -> Iterator[Case]:
    around = column(2, 2 - 1e-9, 2 + 1e-9)
    yield density(
        "window/flat-edge",
        "KS-WINDOW",
        "The edge is on the wrong side, or blurred.",
        column(0, 3),
        2,
        around,
        kernel="uniform",
        profiles=STANDARD,
    )
    yield density(
        "window/cutoff-edge",
        "KS-WINDOW KS-CUTOFF",
        "A row at the cut-off is left out.",
        column(0, 3),
        1,
        around,
        cutoff=2,
    )
    for kernel in ("gaussian", "uniform"):
        yield density(
            f"window/three-bandwidths-{kernel}",
            "KS-WINDOW",
            "The `accord` radius is not 3, edge included.",
            column(0, 4),
            1,
            column(3, 3 - 1e-9, 3 + 1e-9),
            kernel=kernel,
            profiles=("accord",),
        )
    yield density(
        "window/ball-not-box",
        "KS-WINDOW",
        "The window is a box, or the kernel a product.",
        [[0, 0], [0.8, 0.8], [0.6, -0.6]],
        1,
        [[0, 0]],
        kernel="biweight",
    )
    for kernel in KERNELS[1:]:
        yield density(
            f"window/empty-{kernel}",
            "KS-MOVE",
            "An empty window gives NaN or the origin.",
            column(1, 2),
            1,
            [[9]],
            kernel=kernel,
        )
        yield density(
            f"window/cutoff-beyond-support-{kernel}",
            "KS-WINDOW KS-CUTOFF",
            "A cut-off widens the support.",
            column(0, 0.7, 1.6),
            1,
            [[0.2]],
            kernel=kernel,
            cutoff=2,
        )
    yield density(
        "window/empty-cutoff",
        "KS-MOVE KS-CUTOFF",
        "An empty window takes the nearest row.",
        column(1, 2),
        1,
        [[9]],
        cutoff=3,
    )
    yield density(
        "window/no-weight",
        "KS-MOVE",
        "A window whose weights are 0 gives NaN.",
        [[1]],
        1,
        [[2]],
        kernel="biweight",
    )
    yield density(
        "window/adaptive-reach",
        "KS-ADAPTIVE KS-WINDOW",
        "A row's reach ignores its factor.",
        column(0, 0, 0, 0.1, 5),
        1,
        column(3.8, 0.97, -0.95),
        kernel="uniform",
        adaptive=True,
    )


def _caps() -> Iterator[Case]:
    for name, rows in {"left": column(-1, 0, 1), "right": column(1, 0, -1)}.items():
        yield density(
            f"cap/tie-{name}-first",
            "KS-CAP",
            "A tie is not won by the earliest row.",
            rows,
            2,
            [[0]],
            max_neighbors=2,
        )
    ring: Rows = [[0, 0], [1, 0], [0, 1]]
    ring += ring[1:] * 4 + [[-x for x in row] for row in ring[1:]] * 8
    yield density(
        "cap/tie-of-many",
        "KS-CAP",
        "An unstable sort breaks the tie.",
        ring,
        2,
        [[0, 0]],
        max_neighbors=6,
    )
    for cap in (1, 9, 10, 11):
        yield density(
            f"cap/{cap}-of-10",
            "KS-CAP",
            "The cap is off by one, or fails when it is slack.",
            LINE,
            4.3,
            [[4.4]],
            max_neighbors=cap,
        )
    yield density(
        "cap/repeated-rows",
        "KS-CAP",
        "Equal rows count once towards the cap.",
        column(1, 1, 1, 0, 2.5),
        2,
        [[0.75]],
        max_neighbors=2,
    )
    yield density(
        "cap/largest-terms",
        "KS-CAP KS-ADAPTIVE",
        "With factors, the cap goes by distance or weight.",
        column(0, 0.1, 0.2, 0.3, 3),
        1,
        column(*(x / 20 for x in range(23, 36))),
        adaptive=True,
        max_neighbors=1,
    )


def _far() -> Iterator[Case]:
    exposes = "Weights that underflow are lost, or only the nearest row is kept."
    yield density(
        "far/two-near-rows",
        "KS-FAR",
        exposes,
        column(5, 5.01, -3),
        1,
        column(44, 65, -200),
        profiles=STANDARD,
    )
    yield density(
        "far/sideways",
        "KS-FAR",
        exposes,
        [[1, 3], [2, 3]],
        1,
        [[1.2, 90], [1.2, 4]],
        profiles=STANDARD,
    )
    yield density(
        "far/adaptive",
        "KS-FAR KS-ADAPTIVE",
        "The nearest row wins, not the widest.",
        column(0, 0.1, 0.2, -4),
        1,
        [[300]],
        adaptive=True,
    )
    yield density(
        "far/cap",
        "KS-FAR KS-CAP",
        "The cap ranks terms that have all underflowed.",
        column(0, 1, 2, 2.01),
        1,
        [[100]],
        max_neighbors=2,
        profiles=STANDARD,
    )
    yield density(
        "far/wide-cutoff",
        "KS-CUTOFF",
        "A cut-off above 3 is clamped.",
        column(0, 1),
        1,
        [[8.5]],
        cutoff=8,
    )
