"""What `cluster` and `sweep` print."""

import json
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from meanshift_reference.arrays import Indices, Points

from ...reports import console
from ...reports.wording import counted, one_line
from ..pipeline import Pipeline
from ..tables.table import Table
from ..tables.writing import in_place
from .methods import method_type, spelt
from .preparing import Preparation

if TYPE_CHECKING:
    from .sweeping import Sweep, Trial

MOST_LISTED = 30
FORMAT = 1  # of the JSON


def digits_for(points: Points) -> int:
    """Six significant digits, and more for data that lies far from the origin for its spread."""
    spread, size = np.ptp(points, axis=0), np.abs(points).max(axis=0)
    ratio = max(size[spread > 0] / spread[spread > 0], default=1)
    return min(17, 6 + max(0, int(math.log10(ratio)) - 1))


def show_input(table: Table, preparation: Preparation, *, stderr: bool = False) -> None:
    console.say(f"Data: {table.description}", stderr=stderr)
    if steps := preparation.describe():
        console.say(f"Prepared: {steps}", stderr=stderr)


def only_repeats(name: str) -> str:
    return f"the clusters are only the values of {one_line(name)}; --columns can leave it out"


def show_clusters(pipeline: Pipeline, table: Table, labels: Indices, source: str) -> None:
    method, sizes = method_type(pipeline.algorithm), pipeline.sizes(labels)
    facts = method.facts(pipeline.estimator)
    console.say(f"Method: {method.title}")
    for name, value in facts.items():
        note = f" ({source})" if name == "bandwidth" else ""
        console.say(f"{name.capitalize()}: {_fact(value)}{note}")
    units = ", with centres in the original units" if pipeline.preparation.describe() else ""
    console.say(f"\n{counted(len(sizes), 'cluster')}{units}:")
    digits = digits_for(table.points)
    rows = [
        [str(number), f"{size:,}", *(f"{value:.{digits}g}" for value in center)]
        for number, (size, center) in enumerate(zip(sizes, pipeline.centers, strict=True))
    ]
    console.table(["cluster", "rows", *map(one_line, pipeline.columns.names)], rows[:MOST_LISTED])
    if len(rows) > MOST_LISTED:
        console.say(f"and {len(rows) - MOST_LISTED:,} more, which --json lists")
    if noise := len(labels) - sum(sizes):
        console.say(f"Noise, with the label -1: {counted(noise, 'row')}")


def _fact(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_fact, value[:MOST_LISTED])) + " ..." * (len(value) > MOST_LISTED)
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _input(table: Table, preparation: Preparation) -> dict[str, Any]:
    left_out = [{"line": line, "reason": why} for line, why in sorted(table.left_out.items())]
    return {"columns": table.names, "left_out": left_out, "standardized": bool(preparation.scale)}


def clusters_json(pipeline: Pipeline, table: Table, labels: Indices, warnings: list[str]) -> str:
    content = {
        "format": FORMAT,
        "algorithm": pipeline.algorithm,
        "bandwidth": None,
        **method_type(pipeline.algorithm).facts(pipeline.estimator),
        **_input(table, pipeline.preparation),
        "centers": pipeline.centers.tolist(),
        "sizes": pipeline.sizes(labels),
        "labels": in_place(table, labels),
        "warnings": warnings,
    }
    return json.dumps(content)


def show_sweep(sweep: "Sweep", title: str, rows: int, seed: int, standardized: bool) -> None:
    console.say(f"Method: {title}")
    console.say(f"{sweep.knob.capitalize()}: {sweep.grid}")
    if sweep.silhouette_rows < rows:
        console.say(f"Silhouette: on a sample of {sweep.silhouette_rows:,} rows, with seed {seed}")
    console.say()
    second = "clusters" if sweep.trials[0].inertia is None else "inertia"
    header = [sweep.knob, second, "sizes", "silhouette", "Davies-Bouldin", "Calinski-Harabasz", ""]
    console.table(header, [_trial_row(sweep, trial) for trial in sweep.trials])
    if not (best := sweep.recommended):
        console.say("\nNo recommendation: no fit finds clear clusters in most of the rows.", "bold")
        return
    options = f"--{sweep.knob} {spelt(best.value)}{' --standardize' * standardized}"
    found = f", which gives {counted(best.clusters, 'cluster')}" * (best.inertia is None)
    console.say(f"\nRows in each cluster: {_sizes(best, MOST_LISTED)}")
    console.say(f"Recommended: {options}{found}", "bold")


def _sizes(trial: "Trial", most: int) -> str:
    sizes = trial.shape.sizes
    return " ".join([*map(str, sizes[:most]), *["..."] * (len(sizes) > most)])


def _trial_row(sweep: "Sweep", trial: "Trial") -> Sequence[str]:
    second = f"{trial.clusters:,}" if trial.inertia is None else f"{trial.inertia:.6g}"
    scores = [
        "-" if score is None else f"{score:{form}}"
        for score, form in zip(trial.scores, [".3f", ".3f", ".1f"], strict=True)
    ]
    verdict = "recommended" if trial is sweep.recommended else trial.shape.flaw
    marks = ["elbow" * (trial is sweep.elbow), verdict]
    return [spelt(trial.value), second, _sizes(trial, 4), *scores, ", ".join(filter(None, marks))]


def sweep_json(
    sweep: "Sweep", algorithm: str, table: Table, preparation: Preparation, seed: int
) -> str:
    def plain(trial: "Trial | None") -> dict[str, Any] | None:
        if trial is None:
            return None
        inertia = {} if trial.inertia is None else {"inertia": trial.inertia}
        setting = {"clusters": trial.clusters, sweep.knob: trial.value}
        shape = {"sizes": trial.shape.sizes, "flaw": trial.shape.flaw or None}
        return setting | shape | inertia | trial.scores._asdict()

    content = {
        "format": FORMAT,
        "algorithm": algorithm,
        **_input(table, preparation),
        "trials": [plain(trial) for trial in sweep.trials],
        "recommended": plain(sweep.recommended),
        "elbow": plain(sweep.elbow),
        "silhouette_rows": sweep.silhouette_rows,
        "seed": seed,
        "warnings": sweep.warnings,
    }
    return json.dumps(content)
