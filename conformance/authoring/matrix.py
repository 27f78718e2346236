"""Judge every real backend, and write the matrix: python -m conformance.authoring.matrix"""

import json
import sys
from pathlib import Path

import click
from msgspec.structs import replace

from meanshift_conformance.backends.target import Target
from meanshift_conformance.checks.checking import Check
from meanshift_conformance.files import write_text
from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.formats.verdicts import Report, Result
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.reports.wording import failure_text
from meanshift_conformance.running.known_failures import KnownFailures
from meanshift_conformance.running.suite import bundled_cases, size

MATRIX = Path("docs/matrix.json")
RUSTYML = "conformance/adapters/rustyml"
CARGO = ["cargo", "run", "-q", "--release", "--manifest-path", f"{RUSTYML}/Cargo.toml"]


def checks() -> list[Check]:
    """Each is given its known failures, and so is held to them to the letter."""
    sklearn, *others = (Target(name) for name in ("sklearn", "mlpack", "scipy", "opencv"))
    listed = [
        (sklearn, sklearn.bundled_known_failures),
        (Target(CARGO, "rustyml", start_timeout=600), Path(RUSTYML, "known-failures.toml")),
        *((target, target.bundled_known_failures) for target in others),
        (Target(["node", "conformance/adapters/javascript/main.mjs"]), None),
    ]
    return [
        Check(target, known=KnownFailures.read(path) if path else None, cross_check=False)
        for target, path in listed
    ]


def column(report: Report) -> Json:
    sizes = {case.id: size(case) for case in bundled_cases()}
    results = sorted(report.results, key=lambda result: sizes[result.case])
    cells = {clause: found for clause in clauses() if (found := cell(clause, results))}
    about = {"name": report.backend.name, "version": report.backend.version}
    return about | {"profile": report.profile, "cells": cells}


def cell(clause: str, results: list[Result]) -> Json | None:
    """`results` come smallest first, so the first that breaks the clause is its reproducer."""
    for result in results:
        # A crash names no clause, and counts against the one that its case is about.
        if clause in [found.clause or result.clauses[0] for found in result.broken]:
            return {  # without standard error, which holds this machine's paths
                "verdict": "fail",
                "case": result.case,
                "text": failure_text(replace(result, stderr="")).splitlines(),
            }
    return {"verdict": "pass"} if any(shows(result, clause) for result in results) else None


def shows(result: Result, clause: str) -> bool:
    """A pass says nothing of a clause whose output the backend does not give."""
    unseen = {found.clause for found in result.comparisons if found.verdict == "unsupported"}
    return result.verdict == "pass" and clause in set(result.clauses) - unseen


def intermittent() -> set[tuple[str, str]]:
    """The backend and clause of each cell that can differ from run to run."""
    lists = [check.known for check in checks() if check.known]
    entries = ((known.backend, entry) for known in lists for entry in known.failure)
    return {(name, id) for name, entry in entries if entry.intermittent for id in entry.clauses}


def outline(matrix: Json) -> set[tuple[str, ...]]:
    """All but those cells, and the reproducers' text, whose digits can vary with the processor."""
    varying = intermittent()
    return {
        (backend["name"], backend["version"], clause, found["verdict"], found.get("case", ""))
        for backend in matrix["backends"]
        for clause, found in backend["cells"].items()
        if (backend["name"], clause) not in varying
    }


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if the matrix is stale.")
def main(check: bool) -> None:
    """Run it from the top of the checkout. It needs cargo and node."""
    reports = [one.run() for one in checks()]
    for report in reports:
        click.echo(f"{report.backend.name} {report.backend.version}: {report.conclusion}")
    matrix = {"format": 1, "backends": [column(report) for report in reports]}
    stale = set()
    if check:
        stale = outline(matrix) ^ outline(json.loads(MATRIX.read_text(encoding="utf-8")))
        click.echo("".join(f"stale: {' '.join(line)}\n" for line in sorted(stale)), nl=False)
    else:
        write_text(MATRIX, readable(matrix))
    sys.exit(1 if stale or any(report.status for report in reports) else 0)


if __name__ == "__main__":
    main()
