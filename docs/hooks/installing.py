"""Where a visitor gets the code. The publishing workflow knows that, and a checkout does not."""

import os
import re
import shlex
from pathlib import Path

from evidence import DOCS, ROOT
from markup import fenced, table

KINDS = (".whl", ".zip")


def clone() -> str:
    if repository := os.environ.get("REPO_URL"):
        lines = [f"git clone {shlex.quote(repository)} meanshift-spec", "cd meanshift-spec"]
        return fenced("\n".join([*lines, "pip install ."]), "sh")
    return fenced("pip install .", "sh")


def downloads() -> str:
    """What `.github/downloads.sh` has built."""
    files = [file for kind in KINDS for file in sorted(DOCS.glob(f"downloads/*{kind}"))]
    site = os.environ.get("SITE_URL")
    if {file.suffix for file in files} != set(KINDS):
        if site:
            raise ValueError("a published site needs its downloads: run .github/downloads.sh")
        return "This copy of the site was built without them. `.github/downloads.sh` makes them."
    files.sort(key=lambda file: (file.suffix, file.stem != "fixtures-standard"))
    rows = [
        [f"[{file.name}](downloads/{file.name}) ({_size(file.stat().st_size)})", _reason(file)]
        for file in files
    ]
    wheel = f"{site.rstrip('/')}/downloads/{files[0].name}" if site else files[0].name
    install = fenced(f"pip install {shlex.quote(wheel)}", "sh")
    advice = "Most people need only the wheel. To install it:"
    return "\n\n".join([advice, install, table(["File", "Take it if"], rows)])


def _reason(file: Path) -> str:
    if file.suffix == ".whl":
        return "You can run Python. It checks a library in any language, and holds every fixture."
    profile = file.stem.removeprefix("fixtures-")
    if profile == "standard":
        return "You are writing a new implementation, and its tests cannot run Python."
    return f"You are porting {_followed(profile)}, and your tests cannot run Python."


def _followed(profile: str) -> str:
    """The library that a built-in profile records, from the table of profiles."""
    text = (ROOT / "docs/spec/profiles.md").read_text(encoding="utf-8")
    return str(re.findall(rf"^\| `{profile}` \| ([^,|]*[^,| ])", text, re.M)[0])


def _size(length: int) -> str:
    return f"{length / 1e6:.1f}&nbsp;MB"
