import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.running.known_failures import KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases
from meanshift_reference import KMeans

pytestmark = pytest.mark.peer

ADAPTER = Path(__file__).parents[2] / "adapters" / "rustyml"


@pytest.fixture
def adapter(program):
    """The adapter's command. It is built first, since a clean build outlasts the handshake."""
    cargo, options = program("cargo"), ["-q", "--release", "--manifest-path"]
    options.append(str(ADAPTER / "Cargo.toml"))
    subprocess.run([cargo, "build", *options], check=True)
    return [cargo, "run", *options]


def test_it_fails_just_the_listed_cases(command, adapter):
    known = ["--known-failures", ADAPTER / "known-failures.toml"]
    run = command("check", "--profile", "rustyml", *known, "--no-cross-check", "--", *adapter)
    assert run.status == 0, run.out
    assert run.report["summary"]["pass"] >= 400


def follows(profile, given, output):
    """Whether the oracle gives this answer from some choice of rows as the starting centres."""
    X, k = np.array(given["X"], float), given["n_clusters"]
    for start in itertools.product(np.unique(X, axis=0), repeat=k):
        model = KMeans(k, given["max_iter"], given["tol"], init=np.array(start), profile=profile)
        model.fit(X)
        if (
            (model.labels_.tolist(), model.n_iter_) == (output["labels"], output["n_iter"])
            and np.allclose(model.cluster_centers_, output["centers"], rtol=1e-12)
            and np.isclose(model.inertia_, output["inertia"], rtol=1e-12)
        ):
            return True
    return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "given",
    [
        {"X": [[0], [2], [3], [10], [13]], "n_clusters": 2, "max_iter": 300, "tol": 1},
        {"X": [[0], [2], [3], [10], [13]], "n_clusters": 2, "max_iter": 1, "tol": 1},
        {"X": [[0], [8], [8], [8]], "n_clusters": 4, "max_iter": 1, "tol": 1e-4},
    ],
    ids=["KM-FINISH", "KM-FINISH at the limit", "KM-EMPTY"],
)
def test_its_kmeans_follows_its_own_profile_and_not_the_standard(adapter, given):
    # RustyML takes no starting centres, so the fixtures that give them cannot show this.
    with Target(adapter).open() as backend:
        backend.start()
        inputs = [given | {"n_init": 1, "random_state": state} for state in range(8)]
        outputs = [backend.ask("kmeans", one, 30).output for one in inputs]
    assert all(follows("rustyml", given, output) for output in outputs)
    assert not all(follows("standard", given, output) for output in outputs)


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="needs Linux's list of threads")
@pytest.mark.parametrize("threads", [1, 4])
def test_it_starts_just_the_threads_asked_for(adapter, monkeypatch, threads):
    monkeypatch.setenv("RAYON_NUM_THREADS", str(threads))
    rows = np.random.default_rng(0).integers(100, size=(8000, 40)).tolist()
    given = {"X": rows, "n_clusters": 64, "n_init": 1, "max_iter": 2, "random_state": 0}
    with subprocess.Popen(adapter, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print(json.dumps({"id": 1, "op": "kmeans", "input": given}), file=run.stdin, flush=True)
        assert "output" in json.loads(run.stdout.readline())
        assert len(list(Path(f"/proc/{run.pid}/task").iterdir())) == 1 + threads


def listed(beginning):
    entries = KnownFailures.read(ADAPTER / "known-failures.toml").failure
    [ids] = [entry.cases for entry in entries if entry.reason.startswith(beginning)]
    return [case for case in bundled_cases() if case.id in ids]


def test_its_far_kmeans_failures_pass_once_the_rows_are_near_the_origin(adapter):
    with Target(adapter).open() as backend:
        backend.start()
        for case in listed("k-means loses"):
            X = np.array(case.input["X"])
            answer = backend.ask("kmeans", case.input | {"X": (X - X[0]).tolist()}, 30)
            answer.output["centers"] = (answer.output["centers"] + X[0]).tolist()
            assert verdict_of(judge(case, [answer], "rustyml", "float64")) == "pass", case.id


def test_its_far_mean_shift_failures_are_those_of_the_norm_identity(adapter):
    """Each passes near the origin, or has groups far apart and is failed by the identity alone."""
    identity = "mistake:identity-in-windows+identity-in-estimate"
    model = Runner.of(PythonBackend(load(identity, "rustyml")))
    with Target(adapter).open() as backend:
        for case in listed("Distances lose"):
            origin = np.array(case.input["X"][0])
            tables = {"X", "predict"} & {*case.input}
            moved = case.input | {name: (case.input[name] - origin).tolist() for name in tables}
            answer = backend.ask(case.operation, moved, 30)
            if "centers" in answer.output:
                answer.output["centers"] = (answer.output["centers"] + origin).tolist()
            if verdict_of(judge(case, [answer], "rustyml", "float64")) != "pass":
                assert np.ptp(case.input["X"]) > 1e7, case.id
                assert model.run(case).result.verdict == "fail", case.id


def test_its_failures_in_extreme_units_pass_in_an_ordinary_one(adapter):
    with Target(adapter).open() as backend:
        for case in listed("Squares overflow"):
            unit = np.frexp(np.abs(case.input["X"]).max())[1]  # a power of two divides exactly
            given = ({"tol": 1e-3} if case.operation == "mean_shift" else {}) | case.input
            lengths = {"X", "predict", "bandwidth", "tol"} & {*given}
            given |= {
                name: np.ldexp(np.array(given[name], float), -unit).tolist() for name in lengths
            }
            output = (answer := backend.ask(case.operation, given, 30)).output
            output |= {
                k: np.ldexp(output[k], unit).tolist() for k in {"centers", "bandwidth"} & {*output}
            }
            assert verdict_of(judge(case, [answer], "rustyml", "float64")) == "pass", case.id
