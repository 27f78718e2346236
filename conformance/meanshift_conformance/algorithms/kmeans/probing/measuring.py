"""Measure what is unusual in a k-means: its distance, its centres, its passes and its method."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from meanshift_reference.arrays import Points

from ....formats.cases import Json
from ....interface.record import Questioner
from ....interface.steps import Measurement
from ....judging.sameness import numbers
from . import assigning, limits
from .distances import measure_distance
from .reach import measure_reach
from .subject import SMALL_TOL, KMeansSubject, are_near, column

FEW_PASSES = 20
CLOUDS = 6
SKEWED = column([0, 10, 20, 50, 60, 130, 500])


def measure(backend: Questioner) -> list[Measurement]:
    subject = KMeansSubject(backend)
    if not subject.offers("n_clusters"):
        return []
    found = [*measure_distance(list(_clouds(subject))), *_center(subject), *_single_moves(subject)]
    found = found or list(_passes(subject))  # passes can be counted only if they are Lloyd's
    return [*found, *measure_reach(subject)]


def _clouds(subject: KMeansSubject) -> Iterator[tuple[Json, Json]]:
    """Even rows, in columns of unlike widths and shapes, so that many lie near a border."""
    for seed in range(CLOUDS):
        rows = np.random.RandomState(seed).random_sample((120, 3)) ** [1, 16, 1] * [60, 100, 20]
        if fit := subject.fit(rows := rows.round(2), 4, seed, tol=SMALL_TOL):
            yield {"X": rows.tolist()}, {"centers": fit.centers, "labels": fit.labels}


def _center(subject: KMeansSubject) -> Iterator[Measurement]:
    """Of a skewed group that lies far from another."""
    rows, found = np.vstack([SKEWED, SKEWED + 10_000]), []
    for seed in range(CLOUDS):
        fit = subject.fit(rows, 2, seed, init=rows[[1, -2]])
        if fit and fit.labels[0] != fit.labels[-1]:
            found.append(float(fit.centers[fit.labels[0], 0]))
    mean, laws = float(SKEWED.mean()), ("ES-MEAN",)
    if len(found) < 2 or any(are_near(center, mean) for center in found):
        return
    if subject.offers("init") and all(center == SKEWED[1, 0] for center in found):
        yield Measurement("no centre moved from its start", "KM-UPDATE", laws)
    elif all(are_near(center, np.median(SKEWED)) for center in found):
        text = "a centre is the median of its rows, as in k-medians or k-medoids"
        yield Measurement(text, "KM-UPDATE", laws, is_another_algorithm=True)
    elif all(center in SKEWED for center in found):
        yield Measurement("each centre is one of the rows, and not their mean", "KM-UPDATE", laws)
    elif len(set(np.round(found, 6))) > 2 and np.ptp([*found, mean]) < np.ptp(SKEWED) / 2:
        text = (
            "a centre is near the mean of its rows, but differs from fit to fit even when the"
            " clusters do not, as in mini-batch or online k-means"
        )
        yield Measurement(text, "KM-UPDATE", laws, is_another_algorithm=True)


def _single_moves(subject: KMeansSubject) -> Iterator[Measurement]:
    """Both starts are at rest under Lloyd's passes. From the first, moving one row gains."""

    def stays(rows: Points, start: Points) -> bool | None:
        fit = subject.fit(rows, len(start), init=start)
        return are_near(np.sort(fit.centers, axis=0), start) if fit else None

    if not subject.offers("init"):
        return
    rows = column([0, 100, 155, 165])
    poor = stays(column([-1, 1, 1000, 1010, 1100, 1110]), column([-1, 1, 1055]))
    moved = subject.fit(rows, 2, init=column([50, 160]))
    if poor and moved and are_near(moved.centers, column([0, 140])):
        text = (
            "it moves a single row to another cluster whenever that lowers the inertia, as"
            " Hartigan and Wong's method does"
        )
        yield Measurement(text, "KM-ASSIGN", is_another_algorithm=True)


def _passes(subject: KMeansSubject) -> Iterator[Measurement]:
    assigning.given_centers(subject)
    passes = limits.passes_by_default(subject)
    if passes is not None and passes <= FEW_PASSES:
        count = "one pass" if passes == 1 else f"{passes} passes"
        text = f"by default it stops after {count}, while rows still change cluster"
        laws = "ES-REST", "ES-WORK", "ES-MEAN", "ES-NEAREST"
        yield Measurement(text, "KM-LIMIT", laws, bears_on=partial(_needs_more, subject, passes))


def _needs_more(subject: KMeansSubject, passes: int, given: Json) -> bool:
    """Whether so few passes cut the oracle's run short, from the given start or some drawn ones."""
    rows, clusters = numbers(given.get("X")), given.get("n_clusters")
    if rows is None or not isinstance(clusters, int) or clusters > len(rows) or "max_iter" in given:
        return False
    start = numbers(given.get("init"))
    drawn = (np.random.RandomState(seed).permutation(rows)[:clusters] for seed in range(CLOUDS))
    for init in drawn if start is None else [start]:
        short, whole = (
            subject.foreseen({"tolerance": "none", "default_max_iter": limit}, rows, init)
            for limit in (passes, passes + 1)
        )
        if short and whole and not np.array_equal(short.centers, whole.centers):
            return True
    return False
