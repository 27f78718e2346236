"""Every number that a profile allows works at both ends of its range."""

import math
import sys

import numpy as np
import pytest

import meanshift_reference as oracle
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.expecting import expectation_of
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases, example_of, is_small
from meanshift_conformance.tools.verifying.submission import Submission
from meanshift_reference.choices.profile import PROFILES, STANDARD, parse_profile
from meanshift_reference.choices.record import steps

pytestmark = pytest.mark.filterwarnings("ignore", "error::RuntimeWarning")

ROWS = np.array([[0.5, 0.1], [1.3, 0.2], [1.3, 0.2], [9.5, 3.3], [9.9, 3.1], [10.1, 2.9], [30, 7]])
SMALLEST, LARGEST = math.ulp(0), sys.float_info.max
# Other choices, under which more of the numbers have an effect.
BESIDE = {
    "flat": {"tolerance_unit": "absolute", "extra_move": True, "merge_edge": "open"},
    "kmeans": {"tolerance": "distance", "last_update": "discarded"},
    "kernel": {"centers": "end_point", "merges_ripples": False, "lone_row": "noise"},
}
CLAUSES = {"flat": "MS-STOP", "kmeans": "KM-STOP", "kernel": "KS-STOP"}


def extremes():
    for table in BESIDE:
        for name, step in steps(type(STANDARD.record(table))).items():
            ends = dict.fromkeys([step.least, SMALLEST, step.most, LARGEST, 2**63, 10**300])
            for value in ends if not step.options else ():
                if step.allows(value) and value != step.standard:
                    yield pytest.param(table, name, value, id=f"{table}.{name}={value:.3g}")


def verified(table, profile="standard", **options):
    """The verdict on the oracle's own answer."""
    if table == "kmeans":
        model, options["clusters"] = oracle.KMeans(3, random_state=0, **options), 3
    else:
        options["bandwidth"] = 1.1
        model = (oracle.MeanShift if table == "flat" else oracle.KernelMeanShift)(**options)
    centers = model.set_params(profile=profile).fit(ROWS).cluster_centers_
    given = Submission(ROWS, centers, model.labels_, 0 * centers, options, profile)
    return verdict_of(ALGORITHMS[table].verifier().judge(given))


@pytest.mark.parametrize(("table", "name", "value"), list(extremes()))
def test_the_oracle_is_not_failed_under_an_extreme_choice(tmp_path, table, name, value):
    for number, others in enumerate([{}, BESIDE[table]]):
        path = tmp_path / f"{number}.toml"
        path.write_text(STANDARD.with_values(table, others | {name: value}).as_text())
        runner = Runner.of(PythonBackend(load("reference", str(path))), str(path))
        assert not runner.run(example_of(CLAUSES[table])).result.is_failure
        assert verified(table, str(path)) in ("pass", "inconclusive")


@pytest.mark.parametrize("table", BESIDE)
@pytest.mark.parametrize("options", [{"tol": SMALLEST}, {"tol": LARGEST}, {"max_iter": 2**70}])
def test_the_oracle_is_not_failed_under_an_extreme_option(table, options):
    assert verified(table, **options) in ("pass", "inconclusive")


@pytest.mark.parametrize("cutoff", [1e155, LARGEST])
def test_a_huge_cutoff_passes(cutoff):
    assert verified("kernel", cutoff=cutoff) == "pass"


@pytest.mark.parametrize("digits", [400, 5000])
def test_a_number_that_no_float_holds_is_refused(digits):
    with pytest.raises(oracle.InvalidParameterError, match=r"p\.toml"):
        parse_profile("p.toml", f"format = 1\nkernel.gaussian_cutoff = 1{'0' * digits}")


def test_bad_input_has_an_exact_answer_under_every_profile():
    """A baseline asks a library the cases of other profiles too."""
    bad = [c for c in bundled_cases() if c.expect and c.expect.refusal and is_small(c)]
    for profile in PROFILES.values():
        found = [expectation_of(case, profile) for case in bad]
        assert any(one and one.refusal for one in found)
