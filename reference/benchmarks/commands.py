"""Whole commands, from the start of Python to the exit, and the fit that they rest on."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import Options, duration, require, table, time_of_children, timed, times
from samples import blobs

from meanshift_reference import MeanShift

PEERS = ["scipy"]

ROWS = 200_000
FILE_ROWS = 20_000


def run(options: Options) -> Iterator[str]:
    rows = options.rows(ROWS)
    header = [f"Five blobs, {rows:,} rows in 2-D", "Bandwidth", "Time", "Against the fit"]
    yield table(header, [line for h in (2.0, None) for line in against_the_fit(rows, h, options)])
    yield table(["Command", "Time"], [[work, duration(took)] for work, took in others(options)])


def against_the_fit(rows: int, bandwidth: float | None, options: Options) -> Iterator[list[str]]:
    points, _ = blobs(rows)
    fit = timed(partial(MeanShift(bandwidth).fit, points), options.quick)
    shown, given = (
        (f"{bandwidth:g}", f"--bandwidth {bandwidth}") if bandwidth else ("estimated", "")
    )
    yield ["`MeanShift.fit`", shown, duration(fit.seconds), ""]
    with TemporaryDirectory() as folder:
        np.save(Path(folder, "blobs.npy"), points)
        np.savetxt(Path(folder, "centers.csv"), fit.result.cluster_centers_, delimiter=",")
        np.savetxt(Path(folder, "labels.csv"), fit.result.labels_, "%d")
        for name, more in [
            ("verify", "--centers centers.csv --labels labels.csv"),
            ("explain", "--row 0" if bandwidth else "--row 0 --quantile 0.3"),
        ]:
            took = seconds(f"{name} blobs.npy {more} {given}", folder)
            yield [f"`{name}`", shown, duration(took), times(took / fit.seconds)]


def others(options: Options) -> Iterator[tuple[str, float]]:
    rows = options.rows(FILE_ROWS)
    with TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "blobs.csv"), blobs(rows)[0], delimiter=",")
        for command in "cluster", "cluster -k 5", "cluster --kernel gaussian", "sweep":
            yield f"`{command}`, a CSV of {rows:,} rows", seconds(f"{command} blobs.csv", folder)
        check = "check sklearn --clause MS-TOL" if options.quick else "check sklearn"
        yield f"`{check}`", seconds(check, folder, statuses=(0, 1))  # any verdict


def seconds(arguments: str, folder: str, statuses: tuple[int, ...] = (0,)) -> float:
    """The CPU time of one run, in all its processes. Status 0 means a pass, for a judge."""
    command = [sys.executable, "-m", "meanshift_conformance", *arguments.split()]
    work = partial(subprocess.run, command, cwd=folder, capture_output=True, text=True)
    done = timed(work, quick=True, clock=time_of_children)
    said = (done.result.stdout + done.result.stderr)[-500:]
    require(done.result.returncode in statuses, f"success from `{arguments}`, which ended:\n{said}")
    return done.seconds
