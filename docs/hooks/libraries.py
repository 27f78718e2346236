"""The real libraries, from each one's library.toml and results.json, and the tables of them all."""

import json
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import steps
from markup import clause_link, heading_of, prose, table

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses
from meanshift_conformance.reports.markdown import as_text

ADAPTERS = Path(__file__).parents[2] / "conformance/adapters"
# For each kind of finding: its heading, that heading's anchor, and what it means.
KINDS = {
    "bug": ("Bugs", "bugs", "Each is wrong under any choice, and is shown with none of our code."),
    "limit": (
        "Limits",
        "limits",
        "Each shows only under the conditions that it names, as a wrong answer or an error. A"
        " length is a bandwidth or a gap between rows.",
    ),
    "unchecked": (
        "Unchecked input",
        "unchecked-input",
        "Bad input is left to the caller here, which is a library's right.",
    ),
    "choice": (
        "Choices",
        "choices",
        "Libraries do these steps in different ways. Each entry says what this one does, and then"
        " what the `standard` profile does.",
    ),
}


@cache
def libraries() -> list[Json]:
    """Each manifest with its results and its `id`. Our own port, which has no package, is last."""
    found = [
        {"id": path.parent.name, "package": "", "advice": "", "does": {}, "cause": []}
        | tomllib.loads(path.read_text(encoding="utf-8"))
        | json.loads(path.with_name("results.json").read_text(encoding="utf-8"))
        for path in ADAPTERS.glob("*/library.toml")
    ]
    return sorted(found, key=lambda one: (not one["package"], one["name"].lower()))


def overview(root: str = "") -> str:
    """A row for each library. `root` leads from the page to the top of the site."""
    rows = []
    for one in libraries():
        kinds = Counter(finding["kind"] for finding in one["findings"])
        counts = kinds["bug"], kinds["limit"], len(steps.taken_by(one)) + kinds["choice"]
        judged = ", ".join(ALGORITHMS[name].title for name in one["algorithms"])
        name = f"{link(one, root)} {as_text(one['version'])}"
        rows.append([name, *map(str, counts), one["language"], judged])
    return table(["Library", "Bugs", "Limits", "Choices", "Language", "Judged"], rows)


def choices(root: str = "") -> str:
    """For each algorithm, the steps on which some library differs from `standard`."""
    blocks = []
    for algorithm, offering in by_algorithm():
        made: dict[steps.Step, dict[str, list[str]]] = {}
        for one in offering:
            for step, sentence in steps.taken_by(one).items():
                if step.table == algorithm:
                    made.setdefault(step, {}).setdefault(sentence, []).append(link(one, root))
        if made:
            blocks.append(f"### {heading_of(algorithm)}")
        for step in sorted(made):
            blocks.append(f"In `standard`: {prose(step.standard)} ({options(step, root)})")
            ways = (f"- {', '.join(links)}: {prose(way)}" for way, links in made[step].items())
            blocks.append("\n".join(ways))
    return "\n\n".join(blocks)


def matrix(root: str = "") -> str:
    blocks = []
    for algorithm, offering in [("essentials", libraries()), *by_algorithm()]:
        own = [clause.id for clause in clauses().values() if clause.algorithm == algorithm]
        rows = [[clause_link(id, root), *(_cell(one, id, root) for one in offering)] for id in own]
        header = ["Clause", *(link(one, root) for one in offering)]
        blocks += [f"## {heading_of(algorithm)}", table(header, rows)]
    return "\n\n".join(blocks)


def differing(clause: str, root: str = "") -> list[str]:
    """A link to each library that differs from the clause, such as `[mlpack](...) (choice)`."""
    return [
        f"{link(one, root, _anchor(one, clause))} ({one['cells'][clause]})"
        for one in libraries()
        if one["cells"].get(clause, "pass") != "pass"
    ]


def by_algorithm() -> Iterator[tuple[str, Sequence[Json]]]:
    for name in ALGORITHMS:
        if offering := [one for one in libraries() if name in one["algorithms"]]:
            yield name, offering


def _cell(one: Json, clause: str, root: str) -> str:
    cell = one["cells"].get(clause, "not judged")
    if cell in ("pass", "not judged"):
        return str(cell)
    return f"[**{cell}**]({root}libraries/{one['id']}.md#{_anchor(one, clause)})"


def _anchor(one: Json, clause: str) -> str:
    """Of the section that says why the library differs from the clause."""
    if one["cells"][clause] == "differs":
        return "other-differences"
    kinds = [finding["kind"] for finding in one["findings"] if clause in finding["clauses"]]
    return KINDS[min([*kinds, "choice"], key=[*KINDS].index)][1]


def link(one: Json, root: str, anchor: str = "") -> str:
    fragment = f"#{anchor}" if anchor else ""
    return f"[{as_text(one['name'])}]({root}libraries/{one['id']}.md{fragment})"


def options(step: steps.Step, root: str) -> str:
    return f"[{step.clause}]({root}spec/choices.md#{step.clause})"
