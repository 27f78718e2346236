"""A Python library as a backend in this process. `serve` puts it behind the protocol."""

import traceback
import warnings
from typing import get_args

import msgspec
import numpy as np

from meanshift_reference.choices.profile import load_profile
from meanshift_reference.version import SPEC_VERSION

from ..errors import raised_at
from ..formats.cases import Json, RefusalKind
from ..formats.json_text import spell
from ..formats.protocol import PROTOCOL_VERSION, Answer, Hello
from ..registry.algorithms import ALGORITHMS
from .base import Backend
from .bindings import Library


class PythonBackend(Backend):
    def __init__(self, library: Library) -> None:
        members = library.members
        self.bindings = {
            operation: binding
            for algorithm in ALGORITHMS.values()
            for operation, binding in algorithm.binder().bind(library).items()
        }
        self.hello = Hello(
            id=0,
            protocol=PROTOCOL_VERSION,
            spec=SPEC_VERSION,
            name=str(members.get("SPEC_NAME") or members["__name__"]),
            version=str(members.get("__version__", "")),
            profile=load_profile(library.profile).name
            if library.profile
            else members.get("SPEC_PROFILE", "standard"),
            precision=members.get("SPEC_PRECISION", "float64"),
            precisions=members.get("SPEC_PRECISIONS", {}),
            operations={operation: b.options for operation, b in self.bindings.items()},
        )

    def start(self) -> Hello:
        return self.hello

    def ask(self, operation: str, given: Json, timeout: float = 0) -> Answer:
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                output = spell(self.bindings[operation].run(given))
            return Answer(msgspec.to_builtins(output))
        except NotImplementedError as error:
            return Answer(error="unsupported", message=str(error) or "not implemented")
        except ValueError as error:
            code = getattr(error, "code", None)
            kind = code if code in get_args(RefusalKind) else "refused"
            message = str(error) + raised_at(error)  # NumPy raises this type for a bug too
            return Answer(error=kind, message=message)  # type: ignore[arg-type]
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            return Answer(error="internal", message=message, stderr=traceback.format_exc(-3))

    def sibling(self, threads: int | None) -> Backend:
        return self

    def close(self) -> None:
        pass
