"""Refuse, before any work, an output that cannot be written or would overwrite another file."""

import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..errors import CannotJudgeError


def check_outputs(inputs: Iterable[str | Path | None], outputs: Mapping[str, Path | None]) -> None:
    """`outputs` are by option."""
    taken = {_identity(source): "the input" for source in inputs if source is not None}
    for option, path in outputs.items():
        if path is None:
            continue
        if str(path) == "-":
            raise CannotJudgeError(f"{option} needs a file's name, not -")
        if (owner := taken.setdefault(_identity(path), option)) != option:
            raise CannotJudgeError(f"{option} {path} would overwrite {owner}; choose another name")
        _check_writable(path)


def _check_writable(path: Path) -> None:
    """A file is written as a draft beside it, in folders that are made as needed."""
    try:
        if not path.exists() or path.is_file():
            folder = next(folder for folder in path.resolve().parents if folder.exists())
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CannotJudgeError(f"cannot write {path}: {error.strerror}") from None


def _identity(path: str | Path) -> object:
    """The same for every name of one file, links and redirected standard input included."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else os.stat(path)
        return status.st_dev, status.st_ino
    return os.path.realpath(path)
