"""KM-RESTARTS with any random stream: which run is kept."""

from collections.abc import Iterator

from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import Cases, any_run, sample


def cases() -> Iterator[Cases]:
    yield from _counts()
    yield from _chances()


def _counts() -> Iterator[Cases]:
    exposes = "`n_iter` is that of another restart than the one that is kept."
    rows = column(20, 22, 24, 32, 39, 58)  # a quarter of all runs have a count that no best run has
    for seed in range(8):
        given = {"n_clusters": 2, "random_state": seed, "n_init": 10}
        yield any_run(f"seeded/count-{seed}", "KM-ITERATIONS KM-RESTARTS", exposes, rows, **given)
    rows = column(8, 24, 32, 46, 47, 50, 85)  # here that is two runs in five
    for seed in range(8, 14):
        given = {"n_clusters": 2, "random_state": seed, "n_init": 6}
        yield any_run(f"seeded/count-{seed}", "KM-ITERATIONS KM-RESTARTS", exposes, rows, **given)


def _chances() -> Iterator[Cases]:
    exposes = "Restarts share a start, or there are more or fewer than `n_init`."
    rows: Rows = column(0, 17, 36, 59, 84, 113)
    for runs in (1, 3):
        yield sample(
            f"restarts/sample-of-{runs}",
            "KM-RESTARTS",
            exposes,
            rows,
            4,
            "inertia",
            150,
            n_init=runs,
            max_iter=2,
        )
    exposes = "Inertias are compared with an epsilon, or in float32."
    rows = [[x, y] for x in (0, 1e-12) for y in (0, 1.000000001e-12)]
    yield sample(
        "restarts/better-by-1e-9", "KM-RESTARTS", exposes, rows, 2, "inertia", 20, n_init=14
    )
