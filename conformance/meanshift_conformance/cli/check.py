"""meanshift-spec check"""

import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import (
    FILE,
    FOLDER,
    TargetCommand,
    jobs_option,
    selection_options,
    size_option,
    target_options,
)

if TYPE_CHECKING:
    from meanshift_reference.choices.profile import Profile

    from ..backends.target import Target
    from ..formats.verdicts import Report
    from ..running.suite import Selection


@click.command(cls=TargetCommand)
@target_options
@selection_options
@click.option(
    "--fixtures",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Run this file or folder of fixtures in place of the bundled ones.",
)
@click.option("--baseline", type=FOLDER, help="Hold it to the answers that `record` wrote there.")
@click.option("--known-failures", type=FILE, help="Accept the failures that this file lists.")
@click.option("--no-known-failures", is_flag=True, help="Ignore a bundled backend's own list.")
@click.option(
    "--write-known-failures", type=FILE, help="Write or update such a file from this run."
)
@click.option("--write-profile", type=FILE, help="Write or update a profile of its own choices.")
@click.option("--statement", type=FILE, help="Write what may be claimed, as Markdown to paste.")
@click.option("--report", "report_file", type=FILE, help="Write the report as JSON.")
@click.option("--junit", type=FILE, help="Write the report as JUnit XML.")
@click.option("--markdown", type=FILE, help="Write a summary as Markdown.")
@click.option("--no-cross-check", is_flag=True, help="Do not compare with live scikit-learn.")
@jobs_option
@size_option
@click.option("-v", "--verbose", is_flag=True, help="Show every failure, the known ones too.")
def check(
    target: "Target",
    timeout: float,
    selection: "Selection",
    fixtures: tuple[Path, ...],
    baseline: Path | None,
    known_failures: Path | None,
    no_known_failures: bool,
    write_known_failures: Path | None,
    write_profile: Path | None,
    statement: Path | None,
    report_file: Path | None,
    junit: Path | None,
    markdown: Path | None,
    no_cross_check: bool,
    jobs: int | None,
    size: int | None,
    verbose: bool,
) -> None:
    """Judge an implementation against the fixtures.

    BACKEND is a bundled name (reference, sklearn, mlpack, scipy, opencv), a Python module or .py
    file in scikit-learn's style, or module:Class. A program in any language goes after --.

    Exit status: 0 conforms, 1 does not, 2 could not judge.
    """
    from ..baselines.folder import Baseline
    from ..checks.checking import Check, unstarted
    from ..checks.regression.checking import BaselineCheck
    from ..files import updating, write_text
    from ..formats import json_text
    from ..known_failures.entries import KnownFailures
    from ..reports import console, terminal, wording
    from ..reports import junit as junit_report
    from ..reports import markdown as markdown_report
    from ..running import suite
    from ..tools import file_kinds
    from ..tools.outputs import check_outputs

    own_files = target.profile, known_failures, write_known_failures, write_profile, statement
    if baseline and (any(own_files) or no_known_failures or size):
        raise click.UsageError(
            "a baseline has its own profile, known bugs and sizes, and makes no statement."
            " Leave those options out, and update it with `record`"
        )
    # A --case may also be the path of a fixture, such as one that `fuzz` wrote.
    files = [Path(id) for id in selection.ids if id.endswith(".json")]
    sources = [*fixtures, *files]
    reports = {
        "--report": (report_file, file_kinds.REPORT, json_text.readable),
        "--junit": (junit, file_kinds.JUNIT, junit_report.render),
        "--markdown": (markdown, file_kinds.SUMMARY, markdown_report.render),
        "--statement": (statement, file_kinds.STATEMENT, markdown_report.statement),
    }
    read = [*target.files, *sources, *(file for path in fixtures for file in path.rglob("*.json"))]
    read += Baseline(baseline).files if baseline else []
    outputs = {option: (path, kind) for option, (path, kind, _) in reports.items()}
    outputs["--write-profile"] = write_profile, file_kinds.PROFILE
    outputs["--write-known-failures"] = write_known_failures, file_kinds.KNOWN_FAILURES
    # Each of the two files that a run updates may be its input of the same kind, and no other.
    check_outputs(read, outputs)
    for source, own in (
        (target.profile_file, "--write-profile"),
        (known_failures, "--write-known-failures"),
    ):
        check_outputs([source], {option: outputs[option] for option in outputs if option != own})

    def write_reports(report: "Report") -> None:
        with ExitStack() as stack:  # one that cannot be written does not cost the others
            for path, _, render in reports.values():
                if path:
                    stack.callback(write_text, path, render(report))

    try:
        earlier = profile_in(write_profile) if write_profile else None
        known = KnownFailures.read(known_failures) if known_failures else None
        ids = [id for id in selection.ids if not id.endswith(".json")]
        ids += [case.id for case in suite.read_cases(files)]
        rerun_options = [word for path in sources for word in ("--fixtures", str(path))]
        own_cases = suite.read_cases(sources) if sources else None
        run = Check(
            target,
            suite.bundled_cases() if own_cases is None else own_cases,
            replace(selection, ids=ids),
            KnownFailures() if no_known_failures else known,
            timeout,
            cross_check=not no_cross_check,
            rerun_options=rerun_options + (["--no-known-failures"] if no_known_failures else []),
            always_probe=write_profile is not None,
            earlier=earlier,
            jobs=jobs,
            size=size,
        )
        held = baseline and BaselineCheck(
            target, Baseline.read(baseline), own_cases, run.selection, timeout, jobs, rerun_options
        )
        report = (held or run).run(console.track, lambda text: console.say(text, stderr=True))
    except BaseException as error:  # an earlier run's report must not pass for this one's
        write_reports(unstarted(target, str(error) or "interrupted."))
        raise
    written = []

    def update_known_failures(path: Path) -> None:
        with updating(path):
            run.write_known_failures(path, report)
        written.append(f"Wrote the known failures to {path}.")

    def update_profile(path: Path) -> None:
        with updating(path):
            write_text(path, profile_text(path, report, earlier))
        written.append(f"Wrote the profile to {path}. Use it with --profile.")

    with ExitStack() as stack:  # last first, and each even after a closed pipe or a full disk
        if write_known_failures:
            stack.callback(update_known_failures, write_known_failures)
        # A run that was interrupted has confirmed the choices that it reports.
        has_choices = "interrupted" in report.conclusion and wording.choice_rows(report)
        if write_profile and (report.status != 2 or has_choices):
            stack.callback(update_profile, write_profile)
        stack.callback(write_reports, report)
        terminal.show(report, verbose or len(report.results) == 1)
    for line in written:
        console.say(line)
    sys.exit(report.status)


def profile_in(path: Path) -> "Profile | None":
    from meanshift_reference.choices.profile import load_profile

    from ..errors import refusals_as_errors
    from ..files import is_stream

    if is_stream(path) or not (path.exists() and path.stat().st_size):
        return None
    with refusals_as_errors():
        return load_profile(path)


def profile_text(path: Path, report: "Report", earlier: "Profile | None") -> str:
    """The file is read again, since someone may have written to it during the run."""
    from meanshift_reference.choices.profile import STANDARD, parse_profile

    from ..errors import refusals_as_errors
    from ..reports import profile_file

    if profile_in(path):
        text = profile_file.render(report, path.read_text("utf-8-sig"), earlier or STANDARD)
    else:
        text = profile_file.render(report)
    with refusals_as_errors():  # its new choices may not go together with ours
        parse_profile(f"{path} was not written", text)
    return text
