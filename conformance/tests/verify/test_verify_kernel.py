"""`verify --kernel`, and the precision that files imply."""

import numpy as np
import pytest
from click.testing import CliRunner

from meanshift_conformance.cli import main
from meanshift_reference import KernelMeanShift, MeanShift

X = np.random.default_rng(3).normal(size=(60, 2)) + np.repeat(
    [[0, 0], [7, 1], [2, 8]], (10, 30, 20), 0
)


@pytest.fixture
def verify(tmp_path):
    def run(model, *options, data=X, fmt=None, shift=0):
        names = [tmp_path / "data.npy", tmp_path / f"centers.{'csv' if fmt else 'npy'}"]
        np.save(names[0], data)
        centers = (model.fit(data).cluster_centers_ + shift).astype(data.dtype)
        np.savetxt(names[1], centers, fmt, ",") if fmt else np.save(names[1], centers)
        np.savetxt(labels := tmp_path / "labels.csv", model.labels_, "%d")
        files = [names[0], "--centers", names[1], "--labels", labels]
        return CliRunner().invoke(main, ["verify", *map(str, files), *options])

    return run


GAUSSIAN = ("--kernel", "gaussian", "--bandwidth", "1.5")


@pytest.mark.parametrize(
    ("files", "status"),
    [({}, 0), ({"fmt": "%.3f"}, 0), ({"shift": 1e-4}, 1), ({"fmt": "%.0f"}, 2)],
    ids=["exact", "printed", "moved", "too-few-digits"],
)
def test_a_gaussian_answer(verify, files, status):
    result = verify(KernelMeanShift(bandwidth=1.5), *GAUSSIAN, **files)
    assert result.exit_code == status, result.output


def test_a_bandwidth_for_each_column(verify):
    model = KernelMeanShift("biweight", [3.1, 4.2])
    assert verify(model, "--kernel", "biweight", "--bandwidth", "3.1,4.2").exit_code == 0
    assert "needs --kernel" in verify(model, "--bandwidth", "3.1,4.2").output
    assert "3 values" in verify(model, "--kernel", "biweight", "--bandwidth", "1,2,3").output


def test_a_profile_file(verify, tmp_path):
    profile = tmp_path / "own.toml"
    profile.write_text('format = 1\n[kernel]\ncenters = "end_point"\nnumbering = "found"\n')
    model = KernelMeanShift(bandwidth=1.5, profile=profile)
    assert verify(model, *GAUSSIAN).exit_code == 1
    assert verify(model, *GAUSSIAN, "--profile", str(profile)).exit_code == 0


def test_float32_files_give_the_precision(verify):
    narrow = {"data": X.astype(np.float32), "shift": 1e-6}
    result = verify(MeanShift(bandwidth=3.3), "--bandwidth", "3.3", **narrow)
    assert (result.exit_code, "Precision: float32" in result.output) == (0, True), result.output
    options = "--bandwidth", "3.3", "--precision", "float64"
    assert verify(MeanShift(bandwidth=3.3), *options, **narrow).exit_code == 1
