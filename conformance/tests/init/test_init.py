"""What `init` writes, and what it leaves alone. languages.py builds and runs the adapters."""

import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from meanshift_conformance.tools.scaffolding import scaffold
from meanshift_conformance.tools.scaffolding.languages import FITS, LANGUAGES


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def workflow(folder):
    return yaml.safe_load(Path(folder, "conformance.yml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", LANGUAGES)
def test_every_file_that_the_steps_name_is_written_and_filled_in(name, command):
    language = LANGUAGES[name]
    for algorithm, fit in FITS.items():
        assert command("init", name, algorithm, "--algorithm", algorithm).status == 0
        for file in language.adapter, language.stand_in, language.build_file, "README.md":
            assert not re.search(r"@\w+@", Path(algorithm, file).read_text())
        assert fit.parameter in Path(algorithm, language.adapter).read_text()
        runs = [step.get("run", "") for step in workflow(algorithm)["jobs"]["conformance"]["steps"]]
        assert language.build in runs
        assert any("check --baseline baseline" in run and language.target in run for run in runs)


@pytest.mark.parametrize("file", ["adapter.mjs", "wire.mjs", "README.md", ".gitignore"])
def test_a_file_of_the_users_stops_it_before_anything_is_written(file, command):
    Path("out").mkdir()
    Path("out", file).write_text("mine")
    run = command("init", "javascript", "out", "--algorithm", "flat")
    assert run.status == 2
    assert f"{Path('out', file)} would overwrite" in run.err
    assert contents("out") == {Path("out", file): b"mine"}


def test_running_it_again_restores_a_file_but_never_changes_the_algorithm(command):
    words = "init", "go", "out", "--algorithm"
    command(*words, "flat")
    written = contents("out")
    Path("out/stand_in.go").unlink()
    assert command(*words, "flat").status == 0
    assert command(*words, "kmeans").status == 2
    assert contents("out") == written


def test_a_file_in_the_place_of_a_folder_is_refused(command):
    Path("out").mkdir()
    Path("out/src").write_text("mine")
    run = command("init", "rust", "out", "--algorithm", "flat")
    assert (run.status, contents("out")) == (2, {Path("out/src"): b"mine"})
    assert "cannot write" in run.err


@pytest.mark.parametrize(
    ("folder", "written"), [("it's #1, é @setup@", None), ("${{ x }}", "${{ '${{' }} x }}")]
)
def test_the_workflow_runs_in_the_folder_from_the_repositorys_root(
    folder, written, command, monkeypatch
):
    Path("project/.git").mkdir(parents=True)
    Path("project/tests").mkdir()
    monkeypatch.chdir("project/tests")
    command("init", "r", folder, "--algorithm", "kmeans")
    defaults = workflow(folder)["jobs"]["conformance"]["defaults"]
    assert defaults["run"]["working-directory"] == f"tests/{written or folder}"


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (None, ""),
        ({"url": "file:///home/me/clone", "dir_info": {}}, ""),
        ({"url": "https://example.org/a.whl", "archive_info": {}}, "https://example.org/a.whl"),
        (
            {"url": "https://example.org/a", "vcs_info": {"vcs": "git", "commit_id": "1f"}},
            "git+https://example.org/a@1f",
        ),
    ],
)
def test_the_workflow_installs_the_suite_from_where_it_came(origin, address, command, monkeypatch):
    installed = SimpleNamespace(read_text=lambda _: origin and json.dumps(origin))
    monkeypatch.setattr(scaffold, "distribution", lambda _: installed)
    run = command("init", "python", "out", "--algorithm", "flat")
    assert workflow("out")["env"]["SUITE"] == address
    assert ("Set SUITE" in run.out) == (address == "")


def test_a_workflow_with_no_address_stops_before_it_installs(command, program):
    command("init", "python", "out", "--algorithm", "flat")
    steps = workflow("out")["jobs"]["conformance"]["steps"]
    install = next(step["run"] for step in steps if step.get("name") == "Install the suite")
    done = subprocess.run(
        [program("bash"), "-c", install], env={"SUITE": ""}, capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "set it at the top" in done.stderr
