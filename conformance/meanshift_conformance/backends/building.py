"""Do the compiling that `cargo run` would do, before the handshake's clock starts."""

import subprocess
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ..errors import CannotJudgeError
from .child import end_with_children


def build_first(command: Sequence[str]) -> None:
    """A first Rust build takes minutes, which is no sign of a backend that hangs."""
    if Path(command[0]).stem != "cargo" or list(command[1:2]) != ["run"]:
        return
    options = list(takewhile(lambda word: word != "--", command[2:]))
    if sys.stderr.isatty():  # let cargo show its progress
        options = [word for word in options if word not in ("-q", "--quiet")]
    try:
        build = subprocess.Popen(
            [command[0], "build", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise CannotJudgeError(f"cannot run cargo: {error.strerror}") from None
    try:
        build.wait()  # if it failed, `cargo run` fails too, and that is reported
    finally:
        end_with_children(build)
