"""Inputs for k-means. No seed is sent unless a case is about one."""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any

from meanshift_conformance.formats.cases import Case, Json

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

GAP = 100
TWO = column(0, 1, 100, 101)
THREE: Rows = [[0, 0], [1, 0], [0, 100], [0, 101], [1, 100], [100, 0], [101, 1]]
LINE = column(*range(0, 60, 2))
# Two centres end with the far row alone only if it is a seed, and they can do no better.
FAR_ROW = column(0, 0.1, 0.2, 10, 10.1, 10.2, 30)

case, example = Writer("kmeans"), Writer("kmeans", has_examples=True)


def fit(rows: Rows, k: int, **more: Any) -> Json:
    return {"X": rows, "n_clusters": k} | more


def groups(sizes: list[int], columns: int, seed: object, steps: int = 16) -> Rows:
    places = zip(corners(len(sizes), columns, GAP, seed), sizes, strict=True)
    return [row for at, size in places for row in beside(at, 1, size, (seed, at), steps)]


def cloud(count: int, columns: int, seed: object) -> Rows:
    draw = random.Random(str(seed))
    return [[draw.randint(-99, 99) for _ in range(columns)] for _ in range(count)]


def cases() -> Iterator[Case]:
    for topic in _smallest, _at_rest, _sizes, _found, _twists, _uses, _seeding:
        yield from topic()


def _smallest() -> Iterator[Case]:
    yield case("ANSWER", EXAMPLE, "A crash on any input.", fit(TWO, 2))
    exposes = "A run that ends before its first update."
    yield example("MEAN", EXAMPLE, exposes, fit(column(100, 102), 1), runs=3)
    yield case("MEAN", "skewed", "A median, or a row, for a mean.", fit(column(0, 1, 2, 21), 1))
    yield case("MEAN", "whole-numbers", "A mean that is cut.", fit(column(0, 1), 1))
    yield example("INERTIA", EXAMPLE, "A mean or a root for the sum.", fit(column(0, 4, 20), 1))
    yield case("UNCHANGED", EXAMPLE, "Centres that are views of rows.", fit(THREE, 3), runs=3)
    for columns in 1, 2, 5:
        row = [50 + n for n in range(columns)]
        yield case(
            "ANSWER", f"one-row-{columns}d", "A second row taken for granted.", fit([row], 1)
        )
        for k in 1, 2, 3:
            exposes = "A seeding that never ends, or an empty cluster's mean."
            yield case("ANSWER", f"equal-rows-{columns}d-k{k}", exposes, fit([row] * 4, k))
    yield case("ANSWER", "zeros", "A division by the size of a row.", fit([[0, 0]] * 3, 1))
    exposes = "An empty cluster whose centre is 0, or not a number."
    for k in 2, 3, 4:
        rows = column(100, 100, 100, 104, 104, 104)
        yield case("SHAPE", f"two-piles-k{k}", exposes, fit(rows, k), runs=5)
    for count in 2, 3, 6:
        rows = cloud(count, 2, count)
        yield case(
            "SHAPE", f"a-centre-a-row-{count}", "A spare row taken for granted.", fit(rows, count)
        )
    exposes = "Equal rows that count once."
    yield case("REPEATS", EXAMPLE, exposes, fit(column(0, 10, 10, 10), 1))
    yield case("REPEATS", "2d", exposes, fit([[0, 5]] * 6 + [[10, 0], [8, 9]], 1))


