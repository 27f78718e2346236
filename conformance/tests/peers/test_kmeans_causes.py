"""Each known k-means failure of a bundled backend has the cause that its entry gives.

The real library is wrapped in one repair for each cause. With all of them a listed case passes,
and that of its own entry makes the difference: alone, or when it is the only one left out.
"""

import itertools
from typing import ClassVar

import cv2
import numpy as np
import pytest
import sklearn.cluster
from scipy.cluster import vq

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.bundled import opencv_kmeans
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.running.known_failures import KnownFailures
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases

pytestmark = [pytest.mark.peer, pytest.mark.filterwarnings("ignore")]

CASES = {case.id: case for case in bundled_cases()}


def squares(X, centers):
    return np.square(X[:, None] - centers).sum(axis=2)


def without_sums(X, centers):
    """The centres, with a copy of another in place of one that is that other's centred sum."""
    offsets = centers - X.mean(axis=0)
    for one, other in itertools.combinations(range(len(centers)), 2):
        if any(np.allclose(offsets[one], n * offsets[other], atol=0) for n in range(2, len(X))):
            return centers[[other if at == one else at for at in range(len(centers))]]
    return None


class Repaired:
    """`causes` says how the entry for each repair begins."""

    repairs = frozenset()
    profile, precision = "standard", "float64"

    def __init__(self, n_clusters=8, max_iter=None, init=None, random_state=None, **more):
        self.k, self.limit, self.init, self.seed = n_clusters, max_iter, init, random_state
        self.more, self.unit = more, 0

    def fit(self, X):
        X = X.astype(float) if self.converts(X) else X
        if "range" in self.repairs and X.dtype == float:  # dividing by a power of two is exact
            self.unit = int(np.frexp(np.abs(X).max())[1])
            X = np.ldexp(X, -self.unit)
            self.init = None if self.init is None else np.ldexp(self.init, -self.unit)
        self.centers, self.labels_ = self.run(X)
        if "labels" in self.repairs:
            self.labels_ = squares(X, self.centers).argmin(axis=1)
        self.cluster_centers_ = np.ldexp(self.centers, self.unit)
        return self

    def converts(self, X):
        return ("float32" if X.dtype == np.float32 else "integers") in self.repairs


class Scipy(Repaired):
    causes: ClassVar = {
        "rows": "It accepts fewer rows",
        "new_rows": "It predicts no rows",
        "integers": "It takes no integer",
        "float32": "It computes float32",
        "range": "Squares overflow",
        "empty": "An empty cluster keeps",
        "labels": "The labels are for",
        "limit": "Its default limit",
        "tolerance": "It has no tolerance",
    }

    def run(self, X):
        if "rows" in self.repairs and len(X) < self.k:
            raise ValueError("too few rows")
        if np.isinf(np.square(X)).any():
            raise OverflowError("the library would crash this process")
        rng = np.random.default_rng(self.seed)
        centers = vq._kpp(X, self.k, rng, np) if self.init is None else self.init
        for _ in range(self.limit or (300 if "limit" in self.repairs else 10)):
            before, (centers, labels) = centers, vq.kmeans2(X, centers, 1, minit="matrix")
            if "empty" in self.repairs:
                empty = np.setdiff1d(range(self.k), labels)
                far = np.argsort(-np.square(X - before[labels]).sum(axis=1), kind="stable")
                centers[empty] = X[far[: len(empty)]]
            settled = np.square(centers - before).sum() <= 1e-4 * X.var(axis=0).mean()
            if settled and "tolerance" in self.repairs:
                break
        return centers, labels

    def predict(self, X):
        if "new_rows" in self.repairs and not len(X):
            raise ValueError("no rows")
        return vq.vq(np.ldexp(X.astype(float), -self.unit), self.centers)[0]


class Sklearn(Repaired):
    profile = "sklearn"
    causes: ClassVar = {
        "float32": "k-means computes float32",
        "range": "In k-means, squares overflow",
        "predict": "k-means predicts",
        "fit": "A k-means fit loses",
        "sum": "A k-means cluster that is left empty",
        "labels": "k-means labels can be stale",
    }

    def run(self, X):
        init, limit = self.init, self.limit or 300
        if "sum" in self.repairs and init is not None:
            first = self.model(X, init, 1)
            if (mended := without_sums(X, first.cluster_centers_)) is not None:
                if limit == 1:
                    return mended, squares(X, mended).argmin(axis=1)
                init, limit = mended, limit - 1
        model = self.model(X, init, limit)
        return model.cluster_centers_, model.labels_

    def model(self, X, init, limit):
        method = "elkan" if "fit" in self.repairs else "lloyd"  # elkan takes direct differences
        start = "k-means++" if init is None else init
        options = {"max_iter": limit, "random_state": self.seed, "algorithm": method, **self.more}
        return sklearn.cluster.KMeans(self.k, init=start, **options).fit(X)

    def predict(self, X):
        origin = self.centers[0] * ("predict" in self.repairs)
        model = self.model(self.centers - origin, self.centers - origin, 1)
        model.cluster_centers_ = self.centers - origin
        return model.predict(np.ldexp(X, -self.unit) - origin)


