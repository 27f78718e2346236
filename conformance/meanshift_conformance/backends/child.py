"""A child process that exchanges lines, and cannot hang the run or fill its memory."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from io import BufferedReader
from queue import Empty, Full, Queue, SimpleQueue
from typing import cast

from ..formats.protocol import TIMED_OUT
from . import shell

LINE_LIMIT = 64 * 2**20
# Parsed, a value takes up to 50 times the room of its text, so a reply's are counted first.
SPARE_VALUES = 200_000
VALUES_FOR_EACH = 32  # of the request's
STDERR_LIMIT = 32 * 2**20  # for one request
STDERR_KEPT = 2000
POLL_SECONDS = 0.1


class BrokenExchangeError(Exception):
    """The backend broke the protocol. `cause` holds no values, so like faults can be grouped."""

    def __init__(self, cause: str, detail: str = "") -> None:
        self.cause, self.detail = cause, detail


class Child:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        # Its own session, so that its own children can be ended with it.
        self.process = subprocess.Popen(
            shell.startable(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Idle OpenMP threads spin by default, which on a busy machine looks like a hang.
            env={"OMP_WAIT_POLICY": "passive", **os.environ, **environment},
            start_new_session=True,
        )
        self.outgoing: SimpleQueue[bytes] = SimpleQueue()  # an interrupt cannot leave it locked
        self.incoming: Queue[bytes] = Queue(maxsize=1)
        self.stderr_tail, self.stderr_size = b"", 0
        self.stopped = False
        _in_background(self._write_stdin)
        _in_background(self._read_stdout)
        self.stderr_reader = _in_background(self._read_stderr)

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Send a line, and wait for the next one that is not blank."""
        self.outgoing.put(line + b"\n")
        deadline, blank = time.monotonic() + timeout, ""
        while (left := deadline - time.monotonic()) > 0:
            if self.stderr_size > STDERR_LIMIT:
                raise BrokenExchangeError(
                    "the backend flooded standard error", f"over {STDERR_LIMIT >> 20} MB"
                )
            had_exited = self.process.poll() is not None
            try:
                reply = self.incoming.get(timeout=min(left, POLL_SECONDS))
            except Empty:
                if had_exited:  # one of its children still holds the pipe open
                    raise self._ending() from None
                continue
            if not reply:
                raise self._ending()
            if len(reply) > LINE_LIMIT:
                raise BrokenExchangeError(
                    "the backend sent an endless line", f"over {LINE_LIMIT >> 20} MB"
                )
            if _values(reply) > (most := SPARE_VALUES + VALUES_FOR_EACH * _values(line)):
                raise BrokenExchangeError(
                    "the reply is far larger than any answer", f"over {most} values"
                )
            if reply.strip():
                return reply
            blank = ", only an empty line"
        raise BrokenExchangeError(TIMED_OUT, f"no reply in {timeout:.3g} s{blank}")

    def take_stderr(self) -> str:
        """The end of what it has written there since the last call."""
        tail, self.stderr_tail, self.stderr_size = self.stderr_tail, b"", 0
        return tail.decode(errors="replace").strip()

    def stop(self, grace: float = 0) -> None:
        """Close its input, give it `grace` seconds to exit, and end it with all its children."""
        if self.stopped:
            return
        try:
            self.outgoing.put(b"")
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(grace)
        finally:
            self.stopped = True
            end_with_children(self.process)
        self.stderr_reader.join(1)

    def _ending(self) -> BrokenExchangeError:
        try:
            status = self.process.wait(1)
        except subprocess.TimeoutExpired:
            return BrokenExchangeError("the backend closed its standard output")
        if status < 0:
            return BrokenExchangeError(f"the backend crashed ({signal.strsignal(-status)})")
        return BrokenExchangeError(f"the backend exited early with status {status}")

    def _write_stdin(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as stdin:
            while line := self.outgoing.get():
                stdin.write(line)
                stdin.flush()

    def _read_stdout(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stdout:
            while self._deliver(line := stdout.readline(LINE_LIMIT + 1)):
                if not line or len(line) > LINE_LIMIT:
                    return

    def _deliver(self, line: bytes) -> bool:
        while not self.stopped:
            with contextlib.suppress(Full):
                self.incoming.put(line, timeout=POLL_SECONDS)
                return True
        return False

    def _read_stderr(self) -> None:
        with cast(BufferedReader, self.process.stderr) as stderr:
            while chunk := stderr.read1(65536):
                self.stderr_tail = (self.stderr_tail + chunk)[-STDERR_KEPT:]
                self.stderr_size += len(chunk)


def _values(line: bytes) -> int:
    return sum(map(line.count, (b",", b"[", b"{")))


def end_with_children(process: subprocess.Popen[bytes]) -> None:
    """`process` must have been started in a session of its own."""
    if sys.platform == "win32":
        tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(tree, capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    # An interrupt inside `poll` can leave its lock held, and an untimed wait would never end.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(2)


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
