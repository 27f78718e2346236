"""The oracle's public face: conventions, input, refusals and saved models."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import meanshift_reference as oracle
from meanshift_reference import KernelMeanShift, KMeans, MeanShift

ROWS = [[0, 0], [1, 0], [10, 10], [11, 10], [12, 10]]
LABELS = [1, 1, 0, 0, 0]


def test_it_imports_only_numpy():
    code = "import sys, meanshift_reference; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_it_works_in_clone_and_pipeline():
    model = clone(MeanShift(bandwidth=1, seeds=np.array([[-1.0, -1.0], [1.0, 1.0]])))
    pipeline = make_pipeline(StandardScaler(), model)
    assert pipeline.fit_predict(ROWS).tolist() == LABELS
    assert pipeline.predict([[0, 1]]).tolist() == [1]
    assert pipeline.set_params(meanshift__bandwidth=9).fit_predict(ROWS).tolist() == [0] * 5


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        np.array(ROWS, np.uint8),
        np.asfortranarray(ROWS, np.float32),
        pd.DataFrame(ROWS, columns=["a", "b"]),
        pd.DataFrame(ROWS).astype("Int64"),
    ],
)
def test_it_takes_lists_arrays_and_frames(data):
    model = MeanShift(bandwidth=3).fit(data)
    assert model.cluster_centers_.tolist() == [[11, 10], [0.5, 0]]
    assert model.predict(data).tolist() == LABELS


def test_reordered_columns_are_refused():
    frame = pd.DataFrame(ROWS, columns=["a", "b"])
    with pytest.raises(oracle.DimensionMismatchError):
        MeanShift(bandwidth=3).fit(frame).predict(frame[["b", "a"]])


@pytest.mark.parametrize(
    ("data", "error"),
    [
        ([1, 2, 3], oracle.InvalidInputError),
        ([[1, 2], [3]], oracle.InvalidInputError),
        ([["a"]], oracle.InvalidInputError),
        ([[1j]], oracle.InvalidInputError),
        (pd.DataFrame({"a": [1], "b": ["x"]}), oracle.InvalidInputError),
        (np.ma.masked_equal([[1], [2]], 2), oracle.NonFiniteError),
        ([[1], [None]], oracle.NonFiniteError),
        ([], oracle.EmptyInputError),
    ],
)
def test_bad_data_is_refused(data, error):
    with pytest.raises(error):
        MeanShift(bandwidth=1).fit(data)


@pytest.mark.parametrize(
    "bad",
    [
        {"bandwidth": "1"},
        {"bandwidth": True},
        {"bandwidth": np.float32("inf")},
        {"bandwidth": 10**400},
        {"max_iter": 2.5},
        {"cluster_all": "no"},
        {"seeds": [1, 2]},
        {"profile": "scikit"},
    ],
)
def test_a_bad_parameter_fails_at_construction_and_changes_nothing(bad):
    with pytest.raises(oracle.InvalidParameterError):
        MeanShift(**bad)
    model = MeanShift()
    with pytest.raises(oracle.InvalidParameterError):
        model.set_params(tol=1, **bad)
    assert model.get_params() == MeanShift().get_params()


@pytest.mark.filterwarnings("error")
def test_it_warns_only_when_a_seed_ran_out_of_moves():
    MeanShift(bandwidth=3, max_iter=2).fit(ROWS)
    with pytest.warns(oracle.ConvergenceWarning):
        MeanShift(bandwidth=3, max_iter=1).fit(ROWS)


@pytest.fixture
def saved(tmp_path):
    model = MeanShift(np.float64(3), cluster_all=False, seeds=ROWS, profile="rustyml")
    model.fit(pd.DataFrame(ROWS, columns=["a", "b"])).save(tmp_path / "model.json")
    return tmp_path / "model.json"


def test_a_model_in_format_1_opens_whole():
    model = MeanShift.load(Path(__file__).with_name("saved") / "mean-shift-format-1.json")
    assert (model.profile, model.seeds, model.bandwidth_, model.n_iter_) == ("rustyml", ROWS, 3, 2)
    assert model.cluster_centers_.tolist() == [[11, 10], [0.5, 0]]
    assert (model.labels_.tolist(), model.n_samples_per_center_.tolist()) == (LABELS, [3, 2])
    assert model.predict([[0, 1], [50, 50]]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "format 3"),
        ({"spec": "2.0"}, "specification '2.0'"),
        ({"profile": "sklearn"}, "changed or damaged"),
        ({"results": {}}, "changed or damaged"),
    ],
)
def test_a_model_from_other_rules_does_not_load(saved, change, message):
    saved.write_text(json.dumps(json.loads(saved.read_text()) | change))
    with pytest.raises(oracle.ModelFileError, match=message):
        MeanShift.load(saved)


@pytest.mark.parametrize("content", [b"", b"[]", b"3", b'{"format": 1', b"\x80\x04pickle"])
def test_an_unreadable_file_does_not_load(saved, content):
    saved.write_bytes(content)
    with pytest.raises(oracle.ModelFileError, match="not a saved model"):
        MeanShift.load(saved)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        MeanShift(bandwidth=1).fit(ROWS).save(saved)
    with pytest.raises(oracle.NotFittedError):
        MeanShift().save(saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


# Rows, a new row, and a choice that turns its label from the first number into the second.
PROFILED = {
    "flat": (
        lambda path: MeanShift(1, cluster_all=False, profile=path),
        ([[0], [0.5]], [[9]], "flat.predicts_noise = false", -1, 0),
    ),
    "kmeans": (
        lambda path: KMeans(2, init=[[0], [2]], profile=path),
        ([[0], [2]], [[1]], 'kmeans.tie = "highest"', 0, 1),
    ),
    "kernel": (
        lambda path: KernelMeanShift(bandwidth=1, profile=path),
        ([[0]] * 20 + [[6]], [[3.2]], 'kernel.labels = "nearest"', 0, 1),
    ),
}


@pytest.mark.parametrize("algorithm", PROFILED)
def test_a_fitted_model_keeps_the_profile_that_it_was_fitted_under(algorithm, tmp_path):
    make, (rows, new, choice, before, after) = PROFILED[algorithm]
    path = tmp_path / "profile.toml"
    path.write_text("format = 1")
    model, refitted = make(path).fit(rows), make(path).fit(rows)
    path.write_text(f"format = 1\n{choice}")
    with pytest.raises(oracle.EmptyInputError):
        model.fit([])
    assert model.predict(new).tolist() == [before]
    assert refitted.fit(rows).predict(new).tolist() == [after]
    assert make("standard").fit(rows).set_params(profile=path).predict(new).tolist() == [after]
    path.unlink()
    model.set_params(max_iter=50).save(tmp_path / "model.json")
    for copy in pickle.loads(pickle.dumps(model)), type(model).load(tmp_path / "model.json"):
        assert copy.predict(new).tolist() == [before]
    assert model.get_params()["profile"] is path


@pytest.mark.parametrize("make", [lambda **p: MeanShift(3, **p), lambda **p: KMeans(2, **p)])
@pytest.mark.parametrize(
    ("profile", "given", "kept"),
    [("sklearn", "f4", "f4"), ("sklearn", "f8", "f8"), ("standard", "f4", "f8")],
)
def test_only_the_sklearn_profile_keeps_float32(make, profile, given, kept, tmp_path):
    rows = np.array(ROWS, given) / 3
    model = make(profile=profile).fit(rows)
    model.save(tmp_path / "model.json")
    loaded = type(model).load(tmp_path / "model.json")
    assert model.cluster_centers_.dtype == loaded.cluster_centers_.dtype == kept
    assert loaded.cluster_centers_.tobytes() == model.cluster_centers_.tobytes()
    assert loaded.predict(rows).tolist() == model.labels_.tolist()
    if isinstance(model, KMeans):
        assert model.transform(rows).dtype == kept


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("profile", ["standard", "rustyml", "sklearn"])
def test_kmeans_warns_when_it_finds_fewer_clusters_than_were_asked_for(profile):
    KMeans(2, random_state=0, profile=profile).fit([[0], [0], [1]])
    with pytest.warns(oracle.ConvergenceWarning, match="only 2 of the 3 clusters"):
        KMeans(3, random_state=0, profile=profile).fit([[0], [0], [1]])
