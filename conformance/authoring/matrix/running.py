"""Build a library, judge it with the commands that its maintainer would use, and run its bugs."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from meanshift_conformance.backends.target import Target
from meanshift_conformance.files import write_text
from meanshift_conformance.formats.verdicts import Report
from meanshift_conformance.running.suite import matches
from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.profile import PROFILES, Profile, load_profile

from .manifest import Library

SPEC = ["python", "-m", "meanshift_conformance"]
PATIENCE = 1800  # seconds


class LibraryError(Exception):
    """A library's build, run or record is not as its folder says."""


def _run(
    library: Library, words: Sequence[str], setting: Mapping[str, str] | None = None
) -> tuple[int, str]:
    program = sys.executable if words[0] == "python" else words[0]
    try:
        done = subprocess.run(
            [program, *words[1:]],
            cwd=library.folder,
            env={**os.environ, **(setting or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LibraryError(f"cannot run {words[0]}: {error}") from None
    return done.returncode, done.stdout


def succeed(
    library: Library,
    words: Sequence[str],
    statuses: Sequence[int] = (0,),
    setting: Mapping[str, str] | None = None,
) -> None:
    """`setting` holds variables of the environment."""
    status, output = _run(library, words, setting)
    if status not in statuses:
        raise LibraryError(f"status {status} from {shlex.join(words)[:300]}\n{output}")


def build(library: Library) -> None:
    for command in library.build:
        succeed(library, shlex.split(command))


def run_snippets(library: Library) -> None:
    for snippet in (cause.snippet for cause in library.cause if cause.snippet):
        status, output = _run(library, snippet.words)
        # A library's warnings may stand between the lines.
        is_shown = all(line in output for line in snippet.prints.splitlines())
        if not is_shown or bool(status) != snippet.fails:
            raise LibraryError(f"{snippet.file} ended with status {status}, and printed\n{output}")


def target_of(library: Library) -> Target:
    """For a run that starts outside its folder."""
    if library.backend.endswith(".py"):
        return Target(str(library.folder / library.backend))
    return Target(
        library.backend or ["env", "-C", str(library.folder), *shlex.split(library.command)]
    )


def profile_path(library: Library) -> str:
    """Or the name of a bundled one."""
    return library.choices if library.choices in PROFILES else str(library.folder / library.choices)


def profile_of(library: Library) -> Profile:
    return load_profile(profile_path(library))


def _own_files(library: Library) -> list[str]:
    files = {"--profile": library.choices, "--known-failures": library.known_failures}
    return [word for option, path in files.items() if path for word in (option, path)]


def _check(library: Library, options: Sequence[str], statuses: Sequence[int]) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        words = [*SPEC, "check", "--no-cross-check", "--report", str(report), *options]
        succeed(library, [*words, "--size", str(library.size), *library.target], statuses)
        return msgspec.json.decode(report.read_bytes(), type=Report)


def check(library: Library, repin: bool) -> Report:
    """Under its own choices. One that is held to every exact case must end with status 0."""
    if not library.profile:
        return _check(library, _own_files(library), (0, 1))
    if repin and library.known_failures:
        writing = [*_own_files(library), "--write-known-failures", library.known_failures]
        report = _check(library, writing, (0, 1))
        _adopt_new_failures(library)
        if report.status == 0:
            return report
    return _check(library, _own_files(library), (0,))


def fuzz(library: Library, examples: int) -> None:
    """Under its own profile and known failures, where it must find nothing new."""
    with tempfile.TemporaryDirectory() as folder:
        search = ["fuzz", "--seed", "0", "--examples", str(examples), "--out", folder]
        succeed(library, [*SPEC, *search, *_own_files(library), *library.target])


def _adopt_new_failures(library: Library) -> None:
    """Move each case of an entry that has no cause to the first cause whose `cases` match it."""
    path = library.folder / library.known_failures
    document = tomlkit.parse(path.read_text(encoding="utf-8"))
    entries: Any = document.get("failure", [])
    for place, new in reversed(list(enumerate(entries))):
        if library.cause_of(new["reason"]).of:
            continue
        for id in list(new["cases"]):
            homes = (old for old in entries if matches(id, library.cause_of(old["reason"]).cases))
            if home := next(homes, None):
                home["cases"][id] = new["cases"].pop(id)
        if not new["cases"]:
            del entries[place]
    write_text(path, re.sub(r"\n+(?=\[)", "\n\n", tomlkit.dumps(document)))


def check_unclaimed(library: Library, ids: Sequence[str]) -> Report:
    """The cases that its profile leaves out, under the same choices."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.toml")
        path.write_text(replace(profile_of(library), claims=Claims()).as_text(), encoding="utf-8")
        cases = [word for id in ids for word in ("--case", id)]
        return _check(library, ["--profile", str(path), "--no-known-failures", *cases], (0, 1))
