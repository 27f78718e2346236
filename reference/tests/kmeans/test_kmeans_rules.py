"""The oracle on the examples of docs/spec/kmeans.md, and as an estimator."""

import threading

import numpy as np
import pytest
from sklearn import cluster
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import meanshift_reference as oracle
from meanshift_reference import KMeans, clear_global_seed, set_global_seed

pytestmark = pytest.mark.filterwarnings("ignore::meanshift_reference.ConvergenceWarning")

FIVE = [0, 2, 3, 10, 13]
EIGHT = [[0, 0], [1, 4], [3, 1], [6, 7], [7, 2], [10, 9], [12, 3], [15, 8]]
CLOUD = np.random.default_rng(0).normal(size=(200, 3))


def column(values):
    return np.array(values, float)[:, None]


def results(model):
    return model.cluster_centers_.tobytes(), model.labels_.tobytes(), model.inertia_, model.n_iter_


@pytest.mark.parametrize(
    ("rows", "init", "options", "centers", "inertia", "n_iter"),
    [
        (FIVE, [0, 3], {}, [5 / 3, 11.5], 55 / 6, 3),
        (FIVE, [0, 3], {"max_iter": 1}, [0, 7], 58, 1),
        (FIVE, [0, 3], {"tol": 1}, [0, 7], 58, 1),
        (FIVE, [0, 3], {"tol": 1, "max_iter": 1, "profile": "rustyml"}, [0, 3], 150, 1),
        ([0, 2], [0], {"tol": 1}, [1], 2, 1),
        ([0, 1, 2], [0, 2], {}, [0.5, 2], 0.5, 2),
        ([0, 1, 10, 11], [12, 3], {}, [10.5, 0.5], 1, 2),
        ([0, 1, 2, 9], [0, 50, 60], {"max_iter": 1}, [3, 9, 2], 5, 1),
        ([0, 1, 2, 9], [0, 50, 60], {"max_iter": 1, "profile": "rustyml"}, [3, 9, 9], 14, 1),
        ([0, 1, 2, 9], [0, 50, 60], {"max_iter": 1, "profile": "sklearn"}, [0.5, 9, 2], 0.5, 1),
        ([0, 1, 2, 20], [30, 1, 100], {"max_iter": 1, "profile": "sklearn"}, [1, 1, 20], 2, 1),
        ([10, 16, 30, 30], [48, 11, 69], {"profile": "sklearn", "tol": 0}, [30, 16, 10], 0, 2),
        ([0.1] * 3, [0.1, 0.1], {}, [0.1, 0.1], 0, 1),
        (np.add(4e9, [0, 1, 2, 6, 7, 8]), [4e9, 4e9 + 8], {}, [4e9 + 1, 4e9 + 7], 4, 2),
    ],
)
def test_from_given_centres(rows, init, options, centers, inertia, n_iter):
    model = KMeans(len(init), init=column(init), **options).fit(column(rows))
    assert model.cluster_centers_.ravel().tolist() == centers
    assert (model.inertia_, model.n_iter_) == (pytest.approx(inertia, rel=1e-14), n_iter)
    assert model.predict(column(rows)).tolist() == model.labels_.tolist()


@pytest.mark.parametrize(
    ("profile", "starts"),
    [
        ("standard", [[3, 7, 1], [1, 15, 7], [15, 0, 7]]),
        ("sklearn", [[3, 7, 15], [1, 15, 7], [15, 3, 7]]),
    ],
)
def test_the_seeding_vectors(profile, starts):
    passes = []
    model = KMeans(3, max_iter=1, n_init=3, random_state=42, profile=profile)
    model.fit(column([0, 1, 3, 7, 15]), watch=passes.append)
    assert [(step.restart, step.before.ravel().tolist()) for step in passes] == [*enumerate(starts)]


@pytest.mark.parametrize(
    ("profile", "seed", "n_init", "labels", "inertia", "n_iter"),
    [
        ("standard", 42, 1, [1, 1, 1, 2, 0, 2, 0, 2], 69, 2),
        ("standard", 42, 10, [2, 2, 2, 0, 0, 1, 1, 1], 179 / 3, 4),
        ("sklearn", 0, 1, [1, 1, 1, 2, 2, 2, 0, 0], 65, 2),
    ],
)
def test_the_whole_fit_vectors(profile, seed, n_init, labels, inertia, n_iter):
    model = KMeans(3, n_init=n_init, random_state=seed, profile=profile).fit(EIGHT)
    assert model.labels_.tolist() == labels
    assert (model.inertia_, model.n_iter_) == (pytest.approx(inertia), n_iter)


