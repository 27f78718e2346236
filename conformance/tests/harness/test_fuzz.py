"""`fuzz`, run as a user runs it."""

import json
from pathlib import Path

import pytest

from meanshift_conformance.algorithms.twists import twisted
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks import fuzzing
from meanshift_conformance.checks.fuzzing import Fuzzer
from meanshift_conformance.known_failures.entries import KnownFailure, KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_reference.choices.claims import Claims

pytestmark = pytest.mark.slow
LIBRARIES = Path(__file__).parents[1] / "libraries"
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
    assert (
        first.tally["pass"] + first.tally["unsupported"] >= 29
    )  # a refusal may be of the container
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


def test_the_essentials_are_searched_shrunk_and_replayed(command, tmp_path, monkeypatch):
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 150)
    wrong = LIBRARIES / "wrong/flat_hard_coded_merge_radius.py"
    run = command("fuzz", wrong, "--essentials", "--seed", 1, "--examples", 40, "--out", "corpus")
    assert run.status == 1
    [case] = [json.loads(path.read_text()) for path in (tmp_path / "corpus").iterdir()]
    assert (case["clauses"][0], len(case["input"]["X"])) == ("ES-UNIT", 2)
    replay = ["--fixtures", "corpus", "--no-cross-check"]
    assert set(command("check", wrong, *replay).verdicts.values()) == {"fail"}


@pytest.mark.parametrize(
    ("mistake", "clause", "key"),
    [
        ("results-in-a-shared-buffer", "MS-STATE", "calls_after"),
        ("column-major-read-by-rows", "MS-CONTAINERS", "container"),
    ],
)
def test_other_calls_and_containers_are_tried_and_blamed(mistake, clause, key, monkeypatch):
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 5)
    fuzzer = Fuzzer(Runner.of(PythonBackend(load(f"mistake:{mistake}", None))), 1, examples=300)
    fuzzer.round("mean_shift", 300, "1", until=1)
    [found] = fuzzer.witnesses()
    assert found.case.clauses == [clause]
    assert key in found.case.input


def test_an_offered_algorithm_with_no_answer_judged_is_no_pass(command, tmp_path):
    (tmp_path / "half.py").write_text(
        "from meanshift_reference import KMeans, MeanShift as Whole\n"
        "class MeanShift(Whole):\n"
        "    def fit(self, X):\n"
        "        super().fit(X)\n"
        "        raise NotImplementedError\n"
    )
    run = command("fuzz", "half.py", "--seed", 1, "--examples", 30)
    assert run.status == 2
    assert "it offers mean shift, but no answer" in run.out


def test_a_profile_file_gives_the_rules(command, tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text("format = 1\n[flat]\nmerge_radius = 0.25\n")
    (tmp_path / "own.py").write_text(
        "import meanshift_reference\n"
        "class MeanShift(meanshift_reference.MeanShift):\n"
        "    def __init__(self, bandwidth=1.0, profile='own.toml'):\n"
        "        super().__init__(bandwidth, profile=profile)\n"
    )
    options = ["--seed", 1, "--examples", 60]
    assert command("fuzz", "own.py", "--profile", "own.toml", *options).status == 0
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 0)
    monkeypatch.setattr(Fuzzer, "mistakes", lambda _: [])
    assert command("fuzz", "own.py", *options).status == 1


def test_bad_input_is_drawn_only_of_the_kinds_that_are_claimed():
    def bad(claims):
        given = {"X": [[0.5], [1.5]], "bandwidth": 1}
        twists = twisted("mean_shift", given, ["bandwidth", "tol"], claims)
        found = fuzzing.drawn(twists, 200, 0)
        return {
            "tol" if "tol" in one else "X"
            for one in found
            if one.get("tol") or "N" in str(one["X"])
        }

    assert bad(Claims()) == {"tol", "X"}
    assert bad(Claims(unchecked=("tol",))) == {"X"}
    assert bad(Claims(unchecked=("non_finite",))) == {"tol"}


def test_the_examples_are_not_spent_on_a_few_tables():
    tables = {str(trial.case.input["X"]) for trial in fuzzed("reference", 100).evidence}
    assert len(tables) > 80
