import json
import sys

import pytest

# `answer(request, X)` is right for the rows 0, 1 and for 0, 0, 3, unless `body` returns first.
MOCK = """
import json, os, sys, time
def output(**given): return {"output": given}
def answer(request, X):
    BODY
    if X == [[0], [1]]: return output(centers=[[0.5]], labels=[0, 0], n_iter=2)
    if X == [[0], [0], [3]]: return output(centers=[[1]], labels=[0, 0, 0])
    return {"error": "unsupported"}
greeting = json.loads(input())
print(HELLO, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"]} | answer(request, request["input"].get("X"))
    print(json.dumps(reply), flush=True)
"""
HELLO = {"id": 0, "protocol": 1, "spec": "1.1", "name": "mock", "version": "1"}


@pytest.fixture
def no_suspects(monkeypatch):
    """Skip the search of the catalogue, which is most of the time of a small failing run."""
    monkeypatch.setattr("meanshift_conformance.diagnosis.findings.name_mistakes", lambda *_: [])


@pytest.fixture
def mock(tmp_path, no_suspects):
    """The words that run a small adapter, which starts in a few milliseconds."""

    def write(body="pass", **hello):
        hello = HELLO | {"operations": {"mean_shift": ["bandwidth"]}} | hello
        source = MOCK.replace("HELLO", repr(json.dumps(hello)))
        (tmp_path / "mock.py").write_text(source.replace("BODY", body.replace("\n", "\n    ")))
        return ["--", sys.executable, "-S", str(tmp_path / "mock.py")]

    return write
