"""The choices that a run found, as a profile file."""

import tomlkit
from tomlkit.items import InlineTable

from meanshift_reference.choices.profile import FORMAT, STANDARD, TABLES, Profile
from meanshift_reference.choices.record import Step, spelt, steps

from ..formats.verdicts import Report
from .wording import one_line


def render(report: Report, text: str = "", earlier: Profile = STANDARD) -> str:
    """The `text` of a file, with each value that the run found to differ from `earlier`.

    `earlier` is what the file held when the run began. No other line is touched, so comments
    stay, and so does whatever was written to the file during the run.
    """
    name = one_line(f"{report.backend.name} {report.backend.version}")
    text = text or (
        f"# The choices of {name}, under specification {report.spec}.\n"
        "# In all else it is held to the standard profile. [claims] is what it does not promise.\n"
        f"format = {FORMAT}\n"
    )
    judged = {"claims", *(area.algorithm for area in report.areas)}
    found = {(row.table, row.name): row.yours for row in report.choices}
    for table in filter(judged.__contains__, TABLES):
        for step in steps(type(STANDARD.record(table))).values():
            standard, before = (
                spelt(getattr(profile.record(table), step.name)) for profile in (STANDARD, earlier)
            )
            value = found.get((table, step.name), standard)
            if value != before:
                text = _with_value(text, table, step, value, standard)
    return text


def _with_value(text: str, table: str, step: Step, value: str, standard: str) -> str:
    """Parsed afresh, since tomlkit loses its place among dotted keys after one edit."""
    document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
    clause = f" ({step.clause})" if step.clause else ""
    remark = f"{step.title}{clause}; standard: {standard}"
    if step.name in document.get(table, ()):
        values = document.setdefault(table)
        values[step.name] = tomlkit.value(value)
        # A line that was written here goes once it is standard again. The user's own stays.
        return tomlkit.dumps(document).replace(f"\n{step.name} = {standard} # {remark}\n", "\n")
    if value != standard:
        values, item = document.setdefault(table, tomlkit.table()), tomlkit.value(value)
        values[step.name] = item if isinstance(values, InlineTable) else item.comment(remark)
    return tomlkit.dumps(document)
