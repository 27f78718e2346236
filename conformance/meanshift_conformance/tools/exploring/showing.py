"""What `cluster` prints, and what the other data commands share of it."""

import json
from typing import Any

import numpy as np

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.kernel.frame import varying_columns

from ...reports import console
from ...reports.wording import counted, one_line
from ..pipeline import Pipeline
from ..tables.table import Table
from ..tables.writing import in_place
from .methods import method_type
from .preparing import Preparation
from .structure import Inspector

MOST_LISTED = 30
TINY = 0.02  # of the largest cluster's rows
MOST_TINY_LISTED = 3
FEW_COLUMNS = 3
FORMAT = 1  # of the JSON


class Digits:
    """Writes values in the units of these rows, with the digits that mean something."""

    def __init__(self, rows: Points) -> None:
        # Six significant digits, and more for data that lies far from the origin for its spread.
        varying, sizes = varying_columns(rows), np.abs(rows)
        ratio = max(sizes.max(axis=0)[varying] / np.ptp(rows, axis=0)[varying], default=1)
        self.count = min(17, 6 + max(0, int(np.log10(ratio)) - 1))
        self.noise = [np.median(size[size > 0]) * 1e-14 if size.any() else 0 for size in sizes.T]

    def __call__(self, point: Points, count: int | None = None) -> list[str]:
        plain = np.where(np.abs(point) > self.noise, point, 0)
        return [f"{value:.{count or self.count}g}" for value in plain]


def show_input(table: Table, preparation: Preparation, *, stderr: bool = False) -> None:
    console.say(f"Data: {table.description}", stderr=stderr)
    if steps := preparation.describe():
        console.say(f"Prepared: {steps}", stderr=stderr)


def structure_warnings(
    inspector: Inspector, labels: Indices, table: Table, groups: int | None
) -> list[str]:
    """`groups` is what a search found, if there was one."""
    if (column := inspector.deciding_column(labels)) is not None:
        name = one_line(table.names[column])
        return [f"the clusters are only the values of {name}; --columns can leave it out"]
    if groups == 1 and inspector.points.shape[1] > FEW_COLUMNS:
        return ["no gap was found, but many columns can hide one; try --pca 2, or fewer --columns"]
    return []


def show_clusters(pipeline: Pipeline, table: Table, labels: Indices, source: str) -> None:
    method, sizes = method_type(pipeline.algorithm), np.array(pipeline.sizes(labels))
    console.say(f"Method: {method.title}")
    for name, value in method.facts(pipeline.estimator).items():
        unit = " standard deviations" if pipeline.preparation.scale else ""
        note = f"{unit} ({source})" if name == "bandwidth" else ""
        console.say(f"{name.capitalize()}: {_fact(value)}{note}")
    console.say(f"\n{counted(len(sizes), 'cluster')}, in the file's units:")
    listed, digits, rows = _worth_listing(sizes), Digits(table.points), []
    for number, center in zip(listed, pipeline.centers[listed], strict=True):
        rows.append([str(number), f"{sizes[number]:,}", method.center_name, *digits(center)])
        if len(own := table.points[labels == number]) > 1:
            rows.append(["", "", "mean", *digits(own.mean(axis=0))])
            rows.append(["", "", "std dev", *digits(own.std(axis=0, ddof=1), 3)])
    console.table(["cluster", "rows", "", *map(one_line, pipeline.columns.names)], rows)
    if rest := np.delete(sizes, listed).tolist():
        console.say(
            f"and {counted(len(rest), 'more cluster')} of at most {counted(max(rest), 'row')},"
            f" with {sum(rest):,} in all; --json lists them"
        )
    if noise := len(labels) - int(sizes.sum()):
        console.say(f"Noise, with the label -1: {counted(noise, 'row')}")


def _worth_listing(sizes: Indices) -> Indices:
    """The largest clusters, without a long tail of tiny ones."""
    tiny = np.count_nonzero(sizes <= max(1, TINY * sizes.max(initial=0)))
    count = max(1, len(sizes) - tiny) if tiny > MOST_TINY_LISTED else len(sizes)
    return np.sort(np.argsort(-sizes, kind="stable")[: min(count, MOST_LISTED)])


def _fact(value: Any) -> str:
    if isinstance(value, list):
        more = " ..." if len(value) > MOST_LISTED else ""
        return ", ".join(map(_fact, value[:MOST_LISTED])) + more
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def input_json(
    algorithm: str, table: Table, preparation: Preparation, warnings: list[str]
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "algorithm": algorithm,
        "columns": table.names,
        "left_out": [{"line": line, "reason": why} for line, why in sorted(table.left_out.items())],
        "standardized": bool(preparation.scale),
        "warnings": warnings,
    }


def clusters_json(
    pipeline: Pipeline, table: Table, labels: Indices, warnings: list[str], verify: list[str] | None
) -> str:
    content = {
        **input_json(pipeline.algorithm, table, pipeline.preparation, warnings),
        "bandwidth": None,
        **method_type(pipeline.algorithm).facts(pipeline.estimator),
        "centers": pipeline.centers.tolist(),
        "sizes": pipeline.sizes(labels),
        "labels": in_place(table, labels),
        "verify": verify,
    }
    return json.dumps(content)
