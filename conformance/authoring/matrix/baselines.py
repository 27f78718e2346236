"""python -m conformance.authoring.matrix.baselines"""

import sys
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from meanshift_conformance.backends import process

from . import running
from .manifest import Library, libraries
from .running import SPEC, LibraryError, succeed

# NumPy, OpenBLAS, faiss and OpenCV each pick their code by the processor.
OLDER_PROCESSOR = process.OLDER_PROCESSOR | {
    "FAISS_OPT_LEVEL": "generic",
    "OPENCV_CPU_DISABLE": "AVX2,AVX512-SKX",
}
WITHOUT_AVX512 = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "FAISS_OPT_LEVEL": "avx2",
    "OPENCV_CPU_DISABLE": "AVX512-SKX",
}
# Those of scikit-learn's cases in which ties, lost digits and threads decide most.
LISTED = ["kmeans/empty/*", "kmeans/reported/*", "kmeans/determinism/*", "kmeans/range/*"]
LISTED += ["kmeans/state/*", "range/offset-1e1*", "label/ties-*"]
SLOWEST = ("jsat", "scikit-learn")  # these start first, so that none is left to run alone


def threads(count: int) -> dict[str, str]:
    """Idle threads must sleep, or more of them than cores make a run many times slower."""
    names = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"]
    asleep = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
    return dict.fromkeys(names, str(count)) | asleep


SETTINGS = [
    threads(4) | OLDER_PROCESSOR,
    threads(16),
    threads(1),
    threads(4) | WITHOUT_AVX512,
    threads(16) | OLDER_PROCESSOR,
]


def record(library: Library) -> None:
    _run(library, ["record", "--out", library.baseline.name], threads(1))


def hold(library: Library, runs: int, examples: int) -> None:
    """Under its baseline, it must be green in each setting."""
    under = ["--baseline", library.baseline.name]
    with tempfile.TemporaryDirectory() as out:
        for seed, setting in enumerate(SETTINGS[:runs], 1):
            search = ["--seed", str(seed), "--examples", str(examples), "--out", out]
            _run(library, ["check", *under], setting)
            _run(library, ["fuzz", *under, *search], setting)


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
@click.option("--record", "records", is_flag=True, help="First record each baseline again.")
@click.option("--runs", default=1, type=click.IntRange(0, len(SETTINGS)), help="Settings to try.")
@click.option("--examples", default=100, type=click.IntRange(1), help="For each run of fuzz.")
@click.option("--jobs", default=2, type=click.IntRange(1), help="Libraries to try at once.")
def main(names: tuple[str, ...], records: bool, runs: int, examples: int, jobs: int) -> None:
    """Hold each real library to the baseline in its folder, under `check` and `fuzz`.

    The runs differ in their threads, and in the processor that numerical libraries assume.
    """

    def attempt(library: Library) -> bool:
        started = time.monotonic()
        try:
            running.build(library)
            if records:
                record(library)
            hold(library, runs, examples)
            if runs and library.backend == "sklearn":
                hold_a_list(library, runs)
        except LibraryError as error:
            click.echo(f"FAILED {library.id}: {error}")
            return False
        click.echo(f"{library.id} ({time.monotonic() - started:.0f} s): green")
        return True

    chosen = [one for id, one in libraries().items() if id in names or (one.package and not names)]
    chosen.sort(key=lambda one: one.id not in SLOWEST)
    with ThreadPoolExecutor(jobs) as pool:
        sys.exit(not all(list(pool.map(attempt, chosen))))


if __name__ == "__main__":
    main()
