"""Write the fixtures from the exact implementations: python -m meanshift_conformance.regenerate"""

import sys
from pathlib import Path

import click

import meanshift_fixtures

from .algorithms import ALGORITHMS, part
from .json_text import readable


def fixture_texts(algorithm: str, folder: Path) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    for case in part(algorithm, "golden").cases():
        path = folder / f"{case.id.removeprefix(algorithm + '/')}.json"
        if path in texts:
            raise click.ClickException(f"two cases have the id {case.id}")
        texts[path] = readable(case)
    return texts


@click.command()
@click.argument("algorithms", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a fixture has drifted.")
def regenerate(algorithms: tuple[str, ...], check: bool) -> None:
    """Write the fixtures of ALGORITHMS, or of all of them."""
    drifted = False
    for algorithm in algorithms or ALGORITHMS:
        folder = Path(meanshift_fixtures.__file__).parent / algorithm
        wanted = fixture_texts(algorithm, folder)
        found = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.json")}
        changed = [p for p in sorted(wanted.keys() | found.keys()) if wanted.get(p) != found.get(p)]
        for path in changed:
            if check:
                click.echo(f"drifted: {path}")
            elif path in wanted:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(wanted[path], encoding="utf-8", newline="\n")
            else:
                path.unlink()
        click.echo(f"{algorithm}: {len(wanted)} fixtures, {len(changed)} changed")
        drifted |= bool(changed)
    sys.exit(check and drifted)


if __name__ == "__main__":
    regenerate()
