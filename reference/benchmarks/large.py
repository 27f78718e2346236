"""How the time and memory of a flat fit grow with the rows."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from flat import nearest
from harness import Options, Timed, duration, in_child, require, table, timed, times
from samples import blobs, grid_of_blobs

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Points

PEERS: list[str] = []

Sample = Callable[[int], tuple[Points, Points]]

# What the data is, whether it is bin-seeded, and its sizes, each ten times the last.
SERIES: list[tuple[str, Sample, bool, list[int]]] = [
    ("Five blobs", blobs, False, [10_000, 100_000, 1_000_000]),
    ("Five blobs, bin-seeded", blobs, True, [1_000_000]),
    ("Blobs of 100 on a grid", grid_of_blobs, False, [10_000, 100_000]),
]


def run(options: Options) -> Iterator[str]:
    lines = []
    for name, sample, binned, sizes in SERIES:
        before = None
        for rows in [size // 20 for size in sizes] if options.quick else sizes:
            fit, megabytes = in_child(partial(fit_sample, sample, rows, binned, options.quick))
            growth = times(fit.seconds / before) if before else ""
            took, peak = duration(fit.seconds), f"{megabytes:.0f} MB"
            lines.append([name, f"{rows:,}", took, growth, peak, fit.result])
            before = fit.seconds
    header = ["Fit in 2-D, h = 2", "Rows", "Time", "Against the line above", "Peak memory"]
    yield table([*header, "Answer"], lines)


def fit_sample(sample: Sample, rows: int, binned: bool, quick: bool) -> Timed[str]:
    """Fit, and check the result against the centres that the rows were drawn around."""
    points, truth = sample(rows)
    fit = timed(partial(MeanShift(2.0, bin_seeding=binned).fit, points), quick)
    centers, some = fit.result.cluster_centers_, slice(2000)
    twins = nearest(centers, truth)
    answer = require(
        np.abs(centers[twins] - truth).max() < 1
        and np.mean(fit.result.labels_[some] == twins[nearest(truth, points[some])]) > 0.98,
        "finds every blob",
    )
    return Timed(answer, fit.seconds)
