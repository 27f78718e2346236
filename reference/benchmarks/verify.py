"""`verify` on large k-means and kernel answers, beside the fits that gave them."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from commands import seconds
from harness import Options, duration, require, table, timed, times
from samples import blobs

from meanshift_conformance.algorithms.kmeans import verifying
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.tools.verifying.submission import Submission
from meanshift_reference import KernelMeanShift, KMeans
from meanshift_reference.arrays import Points

PEERS = ["scipy"]

ROWS = 50_000
ROWS_PER_CENTER = (500, 50)


def run(options: Options) -> Iterator[str]:
    points, _ = blobs(options.rows(ROWS))
    header = [f"Five blobs, {len(points):,} rows in 2-D", "The fit", "`verify`", "Against the fit"]
    kernels = [("gaussian", 1), ("biweight", 2)]
    yield table(header, [kernel(points, name, h, options) for name, h in kernels])
    header = [f"`verify -k`, {len(points):,} rows in 2-D", "Peak memory allocated by the judge"]
    yield table(header, [kmeans(len(points), len(points) // each) for each in ROWS_PER_CENTER])


def kernel(points: Points, name: str, bandwidth: float, options: Options) -> list[str]:
    fit = timed(partial(KernelMeanShift(name, bandwidth).fit, points), options.quick)
    given = f"--kernel {name} --bandwidth {bandwidth}"
    with TemporaryDirectory() as folder:
        for file, values in ("X", points), ("C", fit.result.cluster_centers_):
            np.save(Path(folder, file), values)
        np.save(Path(folder, "L"), fit.result.labels_)
        command = f"verify X.npy --centers C.npy --labels L.npy {given}"
        took = seconds(command, folder)
    return [f"`{given}`", duration(fit.seconds), duration(took), times(took / fit.seconds)]


def kmeans(rows: int, k: int) -> list[str]:
    points, start = blobs(rows, count=k)
    model = KMeans(k, init=start, tol=1e-12).fit(points)
    centers = model.cluster_centers_
    answer = Submission(points, centers, model.labels_, 0 * centers, {"clusters": k})
    tracemalloc.start()
    try:
        require(verdict_of(verifying.judge(answer)) == "pass", "a pass for the oracle's k-means")
        return [f"k = {k:,}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"]
    finally:
        tracemalloc.stop()
