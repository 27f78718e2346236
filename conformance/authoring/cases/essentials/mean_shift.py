"""Inputs for flat and kernel mean shift. A plain one has a bandwidth of 1.

Groups lie just past a whole multiple of 12, where seeds from any grid find them. Only the cases of
`_anywhere` put them elsewhere, so that a grid which loses a group is one finding.
"""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any

from meanshift_conformance.formats.cases import Case, Json
from meanshift_conformance.judging.essentials.mean_shift import NEAR
from meanshift_conformance.judging.essentials.plan import moved

from .writing import (
    EXAMPLE,
    SHARED,
    Rows,
    Writer,
    beside,
    column,
    corners,
    other_estimators,
    shuffled,
)

GAP = 12
TWO = column(0, 0.25, 12, 12.25)
PILES = column(0, 0, 12, 12)
THREE: Rows = [[0, 0], [0.25, 0], [0, 12], [0, 12.25], [0, 12.125], [12, 0], [12.125, 0.125]]
SMALL_HILL = [-0.75, -0.5, -0.375, -0.25, -0.1875, -0.125, -0.0625]
SMALL_HILL += [-value for value in SMALL_HILL[::-1]]


def fit(rows: Rows, **more: Any) -> Json:
    return {"X": rows, "bandwidth": 1} | more


def groups(sizes: list[int], columns: int, seed: object, width: float = 0.25) -> Rows:
    places = zip(corners(len(sizes), columns, GAP, seed), sizes, strict=True)
    return [row for at, size in places for row in beside(at, width, size, (seed, at))]


def cases(operation: str) -> Iterator[Case]:
    case = Writer(operation, has_examples=operation == "mean_shift")
    for topic in _smallest, _groups, _anywhere, _sizes, _windows, _hills, _twists, _uses:
        yield from topic(case)


def _smallest(case: Writer) -> Iterator[Case]:
    yield case("ANSWER", EXAMPLE, "A crash on any input.", fit(column(0, 0.25)))
    yield case("SHAPE", EXAMPLE, "Labels that count from 1.", fit(PILES))
    yield case("GROUPS", EXAMPLE, "Far groups joined, or a tight one split.", fit(TWO))
    yield case("MODE", EXAMPLE, "A centre that is a row.", fit(column(12, 12.25)))
    yield case(
        "UNCHANGED", EXAMPLE, "Rows that are moved in place.", fit(column(12, 12.25, 24, 24))
    )
    for columns in 1, 2, 5:
        row = [2.125] * columns
        yield case("ANSWER", f"one-row-{columns}d", "A second row taken for granted.", fit([row]))
        exposes = "A division by a spread or a distance of 0."
        yield case("ANSWER", f"equal-rows-{columns}d", exposes, fit([row] * 4))
    yield case("ANSWER", "zeros", "A division by the size of a row.", fit([[0, 0]] * 3))
    skewed = column(12, 12.01, 12.02, 12.03, 12.29, 12.3)
    yield case("MODE", "skewed", "A median, or the middle of the range.", fit(skewed))
    for name, sizes in ("growing", [2, 5, 9]), ("shrinking", [9, 5, 2]), ("mixed", [5, 2, 9, 3]):
        exposes = "Centres that are sorted after the rows were labelled."
        yield case("MODE", name, exposes, fit(groups(sizes, 1, name)))
    repeated = column(0, *[0.25] * 7)
    yield case("REPEATS", EXAMPLE, "Equal rows that count once.", fit(repeated))
    for columns in 1, 2, 3, 8:
        rows = [
            row
            for at in corners(3, columns, GAP, columns)
            for row in [at] * 9 + [[*at[:-1], at[-1] + 0.25]]
        ]
        yield case("REPEATS", f"{columns}d", "Equal rows that count once.", fit(rows))


