"""The literal implementation behind the fixtures admits only what rounding cannot turn."""

import pytest
from conformance.authoring.cases.vision.pictures import grey
from conformance.authoring.cases.vision.shorthand import follow, smooth, track

from meanshift_conformance.exact_shared.admitting import Undecided

RIM = [grey([0, 255, 255, 255, 0, 0]), grey([0, 0, 255, 255, 255, 0])], [1, 0, 3, 1]


@pytest.mark.parametrize(
    ("write", "values", "options"),
    [
        (follow, RIM, {}),  # the first step ends with two pixels on the ellipse
        (smooth, (grey([0, 1, 5, 6]), 9, 4), {}),  # 6 is on the rim about the mean of 0, 1 and 5
        (track, ([[0, 0, 0, 1, 2**-60, 0, 0]], [0, 0, 5, 1]), {"dtype": "float32"}),  # near a half
    ],
)
def test_what_rounding_decides_is_not_admitted(write, values, options):
    with pytest.raises(Undecided):
        write("undecided", "TR-PARAMS", "On a boundary.", *values, **options)
