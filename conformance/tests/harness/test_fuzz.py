"""`fuzz`, run as a user runs it."""

import json

import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks import fuzzing
from meanshift_conformance.checks.fuzzing import Fuzzer
from meanshift_conformance.running.known_failures import KnownFailure, KnownFailures
from meanshift_conformance.running.runner import Runner

WRONG = "mistake:bandwidth-as-diameter"


def fuzzed(name, examples, **options):
    runner = Runner.of(PythonBackend(load(name, None)))
    fuzzer = Fuzzer(runner, seed=1, examples=examples, seconds=60, **options)
    fuzzer.run(["mean_shift"])
    return fuzzer


def test_a_failure_is_shrunk_written_and_replayed(command, tmp_path):
    run = command("fuzz", WRONG, "--seed", 1, "--examples", 40, "--out", "corpus")
    assert run.status == 1
    assert "Likely mistake: The window reaches h/2" in run.out
    cases = [json.loads(path.read_text()) for path in (tmp_path / "corpus").iterdir()]
    assert min(len(case["input"]["X"]) for case in cases) <= 2
    replay = ["--fixtures", "corpus", "--no-cross-check"]
    assert set(command("check", WRONG, *replay).verdicts.values()) == {"fail"}
    assert set(command("check", "reference", *replay).verdicts.values()) == {"pass"}


def test_a_seed_reproduces_a_run_and_the_oracle_is_not_accused():
    first, again = fuzzed("reference", 30), fuzzed("reference", 30)
    assert [trial.case for trial in first.evidence] == [trial.case for trial in again.evidence]
    assert first.tally["pass"] >= 29
    assert not first.findings


def test_a_known_failure_does_not_mask_a_new_one(monkeypatch):
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 5)
    known = KnownFailures(
        failure=[KnownFailure("It ranks backwards.", [], [], ["weakest-mode-first"])]
    )
    alone = fuzzed("mistake:weakest-mode-first", 30, known=known)
    assert (alone.tally["known"] > 0, alone.tally["fail"]) == (True, 0)
    both = fuzzed("mistake:weakest-mode-first+bandwidth-as-diameter", 30, known=known)
    assert any(trial.result.verdict == "fail" for trial in both.witnesses())


@pytest.mark.peer
@pytest.mark.filterwarnings("ignore")
def test_it_finds_that_scikit_learn_fails_far_from_the_origin():
    runner = Runner.of(PythonBackend(load("sklearn", None)))
    fuzzer = Fuzzer(runner, seed=1, examples=200)
    fuzzer.run(["estimate_bandwidth"])
    [far] = [trial.case for trial in fuzzer.witnesses() if trial.case.clauses == ["MS-RANGE"]]
    assert len(far.input["X"]) <= 3
