"""Measure the distance past which a library no longer finds the nearest centre.

A search for the least distance that starts from a large number, and not infinity, has one.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ....formats.cases import Json
from ....interface.steps import Measurement
from ....judging.sameness import numbers
from ...questioning import Unreadable, narrowed
from .subject import KMeansSubject

ROWS, RANGE = (0, 1, 10, 11), 11
UNITS = (1, 8)
NEAREST, FARTHEST = 20, 1e6  # in units; at the farthest, float32 still tells the centres apart
SHARE = 1e-6


def measure_reach(subject: KMeansSubject) -> Iterator[Measurement]:
    if not subject.offers("predict"):
        return
    with suppress(Unreadable):
        first, second = (_reach(subject, unit) for unit in UNITS)
        is_relative = math.isclose(second / first, UNITS[1], rel_tol=1e-3)
        if is_relative or math.isclose(second, first, rel_tol=1e-3):
            reach = first / RANGE if is_relative else first
            unit = " times the range of the fitted rows" if is_relative else ""
            yield Measurement(
                f"a row gets the wrong centre once its nearest is more than {reach:,.0f}{unit}"
                f" away{_as_a_power(reach)}",
                laws=("ES-NEAREST", "ES-PREDICT"),
                witness=("kmeans", _request(subject, 1, min(1.5 * first, FARTHEST))),
                accounts_for=partial(_is_out_of_reach, reach, is_relative),
            )


def _as_a_power(reach: float) -> str:
    """The greatest value of an integer type is the likeliest start of such a search."""
    for length, words in (reach, "which is"), (reach**2, "and the square of that is"):
        if abs(math.log2(length) - round(math.log2(length))) < 1e-4:
            return f", {words} 2^{round(math.log2(length))}"
    return ""


def _request(subject: KMeansSubject, unit: float, away: float) -> Json:
    """The rows to predict lie so far beyond each of the two centres."""
    predict = [[(0.5 - away) * unit], [(RANGE - 0.5 + away) * unit]]
    given = {"X": [[row * unit] for row in ROWS], "n_clusters": 2, "predict": predict}
    return given | subject.offered(random_state=0)


def _reach(subject: KMeansSubject, unit: float) -> float:
    def is_right(away: float) -> bool | None:
        output = subject.backend.ask("kmeans", **_request(subject, unit, away)) or {}
        labels = output.get("labels", ())
        if len(labels) != len(ROWS) or labels[0] == labels[-1] or "predicted" not in output:
            return None
        return bool(output["predicted"] == [labels[0], labels[-1]])

    if is_right(FARTHEST) is not False or not is_right(NEAREST):
        raise Unreadable
    return narrowed(is_right, NEAREST, FARTHEST, SHARE)[1] * unit


@np.errstate(all="ignore")
def _is_out_of_reach(reach: float, is_relative: bool, given: Json, output: Json) -> bool:
    """Whether a row that lies so far from every centre has the wrong one."""
    rows, centers = numbers(given.get("X")), numbers(output.get("centers"))
    if rows is None or centers is None or not rows.size or not centers.size:
        return False
    ranges = np.ptp(rows, axis=0)
    scales = np.where(ranges > 0, ranges, 1) if is_relative else 1
    for table, name in ("X", "labels"), ("predict", "predicted"):
        points, labels = numbers(given.get(table)), numbers(output.get(name))
        if points is None or labels is None or points.shape != (labels.size, *centers.shape[1:]):
            continue
        away = np.linalg.norm((points[:, None] - centers) / scales, axis=2)
        if ((away.min(axis=1) > reach) & (away.argmin(axis=1) != labels)).any():
            return True
    return False
