"""Every shell and Python block in the README and the guides runs, a page at a time.

A block with a title is a file. `<!-- exits: N -->` before a block gives its status, and
`<!-- in a checkout -->` marks one that .ci/run runs instead. A text block straight after a command
is its output, line for line. There a line `...` stands for any lines, and `...` inside a line
for any text on that line.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]
BLOCK = re.compile(
    r'(?:^<!-- (?P<note>[^\n]*) -->\n)?^```(?P<language>\w+)(?: title="(?P<file>[^"]+)")?\n'
    r"(?P<code>.*?)^```\n(?:\n```text\n(?P<output>.*?)^```\n)?",
    re.M | re.S,
)


def blocks(page):
    found = BLOCK.finditer(page.read_text())
    return [block for block in found if block["file"] or block["language"] in ("sh", "python")]


def after(earlier, code):
    """A Python block goes on from the page's earlier ones, whose output is not its own."""
    return (
        "from contextlib import redirect_stderr, redirect_stdout\n"
        "from io import StringIO\n"
        "with redirect_stdout(StringIO()), redirect_stderr(StringIO()):\n"
        f"    exec({earlier!r})\n{code}"
    )


def shows(expected, output):
    pattern = ""
    for line in expected.strip("\n").splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
    return re.fullmatch(pattern, output.strip("\n") + "\n") is not None


@pytest.mark.parametrize(
    ("expected", "matches"),
    [
        ("1 row\n\n12 centres\n1", True),
        ("...\n1", True),
        ("1 ...\n...\n12 centres\n...\n1\n...", True),
        ("1", False),
        ("...\n12\n...", False),
        ("1 row\n12 centres\n1", False),
        ("1 row...centres\n1", False),
        ("...\n12 centres\n...\n1 row\n...", False),
    ],
)
def test_output_is_matched_in_order_and_by_whole_lines(expected, matches):
    assert shows(expected, "1 row\n\n12 centres  \n1\n") == matches


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if blocks(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_page_works_as_written(page, tmp_path, program):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    earlier_python = ""
    for block in blocks(page):
        code, note = block["code"], block["note"] or "exits: 0"
        if block["file"]:
            (tmp_path / block["file"]).write_text(code)
        elif note == "in a checkout":
            for command in re.split(r" && |\n", code.strip()):
                assert command in (ROOT / ".ci/run").read_text()
        else:
            if " node " in code:
                program("node")
            if block["language"] == "python":
                code, earlier_python = after(earlier_python, code), earlier_python + code
            shell = ["bash", "-ec"] if block["language"] == "sh" else [sys.executable, "-c"]
            done = subprocess.run(
                [*shell, code],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert f"exits: {done.returncode}" == note, code + done.stdout
            assert "Traceback" not in done.stdout
            if block["output"]:
                assert shows(block["output"], done.stdout), f"{code}printed:\n{done.stdout}"