def _groups(case: Writer) -> Iterator[Case]:
    exposes = "Far groups joined, a tight one split, or a centre off its group."
    for columns, count in product((1, 2, 3, 4, 8), (1, 2, 3, 5)):
        sizes = random.Random(columns + count).choices(range(2, 8), k=count)
        rows = groups(sizes, columns, (columns, count))
        yield case("GROUPS", f"{count}-in-{columns}d", exposes, fit(rows))
    for columns, axis in (2, 0), (2, 1), (3, 1), (3, 2), (5, 4), (9, 8), (17, 16), (17, 9):
        far = [GAP * (j == axis) for j in range(columns)]
        rows = beside([0] * columns, 0.25, 2, 0) + beside([*far], 0.25, 3, 1)
        name = f"column-{axis}-of-{columns}"
        yield case("GROUPS", name, "A column that distances leave out.", fit(rows))
    odd: dict[str, tuple[str, Rows]] = {
        "opposite": ("A lost sign.", column(-12.25, -12, 12, 12.25)),
        "negative": ("A maximum that starts at 0.", column(-24.25, -24, -12.25, -12)),
        "equal-sums": ("A sum before the square.", [[0, 12], [0.25, 12], [12, 0], [12, 0.25]]),
        "one-direction": ("An angle for a distance.", [[12, 12], [12, 12.25], [24, 24], [24, 24]]),
        "square-table": ("Rows taken for columns.", [[0, 0, 12], [0, 0.25, 12], [12, 0, 0]]),
        "constant-column": ("A division by a column's spread.", [[*row, 2] for row in TWO]),
        "lone-first": ("A lone row that joins a far group.", [[-12], *TWO]),
        "lone-last": ("A lone row that joins a far group.", [*TWO, [24]]),
        "all-lone": ("Windows that hold only their own row.", column(0, 12, 24)),
        "very-far": ("Weights that underflow.", column(0, 0.25, 240, 240.25)),
        "small-beside-large": ("A small cluster that is dropped.", groups([60, 2], 2, 0)),
        "large-beside-small": ("A small cluster that is dropped.", groups([2, 150, 3], 2, 1)),
    }
    for name, (why, rows) in odd.items():
        yield case("GROUPS", name, why, fit(rows))


def _anywhere(case: Writer) -> Iterator[Case]:
    exposes = "A seed on a grid, too far from the rows of its cell to find them."
    for columns, past in (2, 0.8), (2, 1.8), (3, 0.7), (8, 0.45), (8, 0.6):
        far = [GAP + past] * columns
        rows = [[0] * columns] * 2 + [far, [*far[:-1], far[-1] + 0.03]]
        yield case("GROUPS", f"off-the-grid-{columns}d-{past}", exposes, fit(rows))
    for seed in range(6):
        draw, columns = random.Random(seed), 1 + seed % 2
        rows = [[0] * columns] * 2
        for number in -2, -1, 1, 2:
            at = [round(GAP * number + draw.random(), 2) for _ in range(columns)]
            rows += beside(at, 0.28, draw.randint(2, 6), (seed, number), steps=14)
        yield case("GROUPS", f"anywhere-{seed}", "A group that a cell's edge cuts.", fit(rows))


def _sizes(case: Writer) -> Iterator[Case]:
    for columns in 33, 70, 260:
        rows = groups([2, 3, 2], columns, columns)
        yield case("GROUPS", f"wide-{columns}", "Another path for wide data.", fit(rows))
    rows = [[0] * 258 + row for row in groups([2, 3, 2], 1, 0)]
    yield case("GROUPS", "last-of-259-columns", "Columns past a block, left out.", fit(rows))
    for count, columns in (12, 1), (40, 2), (270, 3):
        rows = groups([2] * count, columns, count)
        yield case("GROUPS", f"many-{count}", "A limit on the number of clusters.", fit(rows))
    exposes = "Rows past a block or a sample that are left out."
    for sizes in [40, 25, 2], [130, 127, 3], [300, 220, 5], [520, 510, 7]:
        rows = groups(sizes, 1, sizes)
        yield case("GROUPS", f"large-{sum(sizes)}", exposes, fit(rows))
    for total in 131, 263, 523, 1031:
        hill = gauged(case, column(*(12 + along for along in wide_hill())))
        rows = [*column(*[0] * (total - len(hill))), *hill]
        yield case("HILL", f"last-of-{total}", exposes, fit(rows), hills=True)
    rows = column(*[n % 4 / 128 for n in range(150)], *[0.25 + n % 4 / 128 for n in range(150)])
    yield case("MODE", "full-window", "A limit on the rows in a window.", fit(rows))


def pair(start: list[float], step: list[float]) -> Rows:
    return [start] * 2 + [[at + by for at, by in zip(start, step, strict=True)]] * 2


