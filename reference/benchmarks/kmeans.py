"""k-means beside scikit-learn's Lloyd, from the same centres, and its memory with many clusters."""

import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Options, Race, race_table, require, table, timed, times
from samples import blobs

from meanshift_reference import ConvergenceWarning, KMeans

PEERS = ["scikit-learn"]

ROWS = 100_000
COLUMNS = (2, 16)
# Blobs and clusters. Centres that share a blob keep many rows in doubt, which is the hard case.
SHAPES = [(5, 5), (5, 8), (5, 16), (50, 64)]
CLUSTERS_FOR_MEMORY = (8, 1024)


def run(options: Options) -> Iterator[str]:
    quick = options.quick
    rows = ROWS // 20 if quick else ROWS
    yield race_table([race(rows, d, *shape, quick) for d in COLUMNS for shape in SHAPES])
    yield memory(rows)


def race(rows: int, columns: int, count: int, clusters: int, quick: bool) -> Race:
    from sklearn import cluster

    points, _ = blobs(rows, columns, count)
    init = points[:clusters]
    ours = timed(partial(KMeans(clusters, init=init, profile="sklearn").fit, points), quick)
    peer = cluster.KMeans(clusters, init=init, n_init=1, algorithm="lloyd")
    theirs = timed(partial(peer.fit, points), quick)
    answers = require(
        np.abs(ours.result.cluster_centers_ - peer.cluster_centers_).max() < 1e-9
        and np.array_equal(ours.result.labels_, peer.labels_)
        and ours.result.n_iter_ == peer.n_iter_,
        "centres within 1e-9, same labels and passes",
    )
    work = f"{rows:,} rows in {columns}-D, {count} blobs, k = {clusters}, {peer.n_iter_} passes"
    return Race(work, "scikit-learn", ours.seconds, theirs.seconds, answers)


def memory(rows: int) -> str:
    few, many = (peak_megabytes(rows, clusters) for clusters in CLUSTERS_FOR_MEMORY)
    return table(
        ["Most memory allocated", *(f"k = {k:,}" for k in CLUSTERS_FOR_MEMORY), "Growth"],
        [[f"{rows:,} rows in 2-D", f"{few:.1f} MB", f"{many:.1f} MB", times(many / few)]],
    )


def peak_megabytes(rows: int, clusters: int) -> float:
    points, _ = blobs(rows)
    tracemalloc.start()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        KMeans(clusters, max_iter=2, init=points[:clusters]).fit(points)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6
