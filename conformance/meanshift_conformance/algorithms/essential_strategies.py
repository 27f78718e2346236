"""Generated cases of the essentials: clear clusters with twists, which shrink to plain ones."""

import math
import random
from collections.abc import Collection

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ..formats.cases import Json, Laws, Precision
from ..formats.messages import Rows
from ..judging.essentials.mean_shift import NEAR
from ..judging.essentials.plan import moved
from .strategies import habits, some_of

# The simplest choice comes first, and a repeated one is drawn more often.
COLUMNS = (1, 1, 2, 2, 3, 5, 9, 20)
UNITS = (*[1] * 6, 4, 0.5, 1000, 65536, 0.001, 2**-16)
ORIGINS: dict[Precision, tuple[int, ...]] = {
    "float64": (*[0] * 6, 16, -32, 1000, 10**6),
    "float32": (*[0] * 6, 16, -32),
}
HILL = [sign * at for at in (0.75, 0.5, 0.375, 0.25, 0.1875, 0.125, 0.0625) for sign in (-1, 1)]


def lattice(columns: int, least: int, most: int) -> SearchStrategy[list[int]]:
    return st.lists(st.integers(least, most), min_size=columns, max_size=columns)


@st.composite
def cases(
    draw: DrawFn, operation: str, options: Collection[str], precision: Precision
) -> tuple[Json, Laws]:
    columns, unit = draw(st.sampled_from(COLUMNS)), draw(st.sampled_from(UNITS))
    origin = draw(st.sampled_from(ORIGINS[precision]))
    if operation == "kmeans":
        given, runs = draw(_kmeans(columns)), 5
    else:
        # The `accord` profile's grid loses rows that are far from its points in three columns.
        on_grid = operation == "kernel_mean_shift" and columns > 2
        origin = abs(origin) if on_grid else origin
        given, runs = draw(_mean_shift(operation, columns, on_grid, only_piles=unit < 1)), 1
    rows = given["X"]
    if draw(st.booleans()):
        given["X"] = draw(st.permutations(rows))
    choices = {
        "predict": st.lists(st.sampled_from(rows), min_size=1, max_size=6),
        "fit_first": st.just([[value * 2 + 50 for value in row] for row in rows[::-1]]),
        "fit_predict": st.just(True),
    }
    given |= draw(some_of(options, choices))
    laws = Laws(unit=unit, origin=origin * unit, runs=runs, hills=operation != "kmeans")
    given = moved(given, laws.unit, laws.origin)
    return given | draw(habits(given, options)), laws


@st.composite
def _mean_shift(
    draw: DrawFn, operation: str, columns: int, on_grid: bool, only_piles: bool
) -> Json:
    places = lattice(columns, 0 if on_grid else -2, 2)
    rows: Rows = []
    for place in draw(st.lists(places, min_size=1, max_size=5, unique_by=tuple)):
        past = draw(lattice(columns, 0, 0 if on_grid else 9))
        shape = draw(st.sampled_from(("pile", "tight", "tight", "tight", "pair", "hill")))
        offsets = draw(_group("pile" if only_piles else shape, columns, NEAR[operation]))
        corner = [16 * whole + tenths / 10 for whole, tenths in zip(place, past, strict=True)]
        rows += [[at + by for at, by in zip(corner, row, strict=True)] for row in offsets]
    return {"X": sorted(rows), "bandwidth": 1}


@st.composite
def _group(draw: DrawFn, shape: str, columns: int, near: float) -> Rows:
    if shape == "pile":
        return [[0.0] * columns] * draw(st.integers(1, 4))
    if shape == "tight":
        step = math.floor(30 / math.sqrt(columns)) / 1000
        cells = draw(st.lists(lattice(columns, 0, 10), min_size=2, max_size=8))
        return [[step * n for n in cell] for cell in cells]
    if shape == "pair":
        way = draw(lattice(columns, 0, 3).filter(any))
        end = [math.floor(1000 * near * part / math.hypot(*way)) / 1000 for part in way]
        return [[0.0] * columns, end] * draw(st.integers(2, 4))
    axis = draw(st.integers(0, columns - 1))
    return [[along * (j == axis) for j in range(columns)] for along in HILL]


@st.composite
def _kmeans(draw: DrawFn, columns: int) -> Json:
    """A few tight groups settle, and are held to more than a cloud of many is."""
    if draw(st.integers(0, 3)) == 3:  # enough rows for centres that collapse, or never move
        k, chance = draw(st.integers(2, 12)), random.Random(draw(st.integers(0, 99)))
        count = draw(st.integers(2 * k, 5 * k))
        cloud = [[chance.randrange(1000) / 10 for _ in range(columns)] for _ in range(count)]
        return {"X": sorted(cloud), "n_clusters": k}
    places = st.lists(lattice(columns, -9, 9), min_size=1, max_size=12, unique_by=tuple)
    rows = [
        [20 * at + by / 100 for at, by in zip(place, cell, strict=True)]
        for place in draw(places)
        for cell in draw(st.lists(lattice(columns, 0, 5), min_size=1, max_size=4))
    ]
    return {"X": sorted(rows), "n_clusters": draw(st.integers(1, min(len(rows), 6)))}
