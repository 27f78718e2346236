"""python -m conformance.authoring.matrix.baselines"""

import sys
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from . import running
from .manifest import Library, libraries
from .running import SPEC, LibraryError, succeed

OLDER_PROCESSOR = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V3"}
SAMPLE = ["*example/*", "*/reported/km-*", "generated/*/00?", "generated/*/[st]*"]
SAMPLE += ["auto/seven-rows"]  # a library that crashes on any given bandwidth answers this one
# Those of scikit-learn's cases in which ties, lost digits and threads decide most.
LISTED = ["kmeans/empty/*", "kmeans/reported/*", "kmeans/determinism/*", "kmeans/range/*"]
LISTED += ["kmeans/state/*", "range/offset-1e1*", "label/ties-*"]


def threads(count: int) -> dict[str, str]:
    """Idle threads must sleep, or more of them than cores make a run many times slower."""
    names = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"]
    asleep = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
    return dict.fromkeys(names, str(count)) | asleep


SETTINGS = [
    threads(4) | OLDER_PROCESSOR,
    threads(16),
    threads(1),
    threads(4),
    threads(16) | OLDER_PROCESSOR,
]


def hold(library: Library, whole: bool, runs: int) -> None:
    """Record it on one thread. With no file edited, it must then be green in each setting."""
    cases = [] if whole else [f"--case={id}" for id in SAMPLE]
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = str(Path(scratch, "baseline")), str(Path(scratch, "found"))
        _run(library, ["record", "--out", folder, *cases], threads(1))
        for seed, setting in enumerate(SETTINGS[:runs], 1):
            search = ["--seed", str(seed), "--examples", "500" if whole else "100", "--out", out]
            _run(library, ["check", "--baseline", folder, *cases], setting)
            _run(library, ["fuzz", "--baseline", folder, *search], setting)


def hold_a_list(library: Library, runs: int) -> None:
    """A list of known failures that is written on one thread must hold in the other settings."""
    check = ["check", "--no-cross-check", *(f"--case={id}" for id in LISTED)]
    with tempfile.TemporaryDirectory() as scratch:
        path = str(Path(scratch, "known.toml"))
        writing = [*check, "--no-known-failures", "--write-known-failures", path]
        succeed(library, [*SPEC, *writing, *library.target], (1,), threads(1))
        for setting in SETTINGS[:runs]:
            _run(library, [*check, "--known-failures", path], setting)


def _run(library: Library, words: list[str], setting: Mapping[str, str]) -> None:
    succeed(library, [*SPEC, *words, *library.target], setting=setting)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(libraries())))
@click.option("--whole", is_flag=True, help="Record every case, and not a sample.")
@click.option("--runs", default=1, type=click.IntRange(1, len(SETTINGS)), help="Settings to try.")
@click.option("--jobs", default=2, type=click.IntRange(1), help="Libraries to try at once.")
def main(names: tuple[str, ...], whole: bool, runs: int, jobs: int) -> None:
    """Show that each real library is green under `check` and `fuzz` straight after `record`.

    The runs differ in their threads, and in the processor that NumPy and OpenBLAS assume.
    """

    def attempt(library: Library) -> bool:
        started = time.monotonic()
        try:
            running.build(library)
            hold(library, whole, runs)
            if library.backend == "sklearn":
                hold_a_list(library, max(runs, 2))
        except LibraryError as error:
            click.echo(f"FAILED {library.id}: {error}")
            return False
        click.echo(f"{library.id} ({time.monotonic() - started:.0f} s): green")
        return True

    chosen = [one for id, one in libraries().items() if id in names or (one.package and not names)]
    with ThreadPoolExecutor(jobs) as pool:
        sys.exit(not all(list(pool.map(attempt, chosen))))


if __name__ == "__main__":
    main()
