"""A library that lacks most options is still judged on each pair of those that it has."""

from itertools import combinations

import pytest

from meanshift_conformance.judging.operations import operations
from meanshift_conformance.running.suite import bundled_cases

# Every library has the first two. The others change how it is called, and not what it computes.
UNPAIRED = {"bandwidth", "n_clusters", "skip_fit", "container", "calls_before", "calls_after"}
UNPAIRED |= {"overwrite_data"}
CLUSTERING = [name for name, operation in operations().items() if "predict" in operation.options]


@pytest.mark.parametrize("operation", CLUSTERING)
def test_each_pair_of_options_has_a_case_that_needs_no_other(operation):
    options = set(operations()[operation].options) - UNPAIRED
    answered = (case for case in bundled_cases() if case.operation == operation and case.expect)
    needed = {frozenset(options & case.input.keys()) for case in answered}
    # The portable stream fixes nothing without a seed and a number of restarts.
    pairs = {
        frozenset(pair + ("random_state", "n_init") * ("stream" in pair and "init" not in pair))
        for pair in combinations(options, 2)
    }
    assert pairs
    assert pairs - needed == set()
