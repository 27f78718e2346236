"""scikit-learn's own checks of an estimator, and its tools that rest on them."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from meanshift_reference import InvalidInputError, KernelMeanShift, KMeans, MeanShift

DELIBERATE = {
    "check_do_not_raise_errors_in_init_or_set_params": "a bad parameter is refused at construction",
    "check_estimators_unfitted": "NotFittedError is our own, as the oracle needs only NumPy",
}
WITH_WEIGHTS = {
    "check_sample_weight_equivalence_on_dense_data": (
        "it shuffles the rows, and a seeded draw goes by their order; scikit-learn fails it too"
    ),
}
X = np.array([[0.0], [10], [1], [11], [0.5], [10.5]] * 2)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator", [MeanShift(), KernelMeanShift(), KMeans(2, n_init=2)], ids=str
)
def test_only_the_checks_that_contradict_a_rule_fail(estimator):
    results = check_estimator(estimator, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    expected = DELIBERATE | (WITH_WEIGHTS if isinstance(estimator, KMeans) else {})
    assert failed.keys() == expected.keys(), failed
    assert len(results) > 40


@pytest.mark.parametrize(
    "estimator", [MeanShift(1), KernelMeanShift(bandwidth=1), KMeans(2)], ids=str
)
def test_sparse_input_is_refused_with_the_way_out(estimator):
    with pytest.raises(InvalidInputError, match=r"X\.toarray\(\)"):
        estimator.fit(sparse.csr_array(X))


def test_kmeans_is_searched_over_and_stands_in_the_middle_of_a_pipeline():
    search = GridSearchCV(KMeans(random_state=0), {"n_clusters": [1, 2]}, cv=2).fit(X)
    assert search.best_params_ == {"n_clusters": 2}
    pipeline = make_pipeline(KMeans(2, n_init="auto", random_state=0), LogisticRegression())
    assert pipeline.fit(X, X[:, 0] > 5).predict([[2], [9]]).tolist() == [False, True]
