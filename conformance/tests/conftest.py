import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from meanshift_conformance.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str
    report_file: Path

    @property
    def report(self):
        return json.loads(self.report_file.read_text())

    @property
    def verdicts(self):
        return {result["case"]: result["verdict"] for result in self.report["results"]}


@pytest.fixture
def program():
    """The path of a program that the test needs. Its absence is a skip, but a failure in CI."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run meanshift-spec in an empty folder. What would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(subcommand, *arguments):
        report = tmp_path / "report.json"
        report.unlink(missing_ok=True)
        # Python takes a module that is rewritten at one size in one second for the old one.
        shutil.rmtree(tmp_path / "__pycache__", ignore_errors=True)
        options = ["--report", report] if subcommand == "check" else []
        words = [str(word) for word in (subcommand, *options, *arguments)]
        done = CliRunner().invoke(main, words, catch_exceptions=False)
        assert "Traceback" not in done.stderr
        return Run(done.exit_code, done.stdout, done.stderr, report)

    return run
