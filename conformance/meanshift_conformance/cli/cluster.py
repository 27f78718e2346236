"""meanshift-spec cluster"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..errors import CannotJudgeError, refusals_as_errors
from . import fitting
from .options import FILE

if TYPE_CHECKING:
    from meanshift_reference.arrays import Indices

    from ..tools.pipeline import Pipeline
    from ..tools.tables.table import Table

NOT_TEXT = (".arff", ".gz", ".json", ".jsonl", ".npy", ".ods", ".parquet", ".xls", ".xlsx")


class Outcome(NamedTuple):
    pipeline: "Pipeline"
    table: "Table"
    labels: "Indices"
    source: str  # of the bandwidth
    warnings: list[str]


@click.command()
@click.argument("data")
@fitting.bandwidth_option("By default, estimated. A kernel also takes one for each column: 1,20.")
@fitting.data_options()
@click.option("--out", type=FILE, help="Write the rows as CSV, each with its cluster.")
@click.option("--centers", "--centres", type=FILE, help="Write the centres as CSV, for `verify`.")
@click.option("--save", type=FILE, help="Save the model, with its columns and preparation.")
@click.option("--model", type=FILE, help="Label DATA with this saved model, and fit nothing.")
@fitting.plot_option
@fitting.json_option
@fitting.algorithm_options("Use k-means, with K clusters.", "k-means: fixes the seeding (0).")
@fitting.noise_option
@fitting.flat_options
@refusals_as_errors()
def cluster(
    data: str,
    out: Path | None,
    centers: Path | None,
    save: Path | None,
    model: Path | None,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Cluster the rows of your own file.

    DATA is delimited text, JSON, ARFF or .npy, or - for standard input.
    """
    from ..reports import console
    from ..tools.exploring import showing
    from ..tools.outputs import check_outputs
    from ..tools.tables.writing import write_labelled, write_rows

    outputs = {"--save": save, "--out": out, "--centers": centers, "--plot": plot}
    check_outputs([data, model, options["seeds"], options["profile"]], outputs)
    for path in filter(None, [out, centers]):
        if path.suffix.lower() in NOT_TEXT:
            raise CannotJudgeError(f"{path} would hold CSV, not {path.suffix}; choose another name")
    options = fitting.given(options)
    if model:
        outcome = _predict(data, model, options | fitting.given({"save": save}), as_json)
    else:
        outcome = _fit(data, options, as_json)
    pipeline, table, labels, source, warnings = outcome
    # Files first, so that a reader who closes the pipe early does not lose them.
    if save:
        pipeline.save(save)
    if out:
        write_labelled(out, table, labels)
    if centers:
        write_rows(centers, [table.names, *pipeline.centers.tolist()])
    if plot:
        _plot(plot, outcome)
    if as_json:
        click.echo(showing.clusters_json(pipeline, table, labels, warnings))
    else:
        showing.show_clusters(pipeline, table, labels, source)
    for warning in warnings:
        console.warn(warning)
    for path in filter(None, outputs.values()):
        console.say(f"Wrote {path}", stderr=as_json)


def _fit(data: str, options: dict[str, Any], as_json: bool) -> Outcome:
    from ..reports.console import progress
    from ..tools.exploring.showing import only_repeats
    from ..tools.exploring.structure import Inspector
    from ..tools.pipeline import Columns, Pipeline

    job = fitting.start(data, options, stderr=as_json)
    with progress("Choosing the bandwidth", 1) as show:
        value, source = job.method.setting(job.points, show)
    with progress("Fitting", 1) as show:
        estimator, warnings = job.method.fit(job.points, value, show)
    columns = Columns.of(job.table, chosen="columns" in options)
    pipeline = Pipeline(job.algorithm, columns, job.preparation, estimator)
    inspector, labels = Inspector(job.table.points, job.preparation), estimator.labels_
    warnings += job.method.doubts(len(labels), inspector.shape(labels))
    if (column := inspector.deciding_column(labels)) is not None:
        warnings.append(only_repeats(job.table.names[column]))
    return Outcome(pipeline, job.table, labels, source, warnings)


def _predict(data: str, model: Path, options: dict[str, Any], as_json: bool) -> Outcome:
    import numpy as np

    from ..reports.console import track
    from ..tools.exploring.methods import flag
    from ..tools.exploring.showing import show_input
    from ..tools.pipeline import Pipeline

    if stray := [flag(name) for name in options if name not in ("columns", "skip_missing")]:
        raise CannotJudgeError(f"{stray[0]} does not apply to a saved model, which is not refitted")
    pipeline = Pipeline.load(model)
    table = pipeline.columns.read(data, options.get("columns"), "skip_missing" in options)
    show_input(table, pipeline.preparation, stderr=as_json)
    # In parts, to show progress: with a kernel model, each new row climbs.
    parts = np.array_split(table.points, min(100, len(table.points) // 2000 + 1))
    labels = np.concatenate([pipeline.predict(part) for part in track(parts, "Labelling")])
    return Outcome(pipeline, table, labels, "from the model", [])


def _plot(path: Path, outcome: Outcome) -> None:
    from ..reports.wording import counted
    from ..tools.exploring.methods import method_type
    from ..tools.exploring.plots import plot_clusters, view_of

    pipeline, table = outcome.pipeline, outcome.table
    method = method_type(pipeline.algorithm).title
    title = f"{counted(len(pipeline.centers), 'cluster')} by {method}"
    view = view_of(table.points, table.names, pipeline.preparation)
    plot_clusters(path, title, view, table.points, outcome.labels, pipeline.centers)
