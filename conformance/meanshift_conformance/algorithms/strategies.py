"""Generated data for every algorithm: full of ties, and shrinking to a few simple numbers."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ..formats.cases import Json, Precision
from ..formats.messages import CONTAINERS, Rows

Cells = list[list[int]]

# The simplest choice comes first, and a repeated one is drawn more often.
COLUMNS = (1, 1, 1, 2, 2, 2, 2, 3, 3, 5)
DIVISIONS = (1, 1, 1, 2, 10, 10, 1000)
UNITS: dict[Precision, tuple[float, ...]] = {
    "float64": (*[1] * 12, 1024, 1 / 1024, 1e6, 1e-6, 1e30, 1e-30),
    "float32": (*[1] * 12, 1024, 1 / 1024, 1e6, 1e-6),
}
OFFSETS: dict[Precision, tuple[int, ...]] = {
    "float64": (*[0] * 9, 1000, 10**6, 10**9, -(10**9), 1_700_000_000, 10**10),
    "float32": (*[0] * 12, 10, 100, -100, 1000),
}
SPAN = 6  # in units, on each side of the offset


@dataclass(frozen=True)
class Grid:
    """Where values lie: `divisions` steps to a `unit`, around `offset` units from the origin."""

    columns: int
    divisions: int
    unit: float
    offset: int

    def place(self, cells: Cells) -> Rows:
        origin = self.offset * self.divisions
        return [[self.length(origin + step) for step in row] for row in cells]

    def length(self, steps: int) -> float:
        return steps / self.divisions * self.unit

    def cells(self, least: int, most: int, span: int = SPAN) -> SearchStrategy[Cells]:
        step = st.integers(-span * self.divisions, span * self.divisions)
        row = st.lists(step, min_size=self.columns, max_size=self.columns)
        return st.lists(row, min_size=least, max_size=most)

    def points(self, least: int = 1, most: int = 4) -> SearchStrategy[Rows]:
        """Points among the data, such as seeds or rows to predict."""
        return self.cells(least, most).map(self.place)

    def lengths(self, most: int = SPAN) -> SearchStrategy[float]:
        """Positive lengths that distances on this grid often equal."""
        whole = st.integers(1, most).map(lambda units: units * self.divisions)
        any_steps = st.integers(max(1, self.divisions // 10), most * self.divisions)
        return (whole | any_steps).map(self.length)


def grids(precision: Precision = "float64") -> SearchStrategy[Grid]:
    """Lattices, one-decimal data and finer, at several scales, near the origin and far from it."""
    choices = COLUMNS, DIVISIONS, UNITS[precision], OFFSETS[precision]
    return st.builds(Grid, *map(st.sampled_from, choices))


@st.composite
def tables(draw: DrawFn, grid: Grid, least: int = 1, most: int = 10) -> Rows:
    """At least `least` rows: scattered, crowded, repeated, mirrored, or a few dozen in blobs."""
    shape = draw(st.sampled_from(("scattered", "crowded", "repeated", "mirrored", "blobs")))
    cells = draw(grid.cells(least, max(least, most), 2 if shape == "crowded" else SPAN))
    if shape == "repeated":
        cells += draw(st.lists(st.sampled_from(list(cells)), max_size=most // 2))
    elif shape == "mirrored":
        flipped = draw(st.integers(1, grid.columns))
        cells += [[-step for step in row[:flipped]] + row[flipped:] for row in cells]
    elif shape == "blobs":
        jitter = random.Random(draw(st.integers(0, 999)))
        cells += [
            [step + round(jitter.gauss(0, grid.divisions)) for step in around]
            for around in jitter.choices(cells[:3], k=draw(st.integers(0, 4 * most)))
        ]
    return grid.place(cells)


@st.composite
def some_of(
    draw: DrawFn, options: Collection[str], choices: Mapping[str, SearchStrategy[Any]]
) -> Json:
    """Each of the `choices` that is among the `options`, about one time in three."""
    return {
        name: draw(values)
        for name, values in choices.items()
        if name in options and draw(st.sampled_from((False, False, True)))
    }


@st.composite
def habits(draw: DrawFn, given: Json, options: Collection[str]) -> Json:
    """Ways to call a library that must not change its answer: a container, and other calls."""
    if "X" not in given:
        return {}
    choices = {
        "container": st.sampled_from(CONTAINERS),
        "calls_before": st.lists(_calls(given, (0, 1, 2)), min_size=1, max_size=3),
        "calls_after": st.lists(_calls(given, (1, 2)), min_size=1, max_size=3),
    }
    return draw(some_of(options, choices))


@st.composite
def _calls(draw: DrawFn, given: Json, may_be_fitted: tuple[int, ...]) -> Json:
    """A fit or a prediction, of rows of the same shape or of another, with other parameters."""
    rows, method = given["X"], draw(st.sampled_from(("fit", "fit", "predict")))
    estimator = draw(st.sampled_from(may_be_fitted if method == "fit" else (0, 1, 2)))
    moved = [[3 * value + 1 for value in row] for row in rows[::-1]]
    others = [moved, rows, moved[: len(rows) // 2 + 1], [[*row, 0] for row in moved]]
    call = {"estimator": estimator, "method": method, "X": draw(st.sampled_from(others))}
    if estimator and draw(st.booleans()):
        if isinstance(given.get("bandwidth"), int | float):
            call["parameters"] = {"bandwidth": 4 * given["bandwidth"]}
        elif "n_clusters" in given and "init" not in given:  # given centres fix their number
            call["parameters"] = {"n_clusters": 1}
    return call
