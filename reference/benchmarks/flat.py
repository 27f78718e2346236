"""Flat mean shift beside scikit-learn, mlpack and RustyML, and alone on large inputs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import rustyml
from harness import (
    Race,
    Timed,
    duration,
    in_child,
    outcome,
    race_table,
    require,
    table,
    timed,
    times,
)
from samples import blobs, grid_of_blobs

from meanshift_reference import MeanShift, estimate_bandwidth
from meanshift_reference.arrays import Indices, Points

PEERS = ["scikit-learn", "mlpack"]

# Rows, columns, bandwidth, and the target against scikit-learn.
FITS = [(2_000, 2, 2.0, 100), (10_000, 2, 2.0, 60), (1_000, 32, 8.0, 20)]
BINNED_ROWS = 50_000
ESTIMATE_ROWS = 5_000
MOST_GROWTH = 16
MOST_MEGABYTES = 500

Sample = Callable[[int], tuple[Points, Points]]


def run(quick: bool) -> Iterator[str]:
    races = [*against_sklearn(quick), against_mlpack(quick)]
    if rustyml.is_built():
        races += against_rustyml(quick)
    else:
        yield rustyml.NOT_BUILT
    yield race_table(races, quick)
    yield large_inputs(quick)


def size(rows: int, quick: bool) -> int:
    return rows // 50 if quick else rows


def against_sklearn(quick: bool) -> Iterator[Race]:
    # Peers are imported late, to keep them out of the processes whose memory is measured.
    from sklearn import cluster

    for rows, columns, bandwidth, target in FITS:
        points, _ = blobs(size(rows, quick), columns)
        ours = timed(partial(MeanShift(bandwidth, profile="sklearn").fit, points), quick)
        theirs = timed(partial(cluster.MeanShift(bandwidth=bandwidth).fit, points), quick)
        answers = same_fit(ours.result, theirs.result.cluster_centers_, theirs.result.labels_)
        work = f"Fit, {shape(points)}, h = {bandwidth:g}"
        yield Race(work, "scikit-learn", ours.seconds, theirs.seconds, answers, target)

    points, _ = blobs(size(ESTIMATE_ROWS, quick))
    estimate = timed(partial(estimate_bandwidth, points, profile="sklearn"), quick)
    peer = timed(partial(cluster.estimate_bandwidth, points), quick)
    answers = same_estimate(estimate.result, peer.result)
    work = f"`estimate_bandwidth`, {shape(points)}"
    yield Race(work, "scikit-learn", estimate.seconds, peer.seconds, answers, 8)


def against_mlpack(quick: bool) -> Race:
    import mlpack

    points, _ = blobs(BINNED_ROWS // 5 if quick else BINNED_ROWS)
    ours = timed(partial(MeanShift(2.0, bin_seeding=True).fit, points), quick)
    # A copy, because mlpack may take over its input.
    theirs = timed(
        lambda: mlpack.mean_shift(input_=points.copy(), radius=2.0, labels_only=True), quick
    )
    # mlpack has other seeds and other ranks, so only the clusters can be compared.
    twins = nearest(ours.result.cluster_centers_, theirs.result["centroid"])
    labels = twins[theirs.result["output"].ravel().astype(np.intp)]
    answers = require(
        sorted(twins) == list(range(len(ours.result.cluster_centers_)))
        and np.abs(ours.result.cluster_centers_[twins] - theirs.result["centroid"]).max() < 0.05
        and np.mean(labels == ours.result.labels_) > 0.999,
        "centres within 0.05, 99.9% of labels",
    )
    work = f"Bin-seeded fit, {shape(points)}, h = 2"
    return Race(work, "mlpack", ours.seconds, theirs.seconds, answers, 1.2)


def against_rustyml(quick: bool) -> Iterator[Race]:
    peer = rustyml.name()
    fits = [(rows, columns, bandwidth, False) for rows, columns, bandwidth, _ in FITS]
    for rows, columns, bandwidth, binned in [*fits, (BINNED_ROWS, 2, 2.0, True)]:
        points, _ = blobs(size(rows, quick), columns)
        model = MeanShift(bandwidth, bin_seeding=binned, profile="rustyml")
        ours = timed(partial(model.fit, points), quick)
        given = {"X": points.tolist(), "bandwidth": bandwidth, "bin_seeding": binned}
        theirs = rustyml.ask("mean_shift", given, quick)
        answers = same_fit(ours.result, np.array(theirs.result["centers"]), theirs.result["labels"])
        work = f"{'Bin-seeded fit' if binned else 'Fit'}, {shape(points)}, h = {bandwidth:g}"
        yield Race(work, peer, ours.seconds, theirs.seconds, answers, 1)

    points, _ = blobs(size(ESTIMATE_ROWS, quick))
    estimate = timed(partial(estimate_bandwidth, points, profile="rustyml"), quick)
    theirs = rustyml.ask("estimate_bandwidth", {"X": points.tolist()}, quick)
    answers = same_estimate(estimate.result, theirs.result["bandwidth"])
    work = f"`estimate_bandwidth`, {shape(points)}"
    yield Race(work, peer, estimate.seconds, theirs.seconds, answers, 1)


def large_inputs(quick: bool) -> str:
    def measure(
        name: str, sample: Sample, rows: int, **options: Any
    ) -> tuple[list[str], float, float]:
        rows = size(rows, quick)
        fit, megabytes = in_child(partial(fit_sample, sample, rows, options, quick))
        cells = [f"{name}, {rows:,} rows", duration(fit.seconds), f"{megabytes:.0f} MB", fit.result]
        return cells, fit.seconds, megabytes

    small, small_seconds, _ = measure("Blobs of 100 on a grid", grid_of_blobs, 10_000)
    large, large_seconds, megabytes = measure("Blobs of 100 on a grid", grid_of_blobs, 100_000)
    binned, _, _ = measure("Five blobs, bin-seeded", blobs, 1_000_000, bin_seeding=True)
    growth = large_seconds / small_seconds
    met = growth <= MOST_GROWTH and megabytes < MOST_MEGABYTES
    target = outcome(f"≤ {times(MOST_GROWTH)}, under {MOST_MEGABYTES} MB", met, quick)
    return table(
        ["Fit in 2-D, h = 2", "Time", "Peak memory", "Answer", "Growth in time", "Target"],
        [[*small, "", ""], [*large, times(growth), target], [*binned, "", ""]],
    )


def fit_sample(sample: Sample, rows: int, options: dict[str, Any], quick: bool) -> Timed[str]:
    """Fit, and check the result against the centres that the rows were drawn around."""
    points, truth = sample(rows)
    fit = timed(partial(MeanShift(2.0, **options).fit, points), quick)
    centers, some = fit.result.cluster_centers_, slice(2000)
    twins = nearest(centers, truth)
    answer = require(
        np.abs(centers[twins] - truth).max() < 1
        and np.mean(fit.result.labels_[some] == twins[nearest(truth, points[some])]) > 0.98,
        "finds every blob",
    )
    return Timed(answer, fit.seconds)


def same_fit(ours: MeanShift, centers: Points, labels: Indices) -> str:
    return require(
        ours.cluster_centers_.shape == centers.shape
        and np.abs(ours.cluster_centers_ - centers).max() < 1e-9
        and np.array_equal(ours.labels_, labels),
        "centres within 1e-9, same labels",
    )


def same_estimate(ours: float, theirs: float) -> str:
    return require(abs(ours - theirs) < 1e-9, "within 1e-9")


def nearest(centers: Points, points: Points) -> Indices:
    """A plain search, since the oracle's own is under test."""
    return np.array([np.square(centers - point).sum(axis=1).argmin() for point in points])


def shape(points: Points) -> str:
    return f"{len(points):,} rows in {points.shape[1]}-D"
