"""Each known mean shift failure of scikit-learn has the cause that its entry gives.

The real library runs with one repair for each cause. With all of them a listed case passes, and
that of its own entry makes the difference: alone, or when it is the only one left out.
"""

import numpy as np
import pytest
from sklearn.cluster import _mean_shift as library
from sklearn.neighbors import NearestNeighbors

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.known_failures.entries import KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases

pytestmark = [pytest.mark.peer, pytest.mark.filterwarnings("ignore")]

LIST = Target("sklearn").bundled_known_failures
CASES = {case.id: case for case in bundled_cases()}
CAUSES = {
    "ties": "A row as near to two centres",
    "bins": "Its bin seeds are rounded",
    "digits": "Distances lose their digits",
    "range": "Squares overflow",
}


def nearest(X, centers):
    return np.square(X[:, None] - centers).sum(axis=2).argmin(axis=1)


def repaired(repairs, patch):
    def unit_of(X):
        """Dividing by a power of two is exact."""
        return int(np.frexp(np.abs(X).max())[1]) if "range" in repairs and X.dtype == float else 0

    def scaled(X, unit):
        X = X.astype(float) if X.dtype != np.float32 else X
        return np.ldexp(X, -unit)

    def estimate_bandwidth(X, quantile=0.3):
        unit = unit_of(X)
        return np.ldexp(library.estimate_bandwidth(scaled(X, unit), quantile=quantile), unit)

    class MeanShift:
        def __init__(self, bandwidth=None, seeds=None, **more):
            self.bandwidth, self.seeds, self.more = bandwidth, seeds, more

        def fit(self, X):
            self.unit = unit_of(X)
            X = scaled(X, self.unit)
            h = self.bandwidth and float(np.ldexp(self.bandwidth, -self.unit))
            seeds = None if self.seeds is None else np.ldexp(self.seeds, -self.unit)
            self.model = library.MeanShift(bandwidth=h, seeds=seeds, **self.more).fit(X)
            self.cluster_centers_ = np.ldexp(self.model.cluster_centers_, self.unit)
            self.labels_, self.n_iter_ = self.model.labels_, self.model.n_iter_
            if "ties" in repairs and self.model.cluster_all:
                self.labels_ = nearest(X, self.model.cluster_centers_)

        def predict(self, X):
            return self.model.predict(scaled(X, self.unit))

    if "bins" in repairs:
        patch.setattr(library, "get_bin_seeds", wide_bin_seeds)
    if "digits" in repairs:
        patch.setattr(library, "NearestNeighbors", in_a_tree)
        patch.setattr(library, "pairwise_distances_argmin", nearest)
    return {
        "__name__": "repaired",
        "MeanShift": MeanShift,
        "estimate_bandwidth": estimate_bandwidth,
    }


def wide_bin_seeds(X, h, min_bin_freq):
    cells, counts = np.unique(np.round(X / h), axis=0, return_counts=True)
    seeds = cells[counts >= min_bin_freq] * h
    return X if len(seeds) == len(X) else seeds


def in_a_tree(**options):
    return NearestNeighbors(algorithm="kd_tree", **options)


def passes(id, repairs):
    with pytest.MonkeyPatch.context() as patch:
        backend = PythonBackend(Library(repaired(repairs, patch)))
        return Runner.of(backend, "sklearn").run(CASES[id]).result.verdict == "pass"


def needs(id, repair):
    pairs = ({repair}, set()), ({*CAUSES}, {*CAUSES} - {repair})
    matters = any(passes(id, more) and not passes(id, less) for more, less in pairs)
    return matters and passes(id, {*CAUSES})


def entries():
    listed = KnownFailures.read(LIST).failure
    return [entry for entry in listed if not next(iter(entry.cases)).startswith("kmeans/")]


def test_every_entry_is_confirmed_here():
    assert len(entries()) == len(CAUSES)


@pytest.mark.parametrize("cause", CAUSES)
def test_the_listed_cases_need_that_repair(cause):
    [entry] = [entry for entry in entries() if entry.reason.startswith(CAUSES[cause])]
    assert [id for id in entry.cases if not needs(id, cause)] == []
