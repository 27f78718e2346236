"""Where a visitor gets the code. The publishing workflow knows that, and a checkout does not."""

import os
import shlex

from evidence import DOCS
from markup import fenced, table

HOLDS = {
    ".whl": "The command, the oracle and every fixture",
    ".zip": "That profile's exported fixtures",
}


def clone() -> str:
    if repository := os.environ.get("REPO_URL"):
        lines = [f"git clone {shlex.quote(repository)} meanshift-spec", "cd meanshift-spec"]
        return fenced("\n".join([*lines, "pip install ."]), "sh")
    return fenced("pip install .", "sh")


def downloads() -> str:
    """What `.github/downloads.sh` has built."""
    files = [file for kind in HOLDS for file in sorted(DOCS.glob(f"downloads/*{kind}"))]
    site = os.environ.get("SITE_URL")
    if {file.suffix for file in files} != HOLDS.keys():
        if site:
            raise ValueError("a published site needs its downloads: run .github/downloads.sh")
        return "This copy of the site was built without them. `.github/downloads.sh` makes them."
    rows = [
        [f"[{file.name}](downloads/{file.name})", HOLDS[file.suffix], _size(file.stat().st_size)]
        for file in files
    ]
    wheel = f"{site.rstrip('/')}/downloads/{files[0].name}" if site else files[0].name
    install = fenced(f"pip install {shlex.quote(wheel)}", "sh")
    return "\n\n".join([table(["File", "Holds", "Size"], rows), "To install the wheel:", install])


def _size(length: int) -> str:
    return f"{length / 1e6:.1f}&nbsp;MB"
