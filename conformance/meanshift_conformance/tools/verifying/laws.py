"""The verdict on a submission by the laws alone, and how much that verdict shows.

One answer on any data can keep every law and still be poor, since a run may be unlucky or cut
short. So it passes only if it also looks like a finished fit, and is otherwise inconclusive.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...formats.cases import Design, Json
from ...formats.verdicts import Comparison
from ...judging.essentials import law_broken, why_not_ordinary
from ...judging.essentials.fits import NOISE, Clustering, Points, extent, means, nearest
from ...judging.essentials.work import gain, inertia
from ...registry.algorithms import ALGORITHMS
from ...registry.essentials import NAME
from ..exploring.preparing import Preparation
from .submission import Submission
from .verdict import BEST_FIRST, Finding, renumbered

COARSE = 0.002  # of the bandwidth or the extent: printing that the laws' bounds do not cover
SAMPLE = 4000  # rows on which an answer is measured
MOST_GAIN = 0.05
WEAK_FITS, WEAK_PASSES, WEAK_MARGIN = 10, 10, 1.1
CLIMBS, MOVES = 100, 100
NEAR_A_CENTRE, FEWEST_NEAR = 1.0, 0.8  # in bandwidths, and as a share of the climbs
LONGEST_MOVE = {"flat": 0.125, "kernel": 0.25}  # in bandwidths; a Gaussian's width may differ
NO_MORE = "One answer cannot show that the program is right: `check --essentials` tries hundreds."


class Sign(NamedTuple):
    sentence: str
    doubt: str = ""


def verify(algorithm: str, submission: Submission, preparation: Preparation) -> Finding:
    findings = (_judged(algorithm, reading) for reading in submission.prepared(preparation))
    return min(findings, key=lambda finding: BEST_FIRST.index(finding.verdict))


def _judged(algorithm: str, submission: Submission) -> Finding:
    operation = ALGORITHMS[algorithm].operations()[0].name
    given, labels = _request(submission), submission.labels
    if why := why_not_ordinary(operation, given, submission.precision):
        return _in_doubt(f"the laws say nothing of this fit, as {why}")
    if submission.any_order:
        labels = renumbered(submission)
    output = {"centers": submission.centers.tolist(), "labels": labels.tolist()}
    # Nothing is known of the program, so it may have fitted random batches of the rows.
    design = Design(samples_past=0)
    if law := law_broken(operation, given, output, submission.precision, design):
        if submission.printed.max(initial=0) > COARSE * given.get("bandwidth", extent(given["X"])):
            return _in_doubt("the centres have too few digits to be judged")
        any_order = replace(submission, any_order=True)
        if submission.any_order or _judged(algorithm, any_order).verdict == "fail":
            return Finding([law])
        return Finding([law], ["With --ignore-numbering it breaks no law."])
    fit = _sample(Clustering.of(given, output, NOISE))
    measured = list(_of_kmeans(fit) if algorithm == "kmeans" else _of_mean_shift(algorithm, fit))
    notes = [*(one.sentence for one in measured), NO_MORE]
    if doubt := next((one.doubt for one in measured if one.doubt), None):
        return Finding(_in_doubt(f"it breaks no law, but {doubt}").comparisons, notes)
    return Finding([Comparison(NAME, "pass")], notes)


def _request(submission: Submission) -> Json:
    options = {k: value for k, value in submission.options.items() if k != "n_iter"}
    if "clusters" in options:
        options["n_clusters"] = options.pop("clusters")
    return {"X": submission.points} | options


def _in_doubt(why: str) -> Finding:
    return Finding([Comparison(NAME, "inconclusive", summary=why)])


def _sample(fit: Clustering) -> Clustering:
    count = max(SAMPLE, 40 * len(fit.centers))
    chosen = np.random.RandomState(0).permutation(len(fit.rows))[:count]
    return replace(fit, rows=fit.rows[chosen], labels=fit.labels[chosen])


def _of_kmeans(fit: Clustering) -> Iterator[Sign]:
    share = gain(fit)
    yield Sign(
        f"One more pass would remove {share:.1%} of the inertia.",
        "its centres are far from rest" if share > MOST_GAIN else "",
    )
    draw = np.random.RandomState(0)
    if weakest := max(_weak_inertia(fit, draw) for _ in range(WEAK_FITS)):
        ratio = inertia(fit) / weakest
        yield Sign(
            f"Its inertia is {ratio:.2f} times that of the worst of {WEAK_FITS} plain fits,"
            f" each of {WEAK_PASSES} passes from random rows.",
            "its clusters are poorer than those of any plain fit" if ratio > WEAK_MARGIN else "",
        )


def _weak_inertia(fit: Clustering, draw: np.random.RandomState) -> float:
    fit = replace(fit, centers=fit.rows[draw.permutation(len(fit.rows))[: fit.input["n_clusters"]]])
    for _ in range(WEAK_PASSES):
        fit = replace(fit, centers=means(fit, nearest(fit.rows, fit.centers)[0])[0])
    return inertia(fit)


def _of_mean_shift(algorithm: str, fit: Clustering) -> Iterator[Sign]:
    h, clustered = fit.input["bandwidth"], fit.labels != NOISE
    if not clustered.any():
        yield Sign("Every row is noise.", "no row is in a cluster")
        return
    is_flat = algorithm == "flat" or fit.input.get("kernel") in ("flat", "epanechnikov")
    rows, starts = fit.rows / h, fit.rows[clustered][:CLIMBS] / h
    own = fit.centers[fit.labels[clustered][:CLIMBS]] / h
    move = float(np.median(np.linalg.norm(_moved(own, rows, is_flat) - own, axis=1)))
    yield Sign(
        f"One more move would shift a typical row's centre by {move:.2g} bandwidths.",
        "its centres are far from rest" if move > LONGEST_MOVE[algorithm] else "",
    )
    for _ in range(MOVES):
        starts = _moved(starts, rows, is_flat)
    near = int((np.linalg.norm(starts - own, axis=1) <= NEAR_A_CENTRE).sum())
    yield Sign(
        f"Of {len(starts)} random rows, {near} climb to within a bandwidth of their own centre.",
        "many rows climb elsewhere" if near < FEWEST_NEAR * len(starts) else "",
    )


def _moved(positions: Points, rows: Points, is_flat: bool) -> Points:
    """At a bandwidth of 1. A position with no row in reach goes to the nearest one."""
    from scipy.spatial.distance import cdist  # slow to import

    squared = cdist(positions, rows, "sqeuclidean")
    least = squared.min(axis=1, keepdims=True)
    weights = squared <= np.maximum(least, 1) if is_flat else np.exp((least - squared) / 2)
    return np.asarray(weights @ rows / weights.sum(axis=1, keepdims=True))
