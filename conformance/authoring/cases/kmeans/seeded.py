"""Seeded fits with any random stream, for implementations that take no given centres.

Most are so small that the judge follows the run from every possible start.
"""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .expecting import Cases, any_run, grouped

LINE = column(0, 1.1, 2.7, 4.1, 6.4, 8.9, 12.3, 15.2, 21.6)
PLANE: Rows = [[0, 0.3], [1.1, 4], [3, 1.2], [6.3, 7], [7.4, 2.1], [13, 8.5]]


def cases() -> Iterator[Cases]:
    yield from _followed()
    yield from _larger()
    yield from _groups()
    yield from _repeated_rows()


def _followed() -> Iterator[Cases]:
    kinds: dict[str, tuple[str, str, dict[str, Any]]] = {
        "defaults": ("KM-UPDATE", "No start leads to this answer.", {}),
        "one-pass": ("KM-LIMIT KM-FINISH", "A run of one pass ends elsewhere.", {"max_iter": 1}),
        "two-passes": ("KM-LIMIT KM-FINISH", "A short run ends elsewhere.", {"max_iter": 2}),
        "loose": ("KM-STOP KM-TOL KM-FINISH", "A run stops early or late.", {"tol": 0.2}),
        "first-pass-stops": ("KM-FINISH KM-STOP", "The wrong update is kept.", {"tol": 50}),
    }
    for name, (clauses, exposes, options) in kinds.items():
        for seed, (rows, k) in enumerate([(LINE, 2), (PLANE, 3), (LINE, 2), (PLANE, 2)]):
            given = options | {"n_clusters": k, "random_state": seed}
            given |= {"n_init": 1} if seed > 1 else {}
            yield any_run(f"seeded/{name}-{seed}", clauses, exposes, rows, **given)
    exposes = "`n_iter` is that of another restart than the one that is kept."
    rows = column(20, 22, 24, 32, 39, 58)  # a quarter of all runs have a count that no best run has
    for seed in range(8):
        given = {"n_clusters": 2, "random_state": seed, "n_init": 10}
        yield any_run(f"seeded/count-{seed}", "KM-ITERATIONS KM-RESTARTS", exposes, rows, **given)
    rows = column(8, 24, 32, 46, 47, 50, 85)  # here that is two runs in five
    for seed in range(8, 14):
        given = {"n_clusters": 2, "random_state": seed, "n_init": 6}
        yield any_run(f"seeded/count-{seed}", "KM-ITERATIONS KM-RESTARTS", exposes, rows, **given)
    exposes = "The shift, or a distance, leaves out the last columns."
    rows = [[0] * 17 + row for row in LINE]
    for seed in range(3):
        given = {"n_clusters": 2, "random_state": seed, "n_init": 1}
        yield any_run(f"seeded/only-column-18-varies-{seed}", "KM-STOP", exposes, rows, **given)
    exposes = "A tie does not go to the lowest number."
    for seed in range(3):
        given = {"n_clusters": 2, "random_state": seed, "max_iter": 1, "n_init": 1}
        yield any_run(f"seeded/ties-{seed}", "KM-ASSIGN", exposes, column(0, 2, 4), **given)


def _larger() -> Iterator[Cases]:
    rows, new = Stream(1).scatter(60, 2, 99), Stream(2).scatter(20, 2, 150)
    kinds: dict[str, tuple[str, dict[str, Any]]] = {
        "defaults": ("KM-STOP", {}),
        "one-pass": ("KM-FINISH", {"max_iter": 1}),
        "two-passes": ("KM-FINISH", {"max_iter": 2}),
        "loose": ("KM-FINISH", {"tol": 0.1}),
        "restarts": ("KM-RESTARTS", {"n_init": 5}),
        "restarts-cut-short": ("KM-RESTARTS", {"n_init": 5, "max_iter": 2}),
        "predict": ("KM-PREDICT", {"predict": new}),
        "fit-predict": ("KM-FINISH", {"fit_predict": True, "max_iter": 1}),
    }
    for name, (clause, options) in kinds.items():
        exposes = "The centres, labels and inertia are not those of one finished run."
        given = options | {"n_clusters": 6, "random_state": 4}
        yield any_run(f"seeded/60-rows-{name}", clause, exposes, rows, **given)