@pytest.mark.parametrize("max_iter", [1, 2, 3, 300])
def test_the_sklearn_profile_keeps_step_with_sklearn(max_iter):
    init = np.vstack([CLOUD[:5], [50, 50, 50]])
    ours = KMeans(6, max_iter, init=init, profile="sklearn").fit(CLOUD)
    theirs = cluster.KMeans(6, max_iter=max_iter, init=init).fit(CLOUD)
    assert np.abs(ours.cluster_centers_ - theirs.cluster_centers_).max() < 1e-13
    assert (ours.labels_.tolist(), ours.n_iter_) == (theirs.labels_.tolist(), theirs.n_iter_)


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 0},
        {"n_clusters": 2.0},
        {"max_iter": 0},
        {"n_init": 0},
        {"n_init": "many"},
        {"tol": 0},
        {"tol": np.nan},
        {"tol": -1, "profile": "sklearn"},
        {"random_state": -1},
        {"random_state": 2**64},
        {"init": "random"},
        {"init": None},
        {"init": [[0], [1]]},
        {"init": [[np.inf]], "n_clusters": 1},
        {"profile": "scipy"},
    ],
)
def test_a_bad_parameter_is_refused_by_name(options):
    with pytest.raises(oracle.InvalidParameterError, match=next(iter(options))):
        KMeans(**options)


@pytest.mark.parametrize(
    ("rows", "init", "error"),
    [
        ([], "k-means++", oracle.EmptyInputError),
        ([[0], [np.nan]], "k-means++", oracle.NonFiniteError),
        ([[0]], "k-means++", oracle.InvalidInputError),
        ([[0], [1e200]], "k-means++", oracle.InvalidInputError),
        ([[0], [1e-200]], "k-means++", oracle.InvalidInputError),
        ([[0], [0]], [[1e-200], [0]], oracle.InvalidInputError),
        ([[0], [1]], [[0, 0], [1, 1]], oracle.DimensionMismatchError),
    ],
)
def test_bad_data_is_refused(rows, init, error):
    with pytest.raises(error):
        KMeans(2, init=init).fit(rows)


def test_predict_needs_a_fit_and_its_columns():
    with pytest.raises(oracle.NotFittedError):
        KMeans().predict([[0]])
    with pytest.raises(oracle.DimensionMismatchError):
        KMeans(2).fit(EIGHT).predict([[0]])


def test_it_warns_only_if_the_kept_run_ran_out(recwarn):
    KMeans(2, max_iter=3, init=[[0], [3]]).fit(column(FIVE))
    assert not recwarn
    with pytest.warns(oracle.ConvergenceWarning):
        KMeans(2, max_iter=2, init=[[0], [3]]).fit(column(FIVE))


@pytest.mark.parametrize("options", [{"random_state": 2**64 - 1}, {"init": CLOUD[:4]}])
def test_a_loaded_model_has_the_same_results_and_refits_to_them(tmp_path, options):
    model = KMeans(4, profile="rustyml", **options).fit(CLOUD)
    model.save(tmp_path / "model")
    loaded = KMeans.load(tmp_path / "model")
    assert results(loaded) == results(model)
    assert results(loaded.fit(CLOUD)) == results(model)


def test_it_works_in_a_cloned_pipeline():
    pipeline = clone(make_pipeline(StandardScaler(), KMeans(3, random_state=0))).fit(CLOUD)
    assert pipeline.predict(CLOUD).tolist() == pipeline[-1].labels_.tolist()


def test_a_kept_given_centre_is_a_copy():
    init = np.array([[1.0]])
    model = KMeans(1, init=init, profile="rustyml").fit([[0], [2]])
    assert not np.shares_memory(model.cluster_centers_, init)


def fit(**options):
    return results(KMeans(8, n_init=1, **options).fit(CLOUD))


@pytest.fixture
def global_seed():
    set_global_seed(0)
    yield
    clear_global_seed()


def test_only_unseeded_fits_advance_the_global_seed(global_seed):
    first = fit()
    fit(random_state=1), fit(init=CLOUD[:8])
    assert first == fit(random_state=0xE220A8397B1DCDAF)
    assert fit() == fit(random_state=0x6E789E6AA1B965F4)


def test_the_global_seed_belongs_to_one_thread(global_seed):
    elsewhere = []
    thread = threading.Thread(target=lambda: elsewhere.append(fit()))
    thread.start()
    thread.join()
    assert elsewhere[0] != fit() == fit(random_state=0xE220A8397B1DCDAF)


def test_without_a_seed_fits_differ(global_seed):
    clear_global_seed()
    assert fit(random_state=0xE220A8397B1DCDAF) != fit() != fit()