def _at_rest() -> Iterator[Case]:
    exposes = "Centres that are not their rows' means, or labels that are not the nearest."
    for columns, (count, k) in product(
        (1, 2, 3, 8), ((2, 2), (3, 1), (3, 2), (3, 3), (4, 3), (5, 5))
    ):
        sizes = random.Random(columns + count).choices(range(2, 7), k=count)
        rows = groups(sizes, columns, (columns, count, k))
        yield case("MEAN", f"{count}-groups-{columns}d-k{k}", exposes, fit(rows, k), runs=3)
    for columns, k in product((1, 2, 5), (1, 2, 3, 8)):
        yield case("MEAN", f"cloud-{columns}d-k{k}", exposes, fit(cloud(30, columns, k), k))
    exposes = "A run that stops while its centres still move."
    lines: dict[str, list[float]] = {
        "1d": [1],
        "first-column": [1, 0],
        "last-column": [0, 0, 1],
        "slanted": [1, -1],
    }
    for name, line in lines.items():
        rows = [[along * part for part in line] for [along] in LINE]
        yield case("MEAN", f"line-{name}", exposes, fit(rows, 2), runs=12, settles=True)
    for name, at in ("first", -150), ("last", 200):
        rows = [*LINE, *column(at, at + 0.5, at + 1)]
        yield case("MEAN", f"line-and-group-{name}", exposes, fit(rows, 3), runs=12, settles=True)
    yield example(
        "NEAREST", EXAMPLE, "Labels of an earlier pass.", fit(column(0, 4, 10), 2), runs=8
    )
    for name, other in ("summed", -85), ("largest", -57):
        rows = [*beside([50, 50], 1, 20, 0), *beside([other, 0], 1, 20, 1), [0, 0]]
        exposes = f"A distance that is the {name} difference of the columns."
        yield case("NEAREST", f"{name}-difference", exposes, fit(rows, 2), runs=6)
    for columns, axis in (2, 0), (2, 1), (3, 2), (5, 4), (9, 8), (17, 16), (17, 9):
        far = [GAP * (j == axis) for j in range(columns)]
        rows = beside([0] * columns, 1, 4, 0) + beside([*far], 1, 5, 1)
        name, exposes = f"column-{axis}-of-{columns}", "A column that distances leave out."
        yield case("NEAREST", name, exposes, fit(rows, 2), runs=3)
    odd: dict[str, tuple[str, Rows]] = {
        "opposite": ("A lost sign.", column(-101, -100, 100, 101)),
        "negative": ("A maximum that starts at 0.", column(-201, -200, -101, -100)),
        "equal-sums": ("A sum before the square.", [[0, 100], [1, 100], [100, 0], [100, 1]]),
        "one-direction": ("An angle for a distance.", [[50, 50], [50, 51], [150, 150], [151, 150]]),
        "square-table": ("Rows taken for columns.", [[0, 0, 100], [0, 1, 100], [100, 0, 0]]),
        "constant-column": ("A division by a column's spread.", [[*row, 7] for row in TWO]),
        "thin-column": ("Columns that are rescaled.", [[x, y] for [x] in TWO for y in (0, 1)]),
    }
    for name, (why, rows) in odd.items():
        yield case("NEAREST", name, why, fit(rows, 2), runs=4)


def _sizes() -> Iterator[Case]:
    for columns in 33, 70, 260:
        rows = groups([2, 3, 2], columns, columns)
        yield case("MEAN", f"wide-{columns}", "Another path for wide data.", fit(rows, 3))
    rows = [[0] * 258 + row for row in TWO]
    yield case("NEAREST", "last-of-259-columns", "Columns past a block, left out.", fit(rows, 2))
    for k, columns in (12, 1), (40, 2), (270, 3):
        rows = groups([2] * k, columns, k)
        yield case("MEAN", f"many-{k}", "A limit on the number of clusters.", fit(rows, k))
    exposes = "Rows past a block or a sample that are left out."
    for first, second, k in (
        (40, 27, 2),
        (130, 127, 1),
        (300, 223, 2),
        (700, 337, 2),
        (2100, 2111, 2),
    ):
        rows = column(*(n % 2 for n in range(first)), *(100 + n % 2 for n in range(second)))
        yield case("MEAN", f"large-{len(rows)}", exposes, fit(rows, k))
        if first == 700:
            yield case("MEAN", "large-k1", exposes, fit(column(*[0] * 1050, *[100] * 1050), 1))


def _found() -> Iterator[Case]:
    exposes = "A seeding or an update that leaves centres together."
    best = column(0.5, 100.5)
    yield case("GROUPS", EXAMPLE, exposes, fit(TWO, 2), runs=30, best=best)
    rows = column(0, 0.5, 1, 50, 50.5, 51, 110, 110.5, 111)
    yield case("GROUPS", "three", exposes, fit(rows, 3), runs=60, best=column(0.5, 50.5, 110.5))
    exposes = "A constant that is added to a distance, or compared with one."
    yield case("UNIT", EXAMPLE, exposes, fit(TWO, 2), runs=30, best=best, unit=1e-6)


def _twists() -> Iterator[Case]:
    plain = {"mean": fit(column(0, 1, 2, 21), 1), "two": fit(TWO, 2), "three": fit(THREE, 2)}
    exposes = "A constant length, or a first minimum that is not infinite."
    for (name, given), unit in product(plain.items(), (0.001, 0.1, 1000, 1_000_000)):
        yield case("UNIT", f"{name}-times-{unit}", exposes, given, unit=unit, runs=5)
    exposes = "A test that is relative to the size of a centre, or a start near the origin."
    for (name, given), origin in product(plain.items(), (-500, 1000, 1_000_000)):
        yield case("ORIGIN", f"{name}-plus-{origin}", exposes, given, origin=origin, runs=5)
    yield case("ORIGIN", "line", exposes, fit(LINE, 2), origin=1_000_000, runs=12, settles=True)
    exposes = "Labels that are given in another order than the rows."
    for columns, seed in product((1, 2, 3), range(2)):
        rows = groups([3, 6, 2], columns, seed)
        rows = shuffled(rows, seed) if seed else rows[::-1]
        yield case("ORDER", f"{columns}d-{seed}", exposes, fit(rows, 2), runs=5)