def _groups() -> Iterator[Cases]:
    exposes = "Groups that lie far apart are not found, or their centres are not their means."
    for k, width, size in ((2, 1, 4), (4, 3, 10), (9, 2, 6), (3, 24, 5)):
        stream = Stream(k)
        places = [[x * 1000 for x in row] for row in stream.scatter(k, width, 90)]
        groups = stream.shuffled([group for group in range(k) for _ in range(size + group)])
        rows = [[x + stream.between(-9, 9) for x in places[group]] for group in groups]
        id = f"groups/{k}-in-{width}-columns"
        yield grouped(id, "KM-SEEDING KM-UPDATE", exposes, rows, groups, n_init=10, tol=1e-12)
    exposes = "One cluster is not at the mean of all the rows."
    for count, width in ((2, 1), (3, 2), (7, 3), (130, 2)):
        rows = Stream(count).scatter(count, width, 99)
        yield grouped(f"groups/one-of-{count}-rows", "KM-UPDATE", exposes, rows, [0] * count)
    exposes = "The means of unequal blocks of rows are averaged."
    rows = column(*[0] * 1000, *[9] * 103)
    yield grouped("groups/one-of-1103-rows", "KM-UPDATE", exposes, rows, [0] * 1103, n_init=1)
    exposes = "A lone far row is not drawn, as when the start is a uniform choice of rows."
    for name, place in (("first", 0), ("middle", 77), ("last", 200)):
        rows, groups = [[5, 5]] * 200, [0] * 200
        rows.insert(place, [6, 4])
        groups.insert(place, 1)
        yield grouped(f"groups/lone-row-{name}", "KM-SEEDING", exposes, rows, groups, max_iter=1)
    exposes = "The start is drawn from the first rows, or from a sample."
    rows, groups = column(*[5] * 1100, 6), [0] * 1100 + [1]
    yield grouped("groups/lone-row-after-1100", "KM-SEEDING", exposes, rows, groups, max_iter=1)
    exposes = "A constant is added to the weights, which makes the draws uniform in a tiny unit."
    rows, groups = column(*[0] * 100, 2.0**-80), [0] * 100 + [1]
    options = {"n_init": 1, "max_iter": 1}
    id = "groups/lone-row-in-a-tiny-unit"
    yield grouped(id, "KM-SEEDING KM-RANGE", exposes, rows, groups, **options)


def _repeated_rows() -> Iterator[Cases]:
    exposes = "A row is drawn again while another has no centre."
    for k, copies in ((3, 1), (12, 1), (7, 3), (40, 2)):
        places = [[place * place, place % 5] for place in range(k)]
        groups = Stream(k).shuffled([*range(k)] * copies)
        rows: Rows = [list(places[group]) for group in groups]
        id = f"groups/{k}-points-{copies}-times"
        yield grouped(id, "KM-SEEDING", exposes, rows, groups, max_iter=1)
    exposes = "With more clusters than distinct rows, a centre is lost or lies on no row."
    for k in (3, 4):
        for limit in (1, 20):
            id, given = f"groups/2-points-into-{k}-in-{limit}", {"n_clusters": k, "max_iter": limit}
            yield grouped(
                id, "KM-EMPTY KM-SEEDING", exposes, column(2, 8, 8, 2), [0, 1, 1, 0], **given
            )
    exposes = "Data that is all 0 is refused, or divided by its own size."
    yield grouped("groups/zeros", "KM-SEEDING", exposes, [[0, 0]] * 2, [0, 0], n_clusters=2)
