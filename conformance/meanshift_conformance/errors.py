"""Errors that cross module boundaries."""

import difflib
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

IN_NUMPY = "inside NumPy: "  # marks an error that the library did not mean to raise


class CannotJudgeError(Exception):
    """Bad usage, an unreadable file, or a backend that will not start: one line, and status 2."""


class UnsupportedError(NotImplementedError):
    """A Python library lacks what the input asks for."""


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    """For a command that hands the user's input to the oracle."""
    from meanshift_reference import RefusalError  # here, as it would slow --help

    try:
        yield
    except RefusalError as error:
        raise CannotJudgeError(str(error)) from None


def suggestion(name: str, known: list[str]) -> str:
    """The end of a sentence about a name that does not exist."""
    close = difflib.get_close_matches(name, known, n=1)
    return f"; did you mean {close[0]}?" if close else "."


def raised_at(error: BaseException) -> str:
    """The file and line, as the end of a message. A syntax error's own message has them."""
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    name = frame.f_code.co_filename
    inside = IN_NUMPY * frame.f_globals.get("__name__", "").startswith("numpy.")
    return "" if name.startswith("<") else f" ({inside}{os.path.basename(name)}, line {line})"
