"""Write a file so that a failure leaves the old one, and says why in a line."""

import errno
import os
import shutil
import stat
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import CannotJudgeError


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` unless the block fails."""
    try:
        with (_passing_on if is_stream(path) else _renaming)(path) as draft:
            yield draft
    except OSError as error:
        raise CannotJudgeError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def updating(path: Path) -> Iterator[None]:
    """Hold off other runs while a file is read, changed and written, where folders have locks."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # the writing says what is wrong with the folder
                folder = Path(os.path.realpath(path)).parent
                folder.mkdir(parents=True, exist_ok=True)
                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe, or a file that the shell opened for this command."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    if path.parent in (Path("/dev/fd"), Path("/proc/self/fd")) and path.name.isdecimal():
        return int(path.name)
    for number in 1, 2:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(number)):
                return number
    return None


@contextmanager
def _passing_on(path: Path) -> Iterator[Path]:
    """Opening a redirected file afresh would empty it, so its own descriptor is written to."""
    with tempfile.TemporaryDirectory() as folder:
        yield (draft := Path(folder, path.name))
        sys.stdout.flush()
        number = _descriptor(path)
        with draft.open("rb") as source, open(number or path, "wb", closefd=not number) as stream:
            shutil.copyfileobj(source, stream)


@contextmanager
def _renaming(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if os.path.lexists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.touch(0o600 if old else 0o666)  # a private file is never open to others, even briefly
        yield draft
        if old:
            if sys.platform != "win32":
                with suppress(PermissionError):  # only root may give a file away
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
