"""The stop rule from both sides, the limit on passes, and what a run keeps."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from math import sqrt
from statistics import fmean, pvariance

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import SKLEARN, Cases, first_decided, fit, portable

FIVE = column(0, 2, 3, 10, 13)
# Columns of unlike spread and a constant one, all off the origin. Every centre moves obliquely.
UNEVEN: Rows = [
    [1, 30, 5],
    [2, 32, 5],
    [4, 29, 5],
    [9, 35, 5],
    [14, 33, 5],
    [19, 36, 5],
    [31, 30, 5],
]
START: Rows = [[0, 30, 6], [3, 30, 4], [26, 33, 5]]
CLUSTERS = ((0,), (1, 2, 3, 4), (5, 6))
SIDES = {"stops": 1, "goes-on": -1}


def cases() -> Iterator[Cases]:
    yield from _thresholds()
    yield from _default_tolerance()
    yield from _any_tolerance()
    yield from _exact()
    yield from _limits()
    yield from _long_runs()
    yield from _cut_short()


def _variance(rows: Rows) -> float:
    return fmean(pvariance(values) for values in zip(*rows, strict=True))


def _first_shift() -> float:
    """As a multiple of the variance. It only aims the inputs, whose answers `exact` gives."""
    moves = [
        fmean(UNEVEN[row][place] for row in rows) - x
        for rows, center in zip(CLUSTERS, START, strict=True)
        for place, x in enumerate(center)
    ]
    return fmean(move * move for move in moves) * len(moves) / _variance(UNEVEN)


def _thresholds() -> Iterator[Cases]:
    critical = _first_shift()
    for side, sign in SIDES.items():
        exposes = "The shift or the tolerance has another formula, an epsilon or few digits."
        for digits in (1, 3, 6, 9, 11):
            tol = critical * (1 + sign * float(f"1e-{digits}"))
            id = f"stop/{side}-by-1e-{digits}"
            yield fit(id, "KM-STOP KM-TOL KM-FINISH", exposes, UNEVEN, START, tol=tol)
        tol = round(critical * (1 + sign * 0.002), 5)
        exposes = "The tolerance depends on the data's unit or origin."
        changes = {"unit-1e-9": (1e-9, 0), "unit-1e-3": (1e-3, 0), "unit-1e6": (1e6, 0)}
        for name, (unit, offset) in (changes | {"at-1e4": (1, 1e4), "at-1e10": (1, 1e10)}).items():
            rows, init = ([[x * unit + offset for x in row] for row in t] for t in (UNEVEN, START))
            clauses = "KM-RANGE KM-TOL" if offset > 1e6 else "KM-TOL"
            yield fit(f"tol/{side}-{name}", clauses, exposes, rows, init, tol=tol)
        exposes = "The variance is of the distinct rows or of some rows, or the shift is weighted."
        yield fit(f"tol/{side}-many-copies", "KM-TOL", exposes, sorted(UNEVEN * 20), START, tol=tol)
        exposes = "The last pass that is allowed is not held to the stop rule as the others are."
        yield fit(
            f"finish/{side}-at-the-limit", "KM-FINISH", exposes, UNEVEN, START, tol=tol, max_iter=1
        )
        exposes = "The shift is of one pass, but the tolerance is not the same in each."
        tol = (25 / 9 + 4.5 * 4.5) / 25.04 * (1 + sign * 0.002)
        yield fit(f"stop/{side}-in-pass-2", "KM-STOP", exposes, FIVE, column(-3, 5), tol=tol)


def _default_tolerance() -> Iterator[Cases]:
    exposes = "The default `tol` is not 0.0001."
    for side, sign in SIDES.items():
        for unit in (0.001, 1, 1000):
            rows = column(*(x * unit for x in (0, 2, 10, 12)))
            step = sqrt(1e-4 * _variance(rows)) * (1 - sign * 0.01)
            init = column(unit + 0.6 * step, 11 * unit - 0.8 * step)
            yield fit(f"tol/default-{side}-in-unit-{unit}", "KM-TOL", exposes, rows, init)
    # Two far rows make the tolerance so wide that it ends the run while labels still change.
    for side, far in (("stops", 900), ("goes-on", 700)):
        rows = [*FIVE, [far], [-far]]
        yield fit(f"tol/default-{side}-early", "KM-TOL", exposes, rows, column(0, 3, far, -far))
    exposes = "The variance is taken from the first rows, or from a sample."
    rows = [*FIVE * 220, [11300], [-11300]]
    yield fit("tol/from-the-last-of-1102-rows", "KM-TOL", exposes, rows, [[0], [3], *rows[-2:]])


def _any_tolerance() -> Iterator[Cases]:
    """Ten centres move alike, so some case has any given tolerance between one move and all."""
    exposes = "The default tolerance is another, or the shift is another measure of the moves."
    rows, init = ([[x + 32 * copy] for copy in range(10) for [x] in t] for t in (FIVE, [[0], [3]]))
    for step in range(20):
        unit = 3.0**-step
        X, start = ([[x * unit] for [x] in table] for table in (rows, init))
        yield fit(f"tol/shift-of-9-to-the-minus-{step}", "KM-STOP KM-TOL", exposes, X, start)
    for step in range(6, 15):
        far = column(3**step, -(3**step))
        yield fit(
            f"tol/far-rows-at-3-to-the-{step}", "KM-STOP KM-TOL", exposes, rows + far, init + far
        )


def _exact() -> Iterator[Cases]:
    exposes = "A shift of exactly the tolerance does not stop the run."
    rows: Rows = [[0, 0], [8, 8]]
    yield fit("stop/exactly", "KM-STOP", exposes, rows, [[4, 2]], tol=0.25)
    yield fit("stop/no-variance", "KM-STOP", exposes, column(3, 3), column(3))
    yield fit("stop/no-variance-after-a-move", "KM-STOP", exposes, column(3, 3), column(5))
    exposes = "A start that is already settled makes no pass, or two."
    rows = column(0, 2, 10, 12)
    yield fit("iterations/settled-start", "KM-ITERATIONS", exposes, rows, column(1, 11))
    exposes = "The first pass is compared with labels that are all 0."
    yield fit("iterations/one-cluster", "KM-ITERATIONS", exposes, FIVE, column(1))
    exposes = "A small `tol` is raised to some least value."
    yield fit("tol/tiny", "KM-TOL", exposes, rows, column(1 + 1e-10, 11), tol=1e-24)
    exposes = "A large `tol` is lowered, or stops the run before its first pass."
    yield fit("tol/huge", "KM-TOL", exposes, FIVE, column(-900, 903), tol=1e6)
    exposes = "A `tol` of 0 is refused, or replaced by the default."
    for name, init in (("settled", column(1, 11)), ("nearly-settled", column(1.001, 11))):
        yield fit(f"tol/zero-{name}", "KM-TOL KM-PARAMS", exposes, rows, init, tol=0)
    exposes = "With a `tol` of 0, unchanged labels do not stop the run."
    yield fit(
        "stop/unchanged-labels", "KM-STOP", exposes, FIVE, column(0, 3), tol=0, profiles=SKLEARN
    )


def _limits() -> Iterator[Cases]:
    rows = column(*(x * x + x % 3 for x in range(24)))
    init = column(0.2, 3.1, 8.3)
    for limit in range(1, 11):
        exposes = "The run makes a pass too many or too few, or miscounts them."
        yield fit(f"limit/{limit}", "KM-LIMIT KM-ITERATIONS", exposes, rows, init, max_iter=limit)
    exposes = "The limit on passes is held in 8 or 16 bits."
    yield fit("limit/past-16-bits", "KM-LIMIT", exposes, rows, init, max_iter=2**16 + 1)
    for tol in (0.3, 0.1, 0.03, 0.01):
        exposes = "After an early stop, the centres, labels and inertia are of different passes."
        yield fit(f"finish/tol-{tol}", "KM-FINISH KM-STOP", exposes, rows, init, tol=tol)


def _long_runs() -> Iterator[Cases]:
    """Centres that start at one end of a line take many passes to spread along it."""
    runs = {"long": (150, 8, 300), "above-100": (420, 20, 130), "default": (1100, 36, None)}
    runs["above-the-default"] = (1100, 36, 303)
    for name, (count, k, limit) in runs.items():
        exposes = "A long run is cut short, or the default of `max_iter` is not 300."
        options: Json = {"tol": 1e-12} | ({"max_iter": limit} if limit else {})
        gaps = (Stream(seed).scatter(count, 1, 200) for seed in range(9))
        tables = (column(*accumulate(500 + gap for [gap] in table)) for table in gaps)
        yield first_decided(
            partial(fit, f"limit/{name}", "KM-LIMIT", exposes, X, X[:k], **options) for X in tables
        )
    exposes = "A seeded run is cut short, or its labels are those of an early pass."
    rows = column(*(x * x for x in range(90)))
    case = partial(portable, "limit/long-from-a-seed", "KM-LIMIT", exposes, rows, 9, tol=1e-12)
    yield first_decided(partial(case, random_state=seed) for seed in range(30))


def _cut_short() -> Iterator[Cases]:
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
