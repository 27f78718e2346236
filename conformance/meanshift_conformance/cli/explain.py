"""meanshift-spec explain"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..errors import CannotJudgeError, refusals_as_errors, suggestion
from . import fitting

if TYPE_CHECKING:
    from meanshift_reference.arrays import Points
    from meanshift_reference.flat.chosen import ChosenRules

    from ..formats.cases import Case
    from ..tools.exploring.preparing import Preparation


class Subject(NamedTuple):
    rules: "ChosenRules"
    rows: "Points"  # in the file's units
    preparation: "Preparation"
    source: str  # of the bandwidth
    names: Sequence[str]
    lines: Sequence[int] = ()
    numbers: Sequence[int] = ()  # of the rows, counting those that were left out


@click.command()
@click.argument("target", metavar="FIXTURE|DATA")
@click.option("--row", type=click.IntRange(min=0), metavar="N", help="The row, counted from 0.")
@click.option("--line", type=fitting.COUNT, metavar="N", help="The row on this line of DATA.")
@fitting.plot_option
@fitting.bandwidth_option("By default, chosen as `cluster` chooses it.")
@fitting.data_options()
@fitting.noise_option
@fitting.flat_options
@refusals_as_errors()
def explain(
    target: str, row: int | None, line: int | None, plot: Path | None, **options: Any
) -> None:
    """Show why flat mean shift gives a row its label.

    FIXTURE is a case's id or its .json file. DATA is any file that `cluster` takes. With no row, it
    shows every mode and what became of it.
    """
    from ..reports import console
    from ..tools import file_kinds
    from ..tools.exploring.explanation import Explanation
    from ..tools.exploring.explanation_text import ExplanationText
    from ..tools.outputs import check_outputs

    inputs = [target, options["seeds"], options["profile"]]
    check_outputs(inputs, {"--plot": (plot, file_kinds.PLOT)})
    options, case = fitting.given(options), _find_case(target)
    subject = _from_case(case, options) if case else _from_data(target, options)
    row = _choose_row(subject, row, line)
    points = subject.preparation.forward(subject.rows)
    with console.progress("Fitting", 1) as show:
        explanation = Explanation(subject.rules, points, show, subject.numbers)
    story = None if row is None else explanation.story(row)
    text = ExplanationText(explanation, subject.rows, subject.names, subject.preparation)
    text.summary(subject.source)
    if story:
        text.story(story, subject.lines[story.row] if subject.lines else None)
    else:
        text.ranking()
    if plot:
        from ..tools.exploring.plots import plot_explanation

        plot_explanation(plot, subject.rows, subject.names, subject.preparation, explanation, story)
        console.say(f"Wrote {plot}")


def _find_case(target: str) -> "Case | None":
    from ..running.suite import bundled_cases, read_case

    path = Path(target)
    if path.suffix.lower() == ".json" and _is_fixture(path):
        return read_case(path)
    if target == "-" or (os.path.exists(path) and not os.path.isdir(path)):
        return None
    cases = {case.id: case for case in bundled_cases()}
    if target not in cases:
        raise CannotJudgeError(
            f"there is no file or fixture {target!r}{suggestion(target, list(cases))}"
        )
    return cases[target]


def _is_fixture(path: Path) -> bool:
    """Rows in JSON have no operation with a name for its value."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(1 << 24).lstrip()
        return not start.startswith(b"[") and bool(re.search(rb'"operation"\s*:\s*"', start))
    return True


def _from_case(case: "Case", options: dict[str, Any]) -> Subject:
    from meanshift_reference import MeanShift
    from meanshift_reference.arrays import as_points

    from ..algorithms.flat.messages import PARAMETERS
    from ..backends.bindings import as_array
    from ..judging.operations import operations
    from ..reports.console import say
    from ..tools.exploring.methods import flag
    from ..tools.exploring.preparing import Preparation
    from ..tools.tables.columns import column_names

    if case.operation != "mean_shift":
        raise CannotJudgeError(
            f"{case.id} is a case of {case.operation}, and explain follows flat mean shift only"
        )
    if stray := [flag(name) for name in options if name != "profile"]:
        raise CannotJudgeError(f"{stray[0]} does not apply to a fixture, which has its own input")
    profile = options.get(
        "profile", "standard" if "standard" in case.profiles else case.profiles[0]
    )
    say(f"Fixture: {case.id}, in the {profile} profile")
    say(f"Exposes: {case.exposes}")
    given = operations()[case.operation].read_input(case.input)
    model = MeanShift(**{name: getattr(given, name) for name in PARAMETERS}, profile=profile)
    as_points(given.X)  # refuses ragged rows, which cannot be given a type
    points = as_points(as_array(given.X, given.dtype))
    rules = model.rules(model.choose_bandwidth(points), points.shape[1])
    source = "estimated" if given.bandwidth is None else "given"
    return Subject(rules, points, Preparation(), source, column_names([], points.shape[1]))


def _from_data(data: str, options: dict[str, Any]) -> Subject:
    from ..algorithms.flat.exploring import Flat

    job = fitting.start(data, options)
    assert isinstance(job.method, Flat)
    setting, table = job.setting(), job.table
    model = job.method.estimator(setting.value)
    rules = model.rules(model.choose_bandwidth(job.points), job.points.shape[1])
    return Subject(
        rules, table.points, job.preparation, setting.source, table.names, table.lines, table.kept
    )


def _choose_row(subject: Subject, row: int | None, line: int | None) -> int | None:
    if line is not None:
        if row is not None or not subject.lines:
            raise CannotJudgeError("--line is for a data file, and takes the place of --row")
        if line not in subject.lines:
            raise CannotJudgeError(f"no data row starts on line {line}")
        return subject.lines.index(line)
    numbers = subject.numbers or range(len(subject.rows))
    if row is not None and row not in numbers:
        why = "it was left out" if row < numbers[-1] else f"they run from 0 to {numbers[-1]}"
        raise CannotJudgeError(f"there is no row {row}: {why}")
    return None if row is None else numbers.index(row)
