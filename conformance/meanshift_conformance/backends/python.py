"""A Python library as a backend in this process. `serve` puts it behind the protocol."""

import os
import traceback
import warnings
from typing import get_args

import msgspec
import numpy as np

from meanshift_reference.choices.profile import load_profile
from meanshift_reference.version import SPEC_VERSION

from ..errors import CannotJudgeError, raised_at
from ..formats.cases import Json, RefusalKind
from ..formats.json_text import spell
from ..formats.protocol import PROTOCOL_VERSION, Answer, Hello
from ..registry.algorithms import ALGORITHMS
from .base import Backend
from .bindings import Library
from .containers import is_refusal
from .own_options import check_options, unsent


class PythonBackend(Backend):
    def __init__(self, library: Library) -> None:
        members = library.members
        self.bindings = {
            operation: binding
            for algorithm in ALGORITHMS.values()
            for operation, binding in algorithm.binder().bind(library).items()
        }
        check_options(library)
        declared = members.get("SPEC_PROFILE", "standard")
        if not isinstance(declared, str | os.PathLike):
            raise CannotJudgeError("SPEC_PROFILE must be a profile's name or a file's path")
        self.hello = Hello(
            id=0,
            protocol=PROTOCOL_VERSION,
            spec=members.get("SPEC_VERSION", SPEC_VERSION),
            name=str(members.get("SPEC_NAME") or members["__name__"]),
            version=str(members.get("__version__", "")),
            profile=load_profile(library.profile).name if library.profile else str(declared),
            precision=members.get("SPEC_PRECISION", "float64"),
            precisions=members.get("SPEC_PRECISIONS", {}),
            operations={operation: b.options for operation, b in self.bindings.items()},
            unsent=unsent(library),
        )

    def start(self) -> Hello:
        return self.hello

    def ask(self, operation: str, given: Json, timeout: float = 0) -> Answer:
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.resetwarnings()  # scikit-learn installs each filter anew at every move
                warnings.simplefilter("ignore")
                output = spell(self.bindings[operation].run(given))
            return Answer(msgspec.to_builtins(output))
        except Exception as error:
            answer, container = _answer_to(error), given.get("container")
            if container and is_refusal(error, container):
                message = f"it cannot be given {container} data: {answer.message}"
                return Answer(error="unsupported", message=message)
            return answer

    def sibling(self, threads: int | None) -> Backend:
        return self

    def twin(self) -> Backend:
        return self

    def rest(self) -> None:
        pass

    def close(self) -> None:
        pass


def _answer_to(error: Exception) -> Answer:
    if isinstance(error, NotImplementedError):
        return Answer(error="unsupported", message=str(error) or "not implemented")
    if isinstance(error, ValueError):
        code = getattr(error, "code", None)
        kind = code if code in get_args(RefusalKind) else "refused"
        message = str(error) + raised_at(error)  # NumPy raises this type for a bug too
        return Answer(error=kind, message=message)  # type: ignore[arg-type]
    message = f"{type(error).__name__}: {error}"
    return Answer(error="internal", message=message, stderr=traceback.format_exc(-3))
