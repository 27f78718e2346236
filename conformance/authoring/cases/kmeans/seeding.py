"""KM-SEEDING with any random stream: the chance of each start, and groups that must be found."""

from collections.abc import Iterator

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import Cases, any_run, grouped, sample


def cases() -> Iterator[Cases]:
    yield from _chances()
    yield from _groups()
    yield from _repeated_rows()
    yield from _degenerate_data()


def _chances() -> Iterator[Cases]:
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


def _degenerate_data() -> Iterator[Cases]:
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
    exposes = "Equal rows whose mean rounds leave a centre off the data, or lose one."
    for k in (2, 3, 5):
        rows = column(*[0.1] * 3, *[0.7] * 3)
        yield any_run(
            f"groups/decimal-piles-into-{k}", "KM-EMPTY KM-SEEDING", exposes, rows, n_clusters=k
        )
