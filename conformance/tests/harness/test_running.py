"""A run gives no verdict that it has not earned."""

import json
import os
import queue
import re
import stat
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from msgspec import structs

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.errors import CannotJudgeError
from meanshift_conformance.files import write_text
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.judging.schemas import schemas
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.reports import console
from meanshift_conformance.running.hangs import Hangs
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import example_of
from meanshift_conformance.testing import conformance_tests

WINDOW, MOVE = "example/ms-window", "example/ms-move"
CASES = ["--no-cross-check", "--case", WINDOW, "--case", MOVE]
ONLY_REFUSES = "return {'error': 'refused' if X == [] else 'unsupported'}"


def test_refusals_alone_are_no_pass_unless_they_were_picked(command, mock):
    words = mock(ONLY_REFUSES)
    run = command("check", "--no-cross-check", "--algorithm", "flat", *words)
    assert (run.status, run.report["summary"]["pass"] > 0) == (2, True)
    assert "offers mean shift, but no answer" in run.report["conclusion"]
    passed = next(case for case, verdict in run.verdicts.items() if verdict == "pass")
    assert command("check", "--no-cross-check", "--case", passed, *words).status == 0
    with pytest.raises(CannotJudgeError, match="no answer"):
        conformance_tests(words[1:])


def test_one_algorithm_does_not_vouch_for_another(command, mock):
    body = (
        "if request['input'] != {'X': [[0], [1]], 'bandwidth': 1}: return {'error': 'unsupported'}"
    )
    words = mock(body, operations={"mean_shift": ["bandwidth"], "kmeans": ["n_clusters"]})
    assert command("check", "--no-cross-check", "--algorithm", "flat", *words).status == 0
    run = command("check", "--no-cross-check", *words)
    assert (run.status, "offers k-means, but" in run.out) == (2, True)
    assert "gives no reason" in run.out


@pytest.mark.parametrize("subcommand", ["check", "smoke", "fuzz"])
@pytest.mark.parametrize(
    ("hello", "message"),
    [
        ({"operations": {"mean_shift": ["bandwith"]}}, "did you mean bandwidth?"),
        ({"operations": {"meanshift": []}}, "did you mean mean_shift?"),
        ({"precisions": {"k_means": "float32"}}, "did you mean kmeans?"),
        ({"profile": "sklern"}, "'sklern'"),
    ],
)
def test_an_unknown_name_in_the_hello_stops_the_run(command, mock, subcommand, hello, message):
    run = command(subcommand, *mock(**hello))
    assert (run.status, message in run.err) == (2, True)


@pytest.mark.parametrize(
    "trouble",
    [["--", "true"], ["reference", "--case", "none"], ["reference", "--profile", "none.toml"]],
)
def test_no_report_of_an_earlier_run_is_left(command, mock, trouble):
    files = ["--markdown", "m.md", "--junit", "j.xml"]
    assert command("check", *CASES, *files, *mock()).status == 0
    run = command("check", *files, *trouble)
    assert (run.status, run.report["status"]) == (2, 2)
    assert all("Could not judge" in Path(name).read_text() for name in files[1::2])


def test_one_slow_answer_is_no_verdict(command, mock):
    body = "if not os.path.exists('once'): open('once', 'w'); time.sleep(60)"
    run = command("check", *CASES, "--timeout", 1, *mock(body))
    assert (run.status, f"timed out on {MOVE}" in run.out) == (0, True)


def test_a_backend_that_always_hangs_is_given_up_on(command, mock):
    run = command("check", "--no-cross-check", "--timeout", 0.05, *mock("time.sleep(60)"))
    assert (run.status, run.report["summary"]["error"]) == (1, 3)
    assert "Gave up on mean_shift" in run.out


