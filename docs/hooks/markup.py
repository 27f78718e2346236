"""Small pieces of Markdown. `root` leads from the page to the top of the site."""

import re
from collections.abc import Iterable, Sequence

from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses
from meanshift_conformance.reports.markdown import as_text

UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n\n"
BOOSTED = "---\nsearch:\n  boost: 3\n---\n\n"
PIECE = re.compile(r"(?P<code>`[^`]+`)|https://(?P<host>[\w.-]+)/[\w./#-]*\w|[^\s`(]+|`")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def fenced(text: str, language: str = "text", title: str = "", wraps: bool = True) -> str:
    """Plain text wraps to the page's width, unless it is laid out in columns. Code never does."""
    classes = ".text .wraps" if wraps and language == "text" else f".{language}"
    named = f' title="{title}"' if title else ""
    return f"````{{ {classes}{named} }}\n{text.rstrip()}\n````"


def prose(text: str) -> str:
    """One line in which `code` is the only markup. An address, which cannot wrap, is a link."""

    def render(piece: re.Match[str]) -> str:
        if piece["host"]:
            return f"[{piece['host']}]({piece[0]})"
        return piece["code"] or as_text(piece[0])

    return PIECE.sub(render, " ".join(text.split()))


def heading_of(algorithm: str) -> str:
    title = ALGORITHMS[algorithm].title if algorithm in ALGORITHMS else algorithm
    return title if title.startswith("k-") else title.capitalize()


def clause_link(id: str, root: str) -> str:
    return f"[{id}]({root}spec/{clauses()[id].page}.md#{id})"


def fixture_link(id: str, root: str) -> str:
    return f"[{id}]({root}fixtures/{id}.json)"


def case_anchor(id: str) -> str:
    return re.sub(r"[^\w.-]", "_", id)
