"""Each `rules.py` alone, with no choice and no fast path, passes the small standard fixtures."""

from collections import Counter
from dataclasses import fields, is_dataclass

import pytest

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.catching import cases_of
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import size
from meanshift_reference import flat, kernel, kmeans

SMALL = 100
# For each algorithm, its estimator and the bare classes that take the place of the usual ones.
BARE = {
    "flat": (
        "MeanShift",
        {"rules_type": flat.rules.Rules, "estimate_type": flat.bandwidth.EstimateRules},
    ),
    "kmeans": ("KMeans", {"rules_type": kmeans.rules.Rules, "data_type": kmeans.data.Data}),
    "kernel": (
        "KernelMeanShift",
        {"rules_type": kernel.rules.Rules, "bandwidth_rules": kernel.bandwidth.BandwidthRules},
    ),
}


def without_choices(rules):
    """Makes these rules from the arguments that they know."""
    if not is_dataclass(rules):
        return rules
    known = [field.name for field in fields(rules)]

    def make(*given, **named):
        return rules(*given[: len(known)], **{n: named[n] for n in known if n in named})

    return staticmethod(make)


@pytest.mark.parametrize("algorithm", BARE)
def test_the_bare_rules_pass_the_small_standard_fixtures(algorithm):
    estimator, classes = BARE[algorithm]
    members = ALGORITHMS[algorithm].overridden([])
    for name, bare in classes.items():
        setattr(members[estimator], name, without_choices(bare))
    members |= {"SPEC_NAME": "the bare rules", "SPEC_STREAM": "splitmix64"}
    runner = Runner.of(PythonBackend(Library(members, "standard")))
    cases = [case for case in cases_of(algorithm, "standard") if size(case) < SMALL]
    results = [runner.run(case).result for case in cases if not case.is_essential]
    assert [result.case for result in results if result.is_failure] == []
    assert Counter(result.verdict for result in results)["pass"] > max(100, 0.95 * len(results))
