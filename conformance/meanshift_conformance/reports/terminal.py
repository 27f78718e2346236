"""The report on the terminal: the findings, each with an example, and then the counts."""

from ..formats.verdicts import Group, Kind, Report, Verdict
from ..registry.algorithms import ALGORITHMS
from . import console, wording
from .console import say
from .wording import counted

SHOWN_IN_A_LINE = 8
KINDS: dict[Kind, str] = {
    "bug": "bold red",
    "unexplained": "bold magenta",
    "limit": "bold yellow",
    "choice": "bold cyan",
    "unchecked": "bold",
    "change": "bold red",
}
STYLES: dict[Verdict, str] = {
    "pass": "green",
    "fail": "red",
    "known": "yellow",
    "unsupported": "dim",
    "inconclusive": "cyan",
    "error": "magenta",
}


def show(report: Report, verbose: bool = False) -> None:
    _show_first_screen(report)
    _show_findings(report)
    if verbose:
        shown = {one.example.case for one in report.findings if one.example and not one.known}
        for result in report.results:
            if result.broken and result.case not in shown:
                say("\n" + wording.failure_text(result, report.mistakes))
    if areas := wording.judged_areas(report):
        say()
        rows = [
            [wording.area_name(area), *(str(area.tally[verdict] or "-") for verdict in STYLES)]
            for area in areas
        ]
        console.table(["(a case has several parts)", *STYLES], rows, ["", *STYLES.values()])
    say()
    for line in report.notes:
        say(line)
    _show_unjudged(report)
    for line in report.stale:
        say(wording.stale_text(report, line), "red")
    if report.statement:
        say(report.statement)
    say(f"Cases: {wording.tally_text(report.summary) or 'none'}.")
    say(report.conclusion, "bold green" if report.status == 0 else "bold red")


def _show_first_screen(report: Report) -> None:
    """The verdict, the bugs and the next command."""
    say(wording.title(report), "bold")
    if any(not finding.known for finding in report.findings):
        say(report.conclusion, "bold red")
    say(wording.headline(report), "bold")
    bugs = [finding for finding in report.findings if finding.kind == "bug" and not finding.known]
    heads = [(bug.algorithm, _brief(bug.summary)) for bug in bugs]
    for number, bug in enumerate(bugs if len(bugs) > 1 else (), 1):
        # The second sentence says what the cases share, which tells two such bugs apart.
        sentences = 2 if heads.count(heads[number - 1]) > 1 else 1
        text = _brief(bug.summary, sentences)
        say(f"  Bug {number}, in {ALGORITHMS[bug.algorithm].title}: {text}.")
    for line in report.scope:
        say(line)
    if report.next_step:
        say(f"Next: {report.next_step[0].lower()}{report.next_step[1:]}")


def _show_findings(report: Report) -> None:
    for finding in report.findings:
        if not finding.known and (finding.example or finding.kind != "choice"):
            say("\n" + wording.finding_line(finding), KINDS[finding.kind])
            if finding.example:
                say(wording.example_text(finding))
    if rows := wording.choice_rows(report):
        say()
        console.table(rows[0], rows[1:])
    if known := [finding for finding in report.findings if finding.known]:
        say("\nKnown failures (--verbose shows each case):")
        for finding in known:
            say(f"{len(finding.cases):>5}  {finding.kind:<11} {_brief(finding.summary)}", "yellow")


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
            more = "; ..." if len(causes) > SHOWN_IN_A_LINE else ""
            say(f"{verdict.capitalize()}: {'; '.join(causes[:SHOWN_IN_A_LINE])}{more}", "dim")


def _groups(report: Report, *verdicts: str) -> list[Group]:
    return [group for group in report.groups if group.verdict in verdicts]


def _brief(cause: str, sentences: int = 1) -> str:
    """Its first sentence, or as many as are asked for."""
    return wording.value_text(". ".join(cause.split(". ")[:sentences]).removesuffix("."))
