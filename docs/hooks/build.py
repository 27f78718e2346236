"""All that is particular to MkDocs: it builds the generated pages in place of their sources."""

import gc
import re

import pages
import versions
from mathml import MathML
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page


def on_config(config: MkDocsConfig) -> None:
    gc.set_threshold(100_000)  # fixtures are a million small lists
    config.markdown_extensions.append(MathML())  # type: ignore[arg-type]


def on_files(files: Files, config: MkDocsConfig) -> None:
    for path, content in pages.generate().items():
        if source := files.get_file_from_path(path):
            files.remove(source)
        files.append(File.generated(config, path, content=content))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """The version is added only here, so that a released text stays as it was."""
    version = versions.version_of(page.file.src_uri)
    if version is None:
        return markdown
    name = re.findall(r"^# (.*)", markdown, re.M)[0]
    page.title = name  # for the navigation
    # For the tab, and the bar that stays in view. The page's number would look like a version.
    page.meta["title"] = f"Spec {version}: {name.lstrip('0123456789. ')}"
    return versions.stamped(markdown, version)
