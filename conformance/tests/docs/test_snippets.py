"""Every shell and Python block in the README and the guides runs, a page at a time.

A block with a title is a file. `<!-- exits: N -->` before a block gives its status, and
`<!-- in a checkout -->` marks one that .ci/run runs instead. A text block straight after a command
is part of its output, with `...` for anything left out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
BLOCK = re.compile(
    r'(?:^<!-- (?P<note>[^\n]*) -->\n)?^```(?P<language>\w+)(?: title="(?P<file>[^"]+)")?\n'
    r"(?P<code>.*?)^```\n(?:\n```text\n(?P<output>.*?)^```\n)?",
    re.M | re.S,
)


def blocks(page):
    found = BLOCK.finditer(page.read_text())
    return [block for block in found if block["file"] or block["language"] in ("sh", "python")]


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
                earlier_python = code = earlier_python + code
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
            for piece in re.split(r"\.\.\.|\n", block["output"] or ""):
                assert piece.strip() in done.stdout
