"""Small pieces of Markdown. `root` leads from the page to the top of the site."""

import re
from collections.abc import Iterable, Sequence

from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.reports.markdown import as_text

UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def fenced(text: str, language: str = "text", title: str = "") -> str:
    return f"````{language}" + f' title="{title}"' * bool(title) + f"\n{text.rstrip()}\n````"


def prose(text: str) -> str:
    """One line in which `code` is the only markup."""
    words = re.findall(r"(`[^`]+`)|([^\s`]+|`)|\s+", text.strip())
    return "".join(" ".join(code.split()) or as_text(word) or " " for code, word in words)


def clause_link(id: str, root: str) -> str:
    return f"[{id}]({root}spec/{clauses()[id].page}.md#{id})"


def fixture_link(id: str, root: str) -> str:
    return f"[{id}]({root}fixtures/{id}.json)"


def case_anchor(id: str) -> str:
    return re.sub(r"[^\w.-]", "_", id)
