"""python -m conformance.authoring.matrix"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import click

from meanshift_conformance.files import write_text
from meanshift_conformance.formats.json_text import readable

from . import examples, pairs, results, running
from .manifest import Library, libraries


def judge(library: Library, check: bool, fuzzed: int) -> bool:
    started = time.monotonic()
    try:
        running.build(library)
        running.run_snippets(library)
        examples.run(library)
        pairs.require_current(library)
        if not check:
            write_text(library.results, readable(results.measure(library, repin=True)))
        elif library.profile:
            results.require_current(library)
        if library.profile:
            running.fuzz(library, fuzzed)
    except running.LibraryError as error:
        click.echo(f"FAILED {library.id}: {error}")
        return False
    click.echo(f"{library.id} ({time.monotonic() - started:.0f} s): as its page says")
    return True


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(libraries())))
@click.option("--check", is_flag=True, help="Write nothing, and fail if what is recorded is stale.")
@click.option("--examples", "fuzzed", default=200, type=click.IntRange(1), help="For fuzz.")
@click.option("--jobs", default=2, type=click.IntRange(1), help="Libraries to judge at once.")
def main(names: tuple[str, ...], check: bool, fuzzed: int, jobs: int) -> None:
    """Build and judge the libraries in conformance/adapters, or those that are named.

    It rewrites each one's results.json and the cases of its known failures, and keeps their
    reasons. It never changes a profile or a baseline. It needs cargo, node, go, Rscript, java
    and mvn.
    """
    chosen = [library for id, library in libraries().items() if id in names or not names]
    with ThreadPoolExecutor(jobs) as pool:
        passed = list(pool.map(lambda library: judge(library, check, fuzzed), chosen))
    click.echo(f"{sum(passed)} passed, {len(passed) - sum(passed)} failed")
    sys.exit(not all(passed))


main()
