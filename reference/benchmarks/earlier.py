"""The flat fits and the long commands, in this version and in an earlier one.

Run as a script, in either version's Python, it times the fits and prints them as JSON.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import commands
import numpy as np
from harness import Options, duration, require, table, timed, times
from samples import blobs, grid_of_blobs

from meanshift_reference import MeanShift, estimate_bandwidth

PEERS = ["scikit-learn"]

TINY_ROWS = 10, 100
BANDWIDTHS = {2: 2.0, 32: 8.0}  # by the number of columns


def run(options: Options) -> Iterator[str]:
    assert options.earlier
    pythons = Path(sys.executable), options.earlier
    took = []
    now, before = (fits_in(python, options) for python in pythons)
    for (work, seconds, answer), (_, earlier, its_answer) in zip(now, before, strict=True):
        same = len(answer) == len(its_answer) and np.allclose(answer, its_answer, 0, 1e-9)
        require(same, f"the same answer from both versions ({work})")
        took.append((work, seconds, earlier))
    both = zip(*(commands.others(python, options) for python in pythons), strict=True)
    took += [(work, seconds, earlier) for (work, seconds), (_, earlier) in both]
    yield table(
        ["Work", "This version", f"Version {version_in(options.earlier)}", "Ratio"],
        [[work, duration(new), duration(old), times(old / new)] for work, new, old in took],
    )


def version_in(python: Path) -> str:
    code = "from importlib.metadata import version; print(version('meanshift-spec'))"
    return subprocess.check_output([python, "-I", "-c", code], text=True).strip()


def fits_in(python: Path, options: Options) -> list[tuple[str, float, list[float]]]:
    return list(json.loads(subprocess.check_output([python, __file__, json.dumps(options.quick)])))


def fits(options: Options) -> Iterator[tuple[str, float, list[float]]]:
    size = options.rows
    for name, (points, _), binned in [
        *(("Fit", blobs(rows), False) for rows in (*TINY_ROWS, size(2_000), size(10_000))),
        ("Fit", blobs(size(1_000), 32), False),
        ("Bin-seeded fit", blobs(size(50_000)), True),
        ("Bin-seeded fit", blobs(size(1_000_000)), True),
        ("Fit of blobs on a grid", grid_of_blobs(size(10_000)), False),
        ("Fit of blobs on a grid", grid_of_blobs(size(100_000)), False),
    ]:
        rows, columns = points.shape
        model = MeanShift(BANDWIDTHS[columns], bin_seeding=binned)
        took = timed(partial(model.fit, points), options.quick).seconds
        centers = model.cluster_centers_.ravel().tolist()
        yield f"{name}, {rows:,} rows in {columns}-D", took, centers
    estimate = timed(partial(estimate_bandwidth, blobs(size(5_000))[0]), options.quick)
    yield f"`estimate_bandwidth`, {size(5_000):,} rows in 2-D", estimate.seconds, [estimate.result]


if __name__ == "__main__":
    print(json.dumps(list(fits(Options(json.loads(sys.argv[1]), None)))))
