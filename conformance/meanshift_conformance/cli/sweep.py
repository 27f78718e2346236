"""meanshift-spec sweep"""

from pathlib import Path
from typing import Any

import click

from ..errors import refusals_as_errors
from . import fitting


@click.command()
@click.argument("data")
@fitting.bandwidth_option("Try 0.1 to 2 times this. By default, the estimate.")
@fitting.data_options()
@fitting.plot_option
@fitting.json_option
@fitting.algorithm_options(
    "Use k-means, with 1 to K clusters (10).",
    "Fixes the silhouette's sample of large data, and the seeding of k-means (0).",
)
@fitting.flat_options
@refusals_as_errors()
def sweep(data: str, plot: Path | None, as_json: bool, seed: int | None, **options: Any) -> None:
    """Recommend a bandwidth, or a number of clusters, for your own file.

    DATA is delimited text, JSON, ARFF or .npy, or - for standard input. Give the recommendation to
    `cluster`, with the same options.
    """
    from ..reports import console
    from ..tools.exploring import showing
    from ..tools.exploring.structure import Inspector
    from ..tools.outputs import check_outputs

    check_outputs([data, options["seeds"]], {"--plot": plot})
    options, seed = fitting.given(options), seed or 0
    job = fitting.start(data, options, stderr=as_json, is_sweep=True)

    # scikit-learn is slow to load, so bad input goes first.
    from ..tools.exploring.sweeping import run_sweep

    inspector = Inspector(job.table.points, job.preparation)
    method = job.method.seeded(seed)
    with console.progress("Choosing the grid", 1) as show:
        grid = method.grid(job.points, show)
    with console.progress("Sweeping", 1) as show:
        result = run_sweep(method, job.points, grid, inspector, seed, show)
    if result.recommended and (column := result.recommended.deciding_column) is not None:
        result.warnings.append(showing.only_repeats(job.table.names[column]))
    if plot:
        from ..tools.exploring.plots import plot_sweep

        plot_sweep(plot, f"Sweep of {job.method.title}", result)
    if as_json:
        click.echo(showing.sweep_json(result, job.algorithm, job.table, job.preparation, seed))
    else:
        showing.show_sweep(
            result, job.method.title, len(job.points), seed, bool(job.preparation.scale)
        )
    for warning in result.warnings:
        console.warn(warning)
    if plot:
        console.say(f"Wrote {plot}", stderr=as_json)
