"""What real mean shift libraries do, each on a small mock, and what a report must then say."""

from dataclasses import replace

import numpy as np
import pytest
from conformance.tests.harness.test_causes import mean_shift, runner_of, trials_of

import meanshift_reference as oracle
from meanshift_conformance.diagnosis import choices


@pytest.mark.parametrize("case", ["predict/nearer-by-1e-9", "predict/nearer-by-1e-12"])
def test_a_float32_library_may_keep_the_digits_of_a_row_to_predict(case):
    runner = replace(runner_of(MeanShift=oracle.MeanShift), precision="float32")
    (trial,) = trials_of(runner, case)
    assert trial.result.verdict == "pass"


def test_the_probes_add_the_columns_that_a_library_needs():
    class KernelMeanShift(mean_shift(lambda r: np.exp(-2 * r * r), moves=60)):
        def fit(self, X):
            if np.shape(X)[1] < 2:
                raise ValueError("it takes 2 columns or more")
            return super().fit(X)

    assert choices.read("kernel", runner_of(KernelMeanShift=KernelMeanShift))["sigmas"] == 2
