"""Plain Markdown about the real libraries, from each one's library.toml and results.json."""

import json
import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from markup import BOOSTED, clause_link, fenced, fixture_link, heading_of, prose, table

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses
from meanshift_conformance.reports.markdown import as_text
from meanshift_reference.choices.kmeans import NO_LIMIT

ADAPTERS = Path(__file__).parents[2] / "conformance/adapters"
LANGUAGES = {".py": "python", ".rs": "rust", ".go": "go", ".mjs": "javascript", ".java": "java"}
# For each kind of finding: its heading, that heading's anchor, and what it means.
KINDS = {
    "bug": ("Bugs", "bugs", "Each is wrong under any choice, and is shown with none of our code."),
    "limit": (
        "Limits",
        "limits",
        "On such input it can give a wrong answer. A bound in bold is as far as our cases show it"
        " to be right.",
    ),
    "unchecked": (
        "Unchecked input",
        "unchecked-input",
        "Bad input is left to the caller here, which is a library's right.",
    ),
    "choice": ("Choices", "choices", "Each is a sound way to do a step, and is no fault."),
}


@cache
def libraries() -> list[Json]:
    """Each manifest with its results and its `id`. Our own port, which has no package, is last."""
    found = [
        {"id": path.parent.name, "package": "", "cause": []}
        | tomllib.loads(path.read_text(encoding="utf-8"))
        | json.loads(path.with_name("results.json").read_text(encoding="utf-8"))
        for path in ADAPTERS.glob("*/library.toml")
    ]
    return sorted(found, key=lambda one: (not one["package"], one["name"].lower()))


def pages() -> dict[str, str]:
    """Each library's page, by its path under docs."""
    return {
        f"libraries/{one['id']}.md": BOOSTED + "\n\n".join(_page(one)) + "\n" for one in libraries()
    }


def overview(root: str = "") -> str:
    """A row for each library. `root` leads from the page to the top of the site."""
    rows = []
    for one in libraries():
        kinds = Counter(finding["kind"] for finding in one["findings"])
        counts = len(one["choices"]) + kinds["choice"], kinds["limit"], kinds["bug"]
        judged = ", ".join(ALGORITHMS[name].title for name in one["algorithms"])
        name = f"{_link(one, root)} {as_text(one['version'])}"
        rows.append([name, one["language"], judged, *map(str, counts)])
    return table(["Library", "Language", "Judged", "Choices", "Limits", "Bugs"], rows)


def choices(root: str = "") -> str:
    """For each algorithm, the steps on which some library differs from `standard`."""
    blocks = []
    for algorithm, offering in _by_algorithm():
        made = {
            one["id"]: {row["name"]: row for row in one["choices"] if row["table"] == algorithm}
            for one in offering
        }
        steps = {name: row for own in made.values() for name, row in own.items()}
        columns = [one for one in offering if one["package"]]
        rows = [
            [
                _step(row, root),
                _value(row["standard"]),
                *(_choice_cell(one, row, made[one["id"]], root) for one in columns),
            ]
            for row in sorted(steps.values(), key=lambda row: [*clauses()].index(row["clause"]))
        ]
        if rows:
            header = ["Step", "`standard`", *(_link(one, root) for one in columns)]
            blocks += [f"### {heading_of(algorithm)}", table(header, rows)]
    return "\n\n".join(blocks)


def matrix(root: str = "") -> str:
    blocks = []
    for algorithm, offering in [("essentials", libraries()), *_by_algorithm()]:
        own = [clause.id for clause in clauses().values() if clause.algorithm == algorithm]
        rows = [[clause_link(id, root), *(_cell(one, id, root) for one in offering)] for id in own]
        header = ["Clause", *(_link(one, root) for one in offering)]
        blocks += [f"## {heading_of(algorithm)}", table(header, rows)]
    return "\n\n".join(blocks)


def differing(clause: str, root: str = "") -> list[str]:
    """A link to each library that differs from the clause, such as `[mlpack](...) (choice)`."""
    return [
        f"{_link(one, root, _anchor(one, clause))} ({one['cells'][clause]})"
        for one in libraries()
        if one["cells"].get(clause, "pass") != "pass"
    ]


