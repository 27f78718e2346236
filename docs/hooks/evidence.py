"""What stands behind each clause: oracle code, fixtures, mistakes and real backends."""

import ast
import re
import textwrap
from collections import defaultdict
from fnmatch import filter as matching
from functools import cache
from pathlib import Path
from typing import NamedTuple

from meanshift_conformance.diagnosis.catching import catching_case
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.interface.catalogue import Variant
from meanshift_conformance.registry.algorithms import clauses, variants
from meanshift_conformance.running.suite import bundled_cases, size

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
CLAUSE_ID = re.compile(r"\b[A-Z]{2,3}(?:-[A-Z0-9]+)+\b")


class Excerpt(NamedTuple):
    place: str
    source: str


@cache
def oracle_code() -> dict[str, list[Excerpt]]:
    """By clause, the code whose docstring names it, with the literal rules first.

    `fast` does not read like the specification, so it is shown only where nothing else is.
    """
    oracle = ROOT / "reference/meanshift_reference"
    fast = set(oracle.glob("fast/**/*.py"))
    return _naming(fast) | _naming(set(oracle.rglob("*.py")) - fast)


def _naming(paths: set[Path]) -> dict[str, list[Excerpt]]:
    found = defaultdict(list)
    for path in sorted(paths, key=lambda path: (path.stem != "rules", path)):
        text = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                for id in dict.fromkeys(CLAUSE_ID.findall(ast.get_docstring(node) or "")):
                    found[id].append(_excerpt(path, text, node))
    return dict(found)


def _excerpt(path: Path, text: str, node: ast.Module | ast.ClassDef | ast.FunctionDef) -> Excerpt:
    place = path.relative_to(ROOT / "reference").as_posix()
    if isinstance(node, ast.Module):
        return Excerpt(place, text)
    source = textwrap.dedent("\n".join(text.splitlines()[node.lineno - 1 : node.end_lineno]))
    owners = re.findall(r"^class (\w+)", "\n".join(text.splitlines()[: node.lineno]), re.M)
    return Excerpt(place + (f": {owners[-1]}" if node.col_offset and owners else ""), source)


@cache
def origins() -> dict[str, list[str]]:
    """By clause, links to its sources, from the bibliography's table."""
    found = defaultdict(list)
    text = (DOCS / "spec/bibliography.md").read_text(encoding="utf-8")
    for name, anchor, listed in re.findall(r"^\| \[(.*?)\]\((#.*?)\) \|.*\| (.*) \|$", text, re.M):
        for pattern in re.findall(r"`(.*?)`", listed):
            if not (ids := matching(clauses(), pattern)):
                raise ValueError(f"the bibliography names {pattern}, which is no clause")
            for id in ids:
                found[id].append(f"[{name}](bibliography.md{anchor})")
    if missing := clauses().keys() - found.keys():
        raise ValueError(f"the bibliography gives no source for {', '.join(sorted(missing))}")
    return found


@cache
def clauses_with_choices() -> set[str]:
    """Those that have a section on the page of choices."""
    text = (DOCS / "spec/choices.md").read_text(encoding="utf-8")
    return set(re.findall(r"^### .*\{#([A-Z-]+)\}$", text, re.M))


@cache
def fixtures_of(clause: str) -> list[Case]:
    return sorted((case for case in bundled_cases() if clause in case.clauses), key=size)


@cache
def mistakes() -> list[tuple[Variant, str]]:
    """Each wrong variant, with the case that catches it."""
    caught = [(mistake, catching_case(mistake)) for mistake in variants("mistakes").values()]
    if survivors := [mistake.id for mistake, case in caught if case is None]:
        raise ValueError(f"no fixture catches {', '.join(survivors)}")
    return [(mistake, case) for mistake, case in caught if case]
