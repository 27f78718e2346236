"""What differs on Windows, as far as it can be shown on any system."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from meanshift_conformance.backends import shell
from meanshift_conformance.backends.target import Target
from meanshift_conformance.cli import main


@pytest.fixture
def windows(monkeypatch):
    pytest.importorskip("mslex")
    monkeypatch.setattr(shell, "ON_WINDOWS", True)


def test_a_pattern_is_not_expanded_as_file_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("example").mkdir()
    Path("example/ms-movie.txt").touch()
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(
        sys, "argv", ["meanshift-spec", "export", "out", "--case", "example/ms-mov*"]
    )
    main(standalone_mode=False)
    assert Path("out/example/ms-move.json").exists()


@pytest.mark.usefixtures("windows")
def test_a_rerun_line_is_quoted_for_cmd():
    target = Target([r"C:\Program Files\java.exe", "-cp", r"lib\*", "a&b"])
    assert target.command_line("check", "--case", "example/*") == (
        r'meanshift-spec check --case example/* -- "C:\Program Files\java.exe" -cp lib\* "a&b"'
    )


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("npx", r'"C:\Program Files\npx.CMD" "a&b"'),
        ("node", [r"C:\node.EXE", "a&b"]),
        ("absent", ["absent", "a&b"]),
    ],
)
def test_a_program_is_found_as_cmd_finds_it(monkeypatch, program, expected):
    paths = {"npx": r"C:\Program Files\npx.CMD", "node": r"C:\node.EXE"}
    monkeypatch.setattr("shutil.which", paths.get)
    assert shell.startable([program, "a&b"]) == expected
