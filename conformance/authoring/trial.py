"""Hold the essentials to small libraries: python -m conformance.authoring.trial

The libraries were written by a model that had not seen the cases. Each sound one mixes the choices
in its own way, and each wrong one has one bug, which its docstring names. Those in production/ are
sound, and each entry of bugs.json there puts one bug in.

With --ports, hold three ports of the specification to all the fixtures, and see each edit in
bugs.json caught.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.verdicts import Result
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases, in_profile, size

LIBRARIES = Path(__file__).parents[1] / "tests/libraries"
FEWEST_JUDGED = 100
SIZE = 70  # of the large inputs, but for a bug that states its own


@contextmanager
def fixed_chance() -> Iterator[None]:
    """Some libraries take no seed, and every run must be the same."""
    fresh, seeds = np.random.default_rng, count()
    with patch("numpy.random.default_rng", lambda s=None: fresh(next(seeds) if s is None else s)):
        yield


@fixed_chance()
def first_failure(library: Path) -> tuple[Result | None, int]:
    """The smallest essential that the library fails, and how many it passed before that."""
    runner, passed = Runner.of(PythonBackend(load(str(library), None))), 0
    runner.sizes.fixed = SIZE
    for case in sorted(Selection(essentials=True).apply(bundled_cases()), key=size):
        result = runner.run(case).result
        if result.is_failure:
            return result, passed
        passed += result.verdict == "pass"
    return None, passed


def runner_of(source: str) -> Runner:
    members: dict[str, Any] = {"__name__": "port"}
    exec(source, members)
    runner = Runner.of(PythonBackend(Library(members)))
    runner.sizes.fixed = SIZE
    return runner


@fixed_chance()
def planted_bugs(library: Path) -> list[tuple[str, Result]]:
    """Each bug that is planted in the library, and its result on the case that should show it."""
    cases, found = {case.id: case for case in bundled_cases()}, []
    for bug in json.loads(library.with_name("bugs.json").read_text()):
        if bug["library"] == library.name:
            source = library.read_text()
            for old, new in bug["edits"]:
                source = source.replace(old, new)
            runner = runner_of(source)
            runner.sizes.fixed = bug.get("size", SIZE)
            found.append((bug["bug"], runner.run(cases[bug["case"]]).result))
    return found


def judge_port(port: Path) -> Iterator[tuple[bool, str]]:
    """For the port and then each of its bugs: whether it was judged as recorded, and how."""
    source, cases = port.read_text(), sorted(in_profile(bundled_cases(), "standard"), key=size)
    runner = runner_of(source)
    trials = [runner.run(case) for case in cases if not runner.lacks(case)]
    passed = [one.case for one in trials if one.result.verdict == "pass"]
    failed = [one.case.id for one in trials if one.result.is_failure]
    is_sound = not failed and len(passed) >= FEWEST_JUDGED
    yield is_sound, f"{port.stem} passes {len(passed)} and fails {failed or 'none'}"
    for bug in json.loads(port.with_name("bugs.json").read_text()):
        if bug["port"] != port.name:
            continue
        runner = runner_of(source.replace(bug["old"], bug["new"]))
        # The recorded case goes first, then those of the clauses that the description names.
        likely = sorted(passed, key=lambda case: not any(c in bug["bug"] for c in case.clauses))
        likely.sort(key=lambda case: case.id != bug.get("case"))
        caught = next((case.id for case in likely if runner.run(case).result.is_failure), None)
        yield bool(caught), f"{bug['name']} fails {caught or 'nothing'}"


def try_ports(pattern: str) -> bool:
    verdicts = []
    for port in sorted(LIBRARIES.glob(f"ports/{pattern}.py")):
        for is_right, found in judge_port(port):
            verdicts.append(is_right)
            click.echo(f"{'' if is_right else 'MISJUDGED '}{found}")
    if not verdicts:
        raise click.UsageError(f"no port is named {pattern}")
    return all(verdicts)


@click.command()
@click.option("--ports", is_flag=True, help="Judge the ports and their bugs instead.")
@click.argument("pattern", default="*")
def trial(pattern: str, ports: bool) -> None:
    """Exit with 1 if a sound library is accused or a wrong one missed. PATTERN picks by name."""
    if ports:
        sys.exit(0 if try_ports(pattern) else 1)
    found_files = sorted(LIBRARIES.glob(f"*/{pattern}.py"))
    libraries = [file for file in found_files if file.parent.name != "ports"]
    if not libraries:
        raise click.UsageError(f"no library is named {pattern}")
    right: dict[str, list[bool]] = {"sound": [], "wrong": []}
    for library in libraries:
        kind = "wrong" if library.parent.name == "wrong" else "sound"
        failure, passed = first_failure(library)
        is_right = bool(failure) if kind == "wrong" else not failure and passed >= FEWEST_JUDGED
        right[kind].append(is_right)
        found = f"{failure.broken[0].clause} in {failure.case}" if failure else f"{passed} pass"
        click.echo(f"{'' if is_right else 'MISJUDGED '}{kind} {library.stem:<42} {found}")
        for bug, result in planted_bugs(library) if library.parent.name == "production" else ():
            right["wrong"].append(result.is_failure)
            click.echo(f"{'' if result.is_failure else 'MISJUDGED '}  {result.case}: {bug}")
    sound, wrong = right.values()
    click.echo(f"{sum(sound)} of {len(sound)} sound pass; {sum(wrong)} of {len(wrong)} wrong fail")
    sys.exit(0 if all(sound + wrong) else 1)


if __name__ == "__main__":
    trial()
