"""Many seeded fits of one input, held to the exact chance of each result."""

from collections.abc import Iterator

from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .expecting import Cases, sample


def cases() -> Iterator[Cases]:
    # With a cluster for each distinct row, the centres are the rows in the order of their draws.
    exposes = "The first row is not uniform, or a draw does not go by the squared distance."
    yield sample("seeding/order", "KM-SEEDING", exposes, column(0, 1, 5), 3, "centers", 80)
    exposes = "A weight is not the squared Euclidean distance to the nearest centre so far."
    rows: Rows = [[0, 0], [1, 1], [9, 0], [6, 3]]
    yield sample(
        "seeding/order-of-four",
        "KM-SEEDING",
        exposes,
        rows,
        4,
        "centers",
        400,
        n_init=1,
        max_iter=1,
    )
    exposes = "Weights are another power of the distance, or the number of draws is another."
    rows = column(*[0] * 45, *[1] * 10, -3)  # from 0, the ten weigh a little more than the one
    yield sample(
        "seeding/power", "KM-SEEDING", exposes, rows, 3, "centers", 300, n_init=1, max_iter=1
    )
    exposes = "Restarts share a start, or there are more or fewer than `n_init`."
    rows = column(0, 17, 36, 59, 84, 113)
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
