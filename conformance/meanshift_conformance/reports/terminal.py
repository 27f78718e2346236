"""The report on the terminal: the verdict by area, then one example of each cause."""

from ..formats.verdicts import Group, Report, Verdict
from ..registry.algorithms import ALGORITHMS
from . import console, wording
from .console import say
from .wording import counted, one_line

SHOWN_IN_FULL = 3
SHOWN_IN_A_LINE = 8
STYLES: dict[Verdict, str] = {
    "pass": "green",
    "fail": "red",
    "known": "yellow",
    "unsupported": "dim",
    "inconclusive": "cyan",
    "error": "magenta",
}


def show(report: Report, verbose: bool = False) -> None:
    say(wording.title(report), "bold")
    for mistake in report.mistakes:
        say(wording.mistake_text(mistake), "bold red")
    if report.areas:
        say()
        rows = [
            [wording.area_name(area), *(str(area.tally[verdict] or "-") for verdict in STYLES)]
            for area in report.areas
        ]
        console.table(["(a case has several parts)", *STYLES], rows, ["", *STYLES.values()])
    if verbose:
        for result in report.results:
            if result.broken:
                say("\n" + wording.failure_text(result, report.mistakes))
    else:
        _show_failures(report)
    _show_known(report, verbose)
    say()
    _show_unjudged(report)
    for line in report.notes:
        say(line)
    for line in report.stale:
        say(f"Stale known failure: {line}", "red")
    say(f"Cases: {wording.tally_text(report.summary) or 'none'}.")
    say(report.conclusion, "bold green" if report.status == 0 else "bold red")


def _show_failures(report: Report) -> None:
    results = {result.case: result for result in report.results}
    groups = _groups(report, "fail", "error")
    for group in groups[:SHOWN_IN_FULL]:
        say("\n" + wording.failure_text(results[group.cases[0]], report.mistakes))
        if len(group.cases) > 1:
            say(f"  and {counted(len(group.cases) - 1, 'more case')} like it", "dim")
    if rest := groups[SHOWN_IN_FULL:]:
        say("\nOther failures (--verbose shows each one):")
        for group in rest[:SHOWN_IN_A_LINE]:
            cause = f"{group.clause}: " * bool(group.clause) + one_line(group.cause)
            say(f"{len(group.cases):>5}  {cause}, as in {group.cases[0]}")
        if len(rest) > SHOWN_IN_A_LINE:
            say(f"{sum(len(group.cases) for group in rest[SHOWN_IN_A_LINE:]):>5}  others")


def _show_known(report: Report, verbose: bool) -> None:
    if groups := _groups(report, "known"):
        say("\nKnown failures" + ("" if verbose else " (--verbose shows each one)") + ":")
        for group in groups:
            say(f"{len(group.cases):>5}  {_brief(group.cause)}", "yellow")


def _show_unjudged(report: Report) -> None:
    offered = {area.algorithm for area in report.areas}
    # If nothing was offered, the reasons are all that there is to show.
    absent = {result.algorithm for result in report.results} - offered if offered else set()
    elsewhere = {result.case for result in report.results if result.algorithm in absent}
    if absent:
        titles = ", ".join(ALGORITHMS[name].title for name in ALGORITHMS if name in absent)
        say(f"Not offered: {titles} ({counted(len(elsewhere), 'case')}).", "dim")
    for verdict in "unsupported", "inconclusive":
        groups = [group for group in _groups(report, verdict) if not elsewhere >= {*group.cases}]
        if causes := [f"{_brief(group.cause)} ({len(group.cases)})" for group in groups]:
            more = "; ..." * (len(causes) > SHOWN_IN_A_LINE)
            say(f"{verdict.capitalize()}: {'; '.join(causes[:SHOWN_IN_A_LINE])}{more}", "dim")


def _groups(report: Report, *verdicts: str) -> list[Group]:
    return [group for group in report.groups if group.verdict in verdicts]


def _brief(cause: str) -> str:
    """Its first sentence."""
    return wording.value_text(cause.partition(". ")[0].removesuffix("."))
