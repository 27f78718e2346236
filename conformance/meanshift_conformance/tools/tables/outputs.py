"""Refuse, before any work, an output that would overwrite an input or another output."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...errors import CannotJudgeError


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


def _identity(path: str | Path) -> object:
    """The same for every name of one file, links and redirected standard input included."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else os.stat(path)
        return status.st_dev, status.st_ino
    return os.path.realpath(path)
