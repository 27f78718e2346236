"""The requests of an essential case.

They are steps from a plain input to the case's own, each with one more twist. The first step that
goes wrong takes the blame, so a library that fails the plain input is not also said to depend on
the unit.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...formats.cases import Case, Json, Laws, Recipe, Varied, random_state
from ...formats.messages import Rows
from ..refusals import is_table
from .designs import TABLES, fitted
from .fits import Points
from .mean_shift import NEAR
from .recipes import generate

PLAIN = ("X", "bandwidth", "n_clusters", "random_state")
OTHER_FITS = ["fit_first", "calls_before", "calls_after"]


@dataclass(frozen=True)
class Stage:
    """`twist` is the law that is broken if the steps before this one went right."""

    input: Json
    twist: str | None = None
    unit: float = 1.0
    origin: float = 0.0
    recipe: Recipe | None = None
    varied: Varied | None = None

    def placed(self, plain: Rows) -> Points:
        """Points of the plain input, in this step's unit, origin and columns."""
        points = np.array(plain, np.float64) * self.unit + self.origin
        return np.pad(points, [(0, 0), (0, len(self.input["X"][0]) - points.shape[1])])


def check_premises(case: Case) -> None:
    """Raise `ValueError` if a fixture has `laws` but they cannot be applied to it."""
    given, laws = case.input, case.laws or Laws()
    if case.operation not in (*NEAR, "kmeans", "estimate_bandwidth", "select_bandwidth"):
        raise ValueError(f"{case.operation} has no essentials")
    tables: list[Rows] = [given["X"], given.get("predict") or given["X"], laws.best or given["X"]]
    if not all(is_table([[float(v) for v in row] for row in rows], given["X"]) for rows in tables):
        raise ValueError("an essential needs finite tables with the same columns")
    if case.operation == "kmeans" and not 1 <= given.get("n_clusters", 0) <= len(given["X"]):
        raise ValueError("an essential needs n_clusters, from 1 to the number of rows")
    is_of_windows = laws.hills or {"ES-BANDWIDTH", "ES-DISTANCE"} & set(case.clauses)
    if "bandwidth" in given or is_of_windows:
        bandwidth = given.get("bandwidth")
        if not (isinstance(bandwidth, int | float) and bandwidth > 0):
            raise ValueError("this essential needs one positive bandwidth")
    if laws.recipe and case.operation not in (*NEAR, "kmeans"):
        raise ValueError(f"{case.operation} has no recipes")
    if laws.varied and laws.varied.option not in given:
        raise ValueError("the option that is varied must be in the input")


def requests(case: Case) -> list[Json]:
    return [given for step in steps(case) for given in runs(case, step)]


def steps(case: Case) -> list[Stage]:
    laws = case.laws or Laws()
    found = _small_steps(case, laws)
    if laws.recipe:
        given = case.input | _large(laws.recipe, case.operation, (*case.input,), laws.origin)
        found.append(Stage(given, origin=laws.origin, recipe=laws.recipe))
    if case.design:
        design = case.design
        return [replace(step, input=fitted(design, case.operation, step.input)) for step in found]
    return found


@lru_cache(maxsize=2)
def _large(recipe: Recipe, operation: str, options: tuple[str, ...], origin: float) -> Json:
    given = generate(recipe, operation, options)
    tables = [name for name in TABLES if name in given and origin]
    return given | {name: (np.array(given[name]) + origin).tolist() for name in tables}


def _small_steps(case: Case, laws: Laws) -> list[Stage]:
    found = [Stage(case.input, None, laws.unit, laws.origin)]
    if laws.varied:
        twist = "ES-REFIT" if laws.varied.option in OTHER_FITS else "ES-OPTIONS"
        plain = _without(found[0], [laws.varied.option])
        return [plain, replace(found[0], twist=twist, varied=laws.varied)]
    for twist, plainer in _untwisted(case, found[0]):
        found[-1] = replace(found[-1], twist=twist)
        found.append(plainer)
    # The laws of the window take it that the more basic ones hold.
    if laws.hills or "ES-DISTANCE" in case.clauses:
        near = NEAR[case.operation]
        found.append(Stage({"X": [[0], [0], [near], [near]], "bandwidth": 1}))
    if laws.hills or {"ES-BANDWIDTH", "ES-DISTANCE"} & set(case.clauses):
        found.append(Stage({"X": [[0], [0.25]], "bandwidth": 1}))
    return found[::-1]


