"""The kernels' widths, from how far one row pulls the centre of a heavy pile at 0."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .survey import Survey, Unreadable, edge, simplest

PILE = 32  # so heavy that any stop test leaves its centre nearly at the summit
OTHER_UNIT = 8.0  # a length that is a constant of the code reads differently here
CREASE = 2.0**-10  # a probe of KS-SADDLE finds a row this far past the edge


def _pull(survey: Survey, gap: float, h: float = 1, **options: Any) -> float:
    columns = math.ceil((gap / 1.9) ** 2)  # on a diagonal, the row is in the pile's grid cell
    rows = [[0.0] * columns] * PILE + [[gap / math.sqrt(columns)] * columns]
    return survey.ask(rows, h, **options).nearest(0) * math.sqrt(columns)


def _sigmas(survey: Survey, gap: float, h: float = 1) -> float:
    """At the summit y, the row's weight over that of one of the pile is PILE y / (gap - y)."""
    y = _pull(survey, gap, h)
    if not 0 < y < gap / (PILE + 1):
        raise Unreadable
    return math.sqrt(-2 * math.log(PILE * y / (gap - y)) / (gap * (gap - 2 * y)))


def _reach(pulls: Callable[[float, float], bool], low: float, high: float) -> float:
    low, high = edge(lambda gap: pulls(gap, 1), low, high, CREASE)
    reach = simplest(low - CREASE, high)
    if not pulls(reach - 4 * CREASE, OTHER_UNIT) or pulls(reach + 4 * CREASE, OTHER_UNIT):
        raise Unreadable
    return reach


def read_gaussian(survey: Survey) -> None:
    rough = _sigmas(survey, 0.45)

    def pulls(gap: float, h: float) -> bool:
        return _pull(survey, gap, h) > gap * math.exp(-((gap * rough) ** 2) / 2) / PILE / 8

    farthest = (7 if survey.u < 1e-10 else 4.5) / rough  # a pull from beyond is lost in rounding
    cutoff = math.inf if pulls(farthest, 1) else _reach(pulls, 0.45, farthest)
    gap = min(0.95 * cutoff, 2 / rough)
    fine = _sigmas(survey, gap)
    others = rough, _sigmas(survey, gap, OTHER_UNIT)
    if not all(math.isclose(fine, other, rel_tol=0.03) for other in others):
        raise Unreadable
    survey.note(sigmas=simplest(fine * 0.998, fine * 1.002), gaussian_cutoff=cutoff)


def read_parameters(survey: Survey) -> None:
    taken = {"kernel": "biweight", "adaptive": True, "cutoff": 2.0}
    for option, value in taken.items():
        if survey.offers(option):
            given = {"X": [[0.0], [0.0], [0.25]], "bandwidth": 1.0, option: value}
            name = "takes_biweight" if option == "kernel" else f"takes_{option}"
            survey.note(**{name: survey.backend.ask("kernel_mean_shift", **given) is not None})


def read_bandwidth_per_column(survey: Survey) -> None:
    """A backend that calls a list unsupported is not judged on one, and needs no choice."""
    rows = [[0.0, 0.0], [0.0, 0.0], [0.25, 0.0], [0.0, 0.25], [0.25, 0.5]]
    survey.ask(rows)  # so that only the list can be at fault
    given: dict[str, Any] = {"X": rows, "bandwidth": [1.0, 2.0]}
    if survey.backend.ask("kernel_mean_shift", **given) is not None:
        survey.note(takes_bandwidth_per_column=True)
    elif survey.backend.supports("kernel_mean_shift", **given):
        survey.note(takes_bandwidth_per_column=False)


def read_flat_kernels(survey: Survey) -> None:
    if not survey.offers("kernel"):
        return
    gap = 0.6
    weight = PILE * (y := _pull(survey, gap, kernel="epanechnikov")) / (gap - y)
    for option, right in ("flat", 1), ("parabolic", (1 - (gap - y) ** 2) / (1 - y * y)):
        if abs(weight - right) < 0.02:
            survey.note(epanechnikov=option)

    def pulls(gap: float, h: float) -> bool:
        return _pull(survey, gap, h, kernel="uniform") > gap / PILE / 2

    is_one = pulls(1 - CREASE, 1) and not pulls(1 + 2 * CREASE, 1)
    survey.note(flat_support=1.0 if is_one else _reach(pulls, 1, 4.5))


def read_flat_edge(survey: Survey) -> None:
    """Two piles are on the first seed's edge, and only its first move can have both in view."""
    if "flat_support" in survey.found:
        b = survey.choices.flat_support
        seen = survey.ask([[0, 0], [b, 0], [0, b]] * 2, kernel="uniform")
        is_between = np.min(seen.output.centers, axis=1).max() > b / 8
        survey.note(flat_edge="closed" if is_between else "open")
