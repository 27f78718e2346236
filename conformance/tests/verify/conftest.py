from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from meanshift_conformance.cli import main

FAITHFUL = str(Path(__file__).parents[3] / "fixtures/data/faithful.csv")


@pytest.fixture
def verify(tmp_path, monkeypatch):
    """Each file is text, or numbers to print with `fmt`."""
    monkeypatch.chdir(tmp_path)

    def run(centers, labels, *options, data=None, fmt="%.18e"):
        for name, content in {"centers": centers, "labels": labels, "data": data}.items():
            if isinstance(content, str):
                Path(name).write_text(content)
            elif content is not None:
                np.savetxt(name, content, fmt if name == "centers" else "%.18e", delimiter=",")
        files = [FAITHFUL if data is None else "data", "--centers", "centers", "--labels", "labels"]
        words = ["verify", *files, *map(str, options)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        return result.exit_code, result.output

    return run
