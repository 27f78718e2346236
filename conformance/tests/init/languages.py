"""Build and run what `init` writes, in every language. .ci/adapters runs this file.

Its name keeps it out of a plain `pytest`, since it needs every compiler. The adapters in `trial`
offer all three stand-ins, and two operations of their own: one echoes X, and one crashes.
"""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from meanshift_conformance.tools.scaffolding.languages import FITS, LANGUAGES
from meanshift_reference.version import SPEC_VERSION

TRIAL = Path(__file__).with_name("trial")
PROGRAMS = [name for name in LANGUAGES if name != "python"]
# These are slow to build, and their trials compile the calls of the other algorithms.
ONLY = {"java": ["kmeans"], "cpp": ["kernel"]}
FEW_LAWS = ["--essentials", "--size", "100", "--clause", "ES-GROUPS", "--clause", "ES-ANSWER"]
FLOATS = [0.1 + 0.2, 1 / 3, 5e-324, 1.7976931348623157e308, 2.0**53 + 2, 1e-7, -3]


@pytest.fixture(autouse=True)
def quick_builds(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path_factory.getbasetemp() / "cargo"))
    monkeypatch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
    monkeypatch.setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")


@pytest.fixture
def init(command, monkeypatch):
    def write(language, algorithm="flat"):
        assert command("init", language, "my adapter", "--algorithm", algorithm).status == 0
        monkeypatch.chdir("my adapter")
        return LANGUAGES[language]

    return write


def shell(line):
    done = subprocess.run(["bash", "-ec", line], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def replies(words, *requests):
    lines = [json.dumps({"id": id, "op": op, "input": x}) for id, (op, x) in enumerate(requests)]
    text = subprocess.check_output(words, input="\n".join(lines) + "\n", text=True, timeout=60)
    answers = [json.loads(line) for line in text.splitlines()]
    assert [answer["id"] for answer in answers] == list(range(len(requests)))
    return answers


def passes_a_few_laws(command, target):
    run = command("check", *FEW_LAWS, *target)
    assert run.status == 0, run.out + run.err
    return {id.split("/")[1] for id, verdict in run.verdicts.items() if verdict == "pass"}


@pytest.mark.parametrize(
    ("language", "algorithm"), [(name, one) for name in LANGUAGES for one in ONLY.get(name, FITS)]
)
def test_the_first_step_of_its_readme_works(language, algorithm, init, command):
    init(language, algorithm)
    first_block = re.search(r"```sh\n(.*?)\n *```", Path("README.md").read_text(), re.S)
    build, smoke = first_block[1].splitlines()
    shell(build)
    run = command(*shlex.split(smoke)[1:])
    assert run.status == 0, run.out + run.err
    assert "not your library" in run.out
    assert f'"op": "{FITS[algorithm].operation}"' in run.out


@pytest.mark.parametrize("algorithm", FITS)
def test_the_python_stand_in_keeps_the_laws(algorithm, init, command):
    assert passes_a_few_laws(command, [init("python", algorithm).target]) == {algorithm}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_plumbing_and_the_stand_ins(name, init, command):
    language = init(name)
    shutil.copyfile(TRIAL / Path(language.adapter).name, language.adapter)
    shell(language.build.replace("=Release", "=None"))  # unoptimised C++ is quicker to build
    target = shlex.split(language.target)

    tables = [[FLOATS, ["NaN", "Infinity", "-Infinity", *FLOATS[3:]]], [[1.5]], [[], []], []]
    hello, *answers = replies(
        target[1:],
        ("hello", {}),
        ("crash", {"X": [[0]]}),
        ("mean_shift", {"X": [["NaN"]], "bandwidth": 1}),
        ("mean_shift", {"X": [[0]], "bandwidth": "Infinity"}),
        ("kmeans", {"X": [[0]], "n_clusters": 2}),
        ("kmeans", {"X": [[0]]}),
        ("kernel_mean_shift", {"X": [[0, 0]], "bandwidth": [1, 2]}),
        *(("echo", {"X": X}) for X in tables),
    )
    assert hello["spec"] == SPEC_VERSION
    errors = ["internal", "refused", "refused", "refused", "unsupported", "unsupported"]
    assert [answer["error"] for answer in answers[: len(errors)]] == errors
    echoes = [answer["output"] for answer in answers[len(errors) :]]
    assert echoes == [{"centers": X, "labels": [0]} for X in tables]

    assert passes_a_few_laws(command, target) == set(FITS)


def test_r_tells_a_refusal_from_a_crash(init):
    init("r")
    kinds = {
        'stop("subscript out of bounds")': "refused",
        'stop(errorCondition("no", class = "own"))': "refused",
        'sapply(1, function(x) stop("no"))': "refused",
        "stopifnot(1 > 2)": "refused",
        'match.arg("z", c("a", "b"))': "refused",
        "kmeans(matrix(1:2), 3)": "refused",  # by the check in sample.int
        "kmeans(matrix(c(1, 1, 1)), 2)": "refused",
        "kmeans(matrix(c(1, 2, NaN)), matrix(1:2))": "refused",
        "list()[[1]]": "internal",
        "if (NA) 1": "internal",
        "undefined_function()": "internal",
        "diag(2) %*% diag(3)": "internal",
        "apply(1:3, 1, sum)": "internal",
        "rowSums(1:3)": "internal",
        "stopifnot(list()[[1]])": "internal",
        '{ try(stop("caught"), silent = TRUE); list()[[1]] }': "internal",
        "(function() { f <- function() f(); f() })()": "internal",
        'wire$unsupported("no")': "unsupported",
        '{ warning("only"); list(labels = 0) }': None,
    }
    answers = replies(["Rscript", TRIAL / "errors.R"], *(("run", {"code": code}) for code in kinds))
    assert dict(zip(kinds, (answer.get("error") for answer in answers), strict=True)) == kinds


def test_an_adapter_from_the_released_guide_works(init, command):
    init("javascript")
    shutil.copyfile(TRIAL / "released.mjs", "released.mjs")
    assert passes_a_few_laws(command, ["--", "node", "released.mjs"]) == {"flat"}
