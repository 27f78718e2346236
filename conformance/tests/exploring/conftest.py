import json

import numpy as np
import pytest
from click.testing import CliRunner

from meanshift_conformance.cli import main
from meanshift_conformance.running.suite import FIXTURES


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder, and insist on its status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*args, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, args)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in args and status == 0 else result

    return run


@pytest.fixture
def faithful():
    return FIXTURES / "data" / "faithful.csv"


@pytest.fixture
def write(tmp_path):
    def write(points, header="", name="data.csv"):
        np.savetxt(tmp_path / name, points, delimiter=",", header=header, comments="")
        return tmp_path / name

    return write


@pytest.fixture
def three_groups(write):
    """Five rows around each of (0, 0), (10, 0) and (5, 10)."""
    around = np.array([[0, 0], [0.3, 0.1], [-0.3, -0.1], [0.1, -0.4], [-0.1, 0.4]])
    return write(np.vstack([around + at for at in ([0, 0], [10, 0], [5, 10])]), "x,y", "three.csv")
