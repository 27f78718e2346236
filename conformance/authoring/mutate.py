"""Mutate a copy of the flat oracle with Cosmic Ray's operators, and see what the fixtures miss.

See docs/mutation-testing.md. It needs `fork`, so it does not run on Windows.
"""

import compileall
import importlib
import multiprocessing
import resource
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

import meanshift_reference
from meanshift_conformance.algorithms.flat.clauses import PROFILES
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.catching import cases_of
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import size

PACKAGE = meanshift_reference.__name__
RULES = ("flat/*.py", "geometry.py", "climbing.py", "splitmix.py", "arrays.py", "parameters.py")
CPU_SECONDS = 20
LARGEST_LITERAL = 1000  # the size of a case; the literal rules are too slow for larger ones
MEMORY_BYTES = 2**31

Test = tuple[str, Case]  # a fixture in a profile


class Mutant(NamedTuple):
    line: int
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    """Every mutant but those of type annotations."""
    nodes = list(ast_nodes(get_ast(source)))
    for kind in map(get_operator, sorted(operator_names())):
        if not kind.arguments():
            operator = kind()
            places = [(n, start) for n in nodes for start, _ in operator.mutation_positions(n)]
            for occurrence, (node, (line, _)) in enumerate(places):
                if not _is_annotation(node):
                    yield Mutant(line, mutate_code(source, operator, occurrence))


def _is_annotation(node: Any) -> bool:
    before, parent = node.parent and node.get_previous_sibling(), node.parent
    if before == "->" or (before == ":" and parent.type in ("tfpdef", "annassign")):
        return True
    return parent is not None and _is_annotation(parent)


def fixture_tests() -> list[Test]:
    """A fixture runs again in another profile only if it differs there."""
    return [
        (profile, case)
        for profile in PROFILES
        for case in cases_of("flat", profile)
        if not case.is_essential and (profile == case.profiles[0] or profile in case.overrides)
    ]


def _run(folder: Path, tests: list[Test], reached: Any) -> None:
    """In a fork: swap the oracle for the copy. The judges keep the original."""
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("ignore", SyntaxWarning)
    sys.path.insert(0, str(folder))
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    try:
        oracle = importlib.import_module(PACKAGE)
    except Exception:
        sys.exit(2)
    assert Path(str(oracle.__file__)).is_relative_to(folder)
    members = vars(oracle) | {"SPEC_STREAM": "splitmix64"}
    runners = {name: Runner.of(PythonBackend(Library(members, name))) for name in PROFILES}
    fast, literal = oracle.MeanShift.rules_type, sys.modules[f"{PACKAGE}.flat.chosen"].ChosenRules
    for reached.value, (profile, case) in enumerate(tests):
        oracle.MeanShift.rules_type = literal if size(case) < LARGEST_LITERAL else fast
        result = runners[profile].run(case).result
        if result.is_failure:
            sys.exit(3 if result.verdict == "fail" else 2)


def outcome(folder: Path, tests: list[Test]) -> str:
    """Stop at the first failure, and try that fixture first from now on."""
    context = multiprocessing.get_context("fork")
    reached = context.Value("i", 0, lock=False)
    process = context.Process(target=_run, args=(folder, tests, reached))
    process.start()
    process.join()
    status = process.exitcode or 0
    if status == 1:
        raise click.ClickException("the suite itself crashed")
    if status:
        tests.insert(0, tests.pop(reached.value))
    return {0: "survived", 2: "crashed", 3: "failed"}.get(status, "timed out")


@click.command()
@click.argument("patterns", nargs=-1)
def main(patterns: tuple[str, ...]) -> None:
    """Mutate the oracle's files that match PATTERNS, by default the rules of flat mean shift."""
    tally: Counter[str] = Counter()
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy = Path(shutil.copytree(meanshift_reference.__path__[0], folder / PACKAGE))
        compileall.compile_dir(copy, quiet=1)
        for file in (file for pattern in patterns or RULES for file in sorted(copy.glob(pattern))):
            for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
                compiled.unlink()
            source, tests = file.read_text(encoding="utf-8"), fixture_tests()
            if outcome(folder, tests) != "survived":
                raise click.ClickException(f"the unchanged oracle fails {tests[0][1].id}")
            for mutant in sorted(mutants(source)):
                file.write_text(mutant.source, encoding="utf-8")
                tally[found := outcome(folder, tests)] += 1
                if found == "survived":
                    text = mutant.source.splitlines()[mutant.line - 1].strip()
                    click.echo(f"{file.relative_to(copy)}:{mutant.line}  {text}")
            file.write_text(source, encoding="utf-8")
    counts = ", ".join(f"{count} {name}" for name, count in tally.most_common())
    click.echo(f"{tally.total()} mutants: {counts}")


if __name__ == "__main__":
    main()
