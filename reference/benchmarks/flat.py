"""Flat mean shift beside scikit-learn, mlpack and RustyML."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import rustyml
from harness import Options, Race, race_table, require, timed
from samples import blobs

from meanshift_reference import MeanShift, estimate_bandwidth
from meanshift_reference.arrays import Indices, Points

PEERS = ["scikit-learn", "mlpack"]

FITS = [(2_000, 2, 2.0), (10_000, 2, 2.0), (1_000, 32, 8.0)]  # rows, columns and bandwidth
BINNED_ROWS = 50_000
ESTIMATE_ROWS = 5_000


def run(options: Options) -> Iterator[str]:
    races = [*against_sklearn(options), against_mlpack(options)]
    if rustyml.is_built():
        races += against_rustyml(options)
    else:
        yield rustyml.NOT_BUILT
    yield race_table(races)


def against_sklearn(options: Options) -> Iterator[Race]:
    # Peers are imported late, to keep them out of the processes whose memory is measured.
    from sklearn import cluster

    for rows, columns, bandwidth in FITS:
        points, _ = blobs(options.rows(rows), columns)
        ours = timed(partial(MeanShift(bandwidth, profile="sklearn").fit, points), options.quick)
        theirs = timed(partial(cluster.MeanShift(bandwidth=bandwidth).fit, points), options.quick)
        answers = same_fit(ours.result, theirs.result.cluster_centers_, theirs.result.labels_)
        work = f"Fit, {shape(points)}, h = {bandwidth:g}"
        yield Race(work, "scikit-learn", ours.seconds, theirs.seconds, answers)

    points, _ = blobs(options.rows(ESTIMATE_ROWS))
    estimate = timed(partial(estimate_bandwidth, points, profile="sklearn"), options.quick)
    peer = timed(partial(cluster.estimate_bandwidth, points), options.quick)
    answers = same_estimate(estimate.result, peer.result)
    work = f"`estimate_bandwidth`, {shape(points)}"
    yield Race(work, "scikit-learn", estimate.seconds, peer.seconds, answers)


def against_mlpack(options: Options) -> Race:
    import mlpack

    points, _ = blobs(BINNED_ROWS // 5 if options.quick else BINNED_ROWS)
    ours = timed(partial(MeanShift(2.0, bin_seeding=True).fit, points), options.quick)
    # A copy, because mlpack may take over its input.
    theirs = timed(
        lambda: mlpack.mean_shift(input_=points.copy(), radius=2.0, labels_only=True), options.quick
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
    return Race(work, "mlpack", ours.seconds, theirs.seconds, answers)


def against_rustyml(options: Options) -> Iterator[Race]:
    peer = rustyml.name()
    fits = [(rows, columns, bandwidth, False) for rows, columns, bandwidth in FITS]
    for rows, columns, bandwidth, binned in [*fits, (BINNED_ROWS, 2, 2.0, True)]:
        points, _ = blobs(options.rows(rows), columns)
        model = MeanShift(bandwidth, bin_seeding=binned, profile="rustyml")
        ours = timed(partial(model.fit, points), options.quick)
        given = {"X": points.tolist(), "bandwidth": bandwidth, "bin_seeding": binned}
        theirs = rustyml.ask("mean_shift", given, options.quick)
        answers = same_fit(ours.result, np.array(theirs.result["centers"]), theirs.result["labels"])
        work = f"{'Bin-seeded fit' if binned else 'Fit'}, {shape(points)}, h = {bandwidth:g}"
        yield Race(work, peer, ours.seconds, theirs.seconds, answers)

    points, _ = blobs(options.rows(ESTIMATE_ROWS))
    estimate = timed(partial(estimate_bandwidth, points, profile="rustyml"), options.quick)
    theirs = rustyml.ask("estimate_bandwidth", {"X": points.tolist()}, options.quick)
    answers = same_estimate(estimate.result, theirs.result["bandwidth"])
    work = f"`estimate_bandwidth`, {shape(points)}"
    yield Race(work, peer, estimate.seconds, theirs.seconds, answers)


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
