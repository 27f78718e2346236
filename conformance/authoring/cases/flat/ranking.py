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
    yield from _strength_from_rows()
    yield from _after_one_move()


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


def _strength_from_rows() -> Iterator[Case]:
    yield fit(
        "intensity/rows-on-the-boundary",
        "MS-INTENSITY MS-WINDOW",
        "Rows at exactly h count in the mean, but not in the intensity.",
        column(-6, 0, 0, 6, 48, 48, 48, 96),
        6,
    )
    # One move takes the row (0, 0) to a mode of five rows, 2e-10 from the mode of its neighbours.
    near: Rows = [[1, 0], [0, 0], [-1, 0], [0, 3.937500001], [0, -3.9375]]
    for name, limit, profiles in (("", 1, NOT_SKLEARN), ("-one-move", 0, SKLEARN)):
        yield fit(
            f"equal-modes/nearly-is-not-equal{name}",
            "MS-EQUAL-MODES",
            "Modes that nearly coincide are merged before they are ranked.",
            near,
            4,
            max_iter=limit,
            profiles=profiles,
        )
    yield fit(
        "equal-modes/repeated-seed-is-last",
        "MS-EQUAL-MODES",
        "Repeats of a seed are dropped, so another seed comes last.",
        [[0, -6], [0, 0], [0, 0], [0, 6], [48, 0], [48, 0], [48, 0], [96, 0]],
        8,
        seeds=[[6, 0], [0, 0], [6, 0], [48, 0]],
        max_iter=0,
        profiles=SKLEARN,
    )
    yield fit(
        "suppress/crowd-of-modes",
        "MS-SUPPRESS",
        "A kept mode discards only its nearest few.",
        column(*range(290)),
        70.3,
        max_iter=1,
    )
    rival: Rows = [[20, 0]] * 4
    strong: Rows = [[0, 0]]
    weak: Rows = [[1, 0], [-1, 0], [0, 3.9375], [0, -3.9375]]
    for name, rows in (("first", strong + weak), ("last", weak + strong)):
        yield fit(
            f"equal-modes/strong-row-{name}",
            "MS-EQUAL-MODES",
            "Equal modes take the intensity of the first or the last seed.",
            rows + rival,
            4,
            max_iter=1,
            profiles=NOT_SKLEARN,
        )
    yield fit(
        "fuzzed/weaker-mode-comes-first",
        "MS-RANK MS-SUPPRESS",
        "Of two modes within h, the earlier is kept and not the stronger.",
        [[0, 0], [0, 3.1], [0, 0], [0, -3.1]],
        4,
    )


def _after_one_move() -> Iterator[Case]:
    """A wide tolerance stops each seed at its first move, with no limit that could drop it."""
    for name, gap in {"half": 4, "a-quarter": 2}.items():
        yield fit(
            f"suppress/modes-{name}-of-h-apart",
            "MS-SUPPRESS",
            "The merge radius is another share of h, or has the other edge.",
            column(0, gap),
            8,
            seeds=column(-7, gap + 7),
            tol=16,
        )
    yield fit(
        "equal-modes/strong-first-by-tolerance",
        "MS-EQUAL-MODES",
        "Equal modes take their intensity from the wrong seed.",
        [[0, -6], [0, 0], [0, 0], [0, 6], [48, 0], [48, 0], [48, 0], [96, 0]],
        8,
        seeds=[[0, 0], [6, 0], [48, 0]],
        tol=16,
    )
