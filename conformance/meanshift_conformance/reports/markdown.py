"""The report as Markdown, for a CI summary or a pull request."""

import re
import textwrap
from collections.abc import Sequence

from ..formats.verdicts import Report
from ..registry.algorithms import ALGORITHMS
from . import wording


def render(report: Report) -> str:
    blocks = [f"## {as_text(wording.title(report))}", f"**{as_text(wording.headline(report))}**"]
    blocks += [as_text(note) for note in (*report.scope, *report.notes)]
    for finding in report.findings:
        if finding.example or finding.kind != "choice":
            blocks.append(f"**{as_text(wording.finding_line(finding))}**")
        if finding.example and not finding.known:
            # An indented block has no fence that a backend's text could close.
            blocks.append(textwrap.indent(wording.example_text(finding), "    "))
    blocks.append(table(wording.choice_rows(report)))
    rows = [
        [wording.area_name(area), *map(str, area.tally.values())]
        for area in wording.judged_areas(report)
    ]
    totals = ["Cases", *map(str, report.summary.values())]
    blocks.append(table([["Area", *report.summary], *rows, totals]))
    blocks += [as_text(wording.stale_text(report, line)) for line in report.stale]
    blocks += [as_text(report.statement), f"**{as_text(report.conclusion)}**"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def statement(report: Report) -> str:
    """One line and a short table, for the library's README."""
    if not report.statement:
        return "Nothing may be claimed from this run: it was partial, or could not judge.\n"
    judged = dict.fromkeys(ALGORITHMS[area.algorithm].title for area in report.areas)
    name = f"{report.backend.name} {report.backend.version}".strip()
    line = f"meanshift-spec, on {name} ({', '.join(judged)}): {report.statement}"
    rows = [
        [
            ALGORITHMS[row.table].title if row.clause else "claims",
            row.title,
            row.yours,
            row.standard,
        ]
        for row in report.choices
        if row.yours != row.standard
    ]
    choices = table([["Of", "Choice", name, "standard"], *rows]) if rows else ""
    return "\n\n".join(filter(None, [as_text(line), choices])) + "\n"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    lines = [f"| {' | '.join(map(as_text, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]]) if rows else ""


def as_text(text: str) -> str:
    """One line in which nothing is markup, a link or a mention."""
    line = wording.one_line(text)
    return re.sub(r"[\\`*_\[\]<>&|~!#$@{}]|:(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", line)
