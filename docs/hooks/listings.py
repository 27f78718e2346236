"""Blocks that list what the suite has, or show what it prints."""

import subprocess
import sys
from collections import Counter

import click
import evidence
from markup import clause_link, fenced, fixture_link, heading_of, prose, table

from meanshift_conformance.cli import COMMANDS, main
from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses, variants
from meanshift_conformance.running.suite import algorithm_of, bundled_cases

SOUND = " (a sound design)"


def report() -> str:
    words = ["check", "mistake:square-window", "--clause", "MS-WINDOW", "--no-cross-check"]
    command = [sys.executable, "-m", "meanshift_conformance", *words]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    if "BUG" not in output:
        raise ValueError(f"the home page's report names no bug:\n{output}")
    return fenced(output, title="A real report: the oracle, with one mistake put in")


def commands() -> str:
    top, blocks = click.Context(main, info_name="meanshift-spec", terminal_width=84), []
    for name in COMMANDS:
        command = main.get_command(top, name)
        assert command
        usage = command.get_help(click.Context(command, top, name))
        blocks += [f"## {name}", fenced(usage, wraps=False)]
    return "\n\n".join(blocks)


def suite_figures() -> str:
    counts = [
        Counter(clause.algorithm for clause in clauses().values()),
        Counter(map(algorithm_of, bundled_cases())),
        Counter(mistake.algorithm for mistake in variants("mistakes").values()),
        Counter(mistake.algorithm for mistake, _ in evidence.mistakes()),
        Counter(variant.algorithm for variant in variants("variants").values()),
    ]
    rows = [[heading_of(name), *(str(count[name]) for count in counts)] for name in ALGORITHMS]
    return table(["", "Clauses", "Fixtures", "Wrong variants", "Caught", "Correct variants"], rows)


def mistakes() -> str:
    blocks = []
    for algorithm in ALGORITHMS:
        rows = [
            [
                f"`{m.id}`{{#{m.id}}}{SOUND if m.defensible else ''}<br>{prose(m.summary)}",
                f"{clause_link(m.clause, '')}<br>{fixture_link(case, '')}",
            ]
            for m, case in evidence.mistakes()
            if m.algorithm == algorithm
        ]
        blocks += [
            f"## {heading_of(algorithm)}",
            table(["Mistake", "Clause, and the case that catches it"], rows),
        ]
    return "\n\n".join(blocks)


def fixture() -> str:
    path = evidence.ROOT / "fixtures/flat/window/row-on-the-boundary.json"
    return fenced(path.read_text(encoding="utf-8"), "json")