def _uses() -> Iterator[Case]:
    exposes = "A predict that numbers, measures or scales otherwise than the fit."
    yield case("PREDICT", EXAMPLE, exposes, fit(TWO, 2, predict=column(90, 10)), runs=5)
    yield case("PREDICT", "one-row", exposes, fit(THREE, 3, predict=[[90, 5]]), runs=5)
    for columns in 1, 2, 8:
        given = fit(cloud(20, columns, 0), 4, predict=cloud(40, columns, 1))
        yield case("PREDICT", f"cloud-{columns}d", exposes, given)
    yield case("PREDICT", "as-many-rows", exposes, fit(TWO, 2, predict=TWO[::-1]))
    yield case("PREDICT", "many-rows", exposes, fit(TWO, 2, predict=shuffled(TWO * 70)))
    rows = [[50, 50], [50, 51], [-85, 0], [-85, 1]]
    yield case("PREDICT", "diagonal", exposes, fit(rows, 2, predict=[[0, 0], [-40, 70]]), runs=5)
    exposes = "Centres, sums or a best inertia that are kept from an earlier fit."
    earlier: dict[str, Rows] = {EXAMPLE: column(900, 901), "more": cloud(12, 1, 0), "wider": THREE}
    earlier["same-shape"] = column(900, 900.5, 950, 950.5)
    for name, rows in earlier.items():
        yield case("REFIT", name, exposes, fit(TWO, 2, fit_first=rows), runs=5)
    given = fit(TWO, 2, fit_first=column(0, 1, 5000, 5001))
    yield case("REFIT", "warm-start", exposes, given, runs=30, best=column(0.5, 100.5))
    for name, calls in other_estimators(column(900, 900.5, 950, 950.5), n_clusters=3).items():
        yield case("REFIT", name, SHARED, fit(TWO, 2, **calls), runs=5)
        given = fit(TWO, 2, predict=TWO[::-1], **calls)
        yield case("REFIT", f"{name}-then-predict", SHARED, given, runs=5)
    options: dict[str, Json] = {
        EXAMPLE: {"max_iter": 100},
        "tol": {"tol": 1e-6},
        "fit-predict": {"fit_predict": True},
        "reload": {"reload": True},
        "float32": {"dtype": "float32"},
    }
    for name, option in options.items():
        yield case(
            "OPTIONS", name, "An option whose own path is wrong.", fit(THREE, 3, **option), runs=3
        )
    given = fit(column(0, 1, 1, 4), 1, dtype="int64")
    yield case("OPTIONS", "integers", "Centres that are kept in the data's type.", given)
    rows = [[x, y] for x in (0, 100) for y in (0, 1, 60, 61)]
    start = [[50, 10], [50, 50]]
    yield case(
        "OPTIONS", "init", "Given centres that are ignored.", fit(rows, 2, init=start), best=start
    )
    given = fit(column(100, 101, 102, 103, 120, 130), 3, init=column(101, 124, 200))
    yield case("OPTIONS", "init-leaves-one-empty", "An empty cluster's mean.", given)
    given = fit(FAR_ROW, 2, n_init=150)
    exposes = "A restart that is kept for being the last, or the worst."
    yield case("OPTIONS", "n-init", exposes, given, runs=4, best=column(5, 30))
    for seed in 0, 7:
        given = fit(cloud(40, 2, 0), 8, random_state=seed)
        yield case("OPTIONS", f"seed-{seed}", "A seed that is ignored.", given, runs=5)


def _seeding() -> Iterator[Case]:
    exposes = "A draw that is off by one, so that it cannot reach some row."
    rows = column(10, 20)
    yield example("SEEDING", EXAMPLE, exposes, fit(rows, 2), runs=40, best=rows)
    yield case("SEEDING", "uniform", exposes, fit(FAR_ROW, 2), runs=90, far_row="moved")
    # Seeding by squared distance nearly always draws this far row, and a uniform draw seldom does.
    rows = column(*(at + n / 200 for at in (0, 10) for n in range(60)), 290)
    for far_row in "moved", "doubled":
        yield case("SEEDING", far_row, exposes, fit(rows, 2), runs=40, far_row=far_row)
        given = fit(rows, 2, random_state=0)
        yield case("SEEDING", f"{far_row}-seeded", exposes, given, runs=40, far_row=far_row)
