"""meanshift-spec sweep"""

from pathlib import Path
from typing import Any

import click

from ..errors import refusals_as_errors
from . import fitting


@click.command()
@click.argument("data")
@fitting.bandwidth_option("Start the search here.")
@fitting.data_options()
@fitting.plot_option
@fitting.json_option
@fitting.algorithm_options(
    "Use k-means, with 1 to K clusters (10).",
    "Fixes the silhouette's sample of large data, and the seeding of k-means (0).",
)
@fitting.noise_option
@fitting.flat_options
@refusals_as_errors()
def sweep(data: str, plot: Path | None, as_json: bool, seed: int | None, **options: Any) -> None:
    """Show the search for a bandwidth, or for a number of clusters, on your own file.

    DATA is any file that `cluster` takes. The recommended bandwidth is the one that `cluster`
    chooses with the same options.
    """
    from ..reports import console
    from ..tools import file_kinds
    from ..tools.exploring.search import search
    from ..tools.exploring.showing import structure_warnings
    from ..tools.outputs import check_outputs

    check_outputs([data, options["seeds"], options["profile"]], {"--plot": (plot, file_kinds.PLOT)})
    options, seed = fitting.given(options), seed or 0
    job = fitting.start(data, options, stderr=as_json, is_sweep=True)
    with console.progress("Searching", 1) as show:
        found = search(job.method.seeded(seed), job.table.points, job.preparation, show)
    best = found.best
    warnings = structure_warnings(found.inspector, best.labels, job.table, best.shape.groups)
    warnings += best.fit.warnings

    # scikit-learn is slow to load, so bad input goes first.
    from ..tools.exploring.sweeping import Sweep

    with console.progress("Scoring"):
        result = Sweep(job.method, found, job.preparation, seed)
    if plot:
        from ..tools.exploring.plots import plot_sweep

        plot_sweep(plot, result)
    if as_json:
        click.echo(result.json(job.algorithm, job.table, warnings))
    else:
        result.show(len(job.points))
    for warning in warnings:
        console.warn(warning)
    if plot:
        console.say(f"Wrote {plot}", stderr=as_json)
