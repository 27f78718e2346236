"""mlpack's known failures are up to date, and each case has the cause that its entry gives."""

from functools import cache

import numpy as np
import pytest
from msgspec import structs

from meanshift_conformance.backends.bindings import Library, as_array
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.diagnosis.likeness import alike
from meanshift_conformance.running.known_failures import KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases

pytestmark = pytest.mark.peer

LIST = Target("mlpack").bundled_known_failures
CASES = {case.id: case for case in bundled_cases()}

# Each cause, and how its entry begins. A case with several is listed under the first.
BAD_INPUTS = {
    "crash": "It crashes",
    "data": "It does not check the data",
    "bandwidth": "It refuses no bandwidth",
    "no_moves": "It accepts max_iter = 0",
}
SQUARES = "Squares overflow"
HABITS = {
    "own_estimate": "It estimates the bandwidth",
    "drops": "A seed that reaches max_iter",
    "corners": "Its seeds",
    "strict": "It keeps a mode",
    "early": "A mode is the position before",
    "seed_order": "It ranks modes",
}


class Model:
    """With all the habits it gives mlpack's answers, and with none the specification's."""

    habits = frozenset()

    def __init__(self, bandwidth=None, max_iter=None):
        self.bandwidth = bandwidth
        self.max_iter = max_iter or (1000 if "drops" in self.habits else 300)

    def fit(self, X):
        X = X.astype(float)
        unit = exponent(X)
        X = np.ldexp(X, -unit)
        h = np.ldexp(self.bandwidth, -unit) if self.bandwidth else self.estimate(X)
        seeds = np.floor(X / h) * h if "corners" in self.habits else X
        climbs = [self.climb(X, h, seed) for seed in np.unique(seeds, axis=0)]
        modes = [(intensity, *position) for position, intensity in climbs if intensity]
        kept = np.empty((0, X.shape[1])) if modes else np.array([climbs[0][0]])
        for _, *mode in modes if "seed_order" in self.habits else sorted(modes, reverse=True):
            gaps = distances(kept, mode)
            if not (gaps < h if "strict" in self.habits else gaps <= h).any():
                kept = np.vstack([kept, mode])
        self.cluster_centers_ = np.ldexp(kept, unit)
        self.labels_ = np.argmin([distances(X, center) for center in kept], axis=0)

    def estimate(self, X):
        own = "own_estimate" in self.habits
        place = int(0.2 * len(X)) if own else max(1, int(0.3 * len(X))) - 1
        h = np.mean([np.sort(distances(X, row))[place] for row in X])
        if h == 0 and not own:
            raise ValueError("an estimate of 0")
        return h

    def climb(self, X, h, position):
        """Where the seed ends, and its intensity, which is 0 if it yields no mode."""
        for _ in range(self.max_iter):
            window = X[distances(X, position) <= h]
            if not len(window):
                break
            before, position = position, window.mean(axis=0)
            if np.linalg.norm(position - before) < 1e-3 * h:
                return before if "early" in self.habits else position, len(window)
        return position, 0 if "drops" in self.habits else len(window)


def distances(rows, point):
    return np.linalg.norm(rows - point, axis=1)


def exponent(X):
    """Dividing by this power of two is exact, and keeps the squares in range."""
    return int(np.frexp(np.abs(X).max())[1])


@cache
def model(id, *habits):
    members = {"__name__": "model", "MeanShift": type("Model", (Model,), {"habits": habits})}
    return Runner(PythonBackend(Library(members)), "standard").run(CASES[id])


def same(one, other):
    return alike(one, one.answers, other.answers)


def is_bad_input(fault, id):
    given = CASES[id].input
    X, h = as_array(given["X"]), float(given.get("bandwidth", 0))
    return {
        "crash": len(X) < 5 and h <= 0,
        "data": X.size == 0 or not np.isfinite(X).all(),
        "bandwidth": "bandwidth" in given and not 0 < h < np.inf,
        "no_moves": given.get("max_iter") == 0,
    }[fault]


def depends_on_the_unit(mlpack, id):
    """The model gives mlpack's answer in an ordinary unit, but not in the case's own."""
    case = CASES[id]
    lengths = {key: case.input[key] for key in ("X", "bandwidth") if key in case.input}
    unit = exponent(as_array(case.input["X"]))
    scaled = {key: np.ldexp(np.array(v, float), -unit).tolist() for key, v in lengths.items()}
    there = mlpack.run(structs.replace(case, input=case.input | scaled))
    output = there.answers[0].output
    output["centers"] = np.ldexp(np.array(output["centers"], float), unit).tolist()
    return same(there, model(id, *HABITS)) and not same(there, mlpack.run(case))


def is_explained_by(mlpack, habit, id):
    """The model gives mlpack's answer, and this habit turns a pass into a failure."""
    answer, alone = mlpack.run(CASES[id]), model(id, habit)
    others = [other for other in HABITS if other != habit]
    return (
        (alone.result.is_failure or model(id, *others).result.verdict == "pass")
        and same(answer, model(id, *HABITS))
        and model(id).result.verdict == "pass"
        and (same(answer, alone) or not same(answer, model(id, *others)))
    )


def listed(beginning):
    [entry] = [e for e in KnownFailures.read(LIST).failure if e.reason.startswith(beginning)]
    return entry.cases


@pytest.fixture(scope="module")
def mlpack():
    with Target("mlpack").open() as backend:
        yield Runner.of(backend)


def test_it_fails_just_the_listed_cases(command):
    run = command("check", "mlpack", "--known-failures", LIST, "--no-cross-check")
    assert run.status == 0, run.out
    assert run.report["summary"]["pass"] >= 60


def test_every_entry_is_confirmed_here():
    assert len(KnownFailures.read(LIST).failure) == len([*BAD_INPUTS, SQUARES, *HABITS])


@pytest.mark.parametrize("fault", BAD_INPUTS)
def test_cases_listed_for_a_bad_input_have_it(fault):
    assert [id for id in listed(BAD_INPUTS[fault]) if not is_bad_input(fault, id)] == []


def test_cases_listed_for_squares_depend_on_the_unit(mlpack):
    assert [id for id in listed(SQUARES) if not depends_on_the_unit(mlpack, id)] == []


@pytest.mark.parametrize("habit", HABITS)
def test_cases_listed_for_a_habit_are_explained_by_it(mlpack, habit):
    assert [id for id in listed(HABITS[habit]) if not is_explained_by(mlpack, habit, id)] == []


def test_the_crash_needs_an_estimate_from_fewer_than_five_rows(mlpack):
    rows = [[0], [1], [3], [7], [15]]
    assert "crashed" in mlpack.backend.ask("mean_shift", {"X": rows[:4]}, 30).cause
    mlpack.backend.start()
    assert mlpack.backend.ask("mean_shift", {"X": rows[:4], "bandwidth": 2}, 30).output
    assert mlpack.backend.ask("mean_shift", {"X": rows}, 30).output
