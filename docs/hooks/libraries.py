"""Plain Markdown about the real libraries, from each one's library.toml and results.json."""

import json
import shlex
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import steps
from markup import BOOSTED, clause_link, fenced, fixture_link, heading_of, prose, table

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses
from meanshift_conformance.reports.markdown import as_text
from meanshift_conformance.reports.wording import counted

ADAPTERS = Path(__file__).parents[2] / "conformance/adapters"
LANGUAGES = {
    ".py": "python",
    ".rs": "rust",
    ".go": "go",
    ".mjs": "javascript",
    ".java": "java",
    ".R": "r",
}
# For each kind of finding: its heading, that heading's anchor, and what it means.
KINDS = {
    "bug": ("Bugs", "bugs", "Each is wrong under any choice, and is shown with none of our code."),
    "limit": (
        "Limits",
        "limits",
        "On such input it can give a wrong answer. A bound in a heading is as far as it is known to"
        " be right.",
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
        counts = len(steps.taken_by(one)) + kinds["choice"], kinds["limit"], kinds["bug"]
        judged = ", ".join(ALGORITHMS[name].title for name in one["algorithms"])
        name = f"{_link(one, root)} {as_text(one['version'])}"
        rows.append([name, one["language"], judged, *map(str, counts)])
    return table(["Library", "Language", "Judged", "Choices", "Limits", "Bugs"], rows)


def choices(root: str = "") -> str:
    """For each algorithm, the steps on which some library differs from `standard`."""
    blocks = []
    for algorithm, offering in _by_algorithm():
        made: dict[steps.Step, dict[str, list[str]]] = {}
        for one in offering:
            for step, sentence in steps.taken_by(one).items():
                if step.table == algorithm:
                    made.setdefault(step, {}).setdefault(sentence, []).append(_link(one, root))
        if made:
            blocks.append(f"### {heading_of(algorithm)}")
        for step in sorted(made):
            blocks.append(f"In `standard`: {prose(step.standard)} ({_options(step, root)})")
            ways = (f"- {', '.join(links)}: {prose(way)}" for way, links in made[step].items())
            blocks.append("\n".join(ways))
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
    yield from _rerun(one)


def _headline(one: Json) -> str:
    kinds = Counter(finding["kind"] for finding in one["findings"])
    bugs = counted(kinds["bug"], "bug") if kinds["bug"] else "no bug"
    if kinds["limit"]:
        return f"We found {bugs} and {counted(kinds['limit'], 'limit')}."
    return f"We found {bugs}."


def _laws(one: Json) -> str:
    laws = "[essentials](../spec/essentials.md), the laws that bind every library"
    marked = (id for id, cell in one["cells"].items() if cell != "pass")
    if broken := [id for id in marked if clauses()[id].algorithm == "essentials"]:
        return f"Of the {laws}, it fails cases of {_listed(broken)}."
    return f"It fails no case of the {laws}."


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
            [prose(sentence), f"{prose(step.standard)} ({_options(step, '../')})"]
            for step, sentence in taken.items()
            if step.table == algorithm
        ]
        yield from (f"### {heading_of(algorithm)}", table(["It", "`standard`"], rows))


def _finding(one: Json, finding: Json) -> Iterator[str]:
    cause: Json = next((cause for cause in one["cause"] if cause["of"] == finding.get("cause")), {})
    head, _, rest = " ".join(finding["summary"].split()).partition(". ")
    rest = f"{rest} {cause.get('why', '')}"
    if "far from the origin" in finding["summary"] + rest:
        rest += " Timestamps and map coordinates are data of this kind."
    yield f"### {prose(head.removesuffix('.'))}"
    if rest.strip():
        yield prose(rest)
    if "snippet" in cause:
        yield from _snippet(ADAPTERS / one["id"], cause["snippet"])
    if "example" in cause:
        yield _example(cause["example"])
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


def _example(example: Json) -> str:
    right = "Right answer, by its own rules" if example.get("own_rules") else "Right answer"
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


def _by_algorithm() -> Iterator[tuple[str, Sequence[Json]]]:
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


def _link(one: Json, root: str, anchor: str = "") -> str:
    fragment = f"#{anchor}" if anchor else ""
    return f"[{as_text(one['name'])}]({root}libraries/{one['id']}.md{fragment})"


def _options(step: steps.Step, root: str) -> str:
    return f"[{step.clause}]({root}spec/choices.md#{step.clause})"
