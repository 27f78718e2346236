"""The notes of a run of `check`: what to try next, and what was not tried."""

from collections.abc import Iterator, Sequence

from meanshift_reference.choices.profile import Profile

from ..backends.target import Target
from ..diagnosis import hints
from ..diagnosis.findings import Diagnosis
from ..formats.protocol import Hello
from ..formats.verdicts import Finding
from ..registry.algorithms import ALGORITHMS
from ..reports.wording import counted
from ..running.runner import Trial
from .summarizing import offered

OWN_FAULT = "A fault in meanshift-spec kept it from finding the causes of some failures."


def next_step(findings: Sequence[Finding], target: Target, writes_profile: bool) -> str:
    """The one thing to do, with its command."""
    new = [finding for finding in findings if not finding.known]
    if not new:
        return ""
    if new[0].kind == "bug":
        rerun = new[0].example.rerun if new[0].example else ""
        which = "first " if sum(finding.kind == "bug" for finding in new) > 1 else ""
        return f"Fix the {which}bug, and try it again with: {rerun or target.command_line('check')}"
    if any(one.kind == "unexplained" or (one.kind == "choice" and one.example) for one in new):
        record = target.command_line("record", "--out", "baseline")
        return f"No profile covers all of this. To hold it to its own answers, run: {record}"
    if writes_profile:
        return ""
    write = target.command_line("check", "--write-profile", "profile.toml")
    return f"To hold it to its own choices and limits, write its profile: {write}"


def remarks(
    trials: list[Trial], found: Diagnosis, profile: Profile, target: Target, writes_profile: bool
) -> Iterator[str]:
    for fault in found.faults:
        yield f"{OWN_FAULT} The verdicts stand. Please report this: {fault}"
    yield from hints.narrower_run(trials)
    yield from hints.adapter_slips(trials)
    for algorithm, texts in found.measured.items():
        yield from (f"Measured in {ALGORITHMS[algorithm].title}: {text}." for text in texts)
    if target.profile is None:
        yield from hints.better_profile(found.own, profile, offered(t.result for t in trials))
    for algorithm, names in found.unread.items():
        if names and writes_profile:
            some = counted(len(names), "choice")
            yield (
                f"The answers do not show {some} of {ALGORITHMS[algorithm].title}, and the profile"
                " leaves those as they were. You may set one by hand if the library makes it."
            )


def about_options(target: Target, hello: Hello) -> Iterator[str]:
    if target.options:
        yield f"Judged with {', '.join(target.options)}."
    if hello.unsent:
        how = " Set one with --option NAME=VALUE." if isinstance(target.backend, str) else ""
        yield f"Never sent, and so judged only at the default: {', '.join(hello.unsent)}.{how}"
