"""The sentences that every kind of report shares."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from meanshift_reference.choices.profile import PROFILES

from ..formats.verdicts import UNMEASURED, Area, Finding, Mistake, Report, Result, Tally
from ..registry.algorithms import ALGORITHMS, clauses

VALUE_WIDTH = 200
STDERR_LINES = 4  # from each end: a panic's message comes first, and a traceback's last
PASSES_ALONE = "it passes in a new process, so the fault depends on an earlier case or on chance"
BY_CHANCE = (
    "the start is drawn with no seed, so this fault may meet other cases on another run;"
    " --write-known-failures allows for that"
)
SKLEARN = {
    "conforms": "scikit-learn gives the expected answer",
    "departs": "scikit-learn departs from the fixture too, in another way",
    "departs-alike": "scikit-learn gives the same wrong answer",
}


def printable(text: str) -> str:
    """Text from a backend or a file, with anything that a terminal or XML would act on escaped."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def profile_text(name: str) -> str:
    """A built-in profile, or a file without its folders."""
    return f"the {name} profile" if name in PROFILES else f"the profile in {Path(name).name}"


def title(report: Report) -> str:
    name = f"{report.backend.name} {report.backend.version}"
    precision = ", at float32" if report.backend.precision == "float32" else ""
    rules = f"specification {report.spec}, under {profile_text(report.profile)}"
    if report.baseline:
        rules = f"specification {report.spec}, and its baseline in {report.baseline}"
    return one_line(f"{name} against {rules}{precision}")


def headline(report: Report) -> str:
    """The findings in a line, such as "1 bug, 3 choices that differ from the standard profile"."""
    new = Counter(finding.kind for finding in report.findings if not finding.known)
    known = sum(finding.known for finding in report.findings)
    # One finding may hold several choices, each of which is a row of the table.
    undeclarable = sum(f.kind == "choice" and not f.known for f in report.findings if f.example)
    new["choice"] = len(choice_rows(report)[1:]) + undeclarable
    verb = "differs" if new["choice"] == 1 else "differ"
    differ = f" that {verb} from {profile_text(report.profile)}"
    parts = [
        (new["bug"], "bug", ""),
        (new["unexplained"], "unexplained difference", ""),
        (new["change"], "change", ""),
        (new["limit"], "limit", ""),
        (new["choice"], "choice", differ),
        (new["unchecked"], "algorithm", " with bad input that is not refused"),
        (known, "known failure", ""),
    ]
    listed = ", ".join(counted(count, noun) + rest for count, noun, rest in parts if count)
    if report.status == 2 and not listed:
        return report.conclusion
    return f"Findings: {listed}." if listed else "No findings."


def stale_text(report: Report, line: str) -> str:
    return f"{'Not as recorded' if report.baseline else 'Stale known failure'}: {one_line(line)}"


def finding_line(finding: Finding) -> str:
    kind = f"{finding.kind.upper()} (known)" if finding.known else finding.kind.upper()
    about = [
        ALGORITHMS[finding.algorithm].title,
        finding.clause,
        counted(len(finding.cases), "case") if finding.cases else None,
    ]
    return f"{kind}  {one_line(finding.summary)} [{', '.join(filter(None, about))}]"


def example_text(finding: Finding) -> str:
    """The lines under a finding, if it has an example."""
    result = finding.example
    if result is None:
        return ""
    case = f"{result.case}, with its input shrunk" if result.shrunk else result.case
    return _lines([("case", case), *_details(result, "", finding.clause)])


def choice_rows(report: Report) -> list[list[str]]:
    """The choices that are not the profile's, under a header."""
    rows = [
        [
            f"{ALGORITHMS[row.table].title}: {row.title}",
            UNMEASURED.get(row.yours, row.yours),
            row.profile,
            row.clause,
        ]
        for row in report.choices
        if row.table != "claims" and row.yours != row.profile
    ]
    return [["Choice", "yours", Path(report.profile).name, "rule"], *rows] if rows else []


def judged_areas(report: Report) -> list[Area]:
    """Without those in which every case is unsupported."""
    return [area for area in report.areas if area.tally["unsupported"] < sum(area.tally.values())]


def area_name(area: Area) -> str:
    return f"{ALGORITHMS[area.algorithm].title}: {area.area}"


def tally_text(tally: Tally) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally.items() if count)


def mistake_text(mistake: Mistake) -> str:
    explains = counted(len(mistake.explains), "failure")
    return f"Likely mistake: {mistake.summary} It breaks {mistake.clause} and explains {explains}."


def value_text(value: Any, joiner: str = " ") -> str:
    """A value on one line. A long one is cut, since the JSON report has it whole."""
    if isinstance(value, dict):
        return ", ".join(f"{name}{joiner}{value_text(item)}" for name, item in value.items())
    text = one_line(value) if isinstance(value, str) else json.dumps(value)
    if len(text) <= VALUE_WIDTH:
        return text
    length = f" ({len(value)} in all)" if isinstance(value, list) else ""
    return f"{text[:VALUE_WIDTH]} ...{length}"


def failure_text(result: Result, mistakes: Sequence[Mistake] = ()) -> str:
    """A failure, with enough to fix the fault from."""
    first = result.broken[0]
    likely = " ".join(mistake.summary for mistake in mistakes if mistake.id in result.likely)
    about = ": ".join(filter(None, [first.clause, one_line(first.summary)]))
    heading = f"{result.verdict.upper()} {result.case}   {about}"
    return f"{heading}\n{_lines(_details(result, likely, None))}"


def _details(result: Result, likely: str, rule: str | None) -> list[tuple[str, str]]:
    first = result.broken[0]
    clause = clauses().get(rule or first.clause or "")
    rows = [("input", value_text(result.input or {}, " = "))]
    for found in result.broken:
        cited = "" if found.clause in (first.clause, None) else f" ({found.clause})"
        rows.append(("wrong", ": ".join(filter(None, [found.summary, found.where])) + cited))
        rows += [("expected", value_text(found.expected))] if found.expected is not None else []
        rows += [("got", value_text(found.got))] if found.got is not None else []
    rows += _centers(result)
    stderr = [line for line in result.stderr.splitlines() if line.strip()]
    if len(stderr) > 2 * STDERR_LINES:
        stderr[STDERR_LINES:-STDERR_LINES] = ["..."]
    rows += [("stderr", line[: 2 * VALUE_WIDTH]) for line in stderr]
    rows += [
        ("likely", likely),
        ("known", result.reason),
        ("peer", SKLEARN.get(result.sklearn or "", "")),
        ("rule", f"{clause.id}: {clause.rule} ({clause.anchor})" if clause else ""),
        ("rerun", result.rerun),
        ("alone", PASSES_ALONE if result.alone == "passes" and not result.by_chance else ""),
        ("chance", BY_CHANCE if result.by_chance else ""),
    ]
    return rows


def _centers(result: Result) -> list[tuple[str, str]]:
    """The library's and the oracle's, unless the failure itself has shown them."""

    def is_shown(values: list[Any]) -> bool:
        return any(isinstance(value, dict) and "centers" in value for value in values)

    rows = []
    if result.centers is not None and not is_shown([found.got for found in result.broken]):
        rows.append(("centres", value_text(result.centers)))
    if result.oracle_centers and not is_shown([found.expected for found in result.broken]):
        rows.append(("oracle", f"its centres are {value_text(result.oracle_centers)}"))
    return rows


def _lines(rows: Sequence[tuple[str, str]]) -> str:
    flat = ((name, printable(text).replace("\n", " ")) for name, text in rows if text)
    return "\n".join(f"  {name:<9} {text}" for name, text in flat)