@pytest.mark.parametrize("profile", ["standard", "rustyml", "sklearn"])
def test_equal_rows_whose_mean_rounds_settle_at_once(profile):
    model = KMeans(3, random_state=0, profile=profile).fit([[0.1]] * 3 + [[0.7]] * 3)
    assert (set(model.cluster_centers_.ravel()), model.inertia_) == ({0.1, 0.7}, 0)
    assert model.n_iter_ <= 2
    random = np.random.default_rng(0)
    for seed in range(40):
        piles = random.normal(size=(random.integers(1, 5), random.integers(1, 4))).round(2)
        rows = random.permutation(piles.repeat(random.integers(3, 12), axis=0))
        weights = random.random(len(rows)) if seed % 2 else None
        k = min(len(piles) + random.integers(1, 4), len(rows))
        model = KMeans(k, n_init=1, random_state=seed, profile=profile).fit(rows, None, weights)
        assert model.inertia_ == 0
        assert model.n_iter_ <= k + 1


@pytest.mark.parametrize("options", [{"random_state": 3}, {"init": [*CLOUD[:2], *[[9] * 3] * 3]}])
@pytest.mark.parametrize("max_iter", [1, 300])
def test_whole_weights_are_repeated_rows(options, max_iter):
    weights = np.random.default_rng(1).integers(0, 4, len(CLOUD))
    weighted = KMeans(5, max_iter, tol=0.01, **options).fit(CLOUD, sample_weight=weights)
    repeated = KMeans(5, max_iter, tol=0.01, **options).fit(CLOUD.repeat(weights, axis=0))
    assert np.abs(weighted.cluster_centers_ - repeated.cluster_centers_).max() < 1e-13
    assert weighted.labels_.repeat(weights).tolist() == repeated.labels_.tolist()
    assert weighted.labels_.tolist() == weighted.predict(CLOUD).tolist()
    assert (weighted.inertia_, weighted.n_iter_) == (
        pytest.approx(repeated.inertia_),
        repeated.n_iter_,
    )


@pytest.mark.parametrize("tol", [1e-4, 0.05])
def test_weights_transform_and_score_are_those_of_sklearn(tol):
    weights = np.random.default_rng(2).random(len(CLOUD)).round(1) ** 3
    init = np.vstack([CLOUD[:5], [50, 50, 50]])
    ours = KMeans(6, tol=tol, init=init, profile="sklearn").fit(CLOUD, sample_weight=weights)
    theirs = cluster.KMeans(6, tol=tol, init=init).fit(CLOUD, sample_weight=weights)
    assert (ours.labels_.tolist(), ours.n_iter_) == (theirs.labels_.tolist(), theirs.n_iter_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert np.allclose(ours.transform(2 * CLOUD), theirs.transform(2 * CLOUD))
    assert ours.score(-CLOUD, None, weights) == pytest.approx(theirs.score(-CLOUD, None, weights))


@pytest.mark.parametrize(
    "weights",
    [[1], [[1, 1, 1]], [1, 1, -1], [0, 0, 0], [0, 0, 1], [1, np.nan, 1], "abc", [1e99] * 3],
)
def test_bad_weights_are_refused_by_name(weights):
    with pytest.raises(oracle.RefusalError, match="weight"):
        KMeans(2).fit([[0], [1], [5]], sample_weight=weights)


@pytest.mark.parametrize(("profile", "runs"), [("standard", 10), ("sklearn", 1)])
def test_automatic_restarts(profile, runs):
    passes = []
    KMeans(2, n_init="auto", profile=profile).fit(EIGHT, watch=passes.append)
    assert passes[-1].restart == runs - 1


def test_it_works_in_a_grid_search_and_in_the_middle_of_a_pipeline():
    search = GridSearchCV(KMeans(n_init=1, random_state=0), {"n_clusters": [1, 4]}, cv=2)
    assert search.fit(CLOUD).best_params_ == {"n_clusters": 4}
    pipeline = make_pipeline(KMeans(4, n_init=1, random_state=0), StandardScaler())
    assert pipeline.fit_transform(CLOUD).shape == (len(CLOUD), 4)


def test_a_profile_file_sets_the_defaults_and_is_saved_with_the_model(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\n[kmeans]\ndefault_max_iter = 1\ntie = "highest"\n')
    KMeans(2, init=[[0], [3]], profile=path).fit(column(FIVE)).save(tmp_path / "model")
    path.unlink()
    model = KMeans.load(tmp_path / "model")
    assert (model.cluster_centers_.ravel().tolist(), model.predict([[3.5]])) == ([0, 7], [1])
