"""The site's pages as plain Markdown. `python docs/hooks/pages.py FOLDER` writes them all."""

import re
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import clause_pages
import click
import figures
import installing
import libraries
import library_pages
import listings
import lookup
import pair_pages
import versions
from evidence import DOCS

from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.running.suite import bundled_cases

MARKER = re.compile(r"<!--\s*((?:figure|generated)\b.*?)\s*-->")
# A page asks for one of these with a line such as <!-- generated: report -->.
BLOCKS: dict[str, Callable[[], str]] = {
    "generated: choices": libraries.choices,
    "generated: citation": versions.citation,
    "generated: clone": installing.clone,
    "generated: commands": listings.commands,
    "generated: downloads": installing.downloads,
    "generated: fixture": listings.fixture,
    "generated: libraries": libraries.overview,
    "generated: matrix": libraries.matrix,
    "generated: mistakes": listings.mistakes,
    "generated: pairs": pair_pages.index,
    "generated: report": listings.report,
    "generated: suite-figures": listings.suite_figures,
    **{
        f"generated: new-clauses {version}": partial(versions.new_clauses, version)
        for version in versions.adding_clauses()
    },
    **{f"figure: {name}": partial(figures.draw, name) for name in figures.PAINTERS},
}


def sources() -> dict[str, str]:
    return {
        path.relative_to(DOCS).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(DOCS.rglob("*.md"))
    }


def generate() -> dict[str, str]:
    """Every page and every generated file, by its path under docs."""
    written = sources()
    check_blocks(written, BLOCKS)
    specification = {path: text for path, text in written.items() if versions.is_current(path)}
    pages = written | clause_pages.annotated(specification) | versions.permanent(specification)
    pages = {path: filled(text, BLOCKS) for path, text in pages.items()}
    pages |= clause_pages.pages() | library_pages.pages() | pair_pages.pages()
    fixtures = {f"fixtures/{case.id}.json": readable(case) for case in bundled_cases()}
    return pages | fixtures | {"assets/ids.json": lookup.index(specification)}


def check_blocks(pages: Mapping[str, str], blocks: Mapping[str, object]) -> None:
    """A comment that nothing fills would be a silent hole, and so would a block with no place."""
    asked = {name: path for path, text in pages.items() for name in MARKER.findall(text)}
    for name in asked.keys() - blocks.keys():
        raise ValueError(f"{asked[name]} asks for <!-- {name} -->, which nothing generates")
    for name in blocks.keys() - asked.keys():
        raise ValueError(f"no page has <!-- {name} -->")


def filled(markdown: str, blocks: Mapping[str, Callable[[], str]]) -> str:
    def fill(marker: re.Match[str]) -> str:
        if not (block := blocks[marker[1]]()).strip():
            raise ValueError(f"{marker[0]} came out empty")
        return block

    return MARKER.sub(fill, markdown)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def write(folder: Path) -> None:
    """Write the site's whole source to FOLDER, which must be new, for any site generator."""
    if folder.exists() or folder.resolve().is_relative_to(DOCS):
        raise click.UsageError("FOLDER must be new, and outside docs")
    generated = generate()
    shutil.copytree(DOCS, folder, ignore=shutil.ignore_patterns("hooks"))
    for path, content in generated.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content, encoding="utf-8")


if __name__ == "__main__":
    write()