class Opencv(Repaired):
    precision = "float32"
    causes: ClassVar = {
        "data": "k-means does not check",
        "parameters": "k-means clamps",
        "one_row": "k-means reads one row",
        "labels": "k-means labels are for",
        "limit": "k-means counts the seeding",
    }

    def run(self, X):
        limit, runs = 300 if self.limit is None else self.limit, self.more.get("n_init", 1)
        if "data" in self.repairs and not (X.size and np.isfinite(X).all()):
            raise ValueError("bad data")
        if "parameters" in self.repairs and (min(limit, runs) < 1 or (self.seed or 0) < 0):
            raise ValueError("a bad parameter")
        model = opencv_kmeans.KMeans(self.k, limit + ("limit" in self.repairs), runs, self.seed)
        model.fit(X[:, None] if "one_row" in self.repairs and len(X) == 1 else X)
        return model.cluster_centers_, model.labels_


WRAPPERS = {"scipy": Scipy, "sklearn": Sklearn, "opencv": Opencv}


def passes(name, id, repairs):
    wrapper = type("KMeans", (WRAPPERS[name],), {"repairs": repairs})
    backend = PythonBackend(Library({"__name__": name, "KMeans": wrapper}))
    return (
        Runner(backend, wrapper.profile, wrapper.precision).run(CASES[id]).result.verdict == "pass"
    )


def entries(name):
    failures = KnownFailures.read(Target(name).bundled_known_failures).failure
    return [entry for entry in failures if any(id.startswith("kmeans/") for id in entry.cases)]


def listed(name, beginning):
    [entry] = [entry for entry in entries(name) if entry.reason.startswith(beginning)]
    return entry.cases


def needs(name, id, repair):
    every = set(WRAPPERS[name].causes)
    pairs = (every, every - {repair}), ({repair}, set())
    matters = any(passes(name, id, more) and not passes(name, id, less) for more, less in pairs)
    return matters and passes(name, id, every)


@pytest.mark.parametrize(
    ("name", "repair"), [(name, repair) for name in WRAPPERS for repair in WRAPPERS[name].causes]
)
def test_each_listed_case_needs_its_repair(name, repair):
    cases = listed(name, WRAPPERS[name].causes[repair])
    assert [id for id in cases if not needs(name, id, repair)] == []


@pytest.mark.parametrize(("name", "others"), [("scipy", 0), ("sklearn", 1), ("opencv", 3)])
def test_every_entry_is_confirmed_here(name, others):
    assert len(entries(name)) == len(WRAPPERS[name].causes) + others


def test_opencv_fills_an_empty_cluster_from_the_largest():
    for id in listed("opencv", "An empty k-means cluster"):
        given = CASES[id].input
        assert len(np.unique(given["X"], axis=0)) < given["n_clusters"]
    model = opencv_kmeans.KMeans(3, random_state=0).fit(np.array([[2], [8], [8], [8]]))
    assert sorted(model.cluster_centers_.ravel()) == [2, 8, 8]  # KM-EMPTY takes row 0


class Warmed(opencv_kmeans.KMeans):
    """The first numbers after the seed are thrown away."""

    def fit(self, X):
        cv2.setRNGSeed(self.random_state)
        cv2.randu(np.zeros(8), 0, 1)
        self.random_state = None
        return super().fit(X)


def warmed_verdict(id, profile):
    backend = PythonBackend(Library({"__name__": "opencv", "KMeans": Warmed}))
    return Runner(backend, profile, "float32").run(CASES[id]).result.verdict


def test_opencv_starts_at_an_even_row_only_straight_after_the_seed():
    X = np.arange(4)[:, None]
    fits = (opencv_kmeans.KMeans(4, random_state=seed).fit(X) for seed in range(50))
    assert {model.cluster_centers_[0, 0] for model in fits} == {0, 2}
    for id in listed("opencv", "The first k-means++ row"):
        assert warmed_verdict(id, "standard") == "pass"


def test_opencv_seeds_by_the_best_of_three_draws():
    for id in listed("opencv", "k-means++ keeps"):
        assert 3 <= CASES[id].input["n_clusters"] <= 7  # so `sklearn` makes three draws as well
        assert (warmed_verdict(id, "standard"), warmed_verdict(id, "sklearn")) == ("fail", "pass")


def test_sklearn_repeats_itself_on_one_thread(command, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    run = command("check", "sklearn", "--case", "kmeans/determinism/re*")
    assert run.report["summary"]["pass"] >= 20
    assert set(run.verdicts.values()) <= {"pass", "unsupported"}
