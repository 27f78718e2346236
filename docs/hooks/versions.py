"""The specification at an address for each version.

An earlier version is a folder of docs/spec, kept as this module wrote it while it was current.
"""

import os
import re
from collections.abc import Mapping

from evidence import DOCS
from markup import UNSEARCHED, clause_link, fenced

from meanshift_conformance.registry.algorithms import clauses
from meanshift_reference.version import SPEC_VERSION, SPEC_VERSIONS

ABOUT = "spec/versions.md"


def is_current(path: str) -> bool:
    return re.fullmatch(r"spec/[^/]+", path) is not None


def permanent(specification: Mapping[str, str]) -> dict[str, str]:
    for version in SPEC_VERSIONS[:-1]:
        if not (DOCS / "spec" / version / "index.md").exists():
            raise ValueError(f"the text of version {version} is not in docs/spec/{version}")
    return {
        path.replace("spec/", f"spec/{SPEC_VERSION}/"): of_version(text, SPEC_VERSION)
        for path, text in specification.items()
        if path != ABOUT
    }


def of_version(markdown: str, version: str) -> str:
    """The text alone, a folder deeper. Figures and the guides' headings follow later versions."""
    markdown = re.sub(r"^<!-- figure: .*\n\n?", "", markdown, flags=re.M)
    markdown = re.sub(r"\]\((\.\./[^)#]+)[^)]*\)", r"](../\1)", markdown)
    markdown = re.sub(r"\]\(versions\.md[^)]*\)", "](../versions.md)", markdown)
    banner = (
        f"> This is [version {version}](index.md) of the specification, at its permanent address."
        " See [all versions](../versions.md)."
    )
    return UNSEARCHED + markdown.replace("\n\n", f"\n\n{banner}\n\n", 1)


def citation() -> str:
    site = os.environ.get("SITE_URL", "SITE").rstrip("/")
    address = f"{site}/spec/{SPEC_VERSION}/flat.html#MS-WINDOW"
    return fenced(f"meanshift-spec, specification {SPEC_VERSION}, MS-WINDOW.\n{address}")


def adding_clauses() -> set[str]:
    """The versions that added a clause."""
    return {clause.since for clause in clauses().values()} - {SPEC_VERSIONS[0]}


def new_clauses(version: str) -> str:
    new = [clause.id for clause in clauses().values() if clause.since == version]
    return ", ".join(clause_link(id, "../") for id in new)