def _page(one: Json) -> Iterator[str]:
    yield f"# {as_text(one['name'])}"
    source = f", from {as_text(one['package'])}" if one["package"] else ""
    yield f"Version {as_text(one['version'])}, in {one['language']}{source}. {prose(one['judged'])}"
    yield f"**{as_text(one['statement'])}**"
    if one["package"]:
        yield (
            "The *essentials* are the answers on which every sound library agrees, and a *profile*"
            " lists a library's own choices. This page is made from runs of this version, and says"
            " nothing of any other. The [matrix](../matrix.md) shows which clauses were judged."
        )
    for kind, (heading, _, meaning) in KINDS.items():
        findings = [finding for finding in one["findings"] if finding["kind"] == kind]
        rows = [
            [_step(row, "../"), _value(row["yours"]), _value(row["standard"])]
            for row in one["choices"]
            if kind == "choice"
        ]
        if findings or rows:
            yield from (f"## {heading}", meaning)
        elif kind == "bug":
            yield from (f"## {heading}", "None was found.")
        if rows:
            yield table(["Step", as_text(one["name"]), "`standard`"], rows)
        for finding in findings:
            yield from _finding(one, finding)
    yield from _rerun(one)


def _finding(one: Json, finding: Json) -> Iterator[str]:
    cause: Json = next((cause for cause in one["cause"] if cause["of"] == finding.get("cause")), {})
    head, _, rest = finding["summary"].partition(". ")
    rest = f"{rest} {cause.get('why', '')}"
    if finding.get("cause") == "largest_offset" or "far from the origin" in head:
        rest += " Timestamps and map coordinates are data of this kind."
    yield f"**{prose(head.removesuffix('.'))}.** {prose(rest)}".strip()
    if snippet := cause.get("snippet"):
        path = ADAPTERS / one["id"] / snippet["file"]
        yield fenced(path.read_text(encoding="utf-8"), LANGUAGES[path.suffix])
        if "prints" in snippet:
            yield "It fails with:" if snippet.get("fails") else "It prints:"
            yield fenced(snippet["prints"])
        else:
            yield "The process crashes."
    links = ", ".join(clause_link(id, "../") for id in finding["clauses"])
    example = finding.get("example")
    shown = f" A case that shows it is {fixture_link(example, '../')}." if example else ""
    yield f"It concerns {links}.{shown}"


def _rerun(one: Json) -> Iterator[str]:
    files = {"--profile": one.get("profile"), "--known-failures": one.get("known_failures")}
    words = [f"{option} {path}" for option, path in files.items() if path]
    if "command" in one:
        words.append(f"-- {_quoted(one['command'])}")
    else:  # a bundled backend has its own files
        words = [*words, one["backend"]] if one["backend"].endswith(".py") else [one["backend"]]
    lines = [f"cd conformance/adapters/{one['id']}", *map(_quoted, one.get("build", []))]
    yield from ("## Run it yourself", "In a clone of this project:")
    yield fenced("\n".join([*lines, " \\\n    ".join(["meanshift-spec check", *words])]), "sh")


def _quoted(command: str) -> str:
    """A manifest's commands run with no shell, so a `*` in them is no pattern."""
    return shlex.join(shlex.split(command))


def _by_algorithm() -> Iterator[tuple[str, Sequence[Json]]]:
    for name in ALGORITHMS:
        if offering := [one for one in libraries() if name in one["algorithms"]]:
            yield name, offering


def _choice_cell(one: Json, step: Json, made: Json, root: str) -> str:
    if step["name"] in made:
        return f"**{_value(made[step['name']]['yours'])}**"
    for finding in one["findings"]:
        if finding["kind"] in ("bug", "choice") and step["clause"] in finding["clauses"]:
            return f"[see its page]({root}libraries/{one['id']}.md#{KINDS[finding['kind']][1]})"
    return "same" if step["clause"] in one["cells"] else "not judged"


def _cell(one: Json, clause: str, root: str) -> str:
    cell = one["cells"].get(clause, "not judged")
    if cell in ("pass", "not judged"):
        return str(cell)
    return f"[**{cell}**]({root}libraries/{one['id']}.md#{_anchor(one, clause)})"


def _anchor(one: Json, clause: str) -> str:
    """Of the section that says why the library differs from the clause."""
    kinds = [finding["kind"] for finding in one["findings"] if clause in finding["clauses"]]
    return KINDS[min([*kinds, "choice"], key=[*KINDS].index)][1]


def _link(one: Json, root: str, anchor: str = "") -> str:
    fragment = f"#{anchor}" if anchor else ""
    return f"[{as_text(one['name'])}]({root}libraries/{one['id']}.md{fragment})"


def _step(row: Json, root: str) -> str:
    return f"{prose(row['title'])} ([{row['clause']}]({root}spec/choices.md#{row['clause']}))"


def _value(spelt: str) -> str:
    if spelt == str(NO_LIMIT):
        return "none found"
    if re.fullmatch(r"[\d.]{12,}(e.*)?", spelt):
        return f"{float(spelt):.3g}"
    return as_text(spelt.strip('"'))
