"""`fuzz reference` fails when the oracle is broken.

The oracle itself is patched, in this process, so a judge that leant on it would be broken alike
and see nothing.
"""

import pkgutil

import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.checks import fuzzing
from meanshift_conformance.registry.algorithms import ALGORITHMS
from meanshift_conformance.running.runner import Runner

pytestmark = pytest.mark.slow
GAUSSIAN = "kernel.kernels:Gaussian"
# For each operation, a rule of the oracle, and what is done to its result.
BREAKS = {
    "mean_shift": ("fast.flat:FastRules.move", lambda moved: (moved[0] * 1.01, moved[1])),
    "estimate_bandwidth": ("flat.bandwidth:EstimateRules.kth_distances", lambda d: d * 1.01),
    "kmeans": ("kmeans.rules:Rules.update", lambda centers: centers * 1.01),
    "kernel_mean_shift": (f"{GAUSSIAN}.weight", lambda weights: weights**2),
    "kernel_density": (f"{GAUSSIAN}.log_constant", lambda logarithm: logarithm + 0.01),
    "select_bandwidth": ("kernel.bandwidth:BandwidthRules.convert", lambda h: h * 1.01),
    "back_project": ("vision.projection:ProjectionRules.look_up", lambda plane: plane / 2),
    "track_window": ("vision.windows:WindowRules.has_settled", lambda _: True),
    "camshift": ("vision.windows:MARGIN", lambda _: 1),
    "track_target": ("vision.target:TargetRules.kernel", lambda weights: weights**2),
    "filter_image": ("vision.filtering:FilterRules.mean", lambda states: states * 0.9),
    "segment_image": ("vision.segmenting:SegmentRules.share_a_mode", lambda joined: ~joined),
}


def test_every_algorithm_is_broken_in_its_main_operation():
    assert {one.operations()[0].name for one in ALGORITHMS.values()} <= set(BREAKS)


@pytest.mark.parametrize("operation", BREAKS)
def test_fuzz_sees_a_broken_oracle(operation, monkeypatch):
    place, spoil = BREAKS[operation]
    module, _, path = place.partition(":")
    holder, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"meanshift_reference.{module}:{holder}")
    rule = getattr(owner, name)
    broken = (lambda *given, **more: spoil(rule(*given, **more))) if callable(rule) else spoil(rule)
    monkeypatch.setattr(owner, name, broken)
    monkeypatch.setattr(fuzzing, "SHRINK_REQUESTS", 0)
    fuzzer = fuzzing.Fuzzer(Runner.of(PythonBackend(load("reference", None))), seed=1, examples=200)
    fuzzer.round(operation, 200, "1", until=1)
    assert [trial.result.verdict for trial in fuzzer.witnesses()] == ["fail"]
