"""The messages between the runner and a backend: one JSON object a line."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .cases import Json, Precision, RefusalKind

PROTOCOL_VERSION = 1
RAISED = "the backend raised an error that is not a refusal"
TIMED_OUT = "the backend timed out"

ErrorKind: TypeAlias = RefusalKind | Literal["refused", "unsupported", "internal"]


class RunnerHello(Struct, frozen=True, kw_only=True):
    """The runner's first line. `profile` is the built-in one that the user asked for, if any."""

    id: int = 0
    op: Literal["hello"] = "hello"
    protocol: int
    spec: str
    profile: str | None = None


class Hello(Struct, frozen=True, kw_only=True):
    """The backend's first line. `operations` lists the optional input keys that each one takes.

    `profile` is a built-in name or a file's path. `unsent` names the library's parameters that no
    request can set.
    """

    id: int
    protocol: int
    spec: str
    name: str
    version: str
    profile: str = "standard"
    precision: Precision = "float64"
    precisions: dict[str, Precision] = {}  # for the operations that differ from `precision`
    operations: dict[str, list[str]]
    unsent: list[str] = []


class Request(Struct, frozen=True):
    id: int
    op: str
    input: Json


class Reply(Struct, frozen=True, omit_defaults=True):
    """Either an `output` or an `error`, under the request's id."""

    id: int
    output: Json | None = None
    error: ErrorKind | None = None
    message: str | None = None


class Answer(Struct, frozen=True):
    """What came of one request. A crash or a hang is an `internal` error with that as `cause`."""

    output: Json | None = None
    error: ErrorKind | None = None
    message: str = ""
    cause: str = RAISED
    stderr: str = ""

    @property
    def refused(self) -> bool:
        return self.error not in (None, "unsupported", "internal")

    @property
    def timed_out(self) -> bool:
        return self.cause == TIMED_OUT
