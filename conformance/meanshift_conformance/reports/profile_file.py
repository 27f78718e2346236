"""The choices that a run found, as a profile file."""

import tomlkit

from meanshift_reference.choices.profile import FORMAT, TABLES

from ..formats.verdicts import Report
from .wording import one_line


def render(report: Report, earlier: str = "") -> str:
    """The comments of an `earlier` file are kept, and so are the tables that were not judged."""
    name = one_line(f"{report.backend.name} {report.backend.version}")
    header = (
        f"# The choices of {name}, under specification {report.spec}.\n"
        "# In all else it is held to the standard profile. [claims] is what it does not promise.\n"
        f"format = {FORMAT}\n"
    )
    document = tomlkit.parse(earlier or header)
    judged = {area.algorithm for area in report.areas}
    for table in (table for table in TABLES if table in (*judged, "claims")):
        rows = {r.name: r for r in report.choices if r.table == table and r.yours != r.standard}
        if not rows and table not in document:
            continue
        values = document.setdefault(table, tomlkit.table())
        for key in [key for key in values if key not in rows]:
            del values[key]
        for key, row in rows.items():
            value = tomlkit.value(row.yours)
            if key not in values:
                cited = f" ({row.clause})" * bool(row.clause)
                values[key] = value.comment(f"{row.title}{cited}; standard: {row.standard}")
            elif values[key] != value:
                values[key] = value
    return tomlkit.dumps(document)
