"""meanshift-spec cluster"""

import csv
import io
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
NOT_FOR_VERIFY = ("algorithm", "bandwidth_rule", "quantile", "seed", "standardize")


class Outcome(NamedTuple):
    pipeline: "Pipeline"
    table: "Table"
    labels: "Indices"
    source: str  # of the bandwidth
    warnings: list[str]
    verify: list[str]  # the options with which `verify` judges the fit


@click.command()
@click.argument("data")
@fitting.bandwidth_option(
    "By default, chosen by a search. A kernel also takes one for each column: 1,20."
)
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

    DATA is delimited text, xlsx, Parquet, JSON, ARFF or .npy, or - for standard input.
    """
    from ..backends import shell
    from ..reports import console
    from ..tools import file_kinds
    from ..tools.exploring import showing
    from ..tools.outputs import check_outputs
    from ..tools.tables.writing import write_labelled, write_rows

    outputs = {
        "--save": (save, file_kinds.MODEL),
        "--out": (out, file_kinds.LABELLED_ROWS),
        "--centers": (centers, file_kinds.CENTERS),
        "--plot": (plot, file_kinds.PLOT),
    }
    check_outputs([data, model, options["seeds"], options["profile"]], outputs)
    for path in filter(None, [out, centers]):
        if path.suffix.lower() in NOT_TEXT:
            raise CannotJudgeError(f"{path} would hold CSV, not {path.suffix}; choose another name")
    options = fitting.given(options)
    if model:
        outcome = _predict(data, model, options | fitting.given({"save": save}), as_json)
    else:
        outcome = _fit(data, options, as_json)
    pipeline, table, labels, source, warnings, verify = outcome
    # Files first, so that a reader who closes the pipe early does not lose them.
    if save:
        pipeline.save(save)
    if out:
        write_labelled(out, table, labels)
    if centers:
        write_rows(centers, [table.names, *pipeline.centers.tolist()])
    if plot:
        _plot(plot, outcome)
    files = ["--centers", str(centers or "centers.csv"), "--labels", str(out or "labelled.csv")]
    command = ["meanshift-spec", "verify", data, *verify, *files] if verify else None
    if as_json:
        click.echo(showing.clusters_json(pipeline, table, labels, warnings, command))
    else:
        showing.show_clusters(pipeline, table, labels, source)
    for warning in warnings:
        console.warn(warning)
    for path in filter(None, [save, out, centers, plot]):
        console.say(f"Wrote {path}", stderr=as_json)
    if command and not as_json:
        absent = ([] if centers else files[:2]) + ([] if out else ["--out", files[3]])
        first = f"add {' '.join(absent)}, and then " if absent else ""
        console.say(f"\nTo check this result, {first}run:\n  {shell.join(command)}")


def _fit(data: str, options: dict[str, Any], as_json: bool) -> Outcome:
    from ..reports.console import progress
    from ..tools.exploring.showing import structure_warnings
    from ..tools.exploring.structure import Inspector
    from ..tools.pipeline import Columns, Pipeline

    job = fitting.start(data, options, stderr=as_json)
    setting = job.setting()
    with progress("Fitting", 1) as show:
        estimator, warnings = job.method.fit(job.points, setting.value, show)
    columns = Columns.of(job.table, chosen="columns" in options)
    pipeline = Pipeline(job.algorithm, columns, job.preparation, estimator)
    inspector, labels = Inspector(job.table.points, job.preparation), estimator.labels_
    if setting.groups is None and (doubt := job.method.doubt(inspector.shape(labels))):
        advice = f"`sweep` shows which --{job.method.knob} finds the groups"
        if job.units_in_doubt:
            advice = f"add --standardize if you meant standard deviations, or else {advice}"
        warnings.append(f"{doubt}; {advice}")
    warnings += structure_warnings(inspector, labels, job.table, setting.groups)
    verify = _verify_options(options | job.method.verify_options(estimator), job)
    return Outcome(pipeline, job.table, labels, setting.source, warnings, verify)


def _verify_options(options: dict[str, Any], job: fitting.Job) -> list[str]:
    from ..tools.exploring.methods import flag

    words = ["--standardize"] if job.preparation.scale else []
    for name, value in sorted(options.items()):
        if name == "columns":
            csv.writer(line := io.StringIO()).writerow(value)
            value = line.getvalue().rstrip("\r\n")
        if name not in NOT_FOR_VERIFY:
            words += [flag(name)] if isinstance(value, bool) else [flag(name), str(value)]
    return words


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
    return Outcome(pipeline, table, labels, "from the model", [], [])


def _plot(path: Path, outcome: Outcome) -> None:
    from ..reports.wording import counted
    from ..tools.exploring.methods import method_type
    from ..tools.exploring.plots import plot_clusters, view_of

    pipeline, table = outcome.pipeline, outcome.table
    method = method_type(pipeline.algorithm).title
    title = f"{counted(len(pipeline.centers), 'cluster')} by {method}"
    view = view_of(table.points, table.names, pipeline.preparation)
    plot_clusters(path, title, view, table.points, outcome.labels, pipeline.centers)
