"""A Gaussian fit beside a plain NumPy loop, how it grows, and the time of every other feature."""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Options, Race, duration, race_table, require, table, timed, times
from samples import blobs

from meanshift_reference import KernelMeanShift, mode_hierarchy, select_bandwidth
from meanshift_reference.arrays import Points

PEERS: list[str] = []

ROWS = 5_000
BANDWIDTH = 1.0
MORE_ROWS = 4  # times as many, for the memory
GROWING = [(2, 2_000), (2, 20_000), (2, 200_000), (8, 2_000), (8, 8_000)]  # columns and rows
FEATURE_ROWS = 3_000
FITS: list[dict[str, Any]] = [
    {},
    {"kernel": "biweight"},
    {"kernel": "epanechnikov"},
    {"adaptive": True},
    {"cutoff": 3},
    {"max_neighbors": 100},
]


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
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of the count of modes
        tables = growth(options), features(options)
    yield from tables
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


def growth(options: Options) -> str:
    lines = []
    before: dict[int, float] = {}
    for columns, rows in GROWING:
        points, truth = blobs(options.rows(rows), columns)
        fit = timed(partial(KernelMeanShift("gaussian", BANDWIDTH).fit, points), options.quick)
        gaps = np.linalg.norm(truth[:, None] - fit.result.cluster_centers_, axis=2).min(axis=1)
        answer = require(gaps.max() < (4 if options.quick else 1), "a mode in every blob")
        against = times(fit.seconds / before[columns]) if columns in before else ""
        lines.append(
            [f"{len(points):,} rows in {columns}-D", duration(fit.seconds), against, answer]
        )
        before[columns] = fit.seconds
    return table(
        [f"Gaussian fit, h = {BANDWIDTH:g}", "Time", "Against the line above", "Answer"], lines
    )


def features(options: Options) -> str:
    points, _ = blobs(options.rows(FEATURE_ROWS))
    work: dict[str, Callable[[], object]] = {
        f"`{KernelMeanShift(**given)}.fit`": partial(KernelMeanShift(**given).fit, points)
        for given in FITS
    }
    model = KernelMeanShift().fit(points)
    for method in "predict", "density", "gradient":
        work[f"`{method}` at every row"] = partial(getattr(model, method), points)
    for rule in "cross-validation", "plug-in", "self-coverage":
        work[f"`select_bandwidth`, {rule}"] = partial(select_bandwidth, points, rule)
    work["`mode_hierarchy`, h = 0.5, 1, 2, 4"] = partial(mode_hierarchy, points, [0.5, 1, 2, 4])
    lines = [[name, duration(timed(one, options.quick).seconds)] for name, one in work.items()]
    return table([f"{len(points):,} rows in 2-D", "Time"], lines)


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
