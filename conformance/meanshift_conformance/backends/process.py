"""A backend in another process, spoken to over the protocol and restarted when it breaks."""

import itertools
import os
import platform
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from meanshift_reference.choices.profile import PROFILES
from meanshift_reference.version import SPEC_VERSION

from ..errors import CannotJudgeError
from ..formats.cases import Json
from ..formats.protocol import (
    PROTOCOL_VERSION,
    TIMED_OUT,
    Answer,
    Hello,
    Reply,
    Request,
    RunnerHello,
)
from . import shell
from .base import Backend
from .bindings import THREADS_VARIABLE
from .child import BrokenExchangeError, Child

START_TIMEOUT = 25.0
PROFILE_VARIABLE = "MEANSHIFT_SPEC_PROFILE"
THREAD_VARIABLES = (
    THREADS_VARIABLE,
    "GOMAXPROCS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "RAYON_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# NumPy 2.4 has the first of these names, and earlier releases have the rest.
OLDER_PROCESSOR = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 AVX2 FMA3 AVX512F AVX512_SKX AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Nehalem",
}
Message = TypeVar("Message", Hello, Reply)


@dataclass(frozen=True)
class Launch:
    """How to start a backend. `label` names it in messages."""

    command: list[str]
    label: str
    profile: str | None = None
    start_timeout: float = START_TIMEOUT
    threads: int | None = None
    is_older: bool = False

    @property
    def environment(self) -> dict[str, str]:
        variables = dict.fromkeys(THREAD_VARIABLES, str(self.threads)) if self.threads else {}
        if self.profile and self.profile not in PROFILES:
            variables[PROFILE_VARIABLE] = os.path.abspath(self.profile)
        return variables | OLDER_PROCESSOR if self.is_older else variables


class ProcessBackend(Backend):
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.child: Child | None = None
        self.hello: Hello | None = None
        self.siblings: dict[int | str | None, ProcessBackend] = {}
        self.ids = itertools.count(1)
        self.closed = False
        self.lock = threading.Lock()  # `close` may come from another thread

    def start(self) -> Hello:
        if self.hello and self.child and not self.child.stopped:
            return self.hello
        child = self._spawn()
        # An adapter may look the name up, so a file is made known only through the environment.
        profile = self.launch.profile if self.launch.profile in PROFILES else None
        opening = RunnerHello(protocol=PROTOCOL_VERSION, spec=SPEC_VERSION, profile=profile)
        try:
            line = child.exchange(msgspec.json.encode(opening), self.launch.start_timeout)
            self.hello = _read_hello(line)
        except BrokenExchangeError as fault:
            child.stop()
            raise CannotJudgeError(self._no_handshake(fault, child.take_stderr())) from None
        child.take_stderr()
        return self.hello

    def ask(self, operation: str, given: Json, timeout: float) -> Answer:
        self.start()
        assert self.child
        request = Request(next(self.ids), operation, given)
        try:
            line = self.child.exchange(msgspec.json.encode(request), timeout)
            reply = _read(line, Reply, request.id)
            if (reply.output is None) == (reply.error is None):
                cause = "the reply must have either `output` or `error`"
                raise BrokenExchangeError(cause, _excerpt(line))
        except BrokenExchangeError as fault:
            self.child.stop()
            return Answer(None, "internal", fault.detail, fault.cause, self.child.take_stderr())
        if reply.error == "internal":
            time.sleep(0.02)  # its traceback travels by another pipe
        message = (reply.message or "")[:2000]
        if reply.error == "unsupported" and not message.strip():
            message = "it answers `unsupported`, and gives no reason"
        return Answer(reply.output, reply.error, message, stderr=self.child.take_stderr())

    def sibling(self, threads: int | None) -> Backend:
        if threads not in self.siblings:
            self.siblings[threads] = ProcessBackend(replace(self.launch, threads=threads))
        return self.siblings[threads]

    def on_an_older_processor(self) -> Backend | None:
        is_python = "python" in os.path.basename(self.launch.command[0]).lower()
        if is_python and platform.machine() in ("x86_64", "AMD64") and "older" not in self.siblings:
            self.siblings["older"] = ProcessBackend(replace(self.launch, is_older=True))
            with suppress(CannotJudgeError):  # a build may need what was taken away
                self.siblings["older"].start()
        older = self.siblings.get("older")
        return older if older and older.hello else None

    def twin(self) -> Backend:
        return ProcessBackend(self.launch)

    def rest(self) -> None:
        for backend in self, *self.siblings.values():
            if backend.child:
                backend.child.stop(grace=0.2)

    def close(self) -> None:
        with self.lock:
            self.closed = True
        try:
            if self.child:
                self.child.stop(grace=0.2)
        finally:
            for sibling in self.siblings.values():
                sibling.close()

    def _spawn(self) -> Child:
        with self.lock:
            if self.closed:
                raise CannotJudgeError(f"{self.launch.label} has been closed")
            try:
                self.child = Child(self.launch.command, self.launch.environment)
            except OSError as error:
                program = shell.join(self.launch.command[:1])
                raise CannotJudgeError(f"cannot run {program}: {error.strerror}") from None
            return self.child

    def _no_handshake(self, fault: BrokenExchangeError, stderr: str) -> str:
        lines = [f"no handshake with {self.launch.label}: {fault.cause}"]
        if fault.detail:
            lines[0] += f" ({fault.detail})"
        if fault.cause == TIMED_OUT:
            lines.append(
                "It must read one line, write one line that ends in a newline, and flush."
                " If it was still compiling, build it first or raise --start-timeout."
            )
        if stderr:
            lines.append(f"Its standard error ends:\n{stderr}")
        return "\n".join(lines)


def _read_hello(line: bytes) -> Hello:
    try:
        reply = msgspec.json.decode(line, type=Reply, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        reply = Reply(0)  # `_read` says what is wrong with it
    if reply.error:
        raise CannotJudgeError(
            reply.message or f"the backend answered the hello with {reply.error}"
        )
    hello = _read(line, Hello, 0)
    if (hello.protocol, hello.spec.split(".")[0]) != (PROTOCOL_VERSION, SPEC_VERSION.split(".")[0]):
        raise BrokenExchangeError(
            f"it speaks protocol {hello.protocol} and specification {hello.spec}",
            f"this suite has protocol {PROTOCOL_VERSION} and specification {SPEC_VERSION}",
        )
    return hello


def _read(line: bytes, kind: type[Message], id: int) -> Message:
    try:
        # Some JSON libraries write every number as a float, and an absent value as null.
        fields = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
        present = {key: raw for key, raw in fields.items() if bytes(raw) != b"null"}
        message = msgspec.json.decode(msgspec.json.encode(present), type=kind, strict=False)
    except msgspec.ValidationError as error:
        cause = "the backend sent JSON that is not a valid reply"
        raise BrokenExchangeError(cause, f"{error}: {_excerpt(line)}") from None
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        raise BrokenExchangeError(
            "the backend printed noise on standard output",
            f"{_excerpt(line)} is not one JSON object; logs go to standard error,"
            ' and NaN is written "NaN"',
        ) from None
    if message.id != id:
        raise BrokenExchangeError("the backend answered the wrong id", f"{message.id}, not {id}")
    return message


def _excerpt(line: bytes) -> str:
    return repr(line[:120].decode(errors="replace").strip())
