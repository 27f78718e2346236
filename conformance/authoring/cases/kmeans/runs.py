"""Seeded fits with any random stream, for implementations that take no given centres.

Most are so small that the judge follows the run from every possible start.
"""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import Cases, any_run, grouped

LINE = column(0, 1.1, 2.7, 4.1, 6.4, 8.9, 12.3, 15.2, 21.6)
PLANE: Rows = [[0, 0.3], [1.1, 4], [3, 1.2], [6.3, 7], [7.4, 2.1], [13, 8.5]]
AROUND: Rows = [[0, 0], [0.3, 0.1], [-0.2, 0.3], [0.1, -0.3], [0.4, 0.4]]
THREE_GROUPS: Rows = [[x + a, y + b] for x, y in ((0, 0), (10, 0), (5, 10)) for a, b in AROUND]


def cases() -> Iterator[Cases]:
    yield from _followed()
    yield from _larger()
    yield from _three_groups()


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


def _three_groups() -> Iterator[Cases]:
    exposes = "Three groups that lie far apart are not the three clusters."
    groups = [row // 5 for row in range(15)]
    yield grouped("groups/three", "KM-RESTARTS", exposes, THREE_GROUPS, groups, n_init=10)
    for k in (1, 2, 4, 5):
        exposes = "The answer is not the end of a run."
        options = {"n_clusters": k, "random_state": k}
        yield any_run(f"groups/three-as-{k}", "KM-UPDATE", exposes, THREE_GROUPS, **options)
