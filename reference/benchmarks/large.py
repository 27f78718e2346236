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

BANDWIDTH = 2.0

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
    """Fit, and check the result by plain arithmetic. A seed may rightly stop between two blobs."""
    points, truth = sample(rows)
    fit = timed(partial(MeanShift(BANDWIDTH, bin_seeding=binned).fit, points), quick)
    centers, some = fit.result.cluster_centers_, slice(2000)
    require(np.abs(centers[nearest(centers, truth)] - truth).max() < 1, "a centre in every blob")
    for center in centers[:20]:
        window = points[np.linalg.norm(points - center, axis=1) <= BANDWIDTH]
        require(np.linalg.norm(window.mean(axis=0) - center) < 0.02, "centres that are at rest")
    labels = nearest(centers, points[some])
    require(np.array_equal(fit.result.labels_[some], labels), "the nearest centre as each label")
    return Timed(f"{len(centers):,} centres, one in every blob", fit.seconds)
