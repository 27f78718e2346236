"""meanshift-spec compare"""

import shlex
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.cases import Json, Precision
from ..registry.algorithms import ALGORITHMS
from .options import FILE, POSITIVE, algorithm_option, size_option

if TYPE_CHECKING:
    from ..backends.target import Target
    from ..checks.regression.comparing import Comparer, Witness

EXAMPLES = 200
SIDES = ("OLD", "NEW")


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--old-option",
    "old_options",
    multiple=True,
    metavar="NAME=VALUE",
    help="Pass OLD one of its own parameters, if it is a Python library.",
)
@click.option("--new-option", "new_options", multiple=True, metavar="NAME=VALUE", help="Or NEW.")
@algorithm_option
@click.option("--ignore-seeds", is_flag=True, help="The same seed need not give the same start.")
@click.option("--data", type=FILE, help="Compare them on this table, in place of a search.")
@click.option("--columns", metavar="A,B", help="With --data: only these columns.")
@click.option("--bandwidth", type=POSITIVE, help="With --data: for mean shift.")
@click.option("-k", "--clusters", type=click.IntRange(1), help="With --data: for k-means.")
@click.option("--seed", type=int, default=0, help="Of the search (0).")
@click.option(
    "--examples",
    type=click.IntRange(1),
    default=EXAMPLES,
    help=f"Inputs to draw for each operation, besides the fixed ones ({EXAMPLES}).",
)
@size_option
@click.option(
    "--precision",
    type=click.Choice(["float64", "float32"]),
    help="Allow for its rounding. By default, the coarser one that the two show.",
)
@click.option("--timeout", type=POSITIVE, default=60, help="Seconds for each input (60).")
@click.option("--start-timeout", type=POSITIVE, default=25, help="Seconds for the handshake (25).")
def compare(
    old: str,
    new: str,
    old_options: tuple[str, ...],
    new_options: tuple[str, ...],
    algorithms: tuple[str, ...],
    ignore_seeds: bool,
    data: Path | None,
    columns: str | None,
    bandwidth: float | None,
    clusters: int | None,
    seed: int,
    examples: int,
    size: int | None,
    precision: Precision | None,
    timeout: float,
    start_timeout: float,
) -> None:
    """Find the inputs on which two implementations differ by more than rounding.

    OLD and NEW are each a BACKEND as for `check`, or a command in quotes, such as "node old.mjs"
    or "./adapter". Each difference is shown once, on a small input.

    Exit status: 0 no difference, 1 a difference, 2 could not tell.
    """
    from hypothesis.configuration import set_hypothesis_home_dir

    from ..checks.regression.comparing import Comparer
    from ..errors import CannotJudgeError
    from ..reports import console
    from ..running.runner import Runner

    if bool(data) != bool(bandwidth or clusters) or (columns and not data):
        raise click.UsageError("--data goes with --bandwidth or -k, and they and --columns with it")
    fits = _fits_of(data, columns, bandwidth, clusters) if data else {}
    algorithms, cut_short = algorithms or tuple(ALGORITHMS), ""
    with ExitStack() as stack:
        # Or Hypothesis leaves a cache in the user's folder.
        set_hypothesis_home_dir(stack.enter_context(tempfile.TemporaryDirectory()))
        targets = _target(old, old_options, start_timeout), _target(new, new_options, start_timeout)
        first, second = (
            Runner.of(stack.enter_context(target.open()), None, precision, timeout)
            for target in targets
        )
        comparer = Comparer((first, second), ignore_seeds, size)
        shared = {k: v for k, v in comparer.shared(algorithms).items() if k in fits or not fits}
        if not shared:
            raise CannotJudgeError("the two have no such operation in common")
        for side, target, runner in zip(SIDES, targets, comparer.runners, strict=True):
            hello = runner.backend.start()
            console.say(f"{side}  {hello.name} {hello.version} ({target.label})", "bold")
        notes = list(comparer.unshared(algorithms))
        try:
            with console.progress("Comparing"):
                for operation, options in shared.items():
                    comparer.prepare(operation, shows_seeds=not fits)
                    if fits:
                        comparer.on_data(operation, options, fits[operation])
                    else:
                        comparer.search(operation, options, examples, seed)
                notes += comparer.changed_steps()
        except (KeyboardInterrupt, CannotJudgeError) as error:
            cut_short = str(error) or "interrupted."
    sys.exit(_report(comparer, notes, cut_short or comparer.untold()))


