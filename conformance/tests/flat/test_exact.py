"""The exact implementation and its fixtures, against the oracle, scikit-learn and known values."""

import numpy as np
import pytest
import sklearn.cluster
from conformance.authoring.cases.flat.shorthand import PROFILES, SKLEARN, fit
from conformance.authoring.samples import column
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import meanshift_reference
from meanshift_conformance.algorithms.flat.exact.expecting import expectation
from meanshift_conformance.algorithms.flat.exact.solve import FlatSolver
from meanshift_conformance.algorithms.flat.messages import EstimateInput, MeanShiftInput
from meanshift_conformance.exact_shared.admitting import Undecided, round_up
from meanshift_conformance.formats.json_text import unspell
from meanshift_conformance.running.suite import FIXTURES, read_case, read_cases
from meanshift_reference.choices.profile import load_profile

pytestmark = pytest.mark.filterwarnings("ignore")


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def tables(width, divisor, least=1, most=12):
    value = st.integers(-20, 20).map(lambda x: x / divisor)
    return st.lists(st.lists(value, min_size=width, max_size=width), min_size=least, max_size=most)


@st.composite
def fits(draw):
    width, divisor = draw(st.integers(1, 3)), draw(st.sampled_from([1, 4, 10, 1000]))
    length = st.integers(1, 40).map(lambda x: x / 2 / divisor)
    optional = {
        "max_iter": st.integers(0, 3),
        "tol": length,
        "bin_seeding": st.just(True),
        "min_bin_freq": st.integers(1, 2),
        "cluster_all": st.just(False),
        "seeds": tables(width, divisor),
        "predict": tables(width, divisor),
    }
    estimated = {"X": tables(width, divisor, least=7)}
    required = draw(
        st.sampled_from([{"X": tables(width, divisor), "bandwidth": length}, estimated])
    )
    return draw(st.fixed_dictionaries(required, optional=optional))


estimates = st.fixed_dictionaries(
    {
        "X": st.integers(1, 3).flatmap(lambda width: tables(width, 10)),
        "quantile": st.integers(0, 20).map(lambda x: x / 20),
    }
)


def decided(message, profile, tier):
    try:
        return expectation(FlatSolver(message), load_profile(profile).flat, tier)
    except Undecided:
        assume(False)


def fitted(library, X, predict=None, skip_fit=False, **options):
    model = library.MeanShift(**options)
    if not skip_fit:
        model.fit(X)
    predicted = {} if predict is None else {"predicted": model.predict(predict)}
    answer = {"centers": model.cluster_centers_, "labels": model.labels_, "n_iter": model.n_iter_}
    if library is meanshift_reference:
        answer["counts"] = model.n_samples_per_center_
    return answer | predicted


def estimated(library, **options):
    return {"bandwidth": library.estimate_bandwidth(**options)}


def assert_meets(expected, ask):
    if expected.refusal == "required":
        with pytest.raises(ValueError, match=r"\w") as refusal:
            ask()
        assert getattr(refusal.value, "code", expected.error) == expected.error
        return
    for name, value in ask().items():
        right = np.array(expected.output[name])
        assert np.shape(value) == right.shape, name
        assert np.all(abs(value - right) <= expected.tolerance["float64"].get(name, 0)), name


@pytest.mark.parametrize("profile", PROFILES)
@seeded(80)
@given(fits())
def test_the_oracle_fits_as_exact_arithmetic_does(profile, options):
    expected = decided(MeanShiftInput(**options), profile, "robust")
    assert_meets(expected, lambda: fitted(meanshift_reference, profile=profile, **options))


@pytest.mark.parametrize("profile", PROFILES)
@seeded(30)
@given(estimates, st.none() | st.integers(1, 12), st.integers(0, 2**64 - 1))
def test_the_oracle_estimates_as_exact_arithmetic_does(profile, options, size, seed):
    options = options | {"n_samples": size, "random_state": seed}
    expected = decided(EstimateInput(stream="splitmix64", **options), profile, "robust")
    assert_meets(expected, lambda: estimated(meanshift_reference, profile=profile, **options))


@seeded(50)
@given(fits())
def test_scikit_learn_fits_as_its_profile_says(options):
    options.pop("tol", None)
    # It has known failures with an estimate of 0, and its bin seeds are float32.
    expected = decided(MeanShiftInput(**options), "sklearn", "core")
    assume("bandwidth" in options or expected.output)
    assume(not options.get("bin_seeding") or "float32" in (expected.tolerance or {}))
    assert_meets(expected, lambda: fitted(sklearn.cluster, **options))


