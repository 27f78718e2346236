"""The specification at an address for each version.

An earlier version is a folder of docs/spec, kept as this module wrote it while it was current.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping

from evidence import CLAUSE_ID, DOCS
from markup import UNSEARCHED, clause_link, fenced

from meanshift_conformance.registry.algorithms import clauses
from meanshift_reference.version import SPEC_VERSION, SPEC_VERSIONS

ABOUT = "spec/versions.md"
CORRECTIONS = re.compile(
    r"^\| Clause \| Profile \| In (?P<old>\S+) \| In (?P<new>\S+) \|\n.*\n(?P<rows>(?:\|.*\n)+)",
    re.M,
)
BOX = re.compile(r'^(?P<heading>### .*\{#(?P<id>[A-Z0-9-]+)[ }].*\n\n)?!!! rule "Rule"$', re.M)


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


def version_of(path: str) -> str | None:
    """The version whose text the page is, if it is part of the specification."""
    if is_current(path):
        return None if path == ABOUT else SPEC_VERSION
    found = re.fullmatch(r"spec/([\d.]+)/[^/]+", path)
    return found[1] if found else None


def stamped(markdown: str, version: str) -> str:
    """A citation opens the page at its rule, below the banner, so each box names the version."""
    notes = corrections(version)

    def stamp(box: re.Match[str]) -> str:
        warnings = [f'!!! warning "Corrected later"\n    {n}\n\n' for n in notes[box["id"]]]
        return f'{box["heading"] or ""}{"".join(warnings)}!!! rule "Rule, in version {version}"'

    return BOX.sub(stamp, markdown)


def corrections(version: str) -> defaultdict[str, list[str]]:
    """By clause, what has been corrected since that version, from the tables of versions.md."""
    notes = defaultdict(list)
    for table in CORRECTIONS.finditer((DOCS / ABOUT).read_text(encoding="utf-8")):
        if SPEC_VERSIONS.index(table["old"]) < SPEC_VERSIONS.index(version):
            continue
        for row in table["rows"].splitlines():
            named, profile, old, new = row.strip("| ").split(" | ")
            scope = "" if profile == "All" else f" for the profile {profile}"
            for id in dict.fromkeys(CLAUSE_ID.findall(named)):
                there = f"../{table['new']}/{clauses()[id].page}.md#{id}"
                notes[id].append(
                    f"[Version {table['new']}]({there}) corrected this rule{scope}."
                    f" Before: {old}. After: {new}."
                )
    return notes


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
