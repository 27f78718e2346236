"""k-means beside scikit-learn's: as users call it, from given centres, and on new rows."""

import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Options, Race, race_table, require, table, timed, times
from samples import blobs, overlapping_blobs

from meanshift_reference import ConvergenceWarning, KMeans
from meanshift_reference.arrays import Points

PEERS = ["scikit-learn"]

ROWS = 100_000
# Rows, columns and clusters, on overlapping blobs.
SEEDED = [
    (200, 4, 3),
    (2_000, 2, 8),
    (100_000, 2, 8),
    (20_000, 3, 256),
    (50_000, 16, 16),
    (10_000, 50, 10),
    (20_000, 128, 64),
    (5_000, 768, 32),
]
RESTARTED = (10_000, 8, 8)
WIDE = (5_000, 768, 32)
APPLIED = [(100_000, 2, 8), WIDE]
SEEDS = 5
# Blobs and clusters. Centres that share a blob keep many rows in doubt, which is the hard case.
GIVEN = [(5, 5), (5, 8), (5, 16), (50, 64)]
CLUSTERS_FOR_MEMORY = (8, 1024)


def run(options: Options) -> Iterator[str]:
    def sample(rows: int, columns: int, clusters: int) -> tuple[Points, int]:
        rows = max(rows // 20, 100) if options.quick else rows
        return overlapping_blobs(rows, columns, clusters)[0], clusters

    quick = options.quick
    races = [seeded(*sample(*shape), 1, quick) for shape in SEEDED]
    yield race_table([*races, seeded(*sample(*RESTARTED), 10, quick)])
    rows = ROWS // 20 if quick else ROWS
    races = [
        given(blobs(rows, columns, count)[0], clusters, f"{count} blobs", quick)
        for columns in (2, 16)
        for count, clusters in GIVEN
    ]
    yield race_table([*races, given(*sample(*WIDE), "overlapping blobs", quick)])
    yield race_table(race for shape in APPLIED for race in applied(*sample(*shape), quick))
    yield memory(rows)


def seeded(points: Points, clusters: int, n_init: int, quick: bool) -> Race:
    """The two draw other rows from one seed, so each side is the mean over several seeds."""
    from sklearn import cluster

    def fits(estimator: Any) -> list[Any]:
        return [
            estimator(clusters, n_init=n_init, random_state=seed).fit(points)
            for seed in range(1 if quick else SEEDS)
        ]

    ours = timed(partial(fits, partial(KMeans, profile="sklearn")), quick)
    theirs = timed(partial(fits, cluster.KMeans), quick)
    sides = ours.result, theirs.result
    inertia, peers = (min(model.inertia_ for model in models) for models in sides)
    passes = " and ".join(f"{np.mean([model.n_iter_ for model in side]):.0f}" for side in sides)
    share = 0.2 if quick else 0.02
    answers = require(abs(inertia / peers - 1) < share, f"best inertias within {share:.0%}")
    runs = "Own seeding" if n_init == 1 else f"Best of {n_init} runs"
    work, count = f"{runs}, {shape(points)}, k = {clusters}", len(ours.result)
    seconds = ours.seconds / count, theirs.seconds / count
    return Race(work, "scikit-learn", *seconds, f"{answers}; {passes} passes")


def given(points: Points, clusters: int, kind: str, quick: bool) -> Race:
    from sklearn import cluster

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
    work = f"Given centres, {shape(points)}, {kind}, k = {clusters}, {peer.n_iter_} passes"
    return Race(work, "scikit-learn", ours.seconds, theirs.seconds, answers)


def applied(points: Points, clusters: int, quick: bool) -> Iterator[Race]:
    from sklearn import cluster

    init = points[:clusters]
    models = KMeans(clusters, init=init, profile="sklearn"), cluster.KMeans(clusters, init=init)
    for model in models:
        model.fit(points)
    for method in "predict", "transform", "score":
        ours, theirs = (timed(partial(getattr(model, method), points), quick) for model in models)
        answers = require(np.allclose(ours.result, theirs.result, 1e-9, 1e-5), "within 1e-5")
        work = f"`{method}`, {shape(points)}, k = {clusters}"
        yield Race(work, "scikit-learn", ours.seconds, theirs.seconds, answers)


def shape(points: Points) -> str:
    return f"{len(points):,} rows in {points.shape[1]}-D"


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
