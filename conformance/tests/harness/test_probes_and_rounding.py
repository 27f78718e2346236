"""A profile that is written on one machine holds on the next: no reading turns on a last bit."""

import numpy as np
import pytest
from conformance.tests.flat import mixes as flat
from conformance.tests.kernel import mixes as kernel
from conformance.tests.kernel.test_kernel_meanshiftr import StandIn
from conformance.tests.kmeans import mixes as kmeans

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.running.runner import Runner


class OtherProcessor:
    """Moves the last bits of each number that was rounded. Long climbs gather more error."""

    def __init__(self, backend, seed):
        self.backend, self.draw = backend, np.random.default_rng(seed)

    def __getattr__(self, name):
        return getattr(self.backend, name)

    def ask(self, operation, **given):
        output = self.backend.ask(operation, **given)
        for name in {"centers", "inertia", "bandwidth"} & set(output or ()):
            values = np.array(output[name], float)
            is_rounded = (np.frexp(values)[0] * 2**40 % 1 != 0) & ~np.isin(values, given["X"])
            last_bits = self.draw.integers(-3, 4, values.shape) * np.spacing(values)
            output = output | {name: (values + last_bits * is_rounded).tolist()}
        return output


def library(algorithm, seed):
    if algorithm == "flat":
        return Interview(flat.runner(flat.mix(seed), backend=flat.backend_of(seed)))
    if algorithm == "kmeans":
        return Interview(kmeans.Mix.drawn(seed).runner())
    return kernel.drawn(seed)


@pytest.mark.parametrize("seed", [6])
@pytest.mark.parametrize("algorithm", ["flat", "kmeans", "kernel"])
def test_other_last_bits_give_the_same_choices(algorithm, seed):
    probe = ALGORITHMS[algorithm].probe
    assert probe(OtherProcessor(library(algorithm, seed), seed)) == probe(library(algorithm, seed))


def test_a_limit_is_read_through_the_rounding_of_a_long_climb():
    class Drifting(StandIn):
        def fit(self, X):
            is_long_climb = len(X) > 20 and len(X[0]) == 1
            self.cluster_centers_ = super().fit(X).cluster_centers_ * (1 + 1e-12 * is_long_climb)
            return self

    backend = PythonBackend(Library({"__name__": "drifting", "KernelMeanShift": Drifting}, None))
    assert ALGORITHMS["kernel"].probe(Interview(Runner.of(backend)))["max_iter"] == 5000