@seeded(30)
@given(estimates)
def test_scikit_learn_estimates_as_its_profile_says(options):
    expected = decided(EstimateInput(**options), "sklearn", "core")
    assert_meets(expected, lambda: estimated(sklearn.cluster, **options))


def test_the_oracle_refuses_with_the_kind_that_each_fixture_names():
    kinds = set()
    for case in read_cases([FIXTURES / "flat"]):
        for profile in case.profiles:
            expected = case.expectation(profile)
            if expected and expected.refusal == "required":
                options = {name: numbers(value) for name, value in case.input.items()}
                options["X"] = np.array(options["X"], options.pop("dtype", float))
                ask = fitted if case.operation == "mean_shift" else estimated
                with pytest.raises(ValueError, match=r"\w") as refusal:
                    ask(meanshift_reference, profile=profile, **options)
                assert refusal.value.code == expected.error, case.id
                kinds.add(expected.error)
    assert len(kinds) == 6


def numbers(value):
    return [numbers(item) for item in value] if isinstance(value, list) else unspell(value)


@pytest.mark.parametrize(
    ("doubt", "X", "h", "options"),
    [
        ("window", column(0.1, 0.4), 0.3, {}),
        ("window", column(0, 1, 9), 1, {}),
        ("cell", column(0, 0.2, 0.3, 0.4), 0.15, {"bin_seeding": True}),
        ("stop", column(0, 2), 1000, {}),
        ("rank", [[0.1, 0], [0.3, 0], [0, 9], [0.4, 9]], 1, {}),
        ("rank", [[5, y] for y in (0, 1, 2, 20, 21, 22)], 3, {}),
        ("suppression", [[0, 0.2, 0], [0, -0.2, 0], [0.7, 0, 0.2], [0.7, 0, -0.2]], 0.7, {}),
        ("label", column(0.1, 0.5), 0.1, {"predict": [[0.3]]}),
        ("noise", column(0.1), 0.3, {"predict": [[0.4]], "cluster_all": False}),
        (
            "equal modes",
            [[0, -1], [0, 0], [0, 1]],
            1.25,
            {"seeds": [[0, 0], [1, 0]], "max_iter": 0, "profiles": SKLEARN},
        ),
    ],
)
def test_a_case_that_rounding_could_turn_is_not_admitted(doubt, X, h, options):
    with pytest.raises(Undecided, match=f": {doubt}: "):
        fit("doubtful", "MS-WINDOW", "", X, h, **options)


@pytest.mark.parametrize(
    ("X", "h", "tier", "precisions"),
    [
        (column(0, 1), 1, "core", ["float64", "float32"]),
        (column(0, 1 + 1e-9), 1, "core", ["float64"]),
        ([[0, 0], [3, 4]], 5, "robust", ["float64", "float32"]),
        (column(1.7e9, 1.7e9 + 10), 1, "robust", ["float64"]),
    ],
)
def test_tier_and_precisions(X, h, tier, precisions):
    case = fit("sample", "MS-WINDOW", "", X, h)
    assert (case.tier, list(case.expect.tolerance)) == (tier, precisions)


def test_the_tolerance_is_the_bound_on_a_mean():
    # 2 (k + 3) u M is 3.33e-15 and 4.44e-14 here.
    case = fit("sample", "MS-MOVE", "", [[1, -40], [3, -39]], 9)
    assert case.expect.tolerance["float64"] == {"centers": [3.4e-15, 4.5e-14]}
    assert (round_up(0.25), round_up(991)) == (0.25, 1000)


def stored(case_id):
    return read_case(FIXTURES / "flat" / f"{case_id}.json").expectation("standard")


