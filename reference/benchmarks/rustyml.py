"""RustyML as a peer, timed through its protocol adapter."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from harness import Timed, require, time_of_children, timed

from meanshift_reference.version import SPEC_VERSION

FOLDER = "conformance/adapters/rustyml"
TARGET = os.environ.get("CARGO_TARGET_DIR", "target")
ADAPTER = Path(__file__).resolve().parents[2] / FOLDER / TARGET / "release/rustyml-adapter"
NOT_BUILT = f"RustyML is left out. To race it, run `cargo build --release` in {FOLDER}."
HELLO = {"id": 0, "op": "hello", "protocol": 1, "spec": SPEC_VERSION}


def is_built() -> bool:
    return ADAPTER.exists()


def name() -> str:
    hello = json.loads(_exchange([HELLO]))
    return f"{hello['name']} {hello['version']}"


def ask(operation: str, given: dict[str, Any], quick: bool) -> Timed[dict[str, Any]]:
    """The output, and the adapter's CPU time less what it needs to start and read the request."""

    def send(op: str) -> Timed[str]:
        requests = [HELLO, {"id": 1, "op": op, "input": given}]
        return timed(partial(_exchange, requests), quick, time_of_children)

    whole, overhead = send(operation), send("no such operation")
    reply = json.loads(whole.result)
    require("output" in reply, f"an answer from RustyML, not {reply.get('message')!r}")
    return Timed(reply["output"], max(0.0, whole.seconds - overhead.seconds))


def _exchange(requests: list[dict[str, Any]]) -> str:
    """The last reply of a process of its own, because only an ended child's time is counted."""
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = subprocess.run([ADAPTER], input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()[-1]
