"""The page of each library: its bugs, its limits and its choices."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pair_pages
import steps
from libraries import ADAPTERS, KINDS, libraries, options
from markup import BOOSTED, clause_link, fenced, fixture_link, heading_of, prose, table

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.reports.markdown import as_text
from meanshift_conformance.reports.wording import counted

LANGUAGES = {
    ".py": "python",
    ".rs": "rust",
    ".go": "go",
    ".mjs": "javascript",
    ".java": "java",
    ".R": "r",
}


def pages() -> dict[str, str]:
    """Each library's page, by its path under docs."""
    return {
        f"libraries/{one['id']}.md": BOOSTED + "\n\n".join(_page(one)) + "\n" for one in libraries()
    }


def _page(one: Json) -> Iterator[str]:
    yield f"# {as_text(one['name'])}"
    source = f", from {as_text(one['package'])}" if one["package"] else ""
    yield f"Version {as_text(one['version'])}, in {one['language']}{source}. {prose(one['judged'])}"
    yield f"**{_headline(one)}** {prose(one['advice'])}".strip()
    if one["package"]:
        yield (
            f"{_laws(one)} This page is made from runs of this version, and says nothing of any"
            " other. The [matrix](../matrix.md) shows which clauses were judged."
        )
    for kind, (heading, _, meaning) in KINDS.items():
        findings = [finding for finding in one["findings"] if finding["kind"] == kind]
        taken = steps.taken_by(one) if kind == "choice" else {}
        if findings or taken:
            yield from (f"## {heading}", meaning)
        yield from _choices(taken)
        for finding in findings:
            yield from _finding(one, finding)
    yield from _untraced(one)
    yield from pair_pages.of(one)
    yield from _rerun(one)


def _headline(one: Json) -> str:
    kinds = Counter(finding["kind"] for finding in one["findings"])
    bugs = counted(kinds["bug"], "bug") if kinds["bug"] else "no bug"
    if kinds["limit"]:
        return f"We found {bugs} and {counted(kinds['limit'], 'limit')}."
    return f"We found {bugs}."


def _laws(one: Json) -> str:
    laws = "[essentials](../spec/essentials.md), the laws that bind every library"
    cells = {
        id: cell for id, cell in one["cells"].items() if clauses()[id].algorithm == "essentials"
    }
    broken = [id for id, cell in cells.items() if cell not in ("pass", "choice")]
    text = f"Of the {laws}, it breaks {_listed(broken)}." if broken else ""
    if chosen := [id for id, cell in cells.items() if cell == "choice"]:
        return f"{text} A documented default of its own departs from {_listed(chosen)}.".strip()
    return text or f"It fails no case of the {laws}."


def _untraced(one: Json) -> Iterator[str]:
    if ids := [id for id, cell in one["cells"].items() if cell == "differs"]:
        yield "## Other differences"
        yield (
            f"In some cases of {_listed(ids)}, its answer is not the exact one under the choices"
            " above. We have not traced these differences, and do not call them faults."
        )


def _listed(ids: Sequence[str]) -> str:
    *others, last = (clause_link(id, "../") for id in ids)
    return f"{', '.join(others)} and {last}" if others else last


def _choices(taken: dict[steps.Step, str]) -> Iterator[str]:
    for algorithm in dict.fromkeys(step.table for step in taken):
        rows = [
            [prose(sentence), f"{prose(step.standard)} ({options(step, '../')})"]
            for step, sentence in taken.items()
            if step.table == algorithm
        ]
        yield from (f"### {heading_of(algorithm)}", table(["It", "`standard`"], rows))


def _finding(one: Json, finding: Json) -> Iterator[str]:
    cause: Json = next((cause for cause in one["cause"] if cause["of"] == finding.get("cause")), {})
    head, _, rest = " ".join(finding["summary"].split()).partition(". ")
    rest = f"{rest} {cause.get('why', '')}"
    if "far from the origin" in (finding["summary"] + rest).lower():
        rest += " Timestamps and map coordinates are data of this kind."
    yield f"### {prose(head.removesuffix('.'))}"
    if rest.strip():
        yield prose(rest)
    if "snippet" in cause:
        yield from _snippet(ADAPTERS / one["id"], cause["snippet"])
    if "example" in cause:
        yield _example(cause["example"], finding["kind"])
    links = ", ".join(clause_link(id, "../") for id in finding["clauses"])
    case = finding.get("example")
    shown = f" A case that shows it is {fixture_link(case, '../')}." if case else ""
    yield f"It concerns {links}.{shown}"
    if finding["kind"] == "bug":
        yield '<details markdown="1"><summary>A report to paste into its tracker</summary>'
        yield from (fenced(_bug_report(one, head, rest, cause["snippet"])), "</details>")


def _bug_report(one: Json, head: str, rest: str, snippet: Json) -> str:
    """In the Markdown of a tracker. It needs nothing of this project to be understood."""
    path = ADAPTERS / one["id"] / snippet["file"]
    parts = [
        f"## {head.removesuffix('.')}",
        f"Version {one['version']} of {one['name']}. {' '.join(rest.split())}".strip(),
        f"```{LANGUAGES[path.suffix]}\n{path.read_text(encoding='utf-8').rstrip()}\n```",
        _outcome(snippet),
        f"```\n{snippet['prints']}\n```" if "prints" in snippet else "",
        " ".join(snippet["right"].split()),
    ]
    return "\n\n".join(filter(None, parts))


def _snippet(folder: Path, snippet: Json) -> Iterator[str]:
    path = folder / snippet["file"]
    yield fenced(path.read_text(encoding="utf-8"), LANGUAGES[path.suffix])
    yield _outcome(snippet)
    if "prints" in snippet:
        yield fenced(snippet["prints"])
    yield prose(snippet["right"])


def _outcome(snippet: Json) -> str:
    if "prints" not in snippet:
        return "The process crashes."
    return "It fails with:" if snippet.get("fails") else "It prints:"


def _example(example: Json, kind: str) -> str:
    right = "Right answer, by its own rules" if example.get("own_rules") else "Right answer"
    right = "The answer of `standard`" if kind == "choice" else right
    parts = {"Input": "input", right: "right", "Its answer": "gives"}
    lines = []
    for title, key in parts.items():
        values = [f"{name} = {json.dumps(value)}" for name, value in example[key].items()]
        lines += [f"{title}:", *(f"  {value}" for value in values)]
    return fenced("\n".join(lines))


def _rerun(one: Json) -> Iterator[str]:
    target = f"-- {_quoted(one['command'])}" if "command" in one else one["backend"]
    lines = [f"cd conformance/adapters/{one['id']}", *map(_quoted, one.get("build", []))]
    lines.append(f"meanshift-spec check {target}")
    yield from ("## Run it yourself", "Run these commands in a clone of this project.")
    if one["package"]:
        lines.append(f"meanshift-spec check --baseline baseline {target}")
        yield (
            "The first `check` gives the report that its maintainer would get. The second holds it"
            " to the recorded answers of this version, and so shows what a new release changes."
        )
    yield fenced("\n".join(lines), "sh")


def _quoted(command: str) -> str:
    """A manifest's commands run with no shell, so a `*` in them is no pattern."""
    return shlex.join(shlex.split(command))
