"""The real libraries, through the guide and through their bundled backends."""

import re
from pathlib import Path

import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend

GUIDE = Path(__file__).parents[3] / "docs/guides/kmeans.md"
PAIRS = {"X": [[0, 0], [0, 1], [100, 0], [100, 1]], "n_clusters": 2, "random_state": 0}


def test_the_guide_prints_what_it_shows_and_four_libraries_disagree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    blocks = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", GUIDE.read_text("utf-8"), re.S)
    for code, shown in blocks:
        exec(code, names)
        assert capsys.readouterr().out == shown
    peers = [names["answers"][name] for name in ("scikit-learn", "SciPy", "mlpack", "OpenCV")]
    assert len({tuple(centers.ravel().round(6).tolist()) for centers in peers}) == 4


@pytest.mark.parametrize(
    ("name", "lacks"),
    [
        ("reference", set()),
        ("sklearn", {"stream"}),
        ("scipy", {"stream", "tol", "n_init"}),
        ("opencv", {"stream", "tol", "init", "predict"}),
    ],
)
def test_a_bundled_backend_offers_what_its_library_has(name, lacks):
    backend = PythonBackend(load(name, None))
    wanted = {
        "n_clusters",
        "max_iter",
        "tol",
        "n_init",
        "init",
        "random_state",
        "predict",
        "stream",
    }
    assert wanted - set(backend.start().operations["kmeans"]) == lacks
    assert sorted(backend.ask("kmeans", PAIRS).output["centers"]) == [[0, 0.5], [100, 0.5]]
    assert backend.ask("kmeans", PAIRS | {"n_clusters": 0}).refused