KNOWN = {
    "worked/three-groups": {
        "centers": [[10.05, 9.925], [1, 2.05], [5.05, 4.95]],
        "labels": [1, 1, 1, 1, 0, 0, 0, 0, 2, 2],
    },
    "worked/three-groups-estimate": {"bandwidth": 1.1228546930655043},
    "worked/two-crosses": {"centers": [[20, 20], [0, 0]]},
    "worked/two-crosses-predict": {"predicted": [-1]},
    "worked/lattices-estimate": {"bandwidth": 0.19537289898601473},
    "worked/faithful": {"bandwidth": 0.716984525835738, "counts": [175, 97]},
    "reported/bw-far-from-origin": {"bandwidth": 34 / 6},
    "example/ms-types": {"centers": [[252.5]]},
    "example/ms-range": {"counts": [1, 1]},
    "example/ms-seeds": {"centers": [[0.5]], "labels": [0, 0, 0, 0]},
    "example/ms-bins": {"centers": [[7.75 / 3]]},
    "example/ms-bin-freq": {"centers": [[0.125]]},
    "example/ms-window": {"centers": [[0.5]]},
    "example/ms-move": {"centers": [[1]]},
    "example/ms-empty": {"centers": [[5.5]]},
    "example/ms-stop": {"centers": [[1]]},
    "example/ms-tol": {"centers": [[0.0002]]},
    "example/ms-limit": {"centers": [[1]]},
    "example/ms-iterations": {"n_iter": 3},
    "example/ms-intensity": {"centers": [[20], [1]]},
    "example/ms-equal-modes": {"centers": [[0, 0], [10, 0]]},
    "example/ms-rank": {"centers": [[0, 4], [0, 0]]},
    "example/ms-suppress": {"centers": [[4, 0, 0]]},
    "example/ms-label": {"centers": [[4], [0]], "labels": [1, 0, 0]},
    "example/ms-noise": {"labels": [0, 0, -1], "counts": [2]},
    "example/ms-counts": {"counts": [3]},
    "example/ms-predict": {"predicted": [0, -1]},
    "example/ms-save": {"predicted": [-1]},
    "example/bw-sample": {"bandwidth": 3.2},
    "example/bw-k": {"bandwidth": 1.2},
    "example/bw-estimate": {"bandwidth": 3.2},
    # Rows 4, 2 and 1 are 15, 3 and 1, whose second neighbours are 12, 2 and 2 away.
    "example/rng-subset": {"bandwidth": 16 / 3},
}


@pytest.mark.parametrize("case_id", KNOWN)
def test_a_fixture_holds_the_value_known_beforehand(case_id):
    output = stored(case_id).output
    for name, value in KNOWN[case_id].items():
        np.testing.assert_allclose(output[name], value, rtol=1e-14, atol=1e-16)


def test_the_worked_lattices_merge_as_the_bandwidth_grows():
    outputs = [stored(f"worked/lattices-at-{h}").output for h in (0.05, 0.5, 3, 30)]
    assert [len(output["centers"]) for output in outputs] == [15, 3, 3, 1]


REPORTED = {
    "ms-bin-seeds-many-columns": ([[0.375] * 9, [5.375] * 9], [0, 0, 0, 1, 1, 1]),
    "ms-bin-seeds-large-values": ([[3.25], [50000002.25]], [0, 0, 0, 1, 1, 1]),
    "ms-far-from-origin": ([[1700000000.5], [1700000010.5]], [0, 0, 1, 1]),
    "ms-rows-exactly-at-bandwidth": ([[1.5, 2], [40, 2.5]], [0, 0, 1, 1]),
    "ms-equal-strength-modes": ([[0.5], [10.5], [20.5]], [0, 1, 2, 0, 1, 2]),
    "ms-noise-row-predict": ([[0.5], [10.5]], [0, 0, 0, 1, 1, 1, -1]),
    "ms-lone-row": ([[2.125, 5], [9, -4]], [0, 0, 1]),
    "ms-one-iteration": ([[2], [51]], [0, 0, 0, 0, 1, 1]),
    "ms-labels-index-their-modes": (
        [[-9, 9], [9, 9.5], [0.5, -8.5], [-8, -9]],
        [0, 1, 1, 2, 2, 2, 2, 3, 3, 3],
    ),
}


@pytest.mark.parametrize("name", REPORTED)
def test_a_reported_input_has_its_stated_clusters(name):
    centers, partition = REPORTED[name]
    output = stored(f"reported/{name}").output
    assert sorted(output["centers"]) == sorted(centers)
    for labels in (output["labels"], output.get("predicted", output["labels"])):
        assert len(set(zip(labels, partition, strict=True))) == len({*labels}) == len({*partition})
        assert [label < 0 for label in labels] == [part < 0 for part in partition]


@pytest.mark.parametrize(
    "name",
    [
        "ms-auto-bandwidth-six-rows",
        "ms-auto-bandwidth-repeated-rows",
        "ms-zero-iterations",
        "ms-auto-bandwidth-no-neighbours",
    ],
)
def test_a_reported_input_is_refused(name):
    assert stored(f"reported/{name}").refusal == "required"
