"""Containers and state: sound libraries are not accused, and each shared mistake is caught."""

import numpy as np
import pytest
from conformance.authoring.cases import calling

import meanshift_reference
from meanshift_conformance.algorithms import calling_mistakes
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.containers import Unchanged, contained
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.messages import CONTAINERS
from meanshift_conformance.interface.catalogue import Catalogue
from meanshift_conformance.running.runner import Runner

ESTIMATORS = {"flat": "MeanShift", "kernel": "KernelMeanShift", "kmeans": "KMeans"}


def results(algorithm, estimator, topic=""):
    library = Library({"__name__": "mylib", ESTIMATORS[algorithm]: estimator})
    runner = Runner.of(PythonBackend(library))
    cases = (case for case in calling.cases(algorithm) if topic in case.clauses[0])
    return (runner.run(case).result for case in cases if not runner.lacks(case))


@pytest.mark.parametrize("container", CONTAINERS)
def test_each_container_holds_the_table_and_shows_a_change(container):
    held = contained(np.array([[1.0, 2, 3], [4, 5, 6]]), container)
    assert np.asarray(held).tolist() == [[1, 2, 3], [4, 5, 6]]
    if isinstance(held, np.ndarray):
        assert not (held.flags.c_contiguous and held.flags.writeable and held.dtype.isnative)
    unchanged = Unchanged(held)
    assert unchanged
    if container != "read_only":
        getattr(held, "iloc", held)[0] = [7, 8, 9]
        assert not unchanged


@pytest.mark.parametrize("algorithm", ESTIMATORS)
def test_each_mistake_is_caught_under_its_own_clause(algorithm):
    oracle, catalogue = getattr(meanshift_reference, ESTIMATORS[algorithm]), Catalogue(algorithm)
    calling_mistakes.add_to(catalogue, oracle, calling.FAMILIES[algorithm].prefix)
    assert {result.verdict for result in results(algorithm, oracle)} == {"pass"}
    for mistake in catalogue.values():
        failures = (r for r in results(algorithm, mistake.mixin, mistake.clause) if r.is_failure)
        assert next(failures).broken[0].clause == mistake.clause


def test_other_last_bits_and_another_numbering_are_the_same_answer():
    class Sound(meanshift_reference.MeanShift):
        def fit(self, X):
            super().fit(X)
            if not X.flags.c_contiguous:  # a list has no flags, and is so refused
                self.cluster_centers_ = self.cluster_centers_[::-1] * (1 + 1e-7)
                self.labels_ = self.predict(X)
            return self

    verdicts = {result.case: result.verdict for result in results("flat", Sound, "CONTAINERS")}
    assert set(verdicts.values()) == {"pass", "unsupported"}
    assert (verdicts["containers/strided"], verdicts["containers/lists"]) == ("pass", "unsupported")


@pytest.mark.parametrize(
    ("error", "is_failure"), [(KeyError, True), (IndexError, True), (TypeError, False)]
)
def test_a_crash_on_a_container_fails_and_a_refusal_does_not(error, is_failure):
    class Picky(meanshift_reference.MeanShift):
        def fit(self, X):
            if not np.asarray(X).flags.c_contiguous:
                raise error(0)
            return super().fit(X)

    assert any(r.is_failure for r in results("flat", Picky, "CONTAINERS")) == is_failure
