"""What every suite shares: timing, peak memory, answer checks and Markdown tables."""

import multiprocessing
import platform
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_RUNS = 9
ENOUGH_SECONDS = 1.0


@dataclass(frozen=True)
class Options:
    quick: bool

    def rows(self, full: int) -> int:
        return full // 50 if self.quick else full


class WrongAnswerError(Exception):
    pass


def require(agrees: object, claim: str) -> str:
    """Stop the benchmark unless the claim about the answers holds. Returns it, for a table."""
    if not agrees:
        raise WrongAnswerError(f"expected: {claim}")
    return claim


@dataclass(frozen=True)
class Timed(Generic[T]):
    result: T
    seconds: float


def timed(
    work: Callable[[], T], quick: bool = False, clock: Callable[[], float] = time.process_time
) -> Timed[T]:
    """The median CPU time. Slow work runs once, and so does all work in a quick run."""
    times: list[float] = []
    while True:
        start = clock()
        result = work()
        times.append(clock() - start)
        if quick or len(times) == MOST_RUNS or sum(times) >= ENOUGH_SECONDS:
            return Timed(result, statistics.median(times))


def time_of_children() -> float:
    """A clock for `timed`. It counts only the processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def in_child(work: Callable[[], T]) -> tuple[T, float]:
    """The result of `work`, which must pickle, and the peak megabytes of a process that runs it."""
    # A child that this process forked or spawned would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, work).result()


def _with_peak(work: Callable[[], T]) -> tuple[T, float]:
    result = work()
    unit = 1 if sys.platform == "darwin" else 1024
    return result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


@dataclass(frozen=True)
class Race:
    """The oracle and one peer on the same work."""

    work: str
    peer: str
    oracle_seconds: float
    peer_seconds: float
    answers: str  # what `require` returned


def race_table(races: Iterable[Race]) -> str:
    def cells(race: Race) -> list[str]:
        took = [duration(race.oracle_seconds), duration(race.peer_seconds)]
        ratio = times(race.peer_seconds / race.oracle_seconds)
        return [race.work, race.peer, *took, ratio, race.answers]

    header = ["Work", "Peer", "Oracle's time", "Peer's time", "Ratio", "Answers"]
    return table(header, map(cells, races))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    figure = f"{ratio:.3g}" if ratio < 100 else f"{ratio:,.0f}"
    return figure + "\N{MULTIPLICATION SIGN}"


def conditions(packages: Iterable[str]) -> str:
    """The hardware, the versions of Python and of these packages, and the kernels of BLAS."""
    from threadpoolctl import threadpool_info  # type: ignore[import-untyped]

    pools = (one for one in threadpool_info() if "numpy" in one["filepath"])
    kernels = next((one["architecture"] for one in pools if one["internal_api"] == "openblas"), "")
    blas = f"; OpenBLAS's {kernels} kernels" if kernels else ""
    versions = ", ".join(f"{name} {version(name)}" for name in ["numpy", *packages])
    return (
        f"CPU time on one thread of {_processor()} ({platform.system()}, {platform.machine()});"
        f" Python {platform.python_version()}, {versions}{blas}."
    )


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    for line in details.read_text().splitlines() if details.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or "an unknown processor"
