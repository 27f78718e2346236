"""Given centres, assignment, the update and prediction, pass by pass."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import Cases, first_decided, fit

# An epsilon or a loss of precision shows at every margin narrower than itself.
MARGINS = {f"1e-{digits}": float(f"1e-{digits}") for digits in (2, 4, 6, 9, 12)}


def cases() -> Iterator[Cases]:
    yield from _given_centers()
    yield from _ties()
    yield from _ties_at_scale()
    yield from _near_ties()
    yield from _distances()
    yield from _updates()
    yield from _predictions()
    yield from _passes()


def _given_centers() -> Iterator[Cases]:
    wide: Rows = [[0, 0], [0, 1], [8, 0], [8, 1]]
    poor: Rows = [[4, 0], [4, 1]]
    exposes = "A poor start is given up for a better run."
    yield fit("init/poor", "KM-INIT", exposes, wide, poor)
    yield fit("init/poor-with-restarts", "KM-INIT", exposes, wide, poor, n_init=10)
    yield fit("init/poor-with-a-seed", "KM-INIT", exposes, wide, poor, n_init=2, random_state=5)
    rows, init = column(0, 1, 4, 10, 11, 20, 21, 22, 27), column(12, 19, 2)
    exposes = "Centres are renumbered by position, by size or by their first row."
    yield fit("init/order", "KM-INIT", exposes, rows, init)
    yield fit("init/order-reversed", "KM-INIT", exposes, rows, init[::-1])
    exposes = "A given centre is moved to a row, or into the data, first."
    yield fit("init/between-rows", "KM-INIT", exposes, rows, column(7.4, 13.1), max_iter=1)
    yield fit("init/outside", "KM-INIT", exposes, rows, column(-500, 509), max_iter=1)
    exposes = "Centres that are all 0 are taken for none."
    yield fit("init/zeros", "KM-INIT KM-EMPTY", exposes, rows, column(0, 0), max_iter=1)
    exposes = "A square table of centres is transposed."
    yield fit("init/square", "KM-INIT", exposes, wide, [[1, 9], [2, -8.7]], max_iter=1)


def _ties() -> Iterator[Cases]:
    exposes = "A tie does not go to the lowest number."
    about = "KM-ASSIGN", exposes
    yield fit("assign/tie-higher-centre-first", *about, column(0, 1, 2), column(2, 0))
    rows = column(-8, 0, 1, 2, 5)
    yield fit("assign/tie-of-later-centres", *about, rows, column(-8, 0, 2, 5), max_iter=1)
    cross: Rows = [[2, 0], [0, 2], [-2, 0], [0, -2]]
    for turn in range(4):
        init = cross[turn:] + cross[:turn]
        yield fit(f"assign/tie-of-four-{turn}", *about, [*cross, [0, 0]], init, max_iter=1)
    yield fit("assign/tie-3-4-5", *about, [[0, 0], [3, 4], [-5, 0], [2, 0]], [[3, 4], [-5, 0]])
    for name, rows in (
        ("to-larger", column(-2, -1, 0, 2, 6)),
        ("to-smaller", column(0, 2, 3, 4, 6)),
    ):
        exposes = "A tie goes by the sizes of the clusters."
        yield fit(f"assign/tie-{name}", "KM-ASSIGN", exposes, rows, column(0, 4), max_iter=1)
    exposes = "A row keeps its earlier label on a tie."
    rows = column(0, 2, 6, 24)
    yield fit("assign/tie-in-second-pass", "KM-ASSIGN", exposes, rows, column(0, 3, 24))
    about = "KM-ASSIGN KM-FINISH", exposes
    yield fit("assign/tie-at-the-finish", *about, rows, column(0, 3, 24), max_iter=1)
    yield fit("assign/tie-at-the-finish-kept", *about, rows, column(3, 0, 24), max_iter=1)
    for clusters in (9, 35, 70):
        init = column(*(4 * place for place in Stream(clusters).shuffled(range(clusters))))
        between = column(*range(2, 4 * clusters - 4, 4))
        exposes = "Among many centres, a tree or a vector lane decides a tie."
        id = f"assign/ties-among-{clusters}"
        yield fit(id, "KM-ASSIGN", exposes, init + between, init, labels=False, max_iter=1)
        yield fit(
            f"predict/ties-among-{clusters}", "KM-PREDICT", exposes, init, init, predict=between
        )


def _near_ties() -> Iterator[Cases]:
    exposes = "The search for the nearest centre has an epsilon, or too little precision."
    for name, margin in MARGINS.items():
        near, init = column(0.7 * (1 - margin), 0.7 * (1 + margin)), column(0, 1.4)
        yield fit(f"assign/nearer-by-{name}", "KM-ASSIGN", exposes, init + near, init, max_iter=1)
        yield fit(f"predict/nearer-by-{name}", "KM-PREDICT", exposes, init, init, predict=near)
        rows = column(0, 0.7 * (1 + margin), 2.1, 7.7, 9.1 - 0.7 * margin, 9.8)
        init = column(0, 0.8, 8.9, 9.8)
        yield fit(f"finish/nearer-by-{name}", "KM-FINISH", exposes, rows, init, max_iter=1)
    exposes = "Centres that agree to some decimals count as one."
    rows = column(0, 0.2, 0.7, 1.1)
    yield fit("assign/close-centres", "KM-ASSIGN", exposes, rows, column(0.5, 0.5 + 1e-9))


def _distances() -> Iterator[Cases]:
    others: dict[str, Rows] = {
        "manhattan": [[5, 0], [3, 3]],
        "chebyshev": [[4, 4], [5, 0]],
        "first-column": [[1, 9], [-4, 0]],
        "last-column": [[9, 1], [0, -4]],
    }
    for name, init in others.items():
        exposes = "The distance is not Euclidean over all columns."
        rows: Rows = [*init, [0, 0]]
        yield fit(f"assign/not-{name}", "KM-ASSIGN", exposes, rows, init, max_iter=1)
        yield fit(f"predict/not-{name}", "KM-PREDICT", exposes, init, init, predict=[[0, 0]])
    exposes = "A centre moves before all rows are assigned."
    rows = column(4, 5.5, 0, 10, 6.1, 4.8)
    yield fit("assign/all-rows-first", "KM-ASSIGN", exposes, rows, column(0, 10), max_iter=1)


def _updates() -> Iterator[Cases]:
    tables: dict[str, tuple[str, Rows]] = {
        "skewed": ("A centre is a median, a midrange or a row.", column(0, 1, 2, 4, 100)),
        "repeats": ("Repeated rows count once.", column(1, 1, 1, 8, 1, 8)),
        "zero-sum": ("A sum of 0 is taken for an empty cluster.", [[-3, 1], [1, -5], [2, 4]]),
        "zero-rows": ("A row of zeros is skipped.", [[0, 0], [0, 0], [3, 5]]),
        "negative": ("A sum or a bound starts from the wrong value.", [[-3, -1], [-7, -2]]),
        "long-digits": ("A centre is rounded.", column(0.123456789012345, 1.1, 2.718281828459)),
    }
    for name, (exposes, rows) in tables.items():
        yield fit(f"update/{name}", "KM-UPDATE", exposes, rows, rows[-1:])
    exposes = "The old centre counts in the mean."
    yield fit("update/far-start", "KM-UPDATE", exposes, column(1, 2), column(90), max_iter=1)
    exposes = "A cluster of one row is taken for an empty one."
    yield fit("update/lone-row", "KM-UPDATE", exposes, column(0, 1, 5, 30), column(1, 29))


def _predictions() -> Iterator[Cases]:
    rows: Rows = [[0, 0], [1, 3], [9, 1], [10, 3], [11, 1], [4, 12], [6, 11]]
    init: Rows = [[2, 7], [3, 2], [14, 3]]
    new: dict[str, tuple[str, Rows]] = {
        "one-row": ("One row is refused, or centred by itself.", [[9, 2]]),
        "far-rows": ("A far row has no nearest centre.", [[1e12, 0], [0, 1e12], [-1e12, -1e12]]),
        "one-side": ("New rows are centred or scaled by their own.", [[9, 0], [12, 1], [30, 4]]),
        "same-shape": ("The fitted labels are given again.", rows[::-1]),
        "grid": ("Other centres are used.", [[x, y] for x in range(0, 12, 2) for y in range(9)]),
    }
    for name, (exposes, predict) in new.items():
        yield fit(f"predict/{name}", "KM-PREDICT", exposes, rows, init, predict=predict)
    exposes = "The centres are those from before the last update, or from after one more."
    rows, grid = column(0, 2, 3, 10, 13), column(*(x + 0.2 for x in range(9)))
    yield fit(
        "predict/cut-short", "KM-PREDICT", exposes, rows, column(0, 3), max_iter=1, predict=grid
    )
    yield fit("predict/loose", "KM-PREDICT", exposes, rows, column(0, 3), tol=1, predict=grid)
    exposes = "A tie does not go to the lowest number."
    yield fit("predict/tie", "KM-PREDICT", exposes, column(0, 4), column(4, 0), predict=column(2))


def _passes() -> Iterator[Cases]:
    """Data with no clusters, where rows keep changing sides."""
    exposes = "A pass differs, as when bounds on distances are kept from the pass before."
    for number, (count, width, k) in enumerate(((20, 1, 4), (40, 2, 5), (60, 3, 7), (90, 2, 12))):
        for limit in (1, 2, 300):
            id = f"update/scatter-{count}-rows-{limit}-passes"
            tables = (Stream(10 * number + seed).scatter(count, width, 500) for seed in range(9))
            yield first_decided(
                partial(fit, id, "KM-UPDATE KM-ASSIGN", exposes, X, X[:k], max_iter=limit)
                for X in tables
            )


def _ties_at_scale() -> Iterator[Cases]:
    about = "KM-ASSIGN", "In wide, long or crowded data, another path decides a tie."
    rows: Rows = [[0] * 69 + row for row in column(0, 1, 2)]
    yield fit("assign/tie-in-70-columns", *about, rows, rows[::-2], max_iter=1)
    rows = column(*[0, 2, 4, 2] * 128)
    yield fit("assign/ties-among-512-rows", *about, rows, column(4, 0), False, max_iter=1)
    init = column(*range(0, 1040, 4))
    rows = init + column(2, 6, 1030, 1034)
    yield fit("assign/ties-after-258-centres", *about, rows, init, False, max_iter=1)
    exposes = "Centres at 0 and at -0 are taken for two points, and the wrong one wins."
    rows = column(-1, -0.0, 0, 7)
    yield fit(
        "assign/signed-zeros", "KM-ASSIGN KM-EMPTY", exposes, rows, column(-0.0, 0), max_iter=1
    )
