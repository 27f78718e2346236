"""Time the oracle beside its peers, check their answers, and print Markdown tables.

A suite is a module in this folder, named in `SUITES`. It has `PEERS`, the Python packages that it
races, and `run(options)`, which yields its tables.
"""

import importlib
import os
from pathlib import Path

import click
from harness import Options, WrongAnswerError, conditions

SUITES = {  # each module, and its heading in the guide
    "flat": "Flat mean shift",
    "large": "Large inputs",
    "commands": "Commands",
    "verify": "Verifying large answers",
    "kmeans": "k-means",
    "kernel": "Kernel mean shift",
    "vision": "Images",
}
GUIDE = Path(__file__).resolve().parents[2] / "docs/guides/speed.md"
THREAD_LIMITS = [
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "RAYON_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
]


@click.command(
    help="Time the oracle beside its peers and check their answers. Default: all suites."
)
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--quick", is_flag=True, help="A smoke run: small inputs, one run of each.")
@click.option("--write", is_flag=True, help="Replace each suite's tables in docs/guides/speed.md.")
def main(suites: tuple[str, ...], quick: bool, write: bool) -> None:
    if quick and write:
        raise click.UsageError("--write needs a full run, so it cannot go with --quick")
    # Libraries read these as they load, so no suite is imported before this line.
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    for name in suites or SUITES:
        try:
            suite = importlib.import_module(name)
            tables = "\n\n".join([*suite.run(Options(quick)), conditions(suite.PEERS)])
        except ModuleNotFoundError as error:
            raise click.ClickException(f"{name}: {error}; install the dev extra") from None
        except WrongAnswerError as error:
            raise click.ClickException(f"{name}: the answers differ; {error}") from None
        click.echo(f"## {SUITES[name]}\n\n{tables}\n")
        if write:
            GUIDE.write_text(with_tables(GUIDE.read_text("utf-8"), name, tables), "utf-8")


def with_tables(page: str, name: str, tables: str) -> str:
    """The page with new tables between the suite's markers, or in a new last section."""
    start, end = f"<!-- benchmark {name} -->", f"<!-- end of benchmark {name} -->"
    if start not in page and end not in page:
        page += f"\n## {SUITES[name]}\n\n{start}{end}\n"
    before, _, rest = page.partition(start)
    if end not in rest:
        raise click.ClickException(f"{GUIDE} needs {start} and then {end}")
    return f"{before}{start}\n\n{tables}\n\n{end}{rest.partition(end)[2]}"


if __name__ == "__main__":
    main()