def _windows(case: Writer) -> Iterator[Case]:
    near, exposes = NEAR[case.operation], "A window that reaches half as far."
    yield case("BANDWIDTH", EXAMPLE, exposes, fit(pair([0], [near])))
    yield case("BANDWIDTH", "second-column", exposes, fit(pair([12, 0], [0, near])))
    exposes = "Distances that are summed over the columns."
    for columns in 2, 3, 8, 64:
        step = [int(1000 * near / columns**0.5) / 1000] * columns
        name = EXAMPLE if columns == 2 else f"diagonal-{columns}d"
        yield case("DISTANCE", name, exposes, fit(pair([0] * columns, step)))
    exposes = "A window that reaches several times as far."
    if case.operation == "kernel_mean_shift":
        yield case("GROUPS", "ten-apart", exposes, fit(pair([0], [10])))
        return
    places = [n * 6.125 for n in range(8)]
    rows = [row for at in places for row in pair([at], [1.25])]
    yield case("BANDWIDTH", "beyond-reach", exposes, fit(rows))
    rows = [row for at in places for row in pair([at, 0], [1.25, 0])]
    rows += [row for at in places for row in pair([at, 12], [0.9, 0.9])]
    yield case("DISTANCE", "corner", "A window that is a box.", fit(rows))


def wide_hill() -> list[float]:
    """Knots 0.4 apart, each half as large as the last. From the foot it is six flat moves."""
    knots = [(0.4 * n, 32 >> abs(n)) for n in range(-5, 6)]
    return [round(at + (n - (size - 1) / 2) / 1000, 4) for at, size in knots for n in range(size)]


def gauged(case: Writer, hill: Rows) -> Rows:
    """With a kernel, a pair of piles shows whether it is broad enough for a wide hill."""
    columns = len(hill[0])
    gauge = pair([36] * columns, [1.6] + [0] * (columns - 1))
    return [*gauge, *hill] if case.operation == "kernel_mean_shift" else hill


def _hills(case: Writer) -> Iterator[Case]:
    exposes = "A climb that stops early, or modes that are not merged."
    lines: dict[str, list[float]] = {
        "1d": [1],
        "first-column": [1, 0],
        "last-column": [0, 0, 1],
        "slanted": [0.6, -0.8],
    }
    for name, line in lines.items():
        rows = [[12 + along * part for part in line] for along in SMALL_HILL]
        yield case("HILL", EXAMPLE if name == "1d" else name, exposes, fit(rows), hills=True)
        rows = gauged(case, [[12 + along * part for part in line] for along in wide_hill()])
        yield case("HILL", f"wide-{name}", exposes, fit(rows), hills=True)
        # A settled seed, first or last, must not end the climbs of the others.
        first, last = [0.0] * len(line), [60.0] * len(line)
        rows = [first, first, *rows, last, last]
        yield case("HILL", f"between-piles-{name}", exposes, fit(rows), hills=True)


def _twists(case: Writer) -> Iterator[Case]:
    exposes = "A constant length, or a bandwidth that is squared once too often or too seldom."
    yield case("UNIT", EXAMPLE, exposes, fit(PILES), unit=0.001)
    piles = [row for at in corners(4, 2, GAP, 0) for row in [at] * 3]
    for unit in 2**-16, 2**-10, 0.01:
        yield case("UNIT", f"piles-times-{unit:.2g}", exposes, fit(piles), unit=unit)
    hill = column(*(12 + along for along in SMALL_HILL))
    plain = {"two": TWO, "three": THREE, "hill": hill, "pair": pair([0], [NEAR[case.operation]])}
    # In a smaller unit an absolute tolerance is coarser, so only what one move settles goes there.
    yield case("UNIT", "whole-numbers", "A mean that is cut.", fit(column(0, 0.125)), unit=8)
    yield case("UNIT", "two-times-0.25", exposes, fit(TWO), unit=0.25)
    for (name, rows), unit in product(plain.items(), (2.5, 1000, 65536)):
        yield case("UNIT", f"{name}-times-{unit}", exposes, fit(rows), unit=unit, hills=True)
    lone = corners(4, 2, 8 * GAP, 0)
    exposes = "A count of rows that is compared with a length."
    yield case("UNIT", "lone-rows-times-65536", exposes, fit(lone), unit=65536)
    exposes = "A test that is relative to the size of a position."
    yield case("ORIGIN", EXAMPLE, exposes, fit(TWO), origin=100)
    for (name, rows), origin in product(plain.items(), (-120, -12, 1_000_000)):
        yield case("ORIGIN", f"{name}-plus-{origin}", exposes, fit(rows), origin=origin, hills=True)
    exposes = "Labels that are given in another order than the rows."
    yield case("ORDER", EXAMPLE, exposes, fit(column(12, 0, 12.25, 0.25)))
    for columns, seed in product((1, 2, 3), range(3)):
        rows = groups([3, 6, 2, 4], columns, seed)
        rows = shuffled(rows, seed) if seed else rows[::-1]
        yield case("ORDER", f"{columns}d-{seed}", exposes, fit(rows))
    yield case("ORDER", "hill", exposes, fit(shuffled(hill)), hills=True)
    yield case("ORDER", "large", exposes, fit(shuffled(groups([90, 40, 20, 3], 2, 0))))