def _untwisted(case: Case, step: Stage) -> Iterator[tuple[str, Stage]]:
    """Take away one twist after another, the least basic first."""
    options = [name for name in step.input if name not in (*PLAIN, "predict", *OTHER_FITS)]
    for twist, names in ("ES-OPTIONS", options), ("ES-REFIT", OTHER_FITS):
        if step.input.keys() & names:
            yield twist, (step := _without(step, names))
    if "predict" in step.input:
        yield "ES-PREDICT", (step := _without(step, ["predict"]))
    if "ES-ORDER" in case.clauses:
        yield "ES-ORDER", (step := replace(step, input=step.input | {"X": sorted(step.input["X"])}))
    if step.origin:
        yield "ES-ORIGIN", (step := Stage(moved(step.input, 1, -step.origin), unit=step.unit))
    if step.unit != 1:
        yield "ES-UNIT", (step := Stage(moved(step.input, 1 / step.unit, 0)))
    if "ES-REPEATS" in case.clauses:
        once = [list(row) for row in dict.fromkeys(map(tuple, step.input["X"]))]
        yield "ES-REPEATS", Stage(step.input | {"X": once})


def _without(step: Stage, names: list[str]) -> Stage:
    return replace(step, input={k: value for k, value in step.input.items() if k not in names})


def moved(given: Json, unit: float, origin: float) -> Json:
    """The input with every length times `unit`, and then `origin` added to every value."""
    changed = {
        name: [[_short(value * unit + origin) for value in row] for row in given[name]]
        for name in TABLES
        if name in given
    }
    if "bandwidth" in given:
        changed["bandwidth"] = _short(given["bandwidth"] * unit)  # type: ignore[assignment]
    return given | changed


def _short(value: float) -> float:
    """Without the last digits' noise, so that a report can be read."""
    value = float(f"{value:.14g}")
    return int(value) if value.is_integer() else value


def runs(case: Case, step: Stage) -> list[Json]:
    """The step's input, as often as the case asks."""
    laws, given = case.laws or Laws(), step.input
    count = laws.runs
    if step.varied:
        return [one for run in range(count) for one in _round(given, step.varied, run)]
    if laws.varied:
        return [given]
    if laws.far_row:
        tables = [rows for rows in _far_row_tables(given["X"], laws) for _ in range(count)]
        if "random_state" not in given:
            return [given | {"X": rows} for rows in tables]
        return [
            given | {"X": rows, "random_state": random_state(n)} for n, rows in enumerate(tables)
        ]
    if given.keys() & {"random_state", "global_seed"} or "ES-ORDER" in case.clauses:
        return [given] * count
    # A library with a fixed seed draws the same places each time, so other rows are put there.
    return [_shuffled(given, run) for run in range(count)]


def _shuffled(given: Json, run: int) -> Json:
    if run == 0:
        return given
    order = random.Random(run).sample(range(len(given["X"])), len(given["X"]))
    by_row = (name for name in ("X", "sample_weight") if name in given)
    return given | {name: [given[name][row] for row in order] for name in by_row}


def _round(given: Json, varied: Varied, run: int) -> Iterator[Json]:
    """One call for each value. Most rounds have their own order of the rows, and start."""
    for number, value in enumerate(varied.values):
        turn = 0 if varied.must == "not matter" else run
        if varied.must == "improve":  # two samples are compared, so no calls may share a start
            turn = run * len(varied.values) + number
        own = _shuffled(given, turn)
        if "init" in given and turn:
            own = own | {"init": own["X"][: len(given["init"])]}
        if "random_state" in given and turn:
            own = own | {"random_state": random_state(turn)}
        own = own | {varied.option: value}
        yield {name: one for name, one in own.items() if one is not None}


def _far_row_tables(rows: Rows, laws: Laws) -> list[Rows]:
    """The last row is put inside the data. Then it is doubled, or else put first and put last."""
    *others, far = rows
    before, after = others[: len(rows) * 3 // 8], others[len(rows) * 3 // 8 :]
    if laws.far_row == "doubled":
        return [[*before, far, far, *after], [*before, far, *after]]
    return [[*before, far, *after], [far, *others], rows]
