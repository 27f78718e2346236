"""The generated inputs of a baseline. They are the same on every machine, and none is stored.

They have no expected values, so they may be as hard as real data: groups that overlap, long
climbs, and many rows. A changed input is no longer recorded, so add to them and change none.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ..formats.cases import Case, Json
from ..judging.operations import operations
from ..judging.sameness import Numbers

FITS = ("mean_shift", "kernel_mean_shift", "kmeans")
ESTIMATES = ("estimate_bandwidth", "select_bandwidth")
ORDINARY = 120  # inputs of each fit
ROWS = (5, 8, 12, 17, 24, 33, 48, 65, 100, 130)
COLUMNS = (1, 2, 2, 3, 2, 5, 1, 2, 4, 9, 17)
UNITS = (1, 1, 1, 1, 1000, 1, 0.001)
ORIGINS = (0, 0, 0, -20, 0, 0, 0, 0, 100)
# Rows, columns and groups, each just past a size at which libraries change their method.
LARGE_MEAN_SHIFT = [(270, 2, 5), (70, 300, 4), (600, 3, 140), (1100, 2, 9), (2200, 3, 300)]
LARGE_MEAN_SHIFT += [(4300, 2, 30), (8500, 2, 60), (17000, 1, 200)]
LARGE_KMEANS = [(300, 2, 20), (90, 800, 5), (1100, 3, 9), (1500, 2, 300), (4300, 20, 12)]
LARGE_KMEANS += [(11000, 2, 40), (35000, 3, 6), (70000, 1, 2), (140000, 2, 3)]


class Draws:
    """NumPy promises this generator's stream for ever, and uniform draws use no other function."""

    def __init__(self, seed: int) -> None:
        self.state = np.random.RandomState(seed)

    def one_of(self, *choices: Any) -> Any:
        return choices[self.state.randint(len(choices))]

    def groups(self, rows: int, columns: int, count: int, gap: float) -> Numbers:
        """Bells of unequal sizes and widths near 1, about `gap` apart, in no order."""
        middles = self.state.rand(count, columns) * round(gap * count ** (1 / columns), 1)
        own = (count * self.state.rand(rows) * self.state.uniform(0.5, 1, rows)).astype(int)
        own[:count] = np.arange(count)[:rows]
        bells = sum(self.state.uniform(-1, 1, (rows, columns)) for _ in range(3))
        widths = self.state.uniform(0.4, 1.2, (count, 1)) / np.sqrt(columns)
        return np.asarray((middles[own] + bells * widths[own]).round(4))

    def table(self, rows: int, columns: int) -> Numbers:
        shape = self.one_of("apart", "touching", "touching", "even", "repeated", "outlier")
        table = self.groups(rows, columns, self.one_of(2, 3, 4, 6), 9 if shape == "apart" else 3)
        if shape == "even":
            table = (self.state.rand(rows, columns) * 6 / np.sqrt(columns)).round(4)
        elif shape == "repeated":
            table[rows // 2 + 1 :] = table[self.state.randint(3, size=rows - rows // 2 - 1)]
        elif shape == "outlier":
            table[self.one_of(0, rows // 2, -1)] += 30
        return table[np.argsort(table[:, 0], kind="stable")] if self.one_of(0, 0, 1) else table

    def among(self, table: Numbers, count: int) -> Numbers:
        """Points in the data's bounding box."""
        shares = self.state.rand(count, table.shape[1])
        return np.asarray((table.min(axis=0) + shares * np.ptp(table, axis=0)).round(4))

    def rows_of(self, table: Numbers, count: int) -> Numbers:
        return table[self.state.permutation(len(table))[:count]]


@cache
def generated_cases(operation: str) -> list[Case]:
    """The large ones come last, in the order of their size."""
    named: list[tuple[str, Json]] = []
    if operation in ESTIMATES:
        sizes = enumerate([*ROWS, *ROWS, 600])
        named += [(f"{n:03}", {"X": Draws(n).table(rows, COLUMNS[n % 7])}) for n, rows in sizes]
    elif operation in FITS:
        named += [(f"tie-{n}", given) for n, given in enumerate(_ties(operation))]
        named += [(f"{n:03}", _ordinary(operation, n)) for n in range(ORDINARY)]
        named += [(f"sample-{n}", given) for n, given in enumerate(_sampled(operation))]
        named += _large(operation)
    return [case_of(operation, given, f"generated/{operation}/{name}") for name, given in named]


def case_of(operation: str, given: Json, id: str) -> Case:
    return Case(
        format=1,
        id=id,
        operation=operation,
        clauses=[operations()[operation].main_clause],
        profiles=["standard"],
        tier="core",
        exposes="",
        input={key: v.tolist() if isinstance(v, np.ndarray) else v for key, v in given.items()},
    )


def is_a(sort: str, case: Case) -> bool:
    """Whether it is a generated "tie", "sample" or "large" input."""
    return case.id.startswith(f"generated/{case.operation}/{sort}-")


def _ordinary(operation: str, number: int) -> Json:
    """Half have no option, so that a library with none is still held to many."""
    draws = Draws(number)
    table = draws.table(ROWS[number % len(ROWS)], COLUMNS[number % len(COLUMNS)])
    unit, origin = UNITS[number % len(UNITS)], ORIGINS[number % len(ORIGINS)]
    given: Json = {"X": table}
    options: Json = {
        "max_iter": draws.one_of(1, 2, 3, 6),
        "tol": draws.one_of(0.3, 0.03, 1e-7),
        "predict": draws.among(table, 12),
    }
    if operation == "kmeans":
        count = given["n_clusters"] = min(draws.one_of(2, 3, 3, 4, 5, 7, 12), len(table) // 2)
        if start := draws.one_of(None, None, draws.rows_of, draws.among):
            given["init"] = start(table, count)
        else:
            options["n_init"] = draws.one_of(1, 2, 5)
        options["sample_weight"] = [draws.one_of(1, 1, 2, 3, 0.5, 10) for _ in table]
    else:
        width = draws.one_of(0.7, 1.1, 1.6, 2.3) * (1 if operation == "mean_shift" else 0.5)
        given["bandwidth"] = round(width * unit, 7)
    if operation == "mean_shift":
        options |= {"bin_seeding": True, "cluster_all": False, "seeds": draws.among(table, 6)}
    elif operation == "kernel_mean_shift":
        options |= {"kernel": draws.one_of("epanechnikov", "biweight", "gaussian")}
    if draws.one_of(False, True):
        given |= {name: options[name] for name in (draws.one_of(*options) for _ in range(2))}
    tables = (name for name in given if isinstance(given[name], np.ndarray))
    return given | {name: ((given[name] + origin) * unit).round(7) for name in tables}


def _ties(operation: str) -> Iterator[Json]:
    """Ties that survive any order of arithmetic: every value and mean is a small binary fraction.

    A nudge would hide how a library settles a tie, so these are held without one.
    """
    piles = [[-64], [-64], [64], [64]]
    if operation == "kmeans":
        cross = [[2, 0], [-2, 0], [0, 2], [0, -2]]
        line = {"X": [[-2], [2], [0], [0]], "n_clusters": 2}
        yield line | {"init": [[-2], [2]]}
        yield line | {"init": [[2], [-2]]}
        yield line | {"init": [[0], [64]]}
        yield from (line | {"n_init": 1, "random_state": seed} for seed in range(4))
        yield {"X": cross + [[0, 0]] * 4, "n_clusters": 4, "init": cross}
        yield {"X": piles, "n_clusters": 2, "init": [[-64], [64]], "predict": [[0]]}
        yield {"X": piles, "n_clusters": 2, "predict": [[0]]}
        return
    yield {"X": piles, "bandwidth": 1, "predict": [[0]]}
    yield {"X": piles[::-1], "bandwidth": 1, "predict": [[0]]}
    flat = {} if operation == "mean_shift" else {"kernel": "uniform"}
    for width in 1, 2, 0.5:
        yield {"X": [[0], [width]], "bandwidth": width} | flat
        yield {"X": [[0, width], [0, 0], [0, 0], [0, 0]], "bandwidth": width} | flat
    if operation == "mean_shift":
        yield {"X": [[-1], [1]], "bandwidth": 1, "seeds": [[0]], "cluster_all": False}


def _sampled(operation: str) -> Iterator[Json]:
    """Inputs on which the start, and the rule for stopping, show in the result."""
    draws = Draws(ORDINARY)
    even, groups = (draws.state.rand(150, 2) * 10).round(4), draws.groups(64, 2, 8, 30)
    if operation != "kmeans":
        yield {"X": even[:60], "bandwidth": 1.3}
        yield {"X": groups, "bandwidth": 1.1}
        return
    far_row = {"X": [[0], [1], [9], [11], [40]], "n_clusters": 3}
    yield far_row
    yield far_row | {"n_init": 1}
    yield far_row | {"n_init": 1, "sample_weight": [1, 1, 20, 20, 0.001]}
    yield {"X": groups, "n_clusters": 8}
    yield {"X": even, "n_clusters": 9}


def _large(operation: str) -> Iterator[tuple[str, Json]]:
    for rows, columns, count in LARGE_KMEANS if operation == "kmeans" else LARGE_MEAN_SHIFT:
        draws, name = Draws(rows), f"large-{rows}x{columns}"
        table = draws.groups(rows, columns, count, 8 if columns == 1 else 5)
        if rows % 200:  # sorted rows put whole groups in the last chunk
            table = table[np.argsort(table[:, 0], kind="stable")]
        if operation == "kmeans":
            given: Json = {"X": table, "n_clusters": count}
            yield f"{name}-init", given | {"init": draws.rows_of(table, count)}
        else:
            given = {"X": table, "bandwidth": 1.6 if operation == "mean_shift" else 0.8}
        yield name, given
        if rows < 5000:
            yield f"{name}-predict", given | {"predict": table[::-1]}
