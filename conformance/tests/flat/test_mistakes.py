"""The catalogue is caught, named and fuzzed. `prove mistakes` runs the whole of it."""

import numpy as np
import pytest
from msgspec import structs

from meanshift_conformance.algorithms.flat.mistakes import CATALOGUE
from meanshift_conformance.algorithms.flat.mistakes.sampling import OwnDrawing
from meanshift_conformance.backends.loading import variant_library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks.fuzzing import Fuzzer
from meanshift_conformance.checks.summarizing import groups
from meanshift_conformance.diagnosis.catching import cases_of
from meanshift_conformance.diagnosis.mistakes import name_mistakes
from meanshift_conformance.interface.catalogue import Variant
from meanshift_conformance.known_failures.entries import KnownFailure, KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import size
from meanshift_reference.flat.rules import Rules


class Plain(PythonBackend):
    """Lacks the options and outputs that many libraries lack."""

    def start(self):
        lacking = {"seeds", "tol", "min_bin_freq", "reload", "stream"}
        offered = {name: [*{*own} - lacking] for name, own in self.hello.operations.items()}
        return structs.replace(self.hello, operations=offered)

    def ask(self, operation, given, timeout=0):
        answer = super().ask(operation, given)
        if operation == "mean_shift" and answer.output:
            for name in "n_iter", "counts", "bandwidth":
                del answer.output[name]
        return answer


def runner(*mistakes, backend=PythonBackend, profile="standard"):
    chosen = [CATALOGUE[m] if isinstance(m, str) else Variant("own", "flat", m) for m in mistakes]
    return Runner.of(backend(variant_library(chosen, profile)))


def verdict(runner, id):
    case = next(case for case in cases_of("flat", runner.profile) if case.id == id)
    return runner.run(case).result.verdict


def diagnosed(runner):
    trials = [runner.run(case) for case in cases_of("flat", "standard") if size(case) < 64]
    assert any(trial.result.verdict == "fail" for trial in trials)
    return name_mistakes(trials, runner), trials


@pytest.mark.parametrize(
    ("mistake", "profile", "case"),
    [
        ("absolute-tolerance", "standard", "tol/short-at-100-moves-the-centre"),
        ("tolerance-with-floor", "standard", "tol/long-at-1e-20-moves-the-centre"),
        ("shift-by-largest-column", "rustyml", "stop/long-diagonal-moves-the-centre"),
        ("manhattan-shift", "standard", "stop/short-diagonal-moves-the-centre"),
        ("stop-all-seeds-together", "sklearn", "stop/each-row-on-its-own"),
        ("equal-modes-last-wins", "standard", "equal-modes/strong-row-first"),
        ("equal-modes-first-wins", "standard", "equal-modes/strong-row-last"),
        ("bin-seeds-sorted", "sklearn", "bins/order-decides-equal-modes"),
        ("equal-modes-highest-wins", "sklearn", "equal-modes/weak-bin-last"),
        ("noise-at-the-bandwidth", "sklearn", "noise/fitted-row-on-the-boundary"),
        ("noise-with-slack", "sklearn", "noise/fitted-row-just-outside"),
        ("moves-capped", "standard", "limit/raised-from-bins"),
        ("auto-from-a-sample", "standard", "auto/2503-rows-moves-the-centres"),
        ("intensity-in-16-bits", "standard", "size/65701-rows-bins"),
    ],
)
def test_caught_by_centres_and_labels_alone(mistake, profile, case):
    assert verdict(runner(mistake, backend=Plain, profile=profile), case) == "fail"


class NumpyDrawing(OwnDrawing):
    def draw(self, generator, n, m):
        return np.random.default_rng(generator.state).permutation(n)[:m]


@pytest.mark.parametrize(
    ("drawing", "expected"), [(NumpyDrawing, "pass"), ("shuffle-over-all-places", "fail")]
)
def test_any_generator_passes_unless_it_is_biased(drawing, expected):
    assert verdict(runner(drawing), "estimate/sample-is-uniform") == expected


def test_a_named_mistake_explains_every_failure_and_shows_two_rows():
    mistakes, trials = diagnosed(runner("strict-window"))
    failed = {trial.case.id: trial.case for trial in trials if trial.result.is_failure}
    assert [(m.id, {*m.explains}) for m in mistakes] == [("strict-window", {*failed})]
    assert len(failed[groups(trials, mistakes)[0].cases[0]].input["X"]) == 2


@pytest.mark.parametrize(
    ("ids", "backend"),
    [
        (["rank-ties-ascending"], Plain),
        (["strict-window", "k-rounded-up"], Plain),
    ],
)
def test_mistakes_are_named(ids, backend):
    mistakes, _ = diagnosed(runner(*ids, backend=backend))
    assert {mistake.id for mistake in mistakes} == {*ids}


def test_a_few_cases_do_not_name_a_mistake_that_others_rule_out():
    wrong = runner("rank-ties-in-seed-order")
    examples = [case for case in cases_of("flat", "standard") if case.id.startswith("example/")]
    [mistake] = name_mistakes([*map(wrong.run, examples)], wrong)
    assert (mistake.clause, mistake.id != "modes-not-ranked") == ("MS-RANK", True)


class Midrange(Rules):
    """In no catalogue, and like several mistakes on some inputs."""

    def move(self, points, positions):
        inside = self.in_window(np.square(positions[:, None] - points).sum(axis=2))[..., None]
        low = np.where(inside, points, np.inf).min(axis=1)
        high = np.where(inside, points, -np.inf).max(axis=1)
        return (low + high) / 2, inside.sum(axis=(1, 2))


def test_an_unknown_fault_gets_no_name():
    mistakes, _ = diagnosed(runner(Midrange))
    assert mistakes == []


def test_fuzzing_finds_a_second_mistake_behind_a_known_one():
    known = KnownFailures(failure=[KnownFailure("Off by one.", [], mistakes=["n-iter-one-more"])])

    def verdicts(*mistakes):
        fuzzer = Fuzzer(runner(*mistakes), seed=0, examples=25, seconds=20, known=known)
        fuzzer.run(["mean_shift"])
        return {verdict for _, verdict, _ in fuzzer.findings}

    assert verdicts("n-iter-one-more") == {"known"}
    assert "fail" in verdicts("n-iter-one-more", "labels-from-one")
