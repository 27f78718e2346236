"""The adapter for Python backends: python -m meanshift_conformance.backends.serve NAME [OPTIONS]"""

import gc
import os
import sys
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ..errors import CannotJudgeError
from ..formats.protocol import Reply, Request, RunnerHello
from .loading import load
from .own_options import read_options
from .process import PROFILE_VARIABLE
from .python import PythonBackend


def serve(name: str, options: Sequence[str]) -> None:
    # The library may print or read what it likes: the protocol has the pipes to itself.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: msgspec.Struct) -> None:
        sys.stdout.flush()
        replies.write(msgspec.json.encode(message) + b"\n")
        replies.flush()

    opening = msgspec.json.decode(requests.readline(), type=RunnerHello)
    gc.disable()  # the collector need not keep visiting all that is imported
    try:
        library = load(name, opening.profile or os.environ.get(PROFILE_VARIABLE))
        backend = PythonBackend(replace(library, options=read_options(options)))
        if not backend.bindings:
            raise CannotJudgeError(
                f"{name} has nothing to check, such as a MeanShift, estimate_bandwidth or KMeans;"
                f" name a class as {name}:Class"
            )
    except CannotJudgeError as error:
        return send(Reply(0, error="internal", message=str(error)))
    gc.freeze()
    gc.enable()
    send(backend.hello)
    for line in requests:
        request = msgspec.json.decode(line, type=Request)
        answer = backend.ask(request.op, request.input)
        print(answer.stderr, end="", file=sys.stderr, flush=True)
        send(Reply(request.id, answer.output, answer.error, answer.message or None))


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2:])
