"""meanshift-spec verify"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import CannotJudgeError, refusals_as_errors
from ..formats.cases import Precision
from ..registry.algorithms import ALGORITHMS
from . import fitting
from .options import FILE, POSITIVE, profile_option

if TYPE_CHECKING:
    from ..tools.tables.table import Table
    from ..tools.verifying.verdict import Finding


@click.command()
@click.argument("data")
@click.option("--centers", "--centres", type=FILE, required=True, help="One centre a row.")
@click.option("--labels", type=FILE, required=True, help="One label a line, for each row of DATA.")
@fitting.bandwidth_option(
    "By default, the default estimate. Kernel: or one for each column, as 2,5."
)
@click.option("--kernel", type=click.Choice(fitting.KERNELS), help="Judge it as kernel mean shift.")
@click.option("--cutoff", type=POSITIVE, help="Kernel: it reached only this many bandwidths.")
@click.option(
    "--labeling", type=click.Choice(["basin", "nearest"]), help="Kernel: how it labelled."
)
@click.option("--clusters", "-k", type=fitting.COUNT, metavar="K", help="Judge it as k-means.")
@click.option("--init", type=FILE, help="k-means: the centres that the run started from.")
@click.option("--n-iter", type=fitting.COUNT, metavar="N", help="k-means: the passes it reported.")
@fitting.columns_option
@fitting.standardize_option
@fitting.seed_and_stop_options
@fitting.noise_option
@profile_option("The rules to hold it to (standard).", "standard")
@click.option(
    "--precision",
    type=click.Choice(["float64", "float32"]),
    help="What the program computes in: float32 if a .npy file holds that, and else float64.",
)
@click.option("--ignore-numbering", is_flag=True, help="Accept the clusters under any numbers.")
@refusals_as_errors()
def verify(
    data: str,
    centers: Path,
    labels: Path,
    columns: list[str] | None,
    standardize: bool | None,
    profile: str,
    precision: Precision | None,
    ignore_numbering: bool,
    **options: Any,
) -> None:
    """Judge centres and labels that any program has written.

    DATA is any file that `cluster` takes. Give the options that the program was run with.

    Exit status: 0 it conforms, 1 it does not, 2 inconclusive or bad input.
    """
    from meanshift_reference.arrays import as_points
    from meanshift_reference.choices.profile import load_profile

    from ..registry.profiles import stored_name
    from ..reports.console import progress, say
    from ..reports.wording import counted
    from ..tools.exploring.methods import flag
    from ..tools.exploring.preparing import Preparation
    from ..tools.exploring.showing import show_input
    from ..tools.tables.reading import read_table
    from ..tools.verifying import verdict
    from ..tools.verifying.submission import (
        TABLES,
        Submission,
        printed_to,
        read_answer,
        read_points,
    )

    options = fitting.given(options)
    algorithm = fitting.algorithm_of(options)
    if stray := [name for name in options if name not in ALGORITHMS[algorithm].verifier().OPTIONS]:
        raise CannotJudgeError(f"{flag(stray[0])} does not apply to {algorithm}")
    if isinstance(options.get("bandwidth"), tuple) and algorithm != "kernel":
        raise CannotJudgeError("a bandwidth for each column needs --kernel")
    table = read_table(data, columns)
    if isinstance(widths := options.get("bandwidth"), tuple) and len(widths) != len(table.names):
        raise CannotJudgeError(
            f"--bandwidth has {len(widths)} values for {counted(len(table.names), 'column')}"
        )
    points = as_points(table.points, "the data")
    written, (numbers, lines) = read_answer(centers, labels, table)
    options |= {k: read_points(v, table).points for k, v in options.items() if k in TABLES}
    preparation, printed = Preparation.fit(points, bool(standardize)), printed_to(written)
    show_input(table, preparation)
    accuracy = f", printed to within {printed.max():.1g}" if printed.any() else ""
    say(f"Answer: {counted(len(written.points), 'centre')}{accuracy}")
    if "bandwidth" in ALGORITHMS[algorithm].verifier().OPTIONS and "bandwidth" not in options:
        say("Bandwidth: no --bandwidth was given, so the default estimate is used")
    if precision is None and (narrow := _float32_file({data: table, str(centers): written})):
        say(f"Precision: float32, as in {narrow}; --precision float64 holds it to more")
        precision = "float32"
    submission = Submission(
        points,
        written.points,
        numbers,
        printed,
        options,
        profile,
        precision or "float64",
        ignore_numbering,
    )
    readings = submission.standardized(preparation) if standardize else [submission]
    with progress("Verifying"):
        findings = [verdict.verify(algorithm, reading) for reading in readings]
    finding = min(findings, key=lambda one: ["pass", "inconclusive", "fail"].index(one.verdict))
    named = stored_name(algorithm, load_profile(profile)) or profile
    _show(finding, named, {data: table.lines, str(labels): lines})
    sys.exit({"pass": 0, "fail": 1}.get(finding.verdict, 2))


def _float32_file(tables: dict[str, "Table"]) -> str | None:
    return next((name for name, table in tables.items() if table.dtype == "float32"), None)


def _show(finding: "Finding", profile: str, lines: dict[str, Sequence[int]]) -> None:
    from ..judging.comparing import CENTERS
    from ..registry.algorithms import clauses
    from ..reports.console import say
    from ..reports.wording import value_text

    if finding.verdict == "pass":
        say(f"Conforms to the {profile} profile.", "bold green")
        return
    first = finding.first
    rows = [("finding", first.summary)] if first.clause else []
    rows += [("where", first.where)] if first.where else []
    if found := re.search(r"\brow (\d+)", first.where):
        row = int(found[1])
        places = (f"line {own[row]} of {name}" for name, own in lines.items())
        rows.append(("", f"row {row}, counting from 0, is {' and '.join(places)}"))
    if first.area == CENTERS and first.expected:
        rows.append(("expected", value_text(first.expected)))
    if first.clause:
        clause = clauses()[first.clause]
        say(f"Does not conform to the {profile} profile. {clause.id}: {clause.rule}", "bold red")
        rows.append(("rule", clause.anchor))
    else:
        say(f"Inconclusive: {first.summary}", "bold yellow")
    for name, text in rows:
        say(f"  {name:<9} {text}")
    if first.area == CENTERS and first.clause and not finding.notes:
        say("Check first that the options, and the order of the columns, are the program's own.")
    for note in finding.notes:
        say(note)
