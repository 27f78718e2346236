"""A column that is constant up to rounding, in the oracle and in the judge."""

import pytest

from meanshift_conformance.algorithms.kernel.exact.numbers import is_constant, widened
from meanshift_reference import select_bandwidth


@pytest.mark.parametrize(("step", "constant"), [(0, True), (2.0**-48, True), (2.0**-47, False)])
def test_both_implementations_draw_the_line_where_the_rule_does(step, constant):
    column = [1 - step, 1.0, 1.0]
    assert is_constant(widened(column)) == constant
    bandwidths = select_bandwidth(list(zip([0, 1, 5], column, strict=True)))
    assert (bandwidths[1] == 1) == constant
