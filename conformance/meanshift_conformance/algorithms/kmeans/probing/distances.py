"""Measure the distance by which a library takes a centre to be the nearest."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from meanshift_reference.arrays import Points

from ....formats.cases import Json
from ....interface.steps import Measurement
from ....judging.sameness import numbers

# From the fitted rows and each row's offsets from each centre, to a distance for each pair.
Distance = Callable[[Points, Points], Points]


def _scaled(scales: Points, offsets: Points) -> Points:
    return np.asarray(np.linalg.norm(offsets / np.where(scales > 0, scales, 1), axis=2))


def _euclidean(rows: Points, offsets: Points) -> Points:
    return np.asarray(np.linalg.norm(offsets, axis=2))


OTHERS: dict[str, Distance] = {
    "it rescales the columns, each by its range, before it measures a distance": (
        lambda rows, offsets: _scaled(np.ptp(rows, axis=0), offsets)
    ),
    "it rescales the columns, each by its standard deviation, before it measures a distance": (
        lambda rows, offsets: _scaled(rows.std(axis=0), offsets)
    ),
    "it measures distance as the sum of the columns' differences (Manhattan)": (
        lambda rows, offsets: np.abs(offsets).sum(axis=2)
    ),
    "it measures distance as the largest of the columns' differences (Chebyshev)": (
        lambda rows, offsets: np.abs(offsets).max(axis=2)
    ),
    "it measures distance in the first column alone": (
        lambda rows, offsets: np.abs(offsets[..., 0])
    ),
    "it leaves the last column out of the distance": (
        lambda rows, offsets: _euclidean(rows, offsets[..., :-1])
    ),
}


def _is_nearest(distance: Distance, given: Json, output: Json) -> bool | None:
    """Whether each label names the nearest centre, or `None` if the answer has no such labels."""
    rows, centers = numbers(given.get("X")), numbers(output.get("centers"))
    if rows is None or centers is None or not rows.size or rows.shape[1:] != centers.shape[1:]:
        return None
    for table, name in ("X", "labels"), ("predict", "predicted"):
        if table in given:
            points, labels = np.array(given[table], float), numbers(output.get(name))
            if labels is None or labels.shape != (len(points),):
                return None
            if not np.isin(labels, range(len(centers))).all():
                return None
            away = distance(rows, points[:, None] - centers)
            own = away[np.arange(len(points)), labels.astype(int)]
            if not (own <= away.min(axis=1) * (1 + 1e-6)).all():
                return False
    return True


def _sums_to_the_inertia(distance: Distance, given: Json, output: Json) -> bool | None:
    if output.get("inertia") is None or _is_nearest(distance, given, output) is None:
        return None
    rows, centers = np.array(given["X"], float), np.array(output["centers"], float)
    away = distance(rows, rows[:, None] - centers)[np.arange(len(rows)), output["labels"]]
    return bool(np.isclose(np.square(away).sum(), float(output["inertia"]), rtol=1e-4, atol=0))


@np.errstate(all="ignore")
def _accounts_for(distance: Distance, given: Json, output: Json) -> bool:
    return any(
        holds(distance, given, output) and holds(_euclidean, given, output) is False
        for holds in (_is_nearest, _sums_to_the_inertia)
    )


def measure_distance(fits: Sequence[tuple[Json, Json]]) -> list[Measurement]:
    """The one other distance by which every label is right, if most are wrong by the usual one."""
    wrong = [fit for fit in fits if _is_nearest(_euclidean, *fit) is False]
    fitting = [text for text in OTHERS if all(_is_nearest(OTHERS[text], *fit) for fit in fits)]
    if 2 * len(wrong) <= len(fits) or len(fitting) != 1:
        return []
    laws = ("ES-NEAREST", "ES-DISTANCE")
    accounts_for = partial(_accounts_for, OTHERS[fitting[0]])
    rescales = fitting[0].startswith("it rescales")
    return [Measurement(fitting[0], laws=laws, may_be_meant=rescales, accounts_for=accounts_for)]