def test_hanging_on_a_few_inputs_leaves_the_rest_judged(mock):
    with Target(mock("if len(X) == 3: time.sleep(60)")[1:]).open() as backend:
        runner = Runner.of(backend, timeout=0.3)
        hung = [runner.run(example_of("MS-MOVE")).result.how for _ in range(3)]
        assert hung == ["hangs"] * 3
        assert runner.run(example_of("MS-WINDOW")).result.verdict == "pass"


@pytest.mark.parametrize(("usual", "verdict"), [(0, "error"), (0.2, "inconclusive")])
def test_a_time_out_on_many_rows_is_a_hang_only_in_a_quick_backend(mock, usual, verdict):
    small = example_of("MS-WINDOW")
    large = structs.replace(small, input=small.input | {"X": [[0]] * 65})
    with Target(mock("time.sleep(60)")[1:]).open() as backend:
        runner = Runner.of(backend, timeout=2)
        runner.hangs.times.append(usual)  # a measured time would depend on the machine
        assert runner.run(large).result.verdict == verdict
        assert bool(runner.hangs.counts) == (verdict == "error")
        assert bool(runner.hangs.notes()) == (verdict == "inconclusive")


def test_a_known_hang_does_not_shorten_the_last_wait_for_a_recorded_answer():
    known, recorded = example_of("MS-MOVE"), example_of("MS-WINDOW")
    hangs = Hangs(listed={known.id}, unlisted={recorded.id}, times=[0.01])
    hangs.hung_twice(known, lambda operation: False)
    assert hangs.wait(recorded, 60, is_second_try=True) == 20
    hangs.hung_twice(recorded, lambda operation: False)
    assert hangs.wait(recorded, 60, is_second_try=True) == 1


def test_a_backend_that_declines_nearly_everything_may_claim_nothing(command, mock):
    body = """if X != [[0], [0], [3]] or request['input'].get('bandwidth') != 4:
    return {'error': 'unsupported'}"""
    run = command("check", "--no-cross-check", "--algorithm", "flat", *mock(body))
    assert (run.verdicts[MOVE], run.status, run.report["statement"]) == ("pass", 0, "")


def test_a_listed_hang_is_waited_for_once(command, mock):
    body = "if len(X) == 3: open('asked', 'a').write('.'); time.sleep(60)"
    Path("k.toml").write_text(f'[[failure]]\nreason = "It loops."\ncases = {{"{MOVE}" = "hangs"}}')
    run = command("check", *CASES, "--timeout", 1, "--known-failures", "k.toml", *mock(body))
    assert (run.verdicts[MOVE], Path("asked").read_text()) == ("known", ".")


def test_a_failure_that_needs_an_earlier_case_says_so(command, mock):
    wrong = "return output(centers=[[9]], labels=[0, 0])"
    for when, alone in ("request['id'] and vars(answer)", "passes"), ("True", "fails"):
        body = f"if len(X) == 2 and {when}: {wrong}\nanswer.used = True"
        run = command("check", *CASES, *mock(body))
        assert [finding["example"]["alone"] for finding in run.report["findings"]] == [alone]
        assert ("passes in a new process" in run.out) == (alone == "passes")


def test_several_processes_give_the_report_of_one(command, mock):
    body = "open('pids', 'a').write(f'{os.getpid()} '); time.sleep(0.02)"
    words = ["--no-cross-check", "--case", "example/*", "--case", "determinism/*", *mock(body)]

    def run(*jobs):
        Path("pids").write_text("")
        text = json.dumps(command("check", *jobs, *words).report)
        report = re.sub(r', "seconds": [\d.]+', "", text)
        return report, len(set(Path("pids").read_text().split()))

    (alone, one), (together, several) = run(), run("--jobs", 3)
    assert (together, several > one) == (alone, True)


@pytest.mark.parametrize(("spec", "verdict"), [("1.0", "unsupported"), ("1.1", "pass")])
def test_a_backend_is_not_held_to_a_later_clause(command, mock, monkeypatch, spec, verdict):
    monkeypatch.setitem(clauses(), "MS-WINDOW", clauses()["MS-WINDOW"]._replace(since="1.1"))
    run = command("check", *CASES, *mock(spec=spec))
    assert run.verdicts[WINDOW] == verdict
    assert ("declares specification 1.0" in run.out) == (spec == "1.0")


