"""meanShiftR's recorded output passes under the choices that the probes find for its behaviour."""

import json
import math
from importlib.resources import files

import numpy as np
import pytest
from conformance.tests.kernel.mixes import CASES

from meanshift_conformance.algorithms.kernel import ALGORITHM
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.choices import Interview
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.judging.answers import judge
from meanshift_conformance.running.runner import Runner
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile

TEXT = (files("meanshift_fixtures") / "data/meanshiftr-recorded.json").read_text("utf-8")
RUNS = json.loads(TEXT)["cases"]


class StandIn:
    """As the recorded runs were set up. Both its tests are relative to the way from the origin."""

    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def fit(self, X):
        ends, going = np.array(X, float), np.arange(len(X))
        for _ in range(5000):
            offsets = X - ends[going, None]
            weights = np.exp(-((offsets / self.bandwidth) ** 2).sum(axis=2, keepdims=True) / 2)
            starts = ends[going]
            ends[going] += (weights * offsets).sum(axis=1) / weights.sum(axis=1)
            if not len(going := going[~(relative(ends[going], starts) < 1e-13)]):
                break
        kept, self.labels_ = [0], [0]
        for row in range(1, len(X)):
            apart = np.nan_to_num(relative(ends[row], ends[kept]), nan=np.inf)
            self.labels_.append(int(apart.argmin()) if apart.min() < 1e-4 else len(kept))
            kept += [row] * (self.labels_[-1] == len(kept))
        self.cluster_centers_ = ends[kept]
        return self


def relative(places, others):
    return np.linalg.norm(places - others, axis=1) / np.linalg.norm(others, axis=1)


def recorded(run):
    labels = [label - 1 for label in run["assignment"]]
    return [run["end_points"][labels.index(label)] for label in range(max(labels) + 1)], labels


# By its source. It also keeps the first of two close tops, but within no radius in bandwidths.
OWN = {
    "takes_bandwidth_per_column": True,
    "sigmas": 1.0,
    "gaussian_cutoff": math.inf,
    "seeds": "rows",
    "accuracy": 1e-12,  # 1e-13 of the way from the origin, which is up to 13 bandwidths here
    "max_iter": 5000,
    "centers": "end_point",
    "leaves_saddles": False,
    "joins_plateaus": False,
    "numbering": "found",
}


def test_the_probes_find_its_choices_and_make_up_no_merge_radius():
    backend = PythonBackend(Library({"__name__": "stand-in", "KernelMeanShift": StandIn}, None))
    assert ALGORITHM.probe(Interview(Runner.of(backend))) == OWN


@pytest.mark.parametrize(("number", "run"), list(enumerate(RUNS, 1)), ids=range(1, 7))
def test_the_stand_in_gives_the_recorded_output_which_passes(number, run):
    centers, labels = recorded(run)
    model = StandIn(run["bandwidth"]).fit(np.array(run["X"]))
    assert model.labels_ == labels
    np.testing.assert_allclose(model.cluster_centers_, centers, rtol=0, atol=1e-12)
    case = CASES[f"kernel/recorded/meanshiftr-{number}"]
    for merging in "strongest", "first":
        own = Profile("own", kernel=KernelChoices(**OWN, merging=merging))
        for shift, verdict in (0, "pass"), (1e-9, "fail"):
            output = {"centers": np.add(centers, shift).tolist(), "labels": labels}
            assert verdict_of(judge(case, [Answer(output=output)], own, "float64")) == verdict
