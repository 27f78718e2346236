"""Hold the essentials to small libraries: python -m conformance.authoring.trial

The libraries were written by a model that had not seen the cases. Each sound one mixes the choices
in its own way, and each wrong one has one bug, which its docstring names.
"""

import sys
from pathlib import Path

import click

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.verdicts import Result
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases, size

LIBRARIES = Path(__file__).parents[1] / "tests/libraries"
FEWEST_JUDGED = 100


def first_failure(library: Path) -> tuple[Result | None, int]:
    """The smallest essential that the library fails, and how many it passed before that."""
    runner, passed = Runner.of(PythonBackend(load(str(library), None))), 0
    for case in sorted(Selection(essentials=True).apply(bundled_cases()), key=size):
        result = runner.run(case).result
        if result.is_failure:
            return result, passed
        passed += result.verdict == "pass"
    return None, passed


@click.command()
@click.argument("pattern", default="*")
def trial(pattern: str) -> None:
    """Exit with 1 if a sound library is accused or a wrong one missed. PATTERN picks by name."""
    libraries = sorted(LIBRARIES.glob(f"*/{pattern}.py"))
    if not libraries:
        raise click.UsageError(f"no library is named {pattern}")
    right: dict[str, list[bool]] = {"sound": [], "wrong": []}
    for library in libraries:
        kind, (failure, passed) = library.parent.name, first_failure(library)
        is_right = bool(failure) if kind == "wrong" else not failure and passed >= FEWEST_JUDGED
        right[kind].append(is_right)
        found = f"{failure.broken[0].clause} in {failure.case}" if failure else f"{passed} pass"
        click.echo(f"{'' if is_right else 'MISJUDGED '}{kind} {library.stem:<42} {found}")
    sound, wrong = right.values()
    click.echo(f"{sum(sound)} of {len(sound)} sound pass; {sum(wrong)} of {len(wrong)} wrong fail")
    sys.exit(0 if all(sound + wrong) else 1)


if __name__ == "__main__":
    trial()
