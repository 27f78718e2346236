"""The one rule for every output of every command.

It is checked before the work. It never takes the place of an input, of another output, or of a
file that is not of its own kind.
"""

import errno
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import CannotJudgeError
from ..files import is_stream
from .file_kinds import FileKind

Output = tuple[Path | None, FileKind]


def check_outputs(inputs: Iterable[str | Path | None], outputs: Mapping[str, Output]) -> None:
    """`outputs` are by option."""
    taken = _names_of(inputs)
    for option, (path, kind) in outputs.items():
        if path is not None:
            _check_file(option, path, kind, taken)
            with _writing(path):
                if not is_stream(path):
                    _try_folder(Path(os.path.realpath(path)).parent)


def check_folder(
    inputs: Iterable[str | Path | None], option: str, folder: Path, files: Mapping[Path, FileKind]
) -> None:
    """For an option that names a folder, with those of its `files` whose names are known."""
    with _writing(folder):
        for each in {folder, *(path.parent for path in files)}:
            _try_folder(each)
    taken = _names_of(inputs)
    for path, kind in files.items():
        _check_file(option, path, kind, taken)


def _check_file(option: str, path: Path, kind: FileKind, taken: dict[object, str]) -> None:
    if str(path) == "-":
        raise CannotJudgeError(f"{option} needs a file's name, not -")
    if (owner := taken.setdefault(_identity(path), option)) != option:
        raise CannotJudgeError(f"{option} {path} would overwrite {owner}; choose another name")
    with _writing(path), suppress(FileNotFoundError):
        size = path.stat().st_size
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if is_stream(path):
            return
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if size and (why := kind.why_not(path)):
            raise CannotJudgeError(
                f"{option} {path} would overwrite a file that {why}; choose another name"
            )


def _try_folder(folder: Path) -> None:
    """A file is written as a draft beside it, in folders that are made as needed."""
    folder = folder.absolute()
    with suppress(FileNotFoundError):
        folder.stat()  # refuses a name that is too long
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    tempfile.TemporaryFile(dir=nearest).close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotJudgeError(f"cannot write {path}: {error.strerror}") from None


def _names_of(inputs: Iterable[str | Path | None]) -> dict[object, str]:
    return {_identity(source): "the input" for source in inputs if source is not None}


def _identity(path: str | Path) -> object:
    """The same for every name of one file, links and redirected standard input included."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else os.stat(path)
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))
