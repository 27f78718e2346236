"""A backend that breaks gets a verdict that names the cause, and the run goes on."""

import json
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import markdown
import pytest

# Right on these cases, except that it does MISCHIEF in place of answering the first.
ADAPTER = """
import json, os, subprocess, sys, time
def send(message): print(json.dumps(message), flush=True)
input()
send({"id": 0, "protocol": 1, "spec": "1.0", "name": "mock", "version": "1",
      "operations": {"mean_shift": ["bandwidth"]}})
for line in sys.stdin:
    request = json.loads(line)
    id, X = request["id"], request["input"]["X"]
    if len(X) == 3:
        MISCHIEF
    else:
        send({"id": id, "output": {"centers": [[0.5]], "labels": [0, 0]}})
"""
FIRST, SECOND = "example/ms-move", "window/row-on-the-boundary"
CASES = ["--no-cross-check", "--case", FIRST, "--case", SECOND]


def adapter(mischief):
    return ["--", sys.executable, "-S", "-c", ADAPTER.replace("MISCHIEF", mischief)]


@pytest.mark.parametrize(
    ("mischief", "cause"),
    [
        ("time.sleep(60)", "timed out"),
        ("os.kill(os.getpid(), 11)", "crashed (Segmentation fault)"),
        ("sys.exit(3)", "exited early with status 3"),
        ("subprocess.Popen(['sleep', '60']); os._exit(0)", "exited early with status 0"),
        ("print('debug: fitting', flush=True)", "noise on standard output"),
        ("os.write(1, b'\\xff\\xfe\\n')", "noise on standard output"),
        ("print('[' * 100000, flush=True)", "not a valid reply"),
        ("while True: os.write(2, b'x' * 2**20)", "flooded standard error"),
        ("while True: os.write(1, b'x' * 2**20)", "endless line"),
        ("while True: print('noise')", "noise on standard output"),
        ("send({'id': id + 7, 'error': 'refused'})", "wrong id"),
        ("send({'id': id})", "either `output` or `error`"),
        ("send({'id': id, 'error': 'oops'})", "not a valid reply"),
        ("send({'id': id, 'output': {'centers': [[1]]}})", "wrong shape"),
        ("send({'id': id, 'output': {'centers': [1], 'labels': [0, 0, 0]}})", "wrong shape"),
        ("send({'id': id, 'output': {'centers': [[1]], 'labels': [0]}})", "wrong shape"),
    ],
)
def test_a_fault_is_an_error_and_the_run_goes_on(command, mischief, cause):
    timeout = 1 if cause == "timed out" else 30
    run = command("check", *CASES, "--timeout", timeout, *adapter(mischief))
    assert (run.status, run.verdicts) == (1, {FIRST: "error", SECOND: "pass"})
    assert cause in run.out


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (["sleep", "60"], "timed out"),
        (["true"], "exited early"),
        (["cat"], "not a valid reply"),
        (["no-such-program"], "cannot run no-such-program"),
        (["sh", "-c", "echo cannot link >&2; exit 1"], "cannot link"),
    ],
)
def test_no_handshake_ends_the_run(command, program, cause):
    run = command("check", "--start-timeout", 1, "--", *program)
    assert run.status == 2
    assert cause in run.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_partial_report_and_no_process(tmp_path, stop):
    mischief = (
        "open('pids.tmp', 'w').write(f\"{os.getpid()} {subprocess.Popen(['sleep', '60']).pid}\");"
        " os.rename('pids.tmp', 'pids'); time.sleep(60)"
    )
    cases = ["--case", "example/ms-input", "--case", FIRST]
    words = ["check", *cases, "--report", "report.json", *adapter(mischief)]
    with subprocess.Popen(
        [sys.executable, "-m", "meanshift_conformance", *words],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not (tmp_path / "pids").exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(stop)
        if stop == signal.SIGTERM:  # as `timeout` does, here while it waits for the backend to end
            time.sleep(0.05)
            run.send_signal(stop)
    report = json.loads((tmp_path / "report.json").read_text())
    assert run.returncode == 2
    assert [result["case"] for result in report["results"]] == ["example/ms-input"]
    assert "interrupted after 1 of 2" in report["conclusion"]
    for pid in (tmp_path / "pids").read_text().split():
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        assert state.stdout.strip()[:1] in ("", "Z")


def test_a_backends_text_stays_text(command, tmp_path):
    text = "\x1b[2J\x00[bold]</failure><img src=x>\n```\n# [a](http://b) @c |"
    mischief = (
        f"os.write(2, {text.encode()!r});"
        f" send({{'id': id, 'error': 'internal', 'message': {text!r}}})"
    )
    program = adapter(mischief)
    program[-1] = program[-1].replace('"mock"', repr(text))
    run = command("check", *CASES, "--junit", "j.xml", "--markdown", "m.md", *program)
    assert "[bold]" in run.out
    assert not set(run.out) & {"\x1b", "\x00"}
    suite = ElementTree.parse(tmp_path / "j.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("errors")) == ("3", "1")  # with its finding
    assert "</failure><img src=x>" in suite.find("testcase/error").text
    page = markdown.markdown((tmp_path / "m.md").read_text(), extensions=["extra"])
    assert "&lt;img" in page
    assert not any(tag in page for tag in ("<img", "<a ", "<h1", "\x1b"))


def test_nothing_is_drawn_off_a_terminal(command):
    run = command("check", "reference", *CASES)
    assert (run.status, run.err) == (0, "")
    assert "\x1b" not in run.out


def test_smoke_needs_no_option_and_no_choice(command, mock):
    body = "return output(centers=[[0.12]], labels=[0, 0])"
    assert (
        command("smoke", *mock(body, operations={"kernel_mean_shift": ["bandwidth"]})).status == 0
    )


def test_smoke_tries_one_case(command, mock):
    assert command("smoke", *mock()).status == 0
    wrong = command("smoke", *mock("return output(centers=[[2]], labels=[0] * len(X))"))
    assert (wrong.status, "well formed, but" in wrong.out) == (0, True)
    assert command("smoke", *mock("return output(centers=[[0]], labels=[1] * len(X))")).status == 1
    assert command("smoke", *mock("return {'error': 'refused'}")).status == 1
