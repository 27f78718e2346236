"""A Python library's own parameters, which the specification does not have."""

import ast
from collections.abc import Sequence

from ..errors import CannotJudgeError, suggestion
from ..formats.cases import Json
from .bindings import Library, parameters_of

WORDS = {"true": True, "false": False, "null": None}
SET_BY_THE_RUNNER = ("profile", "n_jobs")


def read_options(options: Sequence[str]) -> Json:
    """A value is a Python literal if it reads as one, and otherwise text."""
    values: Json = {}
    for option in options:
        name, equals, text = option.partition("=")
        if not (equals and name.isidentifier()):
            raise CannotJudgeError(f"--option takes NAME=VALUE, not {option!r}")
        try:
            values[name] = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError):
            values[name] = WORDS.get(text, text)
    return values


def check_options(library: Library) -> None:
    """An option that went nowhere would pass for a path that was judged."""
    for name in library.options:
        takers = [callee for callee in library.callees if name in callee.fixed]
        if any(name in callee.names for callee in takers):
            raise CannotJudgeError(f"--option cannot set {name}, since the cases do")
        if not takers:
            known = [own.rpartition(".")[2] for own in unsent(library)]
            raise CannotJudgeError(
                f"the backend has no parameter {name!r}{suggestion(name, known)}"
            )


def unsent(library: Library) -> list[str]:
    """The parameters that stay at their defaults, as `KMeans.algorithm`."""
    found = []
    for target in dict.fromkeys(callee.target for callee in library.callees):
        sent = {name for c in library.callees if c.target is target for name in c.names}
        sent |= {*library.options, *SET_BY_THE_RUNNER}
        first = max(c.positional for c in library.callees if c.target is target)
        found += [
            f"{getattr(target, '__name__', type(target).__name__)}.{name}"
            for name, parameter in list(parameters_of(target)[0].items())[first:]
            if name not in sent and parameter.default is not parameter.empty
        ]
    return found
