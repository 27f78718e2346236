"""What `cluster`, `sweep` and `explain` share: their options, and the steps before a fit."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..errors import CannotJudgeError
from ..tools.exploring import CLUSTERERS
from .options import FILE, POSITIVE, Command, profile_option

if TYPE_CHECKING:
    from meanshift_reference.arrays import Points

    from ..tools.exploring.methods import Method, Setting
    from ..tools.exploring.preparing import Preparation
    from ..tools.tables.table import Table

# Spelt out, since importing the oracle would slow --help. A test holds them to the oracle's.
KERNELS = ("gaussian", "biweight", "epanechnikov", "uniform")
RULES = ("gradient", "silverman", "scott", "cross-validation", "plug-in", "self-coverage")
IMPLIED = {"clusters": "kmeans", "kernel": "kernel", "bandwidth_rule": "kernel"}
IN_UNITS = ("bandwidth", "seeds", "tol")
NOT_OF_THE_METHOD = ("algorithm", "columns", "skip_missing", "standardize", "pca")
PICTURES = (".png", ".svg", ".pdf")
COUNT = click.IntRange(min=1)


def _bandwidth(ctx: click.Context, param: click.Parameter, text: str | None) -> object:
    if text is None:
        return None
    values = tuple(POSITIVE.convert(part, param, ctx) for part in text.split(","))
    return values[0] if len(values) == 1 else values


def _columns(ctx: click.Context, param: click.Parameter, text: str | None) -> list[str] | None:
    import csv

    return (
        None if text is None else next(csv.reader([text.replace("\n", " ")], skipinitialspace=True))
    )


def _pca(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    number = POSITIVE.convert(text.removesuffix("%"), param, ctx) / (100 if "%" in text else 1)
    if text.isdecimal():
        return int(number)
    if number >= 1:
        raise click.BadParameter("give a whole number of components, or a share below 1 or 100%")
    return number


def _picture(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in PICTURES:
        raise click.BadParameter(f"the name must end in one of {', '.join(PICTURES)}")
    if path and not find_spec("matplotlib"):
        raise CannotJudgeError("--plot needs matplotlib: pip install 'meanshift-spec[plot]'")
    return path


def _flag(*names: str, help: str, value: bool = True) -> Callable[[Command], Command]:
    """`None` unless it is given, so that one which does not apply can be refused."""
    return click.option(*names, is_flag=True, flag_value=value, default=None, help=help)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def bandwidth_option(help: str) -> Callable[[Command], Command]:
    return click.option("--bandwidth", metavar="H", callback=_bandwidth, help=help)


def algorithm_options(clusters_help: str, seed_help: str) -> Callable[[Command], Command]:
    return _together(
        click.option("--algorithm", type=click.Choice(CLUSTERERS), help="By default, flat."),
        click.option("--clusters", "-k", type=COUNT, metavar="K", help=clusters_help),
        click.option("--seed", type=click.IntRange(0, 2**53), metavar="N", help=seed_help),
        click.option(
            "--bandwidth-rule",
            type=click.Choice(RULES),
            help="Use kernel mean shift, with a bandwidth for each column from this rule.",
        ),
        kernel_options,
    )


def data_options(
    standardize_help: str = "By default, if one column outweighs the others.",
) -> Callable[[Command], Command]:
    return _together(
        click.option(
            "--columns",
            metavar="A,B",
            callback=_columns,
            help="Names, numbers from 1, ranges (2-5, a:d) and exclusions (-id)."
            " By default, all numbers.",
        ),
        _flag("--skip-missing", help="Leave out rows with a missing value."),
        click.option(
            "--standardize/--no-standardize",
            "--standardise/--no-standardise",
            default=None,
            help=f"Scale each column to unit variance. {standardize_help}",
        ),
        click.option(
            "--pca",
            metavar="N|SHARE",
            callback=_pca,
            help="Reduce to N components, or to a share of the variance such as 0.95.",
        ),
    )


kernel_options = _together(
    click.option(
        "--kernel", type=click.Choice(KERNELS), help="Kernel mean shift, with this kernel."
    ),
    _flag("--adaptive", help="Kernel: widen the bandwidth where rows are sparse."),
    click.option("--cutoff", type=POSITIVE, help="Kernel: reach only this many bandwidths."),
    click.option("--max-neighbors", type=COUNT, metavar="N", help="Kernel: weigh only N rows."),
    click.option(
        "--labeling",
        type=click.Choice(["basin", "nearest"]),
        help="Kernel: the mode that a row climbs to (basin), or the nearest.",
    ),
)
seed_and_stop_options = _together(
    _flag("--bin-seeding", help="Flat: one seed for each grid cell, which is far quicker."),
    click.option("--min-bin-freq", type=COUNT, metavar="N", help="Flat: rows a cell needs (1)."),
    click.option("--seeds", type=FILE, help="Flat: climb from the points in this file."),
    click.option("--max-iter", type=click.IntRange(min=0), metavar="N", help="Most steps (300)."),
    click.option("--tol", type=POSITIVE, help="The algorithm's stopping tolerance."),
)
flat_options = _together(
    click.option(
        "--quantile",
        type=click.FloatRange(0, 1),
        metavar="Q",
        help="Flat: the share of the rows in a window of the estimated bandwidth (0.3).",
    ),
    seed_and_stop_options,
    profile_option("The rules to follow (standard)."),
)
noise_option = _flag(
    "--no-cluster-all",
    "cluster_all",
    value=False,
    help="Flat: give the label -1 to rows beyond the bandwidth of every centre.",
)
plot_option = click.option(
    "--plot", type=FILE, callback=_picture, help="Draw it, as a .png, .svg or .pdf file."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


class Job(NamedTuple):
    algorithm: str
    method: "Method"
    table: "Table"
    preparation: "Preparation"
    points: "Points"  # as they are clustered
    units_in_doubt: bool  # whether the options may have been meant in standard deviations

    def setting(self) -> "Setting":
        """What the options ask for, or else what a search finds."""
        from ..reports.console import progress
        from ..tools.exploring.search import search

        rows = self.table.points
        with progress("Choosing the bandwidth", 1) as show:
            if setting := self.method.setting(self.points, show):
                return setting
            return search(self.method, rows, self.preparation, show).setting(len(rows))


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def algorithm_of(options: dict[str, Any]) -> str:
    implied = (algorithm for name, algorithm in IMPLIED.items() if name in options)
    return str(options.get("algorithm") or next(implied, "flat"))


def start(
    data: str, options: dict[str, Any], *, stderr: bool = False, is_sweep: bool = False
) -> Job:
    """Check the options that were given, then read and prepare the data, and say what it is."""
    from dataclasses import replace

    from ..reports.console import say
    from ..tools.exploring.methods import choose_method
    from ..tools.exploring.showing import show_input
    from ..tools.pipeline import Columns
    from ..tools.tables.reading import read_table

    algorithm = algorithm_of(options)
    own = {name: value for name, value in options.items() if name not in NOT_OF_THE_METHOD}
    method = choose_method(algorithm, own)
    table = read_table(data, options.get("columns"), skip_missing="skip_missing" in options)
    method.check_size(len(table.points), fits_all=not is_sweep)
    preparation, note = _prepare(table, options)
    show_input(table, preparation, stderr=stderr)
    if note:
        say(note, stderr=stderr)
    if "seeds" in options:
        seeds = Columns.of(table, chosen=False).read(options["seeds"], None)
        method = replace(method, **{"seeds": preparation.forward(seeds.points)})
    points = preparation.forward(table.points)
    return Job(algorithm, method, table, preparation, points, bool(note) and not preparation.scale)


def _prepare(table: "Table", options: dict[str, Any]) -> tuple["Preparation", str]:
    """With a line on the choice of units, if it matters and the user has not made it."""
    from meanshift_reference.arrays import as_points

    from ..tools.exploring.methods import own_grid
    from ..tools.exploring.preparing import Preparation, outweighing

    points, pca = as_points(table.points, "the data"), options.get("pca")
    bandwidth = options.get("bandwidth")
    has_own_units = "bandwidth_rule" in options or isinstance(bandwidth, tuple)
    if "standardize" in options or has_own_units or not (wide := outweighing(points)):
        return Preparation.fit(points, options.get("standardize", False), pca), ""
    reason = f"{table.names[wide[0]]} has {wide[2]:,.0f} times the spread of {table.names[wide[1]]}"
    standardized = Preparation.fit(points, True, pca)
    grid = own_grid(standardized.forward(points))
    in_units = [name for name in IN_UNITS if name in options]
    if in_units and bandwidth not in (*grid.coarser, *grid.finer):
        return Preparation.fit(points, False, pca), (
            f"Not standardised: --{in_units[0]} is taken in the file's units, although {reason}."
            " Add --standardize to measure in standard deviations."
        )
    return standardized, f"  because {reason}. --no-standardize keeps the file's units."