def test_a_profile_file_is_never_named_in_the_greeting(command, mock):
    Path("own.toml").write_text("format = 1\n")
    body = (
        "json.dump([greeting['profile'], os.environ.get('MEANSHIFT_SPEC_PROFILE')], open('s', 'w'))"
    )
    assert command("check", *CASES, "--profile", "own.toml", *mock(body)).status == 0
    assert json.loads(Path("s").read_text()) == [None, os.path.abspath("own.toml")]
    assert command("check", *CASES, *mock(profile="own.toml")).report["profile"] == "own.toml"


def test_what_ordinary_json_libraries_write_is_accepted(command, mock):
    extra = "{'id': float(request['id']), 'message': None, 'error': None}"
    body = f"if len(X) == 2: return output(centers=[[0.5]], labels=[0.0, 0.0]) | {extra}"
    run = command("check", *CASES, *mock(body, id=0.0, protocol=1.0, profile=None, precisions=None))
    assert set(run.verdicts.values()) == {"pass"}


@pytest.mark.parametrize(
    ("reply", "is_valid"),
    [
        ({"id": 1.0, "output": {"centers": [["NaN"]], "labels": [0]}, "message": None}, True),
        ({"id": 1, "output": None, "error": "refused"}, True),
        ({"id": 1, "output": {"centers": "x"}}, False),
        ({"id": 1, "output": {"bandwidth": 1}, "error": "refused"}, False),
        ({"id": 1}, False),
    ],
)
def test_the_schema_takes_the_replies_that_the_runner_does(reply, is_valid):
    validator = jsonschema.Draft202012Validator(schemas()["protocol.schema.json"])
    assert validator.is_valid(reply) == is_valid


def test_a_huge_reply_is_an_error_before_it_is_parsed(command, mock):
    run = command("check", *CASES, *mock("if len(X) == 2: return output(centers=[[0]] * 200000)"))
    assert (run.verdicts[WINDOW], "far larger than any answer" in run.out) == ("error", True)


def test_a_fault_of_our_own_is_status_2_in_a_line(command, monkeypatch):
    monkeypatch.setattr(Target, "open", lambda target: {}["oops"])
    monkeypatch.delenv("MEANSHIFT_SPEC_TRACEBACK", raising=False)
    run = command("check", "reference")
    assert (run.status, len(run.err.splitlines()), "KeyError" in run.err) == (2, 1, True)


def shell(line, tmp_path, *words):
    command = [sys.executable, "-m", "meanshift_conformance", *words]
    done = subprocess.run(["sh", "-c", line, "sh", *command], cwd=tmp_path, capture_output=True)
    return done.returncode, done.stderr.decode()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_output_that_cannot_be_written_is_status_2(tmp_path, mock):
    for words in ["--help"], ["check", *CASES, *mock()]:
        status, message = shell('"$@" > /dev/full', tmp_path, *words)
        assert (status, message.count("\n"), "No space" in message) == (2, 1, True)


def test_a_log_is_added_to_in_any_encoding(tmp_path, mock):
    (tmp_path / "log").write_text("earlier\n")
    words = ["check", *CASES, "--markdown", "/dev/stdout", *mock(name="a ≤ 名")]
    assert shell('PYTHONIOENCODING=cp1252 "$@" >> log', tmp_path, *words) == (0, "")
    log = (tmp_path / "log").read_text()
    assert log.startswith("earlier\na \\u2264 \\u540d")
    assert "a ≤ 名" in log


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_file_that_is_replaced_keeps_its_mode_and_its_link(tmp_path, mode):
    (tmp_path / "file").touch(mode)
    (tmp_path / "link").symlink_to("file")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "file").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == mode


