"""Inputs on which k-means has real work to do: clouds, slow runs and broad groups."""

import math
import random
from collections.abc import Iterator

import numpy as np

from meanshift_conformance.formats.cases import Case

from .kmeans import case, example, fit
from .writing import EXAMPLE, Rows, column

PASSES, TRIES = 10, 400
MARGIN = 1.1  # for seedings that start farther out than any row, such as a corner of the box
# Nearly even, so that three centres creep to their places and no row is ever on a tie.
SLOW_LINE = column(*(round(3 * n + (n * 0.618) % 1, 2) for n in range(30)))
# Any start parts these within three passes, and each group's mean is far from its middle row.
BROAD = column(0, 0.5, 1, 1.5, 2, 25, 100, 123, 124, 124.5, 125)


def even_cloud(count: int, columns: int, seed: object = 0, side: float = 100) -> Rows:
    draw = random.Random(str(seed))
    return [[round(side * draw.random(), 3) for _ in range(columns)] for _ in range(count)]


def floor(rows: Rows, k: int) -> float:
    """An inertia that ten passes from uniformly drawn rows stay under, 99 times in 100."""
    table, draw = np.array(rows, float), np.random.RandomState(0)
    inertias = []
    for _ in range(TRIES):
        centers = table[draw.randint(len(table), size=k)]
        for _ in range(PASSES + 1):
            squared = np.square(table[:, None] - centers).sum(axis=2)
            owns = squared.argmin(axis=1) == np.arange(k)[:, None]
            counts = owns.sum(axis=1, keepdims=True)
            centers = np.where(counts, owns @ table / counts.clip(1), centers)
        inertias.append(squared.min(axis=1).sum())
    value = MARGIN * float(np.quantile(inertias, 0.99))
    step = 10 ** (math.floor(math.log10(value)) - 2)
    return float(math.ceil(value / step) * step)


def cases() -> Iterator[Case]:
    exposes = "Centres that collapse, repeat, or are fitted to a part of the data."
    for count, columns, k in (60, 2, 4), (120, 2, 6), (200, 2, 9), (150, 5, 12), (240, 2, 24):
        rows, name = even_cloud(count, columns, k), f"cloud-k{k}"
        writer, name = (example, EXAMPLE) if k == 4 else (case, name)
        yield writer("WORK", name, exposes, fit(rows, k), runs=15, floor=floor(rows, k))
    rows = even_cloud(48, 2, "small")
    exposes = "Bounds that skip a distance which was needed."
    yield case("NEAREST", "small-cloud", exposes, fit(rows, 6), runs=80, floor=floor(rows, 6))
    given = fit(even_cloud(96, 2), 12, max_iter=300, tol=1e-12)
    yield case("NEAREST", "cloud-to-the-end", exposes, given, runs=12, settles=True)
    exposes = "A run that stops after a few passes."
    yield example("REST", EXAMPLE, exposes, fit(SLOW_LINE, 3), runs=120, rests=True)
    given = fit(SLOW_LINE, 3, tol=1e-12)
    yield case("REST", "tiny-tol", "A stop test that is turned round.", given, runs=60, rests=True)
    given = fit(column(4, 7, 8, 9, 17), 2, init=column(2, 9))
    yield case("REST", "mean-distance-rises", "A stop on the wrong measure.", given, settles=True)
    given = fit(column(0, 10, 21, 33, 46, 60, 75, 100), 2, init=column(-8, 19))
    yield case("REST", "one-centre-rests", "A stop on one centre's move.", given, settles=True)

    exposes = "A median, a row or a lost row for a mean, with more than one cluster."
    yield case("MEAN", "broad-groups", exposes, fit(BROAD, 2), runs=4, settles=True)
    rows = [[along, -along / 2] for [along] in BROAD]
    yield case("MEAN", "broad-groups-2d", exposes, fit(rows, 2), runs=4, settles=True)
    rows = column(0, *[25] * 5, *[100] * 5, 125)
    yield case("REPEATS", "broad-groups", "Equal rows that count once.", fit(rows, 2), settles=True)
    rows = [[x, y] for x in (-50, 50) for y in (-50, 50) for _ in range(2)]
    rows = [[x + (n % 2) * math.copysign(1, x), y] for n, [x, y] in enumerate(rows)]
    yield case("MEAN", "mirrored", "Ties that lose a cluster.", fit([*rows, [0, 0]], 5), runs=4)
