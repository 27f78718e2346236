"""Clusters that lose their rows, or never had any."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .assigning import MARGINS
from .shorthand import NOT_SKLEARN, Cases, first_decided, fit

# Each is run for one pass, which shows the row taken, and then to its end.
STARTS: dict[str, tuple[str, Rows, Rows]] = {
    "four-libraries": (
        "An empty cluster stays, is dropped, or takes another row.",
        column(0, 1, 2, 3, 20, 30),
        column(1, 24, 100),
    ),
    "first-number": ("Centre 0 is never found empty.", column(1, 2, 4, 11), column(90, 3)),
    "middle-number": (
        "The clusters after an empty one are renumbered.",
        column(0, 1, 5, 20, 22),
        column(1, -70, 21),
    ),
    "first-row": ("The first row is never taken.", column(-9, 1, 2, 4), column(2, 50)),
    "old-centre": (
        "Distances are to the centres after the update.",
        column(0, 7, 8, 10),
        column(1, 50),
    ),
    "own-centre": (
        "The row is the farthest from the empty centre, or from the mean of the data.",
        column(0, 1, 14, 19, 21, 40, 41),
        column(0, 20, 41, 99),
    ),
    "small-donor": (
        "The row comes from the largest or the most spread cluster.",
        column(-4, -3, -2, 3, 4, 4.5, 20, 26),
        column(0, 20.5, 99),
    ),
    "euclidean": (
        "The farthest row is found by another distance.",
        [[0, 0], [5, 5], [-7.5, 0], [3, -7.1], [1, 1]],
        [[0, 0], [50, 50]],
    ),
    "equal-centres": (
        "Equal centres share their rows, or are merged.",
        column(0, 1, 3, 11),
        column(2, 2),
    ),
    "three-equal-centres": (
        "Equal centres share their rows, or are merged.",
        column(-8, 0, 1, 3, 17),
        column(2, 2, 2),
    ),
    "two-from-two-donors": (
        "Empty clusters take rows in another order.",
        column(-5, 0, 1, 20, 21, 29),
        column(90, 0, 80, 20),
    ),
    "three": (
        "Only some of the empty clusters move, or the distances change as they do.",
        column(0, 1, 2.5, 17, 18.2, 21, -10.3),
        column(1, 60, 70, 80),
    ),
    "repeated-far-row": (
        "A copy of a row that was taken is passed over.",
        column(0, 1, 3, 12, 12, -4),
        column(0, 50, 60),
    ),
    "lone-donor": (
        "The only row of a cluster is not taken, or leaves no centre behind.",
        column(0, 1, 3, 20),
        column(1, 30, 100),
    ),
    "lone-donor-first": (
        "A cluster that lost its only row gets a sum in place of a mean.",
        column(0, 1, 3, 20),
        column(30, 1, 100),
    ),
    "as-many-as-rows": (
        "Clusters stay empty although every row could have one.",
        column(1, 2, 5, 16),
        column(0, 20, 30, 40),
    ),
}


def cases() -> Iterator[Cases]:
    for name, (exposes, rows, init) in STARTS.items():
        one_pass = partial(fit, f"empty/{name}", "KM-EMPTY", exposes, rows, init, max_iter=1)
        yield first_decided([one_pass, partial(one_pass, labels=False)])
        whole = partial(fit, f"empty/{name}-to-the-end", "KM-EMPTY", exposes, rows, init)
        yield first_decided([whole, partial(whole, profiles=NOT_SKLEARN)])
    yield from _ties()
    yield from _no_distance()
    yield from _later()
    yield from _many()
    yield from _at_the_end()


def _ties() -> Iterator[Cases]:
    about = "KM-EMPTY", "Of equally far rows, the first is not the one taken."
    yield fit("empty/tie-low-first", *about, column(-3, 0, 1, 3), column(0, 50), max_iter=1)
    yield fit("empty/tie-high-first", *about, column(3, 0, 1, -3), column(0, 50), max_iter=1)
    rows = column(20, 23, 0, 3, 1, 1)
    yield fit("empty/tie-across-clusters", *about, rows, column(0, 20, 50), max_iter=1)
    ring: Rows = [[0, 5], [5, 0], [-3, 4], [-4, -3], [0, -5], [1, 1], [1, 0], [0, 0]]
    init: Rows = [[0, 0], [50, 0], [60, 0]]
    yield fit("empty/tie-for-two", *about, ring, init, labels=False, max_iter=1)
    near = Stream(1).scatter(59, 2, 3)
    rows = Stream(2).shuffled(near + ring[:5])
    yield fit("empty/tie-among-64-rows", *about, rows, init, labels=False, max_iter=1)
    steps = range(-65, 66)
    circle: Rows = [[x, y] for x in steps for y in steps if x * x + y * y == 65 * 65]
    hub: Rows = [[0, 0]]
    rows = hub * 448 + Stream(3).shuffled(circle + hub * (64 - len(circle)))
    yield fit(
        "empty/tie-for-eight-among-512-rows",
        "KM-EMPTY",
        "The sort of the farthest rows is unstable, or sees only the first rows.",
        rows,
        hub + [[500 + place, 0] for place in range(8)],
        labels=False,
        max_iter=1,
        profiles=NOT_SKLEARN,
    )
    exposes = "The search for the farthest row has an epsilon, or too little precision."
    for name, margin in MARGINS.items():
        rows = column(-0.7, 0.1, 0.7 * (1 + margin), -0.7 * (1 - margin))
        yield fit(f"empty/farther-by-{name}", "KM-EMPTY", exposes, rows, column(0, 3), max_iter=1)


def _no_distance() -> Iterator[Cases]:
    about = "KM-EMPTY", "With every row on its centre, an empty cluster gets another place."
    rows = column(4, 10, 10, 20)
    for name, limit in (("", 1), ("-to-the-end", 300)):
        yield fit(f"empty/no-distance{name}", *about, rows, column(4, 10, 20, 50), max_iter=limit)
    rows = column(10, 4, 4, 10)
    yield fit("empty/no-distance-equal-sizes", *about, rows, column(4, 10, 50), max_iter=1)
    yield fit("empty/no-distance-first", *about, rows, column(50, 10, 4), max_iter=1)
    yield fit("empty/no-distance-two", *about, rows, column(4, 10, 50, 60), max_iter=1)
    rows = column(4, 10, 10, 21)
    yield fit("empty/one-distance-two", *about, rows, column(4, 10, 20, 50), max_iter=1)


def _later() -> Iterator[Cases]:
    rows, init = column(2.1, 3, 7.2, 8, 8.3), column(0, 5, 10)
    exposes = "A cluster that empties in a later pass is missed."
    yield fit("empty/second-pass", "KM-EMPTY", exposes, rows, init, max_iter=2)
    yield fit("empty/second-pass-to-the-end", "KM-EMPTY", exposes, rows, init)
    exposes = "A cluster that the final assignment empties is moved or dropped."
    yield fit("finish/left-empty", "KM-FINISH KM-EMPTY", exposes, rows, init, max_iter=1)
    rows = column(0, 1, 2, 7)
    exposes = "The move of an empty cluster is left out of the shift."
    yield fit("stop/only-an-empty-cluster-moves", "KM-STOP", exposes, rows, column(2.5, 50), tol=1)
    exposes = "A run cannot stop in a pass with an empty cluster."
    yield fit("stop/with-an-empty-cluster", "KM-STOP", exposes, rows, column(4, -4.5), tol=5)


def _many() -> Iterator[Cases]:
    exposes = "Empty clusters go wrong in larger data."
    for count, width, k, empty in ((30, 2, 3, 1), (40, 3, 4, 2), (270, 1, 5, 1), (70, 2, 3, 12)):
        far: Rows = [[2000 + place] * width for place in range(empty)]
        id = f"empty/{empty}-in-{count}-rows"
        options: Json = {"max_iter": 4} | ({"profiles": NOT_SKLEARN} if empty > 3 else {})
        tables = (Stream(seed).scatter(count, width, 400) for seed in range(9))
        yield first_decided(
            partial(fit, id, "KM-EMPTY", exposes, X, [X[0], *far, *X[1:k]], **options)
            for X in tables
        )


def _at_the_end() -> Iterator[Cases]:
    rows = column(10, 16, 30, 30)
    yield fit(
        "reported/km-labels-after-empty-cluster",
        "KM-FINISH KM-EMPTY",
        "An empty cluster moves after the labels have stopped changing, and they are left stale.",
        rows,
        column(48, 11, 69),
        predict=rows,
    )
    rows = column(10, 13, 13, 16, 20, 41)
    yield fit(
        "reported/km-centre-outside-data",
        "KM-EMPTY",
        "Filling one empty cluster empties another, whose centre ends outside the data.",
        rows,
        column(69, 32, 14),
        labels=False,
        max_iter=1,
    )
