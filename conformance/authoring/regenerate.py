"""Write the fixtures from the exact code: python -m conformance.authoring.regenerate"""

import sys
from pathlib import Path

import click

from meanshift_conformance.files import write_text
from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.judging.schemas import schemas
from meanshift_conformance.running.suite import FIXTURES

from .cases import essentials, flat, kernel, kmeans, vision

CASES = {
    "essentials": essentials.cases,
    "flat": flat.cases,
    "kmeans": kmeans.cases,
    "kernel": kernel.cases,
    "vision": vision.cases,
}
SCHEMAS = FIXTURES.parent / "docs/reference/schemas"


def fixture_texts(algorithm: str) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    for case in CASES[algorithm]():
        path = FIXTURES / algorithm / f"{case.id.removeprefix(algorithm + '/')}.json"
        if path in texts:
            raise click.ClickException(f"two cases have the id {case.id}")
        texts[path] = readable(case)
    return texts


@click.command()
@click.argument("algorithms", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a fixture has drifted.")
def regenerate(algorithms: tuple[str, ...], check: bool) -> None:
    """Write the fixtures of ALGORITHMS, or the `schemas`, or all of them. Run it in a checkout."""
    wanted: dict[Path, str] = {}
    found: list[Path] = []
    parts = algorithms or (*CASES, "schemas")
    for algorithm in (part for part in parts if part != "schemas"):
        wanted |= fixture_texts(algorithm)
        found += (FIXTURES / algorithm).rglob("*.json")
    click.echo(f"{len(wanted)} fixtures")
    if "schemas" in parts:
        wanted |= {SCHEMAS / name: readable(schema) for name, schema in schemas().items()}
        wanted[FIXTURES / "schema.json"] = wanted[SCHEMAS / "fixture.schema.json"]
    drifted = [
        path
        for path in sorted({*wanted, *found})
        if not path.exists() or path.read_text(encoding="utf-8") != wanted.get(path)
    ]
    for path in drifted:
        if check:
            click.echo(f"drifted: {path}")
        elif path in wanted:
            write_text(path, wanted[path])
        else:
            path.unlink()
    click.echo(f"{len(drifted)} changed")
    sys.exit(1 if check and drifted else 0)


if __name__ == "__main__":
    regenerate()
