"""Inputs of the kinds that users of other libraries have reported, and a worked example."""

from collections.abc import Iterator

from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .expecting import Cases, any_run, fit, grouped

AROUND: Rows = [[0, 0], [0.3, 0.1], [-0.2, 0.3], [0.1, -0.3], [0.4, 0.4]]
THREE_GROUPS: Rows = [[x + a, y + b] for x, y in ((0, 0), (10, 0), (5, 10)) for a, b in AROUND]


def cases() -> Iterator[Cases]:
    yield from _given_centers()
    yield from _seeded()
    exposes = "Three groups that lie far apart are not the three clusters."
    groups = [row // 5 for row in range(15)]
    yield grouped("groups/three", "KM-RESTARTS", exposes, THREE_GROUPS, groups, n_init=10)
    for k in (1, 2, 4, 5):
        exposes = "The answer is not the end of a run."
        options = {"n_clusters": k, "random_state": k}
        yield any_run(f"groups/three-as-{k}", "KM-UPDATE", exposes, THREE_GROUPS, **options)


def _given_centers() -> Iterator[Cases]:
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
    rows = column(0, 2, 3, 10, 13)
    yield fit(
        "reported/km-inertia-after-one-iteration",
        "KM-FINISH KM-INERTIA",
        "A run that is cut short gives the inertia and labels from before its last update.",
        rows,
        column(0, 3),
        max_iter=1,
        predict=rows,
    )
    rows = [[0, 255], [3, 250], [250, 1], [255, 6]]
    yield fit(
        "reported/km-uint8-input",
        "KM-TYPES",
        "Integers are summed, subtracted or averaged in their own type.",
        rows,
        [rows[0], rows[-1]],
        dtype="uint8",
        predict=rows,
    )
    rows = column(*(4_000_000_000 + x for x in (0, 1, 2, 6, 7, 8)))
    yield fit(
        "reported/km-far-from-origin",
        "KM-RANGE KM-PREDICT",
        "A large common offset sends rows to the wrong centre.",
        rows,
        [rows[0], rows[-1]],
        predict=rows,
    )
    rows = column(-(2**28) - 0.5, -(2**28) + 0.5, 2**28 - 0.5, 2**28 + 0.5)
    yield fit(
        "reported/km-inertia-tight-clusters",
        "KM-RANGE KM-INERTIA",
        "The inertia of tight clusters far from the origin cancels to 0.",
        rows,
        [rows[0], rows[2]],
        predict=rows,
        robust=True,
    )


def _seeded() -> Iterator[Cases]:
    groups = [0, 1, 0, 2, 1, 2, 0, 1]
    rows: Rows = [[[5, 7], [9, 2], [6, 8]][group] for group in groups]  # type: ignore[misc]
    yield grouped(
        "reported/km-more-clusters-than-distinct-rows",
        "KM-SEEDING KM-EMPTY",
        "Repeated rows leave fewer distinct points than clusters.",
        rows,
        groups,
        n_clusters=5,
        predict=rows,
    )
    rows = [[2.5, -4]] * 6
    yield grouped(
        "reported/km-constant-data",
        "KM-SEEDING KM-TOL",
        "All rows are equal, so the weights, the variance and the tolerance are all 0.",
        rows,
        [0] * 6,
        n_clusters=2,
        predict=rows,
    )
    rows = [[step * place % 7 for place in range(12)] for step in (1, 2, 3)]
    yield grouped(
        "reported/km-more-columns-than-rows",
        "KM-SEEDING",
        "The first row is drawn by the number of columns.",
        rows,
        [0, 1, 2],
        predict=rows,
    )
