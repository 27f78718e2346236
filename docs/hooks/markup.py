"""Small pieces of Markdown."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def fenced(text: str, language: str = "text", title: str = "") -> str:
    return f"````{language}" + f' title="{title}"' * bool(title) + f"\n{text.rstrip()}\n````"


def fixture_link(id: str, root: str) -> str:
    """`root` leads from the page to the top of the site."""
    return f"[{id}]({root}fixtures/{id}.json)"