def _target(text: str, options: tuple[str, ...], start_timeout: float) -> "Target":
    """One word is a Python backend, unless it is the path of some other kind of file."""
    from ..backends.target import Target

    try:
        words = [text] if Path(text).is_file() else shlex.split(text, posix=sys.platform != "win32")
    except (ValueError, OSError) as error:
        raise click.UsageError(f"cannot read {text!r} as a command: {error}") from None
    if not words:
        raise click.UsageError("OLD and NEW must each name a backend or a command")
    is_path = "/" in text.replace("\\", "/") or text.endswith(".exe")
    is_program = len(words) > 1 or (is_path and not (text.endswith(".py") or ".py:" in text))
    words = [word.strip('"') for word in words] if sys.platform == "win32" else words
    return Target(words if is_program else text, start_timeout=start_timeout, options=options)


def _fits_of(
    data: Path, columns: str | None, bandwidth: float | None, clusters: int | None
) -> dict[str, Json]:
    from ..errors import CannotJudgeError
    from ..reports.console import say
    from ..tools.tables.reading import read_table

    table = read_table(data, columns.split(",") if columns else None)
    say(table.description)
    given, fits = {"X": table.points.tolist()}, {}
    if bandwidth:
        fits = dict.fromkeys(["mean_shift", "kernel_mean_shift"], given | {"bandwidth": bandwidth})
    if clusters and clusters > len(table.points):
        raise CannotJudgeError(f"-k {clusters} is more than the {len(table.points)} rows of {data}")
    return fits | ({"kmeans": given | {"n_clusters": clusters}} if clusters else {})


def _report(comparer: "Comparer", notes: list[str], cut_short: str) -> int:
    from ..reports.console import say
    from ..reports.wording import counted

    for witness in sorted(comparer.witnesses, key=lambda one: not any(one.laws)):
        _show(witness)
    say()
    for note in (*comparer.notes, *notes):
        say(note)
    same = sum(comparer.same.values())
    differ = sum(witness.count for witness in comparer.witnesses if witness.cause.part != "seeds")
    left = comparer.tried - same - differ
    open_ones = f", and rounding or chance decides {left}" if left else ""
    say(f"Of {counted(comparer.tried, 'input')}, {same} agree, {differ} differ{open_ones}.")
    if comparer.witnesses:
        unfinished = f" The search is not whole: {cut_short}" if cut_short else ""
        say(f"They differ in {counted(len(comparer.witnesses), 'way')}.{unfinished}", "bold red")
        return 1
    if cut_short:
        say(f"Could not tell: {cut_short}", "bold red")
        return 2
    say("No difference was found.", "bold green")
    return 0


def _show(witness: "Witness") -> None:
    from ..checks.regression.explaining import sentence
    from ..judging.sameness import outcome
    from ..reports.console import say
    from ..reports.wording import counted, one_line, value_text

    needs = " and ".join(sorted(witness.cause.options))
    heading = sentence(f"with {needs}, {witness.found.summary}" if needs else witness.found.summary)
    about = f"{witness.case.operation}, {counted(witness.count, 'input')}"
    say(f"\nDIFFERENCE  {heading} [{about}]", "bold red")
    rows = [("input", value_text(witness.case.input, " = ")), ("where", witness.found.where)]
    for side, answer, law in zip(SIDES, witness.answers, witness.laws, strict=True):
        output = {k: v for k, v in (answer.output or {}).items() if v is not None and v is not True}
        said = ": ".join(filter(None, [f"it {outcome(answer)}", one_line(answer.message)]))
        rows.append((side, value_text(output or said)))
        rows.append(("wrong", f"{side} breaks {law}" if law else ""))
    for name, text in rows:
        if text:
            say(f"  {name:<9} {text}")
