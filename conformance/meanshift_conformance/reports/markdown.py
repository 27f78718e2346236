"""The report as Markdown, for a CI summary or a pull request."""

import re
import textwrap

from ..formats.verdicts import Report
from . import wording


def render(report: Report) -> str:
    results = {result.case: result for result in report.results}
    blocks = [f"## {as_text(wording.title(report))}", f"**{as_text(report.conclusion)}**"]
    blocks += [as_text(wording.mistake_text(mistake)) for mistake in report.mistakes]
    rows = [["Area", *report.summary], ["---", *["--:"] * len(report.summary)]]
    rows += [[wording.area_name(area), *map(str, area.tally.values())] for area in report.areas]
    rows += [["**Cases**", *map(str, report.summary.values())]]
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    blocks += [as_text(note) for note in report.notes]
    blocks += [as_text(f"Stale known failure: {line}") for line in report.stale]
    for group in report.groups:
        if group.verdict in ("fail", "error", "known"):
            count = wording.counted(len(group.cases), "case")
            blocks.append(f"**{group.verdict.capitalize()}, {count}:** {as_text(group.cause)}")
        if group.verdict in ("fail", "error"):
            # An indented block has no fence that a backend's text could close.
            example = wording.failure_text(results[group.cases[0]], report.mistakes)
            blocks.append(textwrap.indent(example, "    "))
    return "\n\n".join(blocks) + "\n"


def as_text(text: str) -> str:
    """One line in which nothing is markup, a link or a mention."""
    line = wording.one_line(text)
    return re.sub(r"[\\`*_\[\]<>&|~!#$@{}]|:(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", line)
