"""Each clause's page of evidence, and the example and links that follow it in the specification."""

import re
import textwrap

import evidence
from markup import fenced, fixture_link, table

from meanshift_conformance.formats.cases import Case, Expectation, Json
from meanshift_conformance.registry.algorithms import Clause
from meanshift_conformance.reports.markdown import as_text
from meanshift_conformance.reports.wording import counted, value_text
from meanshift_conformance.running.suite import example_of

SECTION = re.compile(r"^### (\S+) ([A-Z0-9-]+): (.*?) \{#\2\}\n(.*?)(?=^#{1,3} |\Z)", re.M | re.S)


def with_examples_and_links(markdown: str) -> str:
    def extend(section: re.Match[str]) -> str:
        number, id, title, body = section.groups()
        body, *figure = re.split(r"(?=^<!-- figure)", body, maxsplit=1, flags=re.M)
        example, there = example_of(id), f"../clauses/{id}.md"
        guarded = sum(mistake.clause == id for mistake, _ in evidence.mistakes())
        links = [
            *([] if example.is_essential else [f"[Oracle code]({there}#oracle-code)"]),
            f"[{counted(len(evidence.fixtures_of(id)), 'fixture')}]({there}#fixtures)",
            *([f"[{counted(guarded, 'mistake')}]({there}#mistakes)"] if guarded else []),
        ]
        blocks = [
            f'### {number} {title} `{id}` {{#{id} data-toc-label="{number} {id}"}}',
            body.strip("\n"),
            fenced(_example(example), title=example.id),
            *figure,
            " · ".join(links) + "\n{.evidence}",
        ]
        return "\n\n".join(blocks) + "\n\n"

    return SECTION.sub(extend, markdown)


def _example(case: Case) -> str:
    rows = [("input", value_text(case.input, " = "))]
    if case.random_states:
        rows.append(("runs", f"{case.random_states}, each with another random_state"))
    if case.again:
        adding = f" with {value_text(case.again.adding, ' = ')}" if case.again.adding else ""
        rows.append(("answer", f"the same bytes when asked again{adding}"))
    main = "standard" if "standard" in case.profiles else case.profiles[0]
    if usual := case.expectation(main):
        rows.append(("answer" if main == "standard" else main, _answer(usual, {})))
        for name in case.profiles:
            own = case.expectation(name)
            if own and (own.output, own.refusal) != (usual.output, usual.refusal):
                rows.append((name, _answer(own, usual.output or {})))
    lines = (f"{name:<8} {text}" for name, text in rows if text)
    return "\n".join(textwrap.fill(line, 76, subsequent_indent=" " * 9) for line in lines)


def _answer(expectation: Expectation, known: Json) -> str:
    if expectation.output is None:
        return f"refused ({expectation.error})"
    news = {name: value for name, value in expectation.output.items() if known.get(name) != value}
    return value_text(news) + "; or refused" * (expectation.refusal == "allowed")


def page(clause: Clause) -> str:
    excerpts = evidence.oracle_code().get(clause.id, [])
    if not excerpts and not example_of(clause.id).is_essential:
        raise ValueError(f"no docstring in the oracle names {clause.id}")
    blocks = [
        f"# {clause.id}",
        f"In short, {as_text(clause.rule)}.",
        f"[Read the clause](../spec/{clause.page}.md#{clause.id})",
        *(["## Oracle code"] if excerpts else []),
        *(fenced(excerpt.source, "python", excerpt.place) for excerpt in excerpts),
    ]
    if rows := [
        [f"`{mistake.id}`", as_text(mistake.summary), fixture_link(case, "../")]
        for mistake, case in evidence.mistakes()
        if mistake.clause == clause.id
    ]:
        blocks += ["## Mistakes", table(["Mistake", "What it does", "Caught by"], rows)]
    for backend in evidence.backends():
        found = backend["cells"].get(clause.id, {})
        if found.get("verdict") == "fail":
            blocks += [
                f"## {as_text(backend['name'])} fails it {{#{anchor(backend)}}}",
                f"The smallest case is {fixture_link(found['case'], '../')}.",
                fenced("\n".join(found["text"])),
            ]
    cases = evidence.fixtures_of(clause.id)
    rows = [[fixture_link(case.id, "../"), case.tier, as_text(case.exposes)] for case in cases]
    return "\n\n".join([*blocks, "## Fixtures", table(["Fixture", "Tier", "Exposes"], rows)])


def anchor(backend: Json) -> str:
    return re.sub(r"\W+", "-", backend["name"].lower())
