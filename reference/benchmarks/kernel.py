"""A Gaussian fit beside a plain NumPy loop, and how its memory grows."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Options, Race, race_table, require, table, timed, times
from samples import blobs

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Points

PEERS: list[str] = []

ROWS = 5_000
BANDWIDTH = 1.0
MORE_ROWS = 4  # times as many, for the memory


def run(options: Options) -> Iterator[str]:
    quick = options.quick
    rows = ROWS // 25 if quick else ROWS
    points, _ = blobs(rows)
    ours = timed(partial(KernelMeanShift("gaussian", BANDWIDTH).fit, points), quick)
    theirs = timed(partial(plain_loop, points), quick)
    same = np.allclose(ours.result.end_points_, theirs.result, rtol=0, atol=1e-9)
    answers = require(same, "same end points")
    work = f"Gaussian fit, {rows:,} rows in 2-D, h = {BANDWIDTH:g}"
    peer = "A NumPy loop, one seed at a time"
    yield race_table([Race(work, peer, ours.seconds, theirs.seconds, answers)])
    yield memory(rows)


def plain_loop(points: Points) -> Points:
    """The climbs alone, with the same stop rule. The oracle also finds summits and labels."""
    ends = points.copy()
    for end in ends:
        for _ in range(300):
            weights = np.exp(-((points - end) ** 2).sum(axis=1) / (2 * BANDWIDTH**2))
            shift = weights @ points / weights.sum() - end
            end += shift
            if np.linalg.norm(shift) < 1e-3 * BANDWIDTH:
                break
    return ends


def memory(rows: int) -> str:
    small, large = rows // 2, rows // 2 * MORE_ROWS
    before, after = peak_megabytes(small), peak_megabytes(large)
    return table(
        ["Gaussian fit in 2-D", "Peak memory allocated", "Growth"],
        [
            [f"{small:,} rows", f"{before:.1f} MB", ""],
            [f"{large:,} rows", f"{after:.1f} MB", times(after / before)],
        ],
    )


def peak_megabytes(rows: int) -> float:
    points, _ = blobs(rows)
    tracemalloc.start()
    try:
        KernelMeanShift("gaussian", BANDWIDTH).fit(points)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
