"""Each clause's page of evidence, and the example and links that follow it in the specification."""

import re
import textwrap
from collections.abc import Mapping

import evidence
import libraries
from markup import UNSEARCHED, case_anchor, fenced, fixture_link, prose, table

from meanshift_conformance.formats.cases import Case, Expectation, Json
from meanshift_conformance.registry.algorithms import Clause, clauses
from meanshift_conformance.reports.wording import counted, value_text
from meanshift_conformance.running.suite import example_of

SECTION = re.compile(
    r"^### (?P<number>[\d.]+ |)(?P<id>[A-Z0-9-]+): (?P<title>[^\n]*) \{#(?P=id)\}\n"
    r"(?P<body>.*?)(?=^#{1,3} |\Z)",
    re.M | re.S,
)
RULE = '!!! rule "Rule"'


def annotated(specification: Mapping[str, str]) -> dict[str, str]:
    """Each page with an example and links after each clause."""
    for clause in clauses().values():
        text = specification[f"spec/{clause.page}.md"]
        if not any(s["id"] == clause.id and RULE in s["body"] for s in SECTION.finditer(text)):
            raise ValueError(f"spec/{clause.page}.md does not state the rule {clause.id}")
    for path, text in specification.items():
        if RULE in SECTION.sub("", text):
            raise ValueError(f"{path} has a rule with no id")
    return {path: SECTION.sub(_section, text) for path, text in specification.items()}


def _section(section: re.Match[str]) -> str:
    number, id, title, body = section.groups()
    body, *figure = re.split(r"(?=^<!-- figure)", body, maxsplit=1, flags=re.M)
    blocks = [f'### {number}{title} `{id}` {{#{id} data-toc-label="{number}{id}"}}', body]
    if id in clauses():  # the rules on conformance and rounding have no fixtures of their own
        example = example_of(id)
        shown = fenced(_example(example), title=example.id, wraps=False)
        blocks += [shown, *figure, _links(clauses()[id])]
    return "".join(block.strip("\n") + "\n\n" for block in blocks)


def _links(clause: Clause) -> str:
    there = f"../clauses/{clause.id}.md"
    links = []
    if _oracle_code(clause):
        links.append(f"[Oracle code]({there}#oracle-code)")
    links.append(f"[{counted(len(evidence.fixtures_of(clause.id)), 'fixture')}]({there}#fixtures)")
    if mistakes := _variant_rows(clause, defensible=False):
        links.append(f"[{counted(len(mistakes), 'mistake')}]({there}#mistakes)")
    if clause.id in evidence.clauses_with_choices():
        links.append(f"[Choices](choices.md#{clause.id})")
    links += [f"Since {clause.since}", f"Source: {', '.join(evidence.origins()[clause.id])}"]
    return "<br>".join([" · ".join(links), *_differing(clause)]) + "\n{.evidence}"


def _differing(clause: Clause) -> list[str]:
    links = libraries.differing(clause.id, "../")
    return [f"Libraries that differ: {', '.join(links)}"] if links else []


def _oracle_code(clause: Clause) -> list[evidence.Excerpt]:
    if example_of(clause.id).is_essential:
        return []
    if clause.id not in evidence.oracle_code():
        raise ValueError(f"no docstring in the oracle names {clause.id}")
    return evidence.oracle_code()[clause.id]


def _example(case: Case) -> str:
    rows = [("input", value_text(case.input, " = "))]
    if case.random_states:
        rows.append(("runs", f"{case.random_states}, each with another random_state"))
    if case.again:
        adding = f" with {value_text(case.again.adding, ' = ')}" if case.again.adding else ""
        same = "the same, within rounding," if case.again.within else "the same bytes"
        rows.append(("answer", f"{same} when asked again{adding}"))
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
    if expectation.refusal == "allowed":
        return f"{value_text(news)}; or refused"
    return value_text(news)


def pages() -> dict[str, str]:
    return {f"clauses/{id}.md": UNSEARCHED + _page(clause) for id, clause in clauses().items()}


def _page(clause: Clause) -> str:
    excerpts = _oracle_code(clause)
    blocks = [
        f"# {clause.id}",
        f"In short, {prose(clause.rule)}.",
        f"[Read the clause](../spec/{clause.page}.md#{clause.id})",
        *_differing(clause),
        *(["## Oracle code"] if excerpts else []),
        *(fenced(excerpt.source, "python", excerpt.place) for excerpt in excerpts),
    ]
    if rows := _variant_rows(clause, defensible=False):
        blocks += ["## Mistakes", table(["Mistake", "Caught by"], rows)]
    if rows := _variant_rows(clause, defensible=True):
        blocks += [
            "## Other sound designs",
            "Each of these departs from the clause in a way that a sound library may intend."
            " A report calls it a choice, and not a bug.",
            table(["How it differs from `standard`", "Shown by"], rows),
        ]
    rows = [
        [f"{fixture_link(c.id, '../')}{{#{case_anchor(c.id)}}}", c.tier, prose(c.exposes)]
        for c in evidence.fixtures_of(clause.id)
    ]
    return "\n\n".join([*blocks, "## Fixtures", table(["Fixture", "Tier", "Exposes"], rows)])


def _variant_rows(clause: Clause, defensible: bool) -> list[list[str]]:
    return [
        [f"`{variant.id}`<br>{prose(variant.summary)}", fixture_link(case, "../")]
        for variant, case in evidence.mistakes()
        if (variant.clause, variant.defensible) == (clause.id, defensible)
    ]
