"""Labels by basin and by nearest mode, for fitted rows and new ones."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .data import PLANE, STRETCHED
from .shorthand import KERNELS, STANDARD, fit


def cases() -> Iterator[Case]:
    yield from _labels()
    yield from _predictions()


def _labels() -> Iterator[Case]:
    yield fit(
        "nearest/per-column",
        "KS-NEAREST",
        "Distances are in the data's units.",
        [[0, 0], [0, 0], [100, 1]],
        [100, 0.1],
        labeling="nearest",
        predict=[[90, 0.2], [10, 0.8]],
        profiles=STANDARD,
    )
    yield fit(
        "nearest/standardized",
        "KS-NEAREST KS-STANDARDIZE",
        "Distances are in the data's units.",
        STRETCHED,
        0.37,
        labeling="nearest",
        standardize=True,
        predict=[[20, -3.9], [-150, -3.35], [330, -3.3]],
    )
    yield fit(
        "nearest/euclidean",
        "KS-NEAREST",
        "Distances are not Euclidean.",
        [[0, 0], [0, 0], [13, 5]],
        0.7,
        labeling="nearest",
        predict=[[4.5, 7], [8.7, -2]],
    )
    for name, rows in {"left": column(0, 0, 8), "right": column(0, 8, 8)}.items():
        yield fit(
            f"nearest/tie-{name}",
            "KS-NEAREST KS-PREDICT",
            "A tie does not go to the lowest number.",
            rows,
            1,
            kernel="uniform",
            labeling="nearest",
            predict=[[4]],
            profiles=STANDARD,
        )
    heavy: Rows = [*[[0.0, 0.0]] * 9, [1.5, 1.45], [2.9, 2.8], [2.8, 2.9]]
    for labeling in ("basin", "nearest"):
        yield fit(
            f"{labeling}/heavy-neighbour",
            f"KS-{labeling.upper()}",
            "The two labellings are mixed up, or the counts are the other's.",
            heavy,
            1,
            labeling=labeling,
            profiles=STANDARD,
        )
    tail = column(0.1, 0.9, 1.55, 2.05, 2.4, 2.65, 2.8, 2.9, 2.95, -1.6, -1.7)
    yield fit(
        "basin/long-tail",
        "KS-BASIN",
        "A tail goes to the nearer, smaller cluster.",
        tail,
        1.3,
        kernel="biweight",
    )


def _predictions() -> Iterator[Case]:
    for kernel in KERNELS:
        new = [[0.4, 1.5], [0.9, 1.7], [-1.1, 4.2], [1.9, 4.6], [40, 3], [-30, 35], *PLANE[:3]]
        yield fit(
            f"predict/{kernel}",
            "KS-PREDICT",
            "A new row, near or far, is labelled in another way.",
            PLANE,
            0.93 if kernel == "gaussian" else 2.3,
            kernel=kernel,
            predict=new,
        )
    yield fit(
        "predict/far",
        "KS-FAR KS-PREDICT",
        "A far row goes to NaN, the origin or cluster 0.",
        column(0.5, 0.5, 10.5, -9.5),
        1,
        predict=column(60, -1000, 1000),
    )
    yield fit(
        "predict/far-past-a-nearer-centre",
        "KS-FAR KS-PREDICT",
        "A far row does not climb, and takes the nearest centre.",
        [[0, 0], [0, 0], [0, 0], [0, 1.5], [6, 1]],
        1,
        predict=[[3, 200]],
        profiles=STANDARD,
    )
    yield fit(
        "predict/crowd",
        "KS-PREDICT",
        "New rows are added to the density.",
        column(0, 0, 6.1),
        1,
        predict=column(2.7, *[3.6] * 8),
        profiles=STANDARD,
    )
    yield fit(
        "predict/standardized",
        "KS-PREDICT KS-STANDARDIZE",
        "New rows are standardised by their own spread.",
        column(0, 10, 50),
        0.25,
        standardize=True,
        predict=column(45, 48, 70),
    )
    yield fit(
        "predict/adaptive",
        "KS-PREDICT KS-ADAPTIVE",
        "New rows climb without the factors.",
        column(0, 0.1, 0.2, 0.3, 0.4, 6),
        1,
        adaptive=True,
        predict=column(2.3, 2.9, 3.3, -60),
    )
    yield fit(
        "predict/cutoff",
        "KS-PREDICT KS-CUTOFF",
        "New rows climb without the cut-off.",
        column(*[0] * 9, 4),
        1,
        cutoff=1.9,
        predict=column(2.2, 2.05, 1.95),
    )
    yield fit(
        "predict/cap",
        "KS-PREDICT KS-CAP",
        "New rows climb without the cap.",
        column(*[0] * 9, 4),
        1,
        max_neighbors=1,
        predict=[[2.2]],
        profiles=STANDARD,
    )
    yield fit(
        "predict/nearest-summit",
        "KS-PREDICT",
        "A stranded row takes the nearest centre, not the nearest summit.",
        column(0, 0.75, 1.5, 1.5, -4),
        1,
        kernel="uniform",
        predict=[[-1.6]],
        profiles=STANDARD,
    )
    yield fit(
        "predict/stranded-tie",
        "KS-PREDICT",
        "A tie does not go to the first in the ranking.",
        column(0, 8, 8),
        1,
        kernel="uniform",
        predict=[[4]],
        profiles=STANDARD,
    )
