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
from .options import FILE, profile_option

if TYPE_CHECKING:
    from ..tools.verifying.verdict import Finding


@click.command()
@click.argument("data")
@click.option("--centers", "--centres", type=FILE, required=True, help="One centre a row.")
@click.option("--labels", type=FILE, required=True, help="One label a line, for each row of DATA.")
@fitting.bandwidth_option(
    "By default, the default estimate. Kernel: or one for each column, as 2,5."
)
@fitting.kernel_options
@click.option("--clusters", "-k", type=fitting.COUNT, metavar="K", help="Judge it as k-means.")
@click.option("--init", type=FILE, help="k-means: the centres that the run started from.")
@click.option("--n-iter", type=fitting.COUNT, metavar="N", help="k-means: the passes it reported.")
@fitting.data_options("Off by default.")
@fitting.seed_and_stop_options
@fitting.noise_option
@profile_option("The rules to hold it to (standard).", "standard")
@click.option(
    "--precision",
    type=click.Choice(["float64", "float32"]),
    help="What the program computes in. By default, what its files show.",
)
@click.option("--ignore-numbering", is_flag=True, help="Accept the clusters under any numbers.")
@click.option("--essentials", is_flag=True, help="Hold it only to what every sound program does.")
@refusals_as_errors()
def verify(
    data: str,
    centers: Path,
    labels: Path,
    columns: list[str] | None,
    skip_missing: bool | None,
    standardize: bool | None,
    pca: float | None,
    profile: str,
    precision: Precision | None,
    ignore_numbering: bool,
    essentials: bool,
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
    from ..tools.verifying import laws, verdict
    from ..tools.verifying.digits import must_be_float32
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
    if essentials and algorithm != "kmeans" and not isinstance(options.get("bandwidth"), float):
        raise CannotJudgeError("--essentials needs one --bandwidth, since estimates differ")
    table = read_table(data, columns, skip_missing=bool(skip_missing))
    points = as_points(table.points, "the data")
    written, (numbers, lines) = read_answer(centers, labels, table)
    options |= {k: read_points(v, table).points for k, v in options.items() if k in TABLES}
    preparation, printed = Preparation.fit(points, bool(standardize), pca), printed_to(written)
    width = len(preparation.components or table.names)
    if isinstance(widths := options.get("bandwidth"), tuple) and len(widths) != width:
        raise CannotJudgeError(
            f"--bandwidth has {len(widths)} values for {counted(width, 'column')}"
        )
    show_input(table, preparation)
    accuracy = f", printed to within {printed.max():.1g}" if printed.any() else ""
    say(f"Answer: {counted(len(written.points), 'centre')}{accuracy}")
    if "bandwidth" in ALGORITHMS[algorithm].verifier().OPTIONS and "bandwidth" not in options:
        say("Bandwidth: no --bandwidth was given, so the default estimate is used")
    narrow = data if table.dtype == "float32" else None
    if written.dtype == "float32" or must_be_float32(written.points, printed):
        narrow = str(centers)
    if precision is None and narrow:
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
    with progress("Verifying"):
        if essentials:
            finding = laws.verify(algorithm, submission, preparation)
        else:
            finding = verdict.verify(algorithm, submission, preparation, precision is not None)
    named = stored_name(algorithm, load_profile(profile)) or profile
    _show(finding, None if essentials else named, {data: table.lines, str(labels): lines})
    sys.exit({"pass": 0, "fail": 1}.get(finding.verdict, 2))


def _show(finding: "Finding", profile: str | None, lines: dict[str, Sequence[int]]) -> None:
    """With no `profile`, the answer was held to the laws alone."""
    from ..judging.comparing import CENTERS
    from ..registry.algorithms import clauses
    from ..reports.console import say
    from ..reports.wording import value_text

    if finding.verdict == "pass":
        say(f"Conforms to the {profile} profile." if profile else "It breaks no law.", "bold green")
        for note in finding.notes:
            say(note)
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
    if first.clause and not profile:
        rows += [("expected", str(first.expected)), ("got", str(first.got))]
    if first.clause:
        verdict = f"Does not conform to the {profile} profile." if profile else "It breaks a law."
        clause = clauses()[first.clause]
        say(f"{verdict} {clause.id}: {clause.rule}", "bold red")
        rows.append(("rule", clause.anchor))
    else:
        say(f"Inconclusive: {first.summary}", "bold yellow")
    for name, text in rows:
        say(f"  {name:<9} {text}")
    if first.area == CENTERS and first.clause and not finding.notes:
        say("Check first that the options, and the order of the columns, are the program's own.")
    for note in finding.notes:
        say(note)
