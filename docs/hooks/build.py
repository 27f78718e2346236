"""MkDocs hooks: all that the site takes from the code, the fixtures and the matrix."""

import re
from html import unescape

import clause_pages
import figures
import listings
from latex2mathml.converter import convert
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.running.suite import bundled_cases

MARKER = re.compile(r"^<!-- (figure|generated): ([\w-]+) -->$", re.M)
MATHEMATICS = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)
UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n\n"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    generated = {f"fixtures/{case.id}.json": readable(case) for case in bundled_cases()}
    for clause in clauses().values():
        generated[f"clauses/{clause.id}.md"] = UNSEARCHED + clause_pages.page(clause)
    for path, content in generated.items():
        files.append(File.generated(config, path, content=content))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    def fill(marker: re.Match[str]) -> str:
        kind, name = marker[1], marker[2].replace("-", "_")
        return figures.draw(name) if kind == "figure" else str(getattr(listings, name)())

    if page.file.src_uri.startswith("spec/"):
        markdown = clause_pages.with_examples_and_links(markdown)
    return MARKER.sub(fill, markdown)


def on_page_content(html: str, **_: object) -> str:
    """MathML needs no script and no font from another host."""

    def render(found: re.Match[str]) -> str:
        mathml = convert(unescape(found[2]), display="block" if found[1] == "div" else "inline")
        return f'<{found[1]} class="math">{mathml}</{found[1]}>'

    return MATHEMATICS.sub(render, html)
