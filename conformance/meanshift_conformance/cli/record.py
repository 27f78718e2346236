"""meanshift-spec record"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import (
    FOLDER,
    TargetCommand,
    jobs_option,
    selection_options,
    size_option,
    target_options,
)

if TYPE_CHECKING:
    from ..backends.target import Target
    from ..baselines.folder import Baseline
    from ..checks.regression.recording import Recording
    from ..running.suite import Selection

SHOWN = 5  # ids of changed answers


@click.command(cls=TargetCommand)
@target_options
@click.option("--out", type=FOLDER, required=True, help="The folder to write, or to update.")
@selection_options
@jobs_option
@size_option
def record(
    target: "Target",
    timeout: float,
    out: Path,
    selection: "Selection",
    jobs: int | None,
    size: int | None,
) -> None:
    """Write a baseline: a library's profile, its known bugs and its own answers.

    Commit the folder. From then on, `check --baseline` fails if an answer changes or a law newly
    breaks. Recording again accepts a change, and keeps your reasons and comments. BACKEND is as
    for `check`.

    Exit status: 0 it was written, 2 it was not.
    """
    from meanshift_reference.choices.profile import parse_profile

    from ..baselines.folder import BUGS, PROFILE, Baseline
    from ..baselines.offers import lost
    from ..checks.regression.recording import Recording
    from ..errors import refusals_as_errors
    from ..files import updating, write_text
    from ..reports import console
    from ..tools import file_kinds
    from ..tools.outputs import check_folder
    from .check import profile_in, profile_text

    kinds = dict.fromkeys(Baseline(out).files, file_kinds.ANSWERS)
    kinds |= {out / PROFILE: file_kinds.PROFILE, out / BUGS: file_kinds.KNOWN_BUGS}
    check_folder(target.files, "--out", out, kinds)
    earlier, choices = Baseline.read(out, may_be_new=True), profile_in(out / PROFILE)
    run = Recording(target, earlier, selection, timeout, jobs, size)
    run.track, run.announce = console.track, lambda text: console.say(text, stderr=True)
    report = run.find_choices(choices)
    with refusals_as_errors():
        profile = parse_profile(str(out / PROFILE), profile_text(out / PROFILE, report, choices))
    baseline = run.record(report, profile)
    with updating(out / BUGS):
        texts = {out / PROFILE: profile_text(out / PROFILE, report, choices)}
        texts[out / BUGS] = baseline.bugs_as_text()
        texts |= {baseline.answers_file(k): own.as_text() for k, own in baseline.answers.items()}
        for path, text in texts.items():
            write_text(path, text)
    for name in earlier.answers.keys() - baseline.answers.keys():
        earlier.answers_file(name).unlink()
    _show(run, baseline, [*lost(earlier.offers, report.backend)])


def _show(run: "Recording", baseline: "Baseline", lost: list[str]) -> None:
    from ..baselines.folder import BUGS
    from ..checks.regression.explaining import how_much_is_held, sentence
    from ..reports import wording
    from ..reports.console import say
    from ..reports.wording import counted

    for finding in run.new_bugs:
        say(wording.finding_line(finding), "bold red")
        say(wording.example_text(finding) + "\n")
    for bug in run.mended:
        say(f"Mended, and taken off the list: {wording.one_line(bug.reason)}", "green")
    for line in lost:
        say(sentence(f"accepted that {line}"), "yellow")
    if run.earlier.answers:
        more = ", ..." if len(run.changed) > SHOWN else ""
        ids = f": {', '.join(run.changed[:SHOWN])}{more}" if run.changed else "."
        say(f"{counted(len(run.changed), 'answer')} changed since the last record{ids}")
    for line in how_much_is_held([h for a in baseline.answers.values() for h in a.held.values()]):
        say(line)
    if baseline.bugs:
        known = f"It accepts {counted(len(baseline.bugs), 'known bug')}, {len(run.new_bugs)} new."
        say(f"{known} Give your reasons in {baseline.folder / BUGS}.", "bold yellow")
    check = run.target.command_line("check", "--baseline", str(baseline.folder))
    say(f"Wrote the baseline to {baseline.folder}. Commit it, and run: {check}", "bold green")
