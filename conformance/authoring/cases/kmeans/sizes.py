"""Real data, and tables past the sizes at which code changes path or a counter overflows."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column, faithful, iris, standardized, wine
from .shorthand import Cases, any_run, first_decided, fit, grouped, portable

PASSES = "KM-UPDATE KM-ASSIGN KM-INERTIA"


def cases() -> Iterator[Cases]:
    yield from _real_data()
    yield from _shapes()
    yield from _every_column()
    yield from _lopsided()
    yield from _extremes()
    yield _predict_among_many()


def _real_data() -> Iterator[Cases]:
    exposes = "A run on real data ends elsewhere."
    tables = {
        "iris": (iris(), 3),
        "wine": (wine(), 3),
        "faithful": (faithful(), 2),
        "faithful-standardized": (standardized(faithful(), 3), 5),
    }
    for name, (X, k) in tables.items():
        starts = (X[first : first + k] for first in range(20))
        yield first_decided(partial(fit, f"real/{name}", PASSES, exposes, X, s) for s in starts)
    for name in ("iris", "faithful"):
        X, k = tables[name]
        yield any_run(f"real/{name}-any-run", PASSES, exposes, X, n_clusters=k + 1, random_state=0)
    case = partial(portable, "real/iris-portable", "KM-DRAW KM-RESTARTS", exposes, iris(), 4)
    yield first_decided(partial(case, n_init=4, random_state=seed) for seed in range(20))


def _shapes() -> Iterator[Cases]:
    exposes = "It goes wrong past some number of rows, columns or clusters."
    shapes = (
        *((3, 40, 2), (9, 9, 3), (65, 5, 4), (129, 2, 17), (257, 3, 6), (513, 2, 33)),
        *((80, 17, 5), (40, 33, 4), (16, 67, 3), (4, 140, 2), (4200, 1, 5)),
        *((200, 2, 130), (400, 1, 260)),
    )
    for count, width, k in shapes:
        id = f"size/{count}-by-{width}-into-{k}"
        reach = 99 if width > 2 else 9999 * (1 + k // 200 * 99)
        tables = (Stream(count + seed).scatter(count, width, reach) for seed in range(20))
        yield first_decided(
            partial(fit, id, PASSES, exposes, X, X[-k:], max_iter=6, **_some_new_rows(X))
            for X in tables
        )
    for count, width, k in ((12, 35, 4), (130, 3, 20), (1050, 1, 3), (290, 1, 270)):
        X = Stream(count).scatter(count, width, 9999 if width == 1 else 99)
        options = {"n_clusters": k, "random_state": 1}
        options |= {"n_init": 1} if k > 100 else {}
        yield any_run(f"size/{count}-by-{width}-into-{k}-any-run", PASSES, exposes, X, **options)
    exposes = "Only some of many new rows are labelled."
    rows, new = column(0, 1, 40, 41, 90), Stream(1).scatter(300, 1, 99)
    yield fit("size/predict-300-rows", "KM-PREDICT", exposes, rows, rows[::2], predict=new)
    exposes = "Fitted or predicted labels overflow, or some new rows are not labelled."
    rows, new = column(*range(0, 780, 3)), column(*range(778, 0, -3))
    id, clauses = "size/predict-260-centres", "KM-PREDICT KM-ASSIGN"
    yield grouped(id, clauses, exposes, rows, range(260), n_init=1, max_iter=1, predict=new)


def _some_new_rows(rows: Rows) -> Json:
    return {"predict": [row[::-1] for row in rows[:12]]} if 1 < len(rows[0]) < 50 else {}


def _every_column() -> Iterator[Cases]:
    exposes = "One column is left out of a distance, a mean or the shift."
    for width in (3, 5, 8, 18):
        axes: Rows = [[10 * (place == row) for place in range(width)] for row in range(width)]
        rows = [[x * factor for x in axis] for axis in axes for factor in (1, 2)]
        yield fit(f"size/one-cluster-on-each-of-{width}-axes", PASSES, exposes, rows, axes)
        rows, init = [[0] * width, [2] * width], [[1.0] * (width - 1) + [3.0]]
        yield fit(f"size/only-column-{width}-moves", "KM-STOP", exposes, rows, init)


def _lopsided() -> Iterator[Cases]:
    exposes = "A row at the end is missed, or a large count wraps around."
    rows: Rows = [*Stream(5).scatter(520, 1, 9), [5000], [5300]]
    yield fit("size/two-far-rows-after-520", PASSES, exposes, rows, column(0, 900))
    exposes = "The run stops once only a few labels change."
    rows = [*column(*[-99, -98] * 150), *column(0, 20, 30, 49, 100, 130)]
    yield fit("size/few-labels-change", "KM-STOP", exposes, rows, column(-99, 0, 30))


def _extremes() -> Iterator[Cases]:
    exposes = "A count is held in 16 bits, or a long sum in too few digits."
    rows = column(*[0, 1, 0] * 21900, 9)
    yield grouped("size/65701-rows", "KM-UPDATE", exposes, rows, [0] * len(rows))
    rows = column(2**24, *[1] * 2202)
    yield grouped("size/long-sum", "KM-UPDATE KM-TYPES", exposes, rows, [0] * len(rows))
    exposes = "Columns after the first 2,048 are left out."
    rows = [[0] * 2052 + row for row in column(0, 1, 20, 22)]
    yield grouped("size/2053-columns", PASSES, exposes, rows, [0, 0, 1, 1])


def _predict_among_many() -> Cases:
    """It needs no `n_init` or `max_iter`. Any row may be numbered last, so all are asked for."""
    exposes = "Predicted labels overflow, or prediction looks among the first centres only."
    rows, new = column(*range(0, 774, 3)), column(*range(772, 0, -3))
    return grouped("size/predict-258-centres", "KM-PREDICT", exposes, rows, range(258), predict=new)
