"""The rounding-aware judge. Expected values are worked out by hand."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from conformance.authoring.samples import column

from meanshift_conformance.algorithms.flat.rounding_aware.windows import Windows
from meanshift_conformance.algorithms.flat.variants import CATALOGUE
from meanshift_conformance.backends.loading import variant_library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.interface.catalogue import Variant
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.properties import generated_case, inputs
from meanshift_conformance.proving.false_alarms import FalseAlarms, draw
from meanshift_reference import MeanShift
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.rules import Rules

FAR = 1e9


def findings(given, output, profile="standard", precision="float64", tier="robust"):
    operation = "estimate_bandwidth" if "quantile" in given else "mean_shift"
    answer = Answer(error="refused") if output is None else Answer(output)
    return judge(generated_case(operation, given, profile, tier), [answer], profile, precision)


def outcome(*arguments, **options):
    """The broken clauses, or else the verdict."""
    found = findings(*arguments, **options)
    rules = (one for one in found if one.is_broken and one.area != "essentials")
    return " ".join(one.clause or "error" for one in rules) or verdict_of(found)


def fit(rows, h=None, **options):
    rows = rows if isinstance(rows[0], list) else column(*rows)
    return {"X": rows, **({"bandwidth": h} if h else {}), **options}


def answer(centers, labels, **more):
    centers = centers if isinstance(centers[0], list) else column(*centers)
    return {"centers": centers, "labels": labels, **more}


CROSS = [[0, 1, 0], [0, -1, 0], [4, 0, 1], [4, 0, -1]]
CHAIN = fit([0, 2, 3, 3], 2.5, seeds=[[0]])
TIE = fit([0, 2, 4], 1, seeds=column(0, 4))
EDGE = fit([0.1, 0.4], 0.3)  # 0.4 - 0.1 and 0.3 differ in the last place


@pytest.mark.parametrize(
    ("given", "output", "expected"),
    [
        (fit([0, 1], 1), answer([0.5], [0, 0], n_iter=2, counts=[2]), "pass"),
        (fit([0, 1], 1), answer([1], [0, 0]), "MS-WINDOW"),
        (fit([[0, 0], [3, 4]], 5), answer([[3, 4]], [0, 0]), "MS-WINDOW"),
        (fit([0, 1], 1), answer([0.5 + 1e-13], [0, 0]), "MS-MOVE"),
        (fit([0, 1], 1), answer([0.5], [0, 0], n_iter=3), "MS-ITERATIONS"),
        (fit([0, 1], 1), answer([0.5], [0, 0], counts=[1]), "MS-COUNTS"),
        (fit([0, 1], 1), answer([0.5], [0, 1]), "MS-LABEL"),
        (fit([0, 1], 1), answer([0.5], [0, -1]), "MS-NOISE"),
        (fit([0, 1], 1), answer(["NaN"], [0, 0]), "MS-EMPTY"),
        (fit([0, 1], 1), answer([0.5], [0]), "error"),
        (fit([0, 1], 1), None, "MS-INPUT"),
        (fit([0, 1], -1), None, "pass"),
        (fit([0, 1], -1), answer([0.5], [0, 0]), "MS-PARAMS"),
        (EDGE, answer([0.25], [0, 0]), "pass"),
        (EDGE, answer([0.4, 0.1], [1, 0]), "pass"),
        (EDGE, answer([0.4], [0, 0]), "pass"),
        (EDGE, answer([0.25, 0.4], [0, 1]), "MS-SUPPRESS"),
        (EDGE, answer([0.1], [0, 0]), "MS-RANK"),
        (fit(CROSS, 4), answer([[4, 0, 0]], [0] * 4), "pass"),
        (fit(CROSS, 4), answer([[4, 0, 0], [0, 0, 0]], [1, 1, 0, 0]), "MS-SUPPRESS"),
        (fit([0, 9], 1), answer([9], [0, 0]), "MS-SUPPRESS"),
        (fit([[0, 0], [0, 4]], 1), answer([[0, 0], [0, 4]], [0, 1]), "MS-RANK"),
        (fit([FAR, FAR + 9], 1), answer([FAR, FAR + 9], [0, 1]), "MS-RANK"),
        (TIE, answer([4, 0], [1, 0, 0]), "pass"),
        (TIE, answer([4, 0], [1, 1, 0]), "MS-LABEL"),
        (TIE, answer([0, 4], [0, 1, 1]), "MS-RANK"),
        (fit([0.1, 0.3, 0.5], 0.1, seeds=column(0.1, 0.5)), answer([0.5, 0.1], [1, 1, 0]), "pass"),
        (fit([0.1, 0.3, 0.5], 0.1, seeds=column(0.1, 0.5)), answer([0.5, 0.1], [1, 0, 0]), "pass"),
        (CHAIN, answer([1], [0] * 4), "MS-STOP"),
        (CHAIN | {"max_iter": 1}, answer([2], [0] * 4), "MS-LIMIT"),
        (fit([0, 2], 4, tol=1), answer([1], [0, 0], n_iter=1), "MS-ITERATIONS"),
        (fit([0.1, 0.3], 4, tol=0.1), answer([0.2], [0, 0], n_iter=1), "pass"),
        (fit([0.1, 0.3], 4, tol=0.1), answer([0.2], [0, 0], n_iter=2), "pass"),
        (fit([0.1, 0.3], 4, tol=0.1), answer([0.2], [0, 0], n_iter=3), "MS-ITERATIONS"),
        (fit([0.1, 0.3], 4, tol=1e-30, max_iter=10**9), answer([0.2], [0, 0], n_iter=77), "pass"),
        (fit([5, 6], 2, seeds=[[100]]), None, "pass"),
        (fit([5, 6], 2, seeds=[[100]]), answer([5.5], [0, 0]), "MS-NO-MODE"),
        (fit([0.4], 0.3, seeds=[[0.1]]), None, "pass"),
        (fit([0.4], 0.3, seeds=[[0.1]]), answer([0.4], [0]), "pass"),
        (fit([0], 1, seeds=[[1]]), None, "MS-WINDOW"),
        (fit([0], 1, cluster_all=False, predict=[[1]]), answer([0], [0], predicted=[0]), "pass"),
        (
            fit([0], 1, cluster_all=False, predict=[[1]]),
            answer([0], [0], predicted=[-1]),
            "MS-PREDICT",
        ),
        (fit([0.1, 0.4], 0.3, bin_seeding=True, min_bin_freq=2), None, "pass"),
        (fit([0.1, 0.4], 0.3, bin_seeding=True, min_bin_freq=2), answer([0.25], [0, 0]), "pass"),
        (fit([0, 1], 1, bin_seeding=True, min_bin_freq=2), answer([0.5], [0, 0]), "MS-BINS"),
        (fit([1, 2, 40]), None, "pass"),
        (fit([1, 2, 40]), answer([40, 2, 1], [2, 1, 0]), "MS-AUTO"),
        (fit([0, 0, 0, 0, 0, 0, 7]), answer([0, 7], [0] * 6 + [1], bandwidth=1), "pass"),
        (fit([0, 0, 0, 0, 0, 0, 7]), answer([0, 7], [0] * 6 + [1]), "pass"),
        (fit([0, 0, 0, 0, 0, 0, 7]), answer([0, 7], [0] * 6 + [1], bandwidth=1.1), "MS-AUTO"),
        (fit([0, 1e200], 1), None, "pass"),
        (fit([0, 1e200], 1), answer([1e200, 0], [1, 0]), "inconclusive"),
        (fit([1e15, 1e15 + 0.5], 1), answer([1e15], [0, 0]), "inconclusive"),
    ],
)
def test_a_fit(given, output, expected):
    assert outcome(given, output) == expected


def test_each_profile_has_its_own_rules():
    one_move = CHAIN | {"max_iter": 1}
    assert outcome(one_move, answer([2], [0] * 4, n_iter=1), "sklearn") == "pass"
    assert outcome(one_move, answer([1], [0] * 4), "sklearn") == "MS-LIMIT"
    small = fit([0, 0.0002, 0.0003, 0.0003], 0.00025, seeds=[[0]])
    assert outcome(small, answer([0.0001], [0] * 4), "rustyml") == "pass"
    assert outcome(small, answer([0.0001], [0] * 4)) == "MS-STOP"


def test_in_sklearn_the_last_of_equal_modes_counts():
    rows = [[0, -1], [0, 0], [0, 1], [10, 0], [10, 0]]
    given = fit(rows, 1.25, seeds=[[0, 0], [1, 0], [10, 0]], tol=5)
    weaker = answer([[10, 0], [0, 0]], [1, 1, 1, 0, 0])
    assert outcome(given, weaker, "sklearn") == "pass"
    assert outcome(given, weaker) == "MS-RANK"


def test_what_the_norm_identity_could_cause_is_laid_to_the_range():
    given, merged = fit([FAR, FAR + 3], 1), answer([FAR + 1.5], [0, 0])
    (found,) = findings(given, merged)
    assert (found.clause, found.expected) == ("MS-RANGE", {"centers": [[FAR + 3], [FAR]]})
    assert "norm identity" in found.summary
    assert outcome(given, merged, tier="core") == "inconclusive"
    assert outcome(given, answer([FAR + 3, FAR], [1, 0]), tier="core") == "pass"


def test_the_core_tier_allows_for_the_identity():
    given, merged = fit([1e5 + 0.1, 1e5 + 1.100001], 1), answer([1e5 + 0.6000005], [0, 0])
    assert outcome(given, merged, tier="core") == "pass"
    assert outcome(given, merged) == "MS-RANGE"


def test_float32_rounds_the_input_first_and_has_wider_bounds():
    given, merged = fit([0, 1 + 1e-9], 1), answer([0.5], [0, 0])
    assert outcome(given, merged, precision="float32") == "pass"
    assert outcome(given, merged) == "MS-MOVE"
    assert outcome(given, answer([0.5001], [0, 0]), precision="float32") == "MS-MOVE"
    assert outcome(fit([FAR], 1), answer([FAR], [0]), precision="float32") == "inconclusive"
    assert outcome(fit([0, 1e20], 1e19), None, precision="float32") == "inconclusive"


def test_a_wide_bound_passes_only_an_answer_that_does_not_need_it():
    # In float32 a mean of these places may be out by 5e-4, which is a twentieth of their span.
    places = [[40.75 + step / 2**12, -74] for step in range(41)]
    middle, labels = 40.75 + 20 / 2**12, [0] * 41
    for h in 0.02, 100:
        right, shifted, far = (
            outcome(fit(places, h), answer([[middle + by, -74]], labels), precision="float32")
            for by in (0, 2e-4, 2e-3)
        )
        assert (right, shifted, far[:3]) == ("pass", "inconclusive", "MS-")
    times = [1.7e15 + step for step in range(9)]
    assert outcome(fit(times, 100), answer([1.7e15 + 4], [0] * 9)) == "pass"
    assert outcome(fit(times, 100), answer([1.7e15 + 1], [0] * 9)) == "inconclusive"


def test_expected_values_are_given_only_where_there_is_no_other():
    _, labels, *_ = findings(TIE, answer([4, 0], [1, 1, 0]))
    assert (labels.expected, labels.where) == ({"labels": [1, 0, 0]}, "row 1 has 1, where 0 is due")
    assert findings(EDGE, answer([0.3], [0, 0]))[0].expected is None


def test_past_the_budget_is_inconclusive_and_names_the_step():
    ring = [[np.cos(turn), np.sin(turn)] for turn in np.arange(20) * 0.31]
    (found,) = findings(fit(np.array(ring).tolist(), 1, seeds=[[0, 0]]), answer([[9, 9]], [0] * 20))
    assert found.verdict == "inconclusive"
    assert "lies at h from (0, 0)" in found.where


@pytest.mark.parametrize(
    ("options", "got", "expected"),
    [
        ({"quantile": 0.4}, 3.2, "pass"),
        ({"quantile": 0.4}, 3.2 + 1e-12, "BW-ESTIMATE"),
        ({"quantile": 0.4}, 5.2, "BW-K"),
        ({"quantile": 0.4}, None, "BW-PARAMS"),
        ({"quantile": 0.3}, 1e-3, "BW-ESTIMATE"),
        ({"quantile": 1}, 12.8, "BW-PARAMS"),
        ({"quantile": 0.9, "n_samples": 3}, 4 / 3, "pass"),
        ({"quantile": 0.9, "n_samples": 3}, 1.5, "BW-SAMPLE"),
        ({"quantile": 0.9, "X": column(FAR, FAR + 1, FAR + 2)}, 0, "MS-RANGE"),
    ],
)
def test_an_estimate(options, got, expected):
    output = None if got is None else {"bandwidth": got}
    assert outcome({"X": column(0, 1, 3, 7, 15)} | options, output) == expected


def test_grouping_positions_changes_no_window():
    points = np.random.default_rng(0).integers(0, 60, (1500, 2)).astype(float)
    squared = ((points[:, None] - points) ** 2).sum(axis=2)
    windows = Windows(points, 25)
    survey = windows.survey(points, np.full(len(points), 0.5))
    assert (survey.tallies[:, :3] == (squared <= 625) @ np.c_[points, np.ones(1500)]).all()
    assert windows.repeats[survey.rows].sum() == (squared == 625).sum()


def test_no_correct_variant_is_accused():
    measured = FalseAlarms()
    measured.run(list(CATALOGUE.values()), examples=27, seed=1)  # `prove generated` draws more
    assert not measured.accusations
    assert [tally["pass"] for tally in measured.tallies.values()] == [27] * len(CATALOGUE)


def test_the_variants_really_round_differently():
    points = np.random.default_rng(0).normal(size=(200, 8))
    fits = [variant.mixin(bandwidth=99).fit(points) for variant in CATALOGUE.values()]
    assert len({one.cluster_centers_.tobytes() for one in fits}) >= 8
    single = CATALOGUE["float32"].mixin(bandwidth=99)
    steps = []
    single.fit(points, watch=steps.append)
    assert {step.ends.dtype for step in steps} == {np.dtype("float32")}


def test_every_way_of_taking_the_undecided_rows_is_accepted():
    """A climber that turns each near call by a list of bits, in exact arithmetic."""
    rows, h = [Fraction(tenths, 10) for tenths in (1, 4, 7, 7, 10)], Fraction(3, 10)
    given, seen = fit([float(row) for row in rows], 0.3, seeds=[[0.4]], max_iter=3), set()
    for bits in map(iter, itertools.product((False, True), repeat=6)):
        at = rows[1]
        for _ in range(3):
            window = [x for x in rows if abs(x - at) < h or (abs(x - at) == h and next(bits, True))]
            at, before = sum(window) / len(window), at
            if at == before:
                break
        seen.add(at)
    assert len(seen) > 2
    assert {outcome(given, answer([float(at)], [0] * 5)) for at in seen} == {"pass"}


class StrictWindow(Rules):
    def in_window(self, squared):
        return squared < self.bandwidth**2


class LowestFirst(Rules):
    def rank(self, modes):
        return modes.select(np.lexsort([*modes.positions.T[::-1], -modes.intensities]))


class NarrowSuppression(Rules):
    def suppresses(self, squared):
        return squared <= self.bandwidth**2 / 4


class NoNoise(Rules):
    def is_noise(self, squared):
        return squared < 0


class SinglePrecision(MeanShift):
    def fit(self, X, y=None):
        return super().fit(np.float32(X))


class NextNeighbour(EstimateRules):
    def k(self, n):
        return min(n, super().k(n) + 1)


@pytest.fixture(scope="module")
def generated():
    return draw(inputs("mean_shift", ["bandwidth", "cluster_all", "seeds"]), 200, "0")


@pytest.mark.parametrize(
    ("mixin", "clause"),
    [
        (StrictWindow, "MS-WINDOW"),
        (LowestFirst, "MS-RANK"),
        (NarrowSuppression, "MS-SUPPRESS"),
        (NoNoise, "MS-NOISE"),
        (SinglePrecision, "MS-MOVE"),
        (NextNeighbour, "MS-AUTO"),
    ],
)
def test_generated_inputs_catch_a_wrong_variant(mixin, clause, generated):
    backend = PythonBackend(variant_library([Variant("wrong", "flat", mixin)], "standard"))
    outcomes = (outcome(given, backend.ask("mean_shift", given).output) for given in generated)
    assert clause in outcomes


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("flat.rules.Rules.suppresses", NarrowSuppression.suppresses),
        ("flat.rules.Rules.tolerance", lambda rules: rules.bandwidth / 2),
        ("fast.neighbors.nearest", lambda _, rows: np.zeros((2, len(rows)), int)),
    ],
)
def test_a_fault_in_the_oracle_itself_is_caught(name, broken, generated, monkeypatch):
    monkeypatch.setattr(f"meanshift_reference.{name}", broken)
    backend = PythonBackend(variant_library([Variant("plain", "flat", Rules)], "standard"))
    answers = ((given, backend.ask("mean_shift", given).output) for given in generated)
    assert any(outcome(given, output).startswith("MS-") for given, output in answers if output)
