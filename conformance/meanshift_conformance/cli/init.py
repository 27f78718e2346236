"""meanshift-spec init"""

from pathlib import Path

import click

from ..tools.scaffolding.languages import FITS, LANGUAGES
from .options import FOLDER


@click.command()
@click.argument("language", type=click.Choice(list(LANGUAGES), False), metavar="LANGUAGE")
@click.argument("folder", type=FOLDER)
@click.option(
    "--algorithm",
    type=click.Choice(list(FITS)),
    required=True,
    help="What your library does: mean shift with a flat window, k-means, or mean shift with a"
    " Gaussian or another kernel.",
)
def init(language: str, folder: Path, algorithm: str) -> None:
    """Write an adapter for your library, in which you fill in one function.

    LANGUAGE is python, r, javascript, rust, go, java or cpp. FOLDER gets the adapter, its build
    file, a workflow for CI, and a README with the next commands. Nothing is overwritten.

    Exit status: 0 it was written, 2 it was not.
    """
    from ..backends import shell
    from ..files import write_text
    from ..reports.console import say
    from ..tools.file_kinds import FileKind
    from ..tools.outputs import check_folder
    from ..tools.scaffolding.scaffold import Scaffold

    def unchanged(text: str) -> FileKind:
        return FileKind("as init writes it", lambda path: path.read_bytes() == text.encode())

    scaffold = Scaffold(language, algorithm, folder)
    files = scaffold.files()
    check_folder([], "init", folder, {path: unchanged(text) for path, text in files.items()})
    for path, text in files.items():
        write_text(path, text)

    say(f"Wrote an adapter for {FITS[algorithm].title} to {folder}.", "bold green")
    say("It calls a stand-in. Until step 2, no result is about your library.", "yellow")
    say(f"You need {scaffold.language.needs}. These steps are in its README.md too.\n")
    say(f"     {shell.join(['cd', str(folder)])}", "bold")
    for number, step in enumerate(scaffold.steps(), 1):
        say(f"{number}. {step.text.replace('`', '')}")
        for command in step.commands:
            say(f"     {command}", "bold")
