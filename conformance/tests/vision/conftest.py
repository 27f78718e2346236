import pytest
from click.testing import CliRunner

from meanshift_conformance.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder. Any exception fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)