def test_slow_work_shows_its_progress_in_a_log(monkeypatch, capsys):
    clock = iter([0, 1, 6, 7, 20])
    monkeypatch.setattr(console, "monotonic", lambda: next(clock))
    with console.progress("Fitting", 100) as show:
        for done in 1, 3, 4, 50:
            show(done)
    lines = ["Fitting: 6 s so far", "Fitting: 50%, about 19 s left"]
    assert capsys.readouterr().err.splitlines() == lines


def test_work_with_no_steps_is_not_silent(monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr(console, "FIRST_LINE_SECONDS", 0.05)
    monkeypatch.setattr(console, "say", lambda text, **_: lines.put(text))
    with console.progress("Verifying"):
        assert lines.get(timeout=60).endswith(" s so far")


def test_time_to_set_up_is_not_taken_for_the_pace(monkeypatch, capsys):
    clock = iter([0, 8, 18])
    monkeypatch.setattr(console, "monotonic", lambda: next(clock))
    with console.progress("Fitting", 100) as show:
        show(1)
        show(11)
    lines = ["Fitting: 8 s so far", "Fitting: 11%, about 89 s left"]
    assert capsys.readouterr().err.splitlines() == lines


LIBRARY = """
import meanshift_reference
class MeanShift:
    def __init__(self, bandwidth, shift=0.0, method="plain"):
        self.bandwidth, self.shift = bandwidth, shift
    def fit(self, X):
        model = meanshift_reference.MeanShift(self.bandwidth).fit(X)
        self.cluster_centers_, self.labels_ = model.cluster_centers_ + self.shift, model.labels_
"""


def test_a_librarys_own_option_is_judged_and_the_rest_are_named(command):
    Path("mylib.py").write_text(LIBRARY)
    words = "check", "mylib", "--no-cross-check", "--case", WINDOW, "--option"
    run = command(*words, "shift=0.25")
    assert (run.status, run.report["backend"]["unsent"]) == (1, ["MeanShift.method"])
    assert "--option shift=0.25" in run.report["results"][0]["rerun"]
    assert "only at the default: MeanShift.method" in run.out
    for option, message in ("shfit=1", "did you mean shift?"), ("bandwidth=1", "the cases do"):
        run = command(*words, option)
        assert (run.status, message in run.err) == (2, True)


def test_the_protocol_page_has_a_sample_of_each_operation_that_the_oracle_bears_out():
    page = (Path(__file__).parents[3] / "docs/reference/protocol.md").read_text()
    oracle, shown = PythonBackend(load("reference", None)), set()
    for pair in re.findall(r"^> (.*)\n< (.*\"output\".*)$", page, re.M):
        request, reply = map(json.loads, pair)
        output = oracle.ask(request["op"], request["input"]).output
        shown.add(request["op"])
        for name, value in reply["output"].items():
            numbers = (re.findall(r"-?\d[\d.e-]*", json.dumps(x)) for x in (value, output[name]))
            stated, got = ([float(number) for number in each] for each in numbers)
            assert stated == pytest.approx(got, abs=1e-2), request
    assert shown == set(operations())


@pytest.mark.parametrize(("spec", "verdict"), [("1.0", "unsupported"), ("1.1", "fail")])
def test_a_port_of_the_first_version_is_not_held_to_a_corrected_rule(
    command, tmp_path, spec, verdict
):
    (tmp_path / "port.py").write_text(
        "import meanshift_reference\n"
        f"SPEC_VERSION = {spec!r}\n"
        "class MeanShift(meanshift_reference.MeanShift):\n"
        "    def __init__(self, bandwidth=None):\n"
        "        super().__init__(bandwidth)\n"
    )
    words = "check", "port.py", "--no-cross-check", "--case", "example/ms-auto"
    assert command(*words, "--profile", "sklearn").verdicts == {"example/ms-auto": verdict}
    assert command(*words).verdicts == {"example/ms-auto": "pass"}