def _uses(case: Writer) -> Iterator[Case]:
    exposes = "A predict that numbers, measures or scales otherwise than the fit."
    yield case("PREDICT", EXAMPLE, exposes, fit(TWO, predict=column(12.2, 0.1)))
    yield case("PREDICT", "one-row", exposes, fit(THREE, predict=[[12, 0.125]]))
    for columns in 1, 2, 8:
        rows = groups([3, 6, 2, 4], columns, 0)
        yield case("PREDICT", f"own-rows-{columns}d", exposes, fit(rows, predict=shuffled(rows)))
    yield case("PREDICT", "many-rows", exposes, fit(TWO, predict=shuffled(TWO * 70)))
    rows = groups([2] * 270, 3, 270)
    limited = "A predict that looks among the first centres only."
    yield case("PREDICT", "many-270", limited, fit(rows, predict=shuffled(rows)))
    yield case("PREDICT", "other-unit", exposes, fit(THREE, predict=THREE[::-1]), unit=64)
    if case.operation == "mean_shift":
        rows = [[12, 12], [12, 12], [-20, 0], [-20, 0]]
        yield case("PREDICT", "far-rows", exposes, fit(rows, predict=[[0, 0], [-9, 12], [40, 9]]))
    exposes = "Centres, seeds or an index that are kept from an earlier fit."
    earlier: dict[str, Rows] = {
        EXAMPLE: column(36, 36.25),
        "more": groups([3] * 5, 1, 0),
        "wider": THREE,
    }
    earlier["same-shape"] = column(24, 36, 36.25, 36.125)
    for name, rows in earlier.items():
        yield case("REFIT", name, exposes, fit(TWO, fit_first=rows))
    given = fit(TWO, fit_first=column(12, 12, 12.25, 0, 0), predict=column(0, 12))
    yield case("REFIT", "then-predict", exposes, given)
    for name, calls in other_estimators(column(24, 36, 36.25, 36.125), bandwidth=50).items():
        yield case("REFIT", name, SHARED, fit(TWO, **calls))
        yield case("REFIT", f"{name}-then-predict", SHARED, fit(TWO, predict=TWO[::-1], **calls))
    options: dict[str, Json] = {
        EXAMPLE: {"max_iter": 100},
        "tol": {"tol": 1e-5},
        "fit-predict": {"fit_predict": True},
        "reload": {"reload": True},
        "float32": {"dtype": "float32"},
    }
    if case.operation == "mean_shift":
        options["bin-seeding"] = {"bin_seeding": True}
        options["cluster-all"] = {"cluster_all": False}
        options["seeds"] = {"seeds": [[12.5, 0], [0, 0.5], [0.5, 12], [0.25, 0.25]]}
    else:
        options |= {name: {"kernel": name} for name in ("gaussian", "epanechnikov", "biweight")}
    exposes = "An option whose own path is wrong."
    for name, option in options.items():
        yield case("OPTIONS", name, exposes, fit(THREE, **option))
    if case.operation == "mean_shift":
        for unit in 0.25, 64:
            given = fit(moved({"X": THREE}, 1, -24)["X"], bin_seeding=True)
            yield case("OPTIONS", f"bin-seeding-times-{unit}", exposes, given, unit=unit)
    given = fit(column(0, 0.125, 12, 12.125), dtype="int64")
    yield case("OPTIONS", "integers", "Centres that are kept in the data's type.", given, unit=8)
