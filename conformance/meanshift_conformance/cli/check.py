"""meanshift-spec check"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import FILE, ProfileName, TargetCommand, selection_options, target_options

if TYPE_CHECKING:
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
@click.option("--known-failures", type=FILE, help="Accept the failures that this file lists.")
@click.option("--no-known-failures", is_flag=True, help="Ignore a bundled backend's own list.")
@click.option(
    "--write-known-failures", type=FILE, help="Write or update such a file from this run."
)
@click.option("--write-profile", type=FILE, help="Write or update a profile of its own choices.")
@click.option("--statement", type=FILE, help="Write what may be claimed, as Markdown for a README.")
@click.option("--report", "report_file", type=FILE, help="Write the report as JSON.")
@click.option("--junit", type=FILE, help="Write the report as JUnit XML.")
@click.option("--markdown", type=FILE, help="Write a summary as Markdown.")
@click.option("--no-cross-check", is_flag=True, help="Do not compare with live scikit-learn.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Run this many copies of the backend at once (1, or more for a bundled one).",
)
@click.option("-v", "--verbose", is_flag=True, help="Show every failure, the known ones too.")
def check(
    target: "Target",
    timeout: float,
    selection: "Selection",
    fixtures: tuple[Path, ...],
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
    verbose: bool,
) -> None:
    """Judge an implementation against the fixtures.

    BACKEND is a bundled name (reference, sklearn, mlpack, scipy, opencv), a Python module or .py
    file in scikit-learn's style, or module:Class. A program in any language goes after --.

    Exit status: 0 conforms, 1 does not, 2 could not judge.
    """
    from meanshift_reference.choices.profile import load_profile

    from ..checks.checking import Check, unstarted
    from ..files import write_text
    from ..formats import json_text
    from ..reports import console, profile_file, terminal
    from ..reports import junit as junit_report
    from ..reports import markdown as markdown_report
    from ..running import suite
    from ..running.known_failures import KnownFailures
    from ..tools.outputs import check_outputs

    # A --case may also be the path of a fixture, such as one that `fuzz` wrote.
    files = [Path(id) for id in selection.ids if id.endswith(".json")]
    sources = [*fixtures, *files]
    reports = {
        "--report": (report_file, json_text.readable),
        "--junit": (junit, junit_report.render),
        "--markdown": (markdown, markdown_report.render),
        "--statement": (statement, markdown_report.statement),
    }
    read = [*target.files, *sources, *(file for path in fixtures for file in path.rglob("*.json"))]
    read += [Path(target.profile)] if target.profile else []
    outputs = {option: path for option, (path, _) in reports.items()}
    check_outputs([*read, known_failures, write_known_failures, write_profile], outputs)
    check_outputs([write_profile], {"--write-known-failures": write_known_failures})

    def write_reports(report: "Report") -> None:
        for path, render in reports.values():
            if path:
                write_text(path, render(report))

    try:
        earlier_profile = _profile_text(write_profile)
        known = KnownFailures.read(known_failures) if known_failures else None
        if write_known_failures and write_known_failures.is_file():
            KnownFailures.read(write_known_failures)  # any other file is not overwritten
        ids = [id for id in selection.ids if not id.endswith(".json")]
        ids += [case.id for case in suite.read_cases(files)]
        rerun_options = [word for path in sources for word in ("--fixtures", str(path))]
        run = Check(
            target,
            suite.read_cases(sources) if sources else suite.bundled_cases(),
            replace(selection, ids=ids),
            KnownFailures() if no_known_failures else known,
            timeout,
            cross_check=not no_cross_check,
            rerun_options=rerun_options + ["--no-known-failures"] * no_known_failures,
            always_probe=write_profile is not None,
            earlier=load_profile(write_profile) if write_profile and earlier_profile else None,
            jobs=jobs,
        )
        report = run.run(console.track, lambda text: console.say(text, stderr=True))
    except BaseException as error:  # an earlier run's report must not pass for this one's
        write_reports(unstarted(target, str(error) or "interrupted."))
        raise
    try:
        terminal.show(report, verbose or len(report.results) == 1)
    finally:  # a closed pipe must not cost the files
        write_reports(report)
        done = []
        if write_profile and report.status != 2:
            write_text(write_profile, profile_file.render(report, earlier_profile))
            done.append(f"Wrote the profile to {write_profile}. Use it with --profile.")
        if write_known_failures:
            run.write_known_failures(write_known_failures, report)
            done.append(f"Wrote the known failures to {write_known_failures}.")
    for line in done:
        console.say(line)
    sys.exit(report.status)


def _profile_text(path: Path | None) -> str:
    """That of the profile which is to be updated. Any other file is not overwritten."""
    if not (path and path.is_file() and path.stat().st_size):
        return ""
    ProfileName().convert(path, None, None)
    return path.read_text(encoding="utf-8-sig")
