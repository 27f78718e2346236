"""All that is particular to MkDocs: it builds the generated pages in place of their sources."""

import pages
from mathml import MathML
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files


def on_config(config: MkDocsConfig) -> None:
    config.markdown_extensions.append(MathML())  # type: ignore[arg-type]


def on_files(files: Files, config: MkDocsConfig) -> None:
    for path, content in pages.generate().items():
        if source := files.get_file_from_path(path):
            files.remove(source)
        files.append(File.generated(config, path, content=content))
