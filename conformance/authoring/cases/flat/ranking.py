"""Small witnesses for the way from modes to centres."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import NOT_SKLEARN, SKLEARN, fit


def cases() -> Iterator[Case]:
    yield from _rank()
    yield from _equal_modes()
    yield from _suppress()


def _rank() -> Iterator[Case]:
    def ranked(name: str, exposes: str, X: Rows, h: float = 1) -> Case:
        return fit(f"rank/{name}", "MS-RANK", exposes, X, h)

    yield ranked(
        "intensity-first",
        "Centres are in the order of the rows or of their coordinates.",
        column(20, 0, 0, 0, 10, 10, 30, 30, 30, 30),
    )
    yield ranked(
        "tie-by-coordinate",
        "Equal intensities keep the order of the seeds, or go lowest first.",
        column(10, 30, 0, 20),
    )
    yield ranked(
        "tie-with-negatives",
        "Coordinates are compared by magnitude, as text or as bits.",
        column(-30, 9, -4, 100, -200, 20),
    )
    yield ranked(
        "first-column-first",
        "A tie is broken by the last column, the sum or the norm.",
        [[0, 50], [5, -9], [3, 20]],
    )
    yield ranked(
        "second-column-next",
        "The second column is ignored or goes lowest first.",
        [[0, 4, 9], [0, 8, 0], [0, 0, 19]],
    )
    for width in (3, 5, 9, 33):
        rows: Rows = [[*[1] * (width - 1), last] for last in (4, 8, 0)]
        yield ranked(f"tie-until-column-{width - 1}", "Only the first columns break a tie.", rows)
    yield ranked(
        "intensity-beats-any-coordinate",
        "Intensity and coordinates are folded into one key.",
        column(-5000, -5000, 5000),
        10,
    )
    yield ranked("negative-zero", "-0 ranks below 0.", [[-0.0, 4], [0.0, 0]])
    yield fit(
        "rank/not-by-cluster-size",
        "MS-RANK MS-INTENSITY",
        "Centres are numbered by how many rows they label.",
        column(0, 0, 0, 20, 20, 25, 30),
        2,
        seeds=column(0, 20),
    )
    yield fit(
        "rank/tie-decides-who-is-kept",
        "MS-RANK MS-SUPPRESS",
        "Of two equal neighbours the lower or the earlier is kept.",
        [[0, 10, 0], [0, -10, 0], [39, 0, 10], [39, 0, -10]],
        40,
    )
    yield fit(
        "intensity/not-recounted",
        "MS-INTENSITY",
        "Intensity is counted again around the mode.",
        column(0, 2, 3, 3, 20, 20, 20),
        2.5,
        seeds=column(0, 20),
        tol=1.5,
    )
    yield fit(
        "intensity/not-the-first-window",
        "MS-INTENSITY",
        "Intensity is the size of the first window.",
        column(0, 2, 3, 3, 20, 20, 20),
        2.5,
        seeds=column(0, 20),
    )
    yield fit(
        "intensity/not-the-largest-window",
        "MS-INTENSITY",
        "Intensity is the largest window on the way, or their sum.",
        column(0, 18, 18, 18, 50, 50, 50),
        10,
        seeds=column(9, 50),
    )


def _equal_modes() -> Iterator[Case]:
    # The first seed sees four rows and the second two, with the same mean. One move is made.
    rows: Rows = [[0, -6], [0, 0], [0, 0], [0, 6], [48, 0], [48, 0], [48, 0], [96, 0]]
    wide, narrow, other = [0, 0], [6, 0], [48, 0]
    for name, seeds in {"strong-last": [narrow, wide], "strong-first": [wide, narrow]}.items():
        exposes = "Equal modes take their intensity from the wrong seed."
        yield fit(
            f"equal-modes/{name}",
            "MS-EQUAL-MODES",
            exposes,
            rows,
            8,
            seeds=[*seeds, other],
            max_iter=1,
            profiles=NOT_SKLEARN,
        )
        yield fit(
            f"equal-modes/{name}-one-move",
            "MS-EQUAL-MODES",
            exposes,
            rows,
            8,
            seeds=[*seeds, other],
            max_iter=0,
            profiles=SKLEARN,
        )
    yield fit(
        "equal-modes/not-added",
        "MS-EQUAL-MODES",
        "The intensities of equal modes are added.",
        column(0, 1, 20, 20, 20),
        3,
        seeds=column(0, 1, 20),
    )


def crossed(*modes: tuple[float, int]) -> Rows:
    """For each (x, pairs), pairs of rows about (x, 0, 0). The planes alternate, so that two
    neighbouring modes are nearer to each other than either is to the other's rows."""
    return [
        [x, 0, side] if turn % 2 else [x, side, 0]
        for turn, (x, pairs) in enumerate(modes)
        for side in [3, -3] * pairs
    ]


def _suppress() -> Iterator[Case]:
    yield fit(
        "suppress/mode-on-the-boundary",
        "MS-SUPPRESS",
        "Suppression uses < where it needs <=.",
        crossed((0, 1), (8, 1)),
        8,
    )
    yield fit(
        "suppress/boundary-3-4-5",
        "MS-SUPPRESS",
        "Suppression is strict off the axes.",
        [[0, 0, 1, 0], [0, 0, -1, 0], [3, 4, 0, 1], [3, 4, 0, -1]],
        5,
    )
    yield fit(
        "suppress/stronger-stays-put",
        "MS-SUPPRESS",
        "The weaker mode is kept, or the two are averaged.",
        crossed((0, 2), (9.75, 1)),
        10,
    )
    yield fit(
        "suppress/discarded-discards-nothing",
        "MS-SUPPRESS",
        "A discarded mode discards the next, or chains are merged.",
        crossed((0, 3), (9.75, 2), (19.6, 1)),
        10,
    )
    yield fit(
        "suppress/middle-discards-both",
        "MS-SUPPRESS",
        "A kept mode discards only one neighbour.",
        crossed((0, 1), (9.75, 3), (19.5, 2)),
        10,
    )
    yield fit(
        "suppress/by-an-earlier-centre",
        "MS-SUPPRESS",
        "A mode is compared only with the last one kept.",
        crossed((0, 3), (9.75, 1), (50, 2)),
        10,
    )
    yield fit(
        "suppress/by-a-later-centre",
        "MS-SUPPRESS",
        "A mode is compared only with the first one kept.",
        crossed((0, 2), (9.75, 1), (50, 3)),
        10,
    )
    yield fit(
        "suppress/by-two-centres",
        "MS-SUPPRESS",
        "A mode that is discarded twice comes back.",
        crossed((0, 3), (9.75, 1), (19.6, 2)),
        10,
    )
    yield fit(
        "suppress/radius-below-one",
        "MS-SUPPRESS",
        "The suppression radius is h squared, or its root.",
        [[x / 64 for x in row] for row in crossed((0, 3), (9.75, 2), (20, 1))],
        10 / 64,
    )
    yield fit(
        "suppress/not-a-diamond",
        "MS-SUPPRESS",
        "Suppression sums absolute differences.",
        [[0, 0, 3, 0], [0, 0, -3, 0], [7, 7, 0, 3], [7, 7, 0, -3]],
        10,
    )
    yield fit(
        "suppress/long-chain",
        "MS-SUPPRESS",
        "Suppression goes in seed order, or passes along a chain.",
        crossed(*((8 * place, 1) for place in range(16))),
        8,
    )
