"""The kernels' widths, from how far one row pulls the centre of a heavy pile at 0."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...questioning import Unreadable, narrowed, simplest
from .subject import KernelSubject

PILE = 32  # so heavy that any stop test leaves its centre nearly at the summit
OTHER_UNIT = 8.0  # a length that is a constant of the code reads differently here
LARGE_UNIT = 2.0**40
CREASE = 2.0**-10  # a probe of KS-SADDLE finds a row this far past the edge


def _pull(subject: KernelSubject, gap: float, h: float = 1, **options: Any) -> float:
    def along_a_diagonal(columns: int) -> float:
        rows = [[0.0] * columns] * PILE + [[gap / math.sqrt(columns)] * columns]
        return subject.ask(rows, h, **options).nearest(0) * math.sqrt(columns)

    try:
        return along_a_diagonal(math.ceil((gap / 1.9) ** 2))  # the row is in the pile's grid cell
    except Unreadable:  # a library may take only a few columns
        return along_a_diagonal(1)


def _sigmas(subject: KernelSubject, gap: float, h: float = 1) -> float:
    """At the summit y, the row's weight over that of one of the pile is PILE y / (gap - y)."""
    y = _pull(subject, gap, h)
    if not 0 < y < gap / (PILE + 1):
        raise Unreadable
    return math.sqrt(-2 * math.log(PILE * y / (gap - y)) / (gap * (gap - 2 * y)))


def _reach(pulls: Callable[[float, float], bool], low: float, high: float) -> float:
    low, high = narrowed(lambda gap: pulls(gap, 1), low, high, CREASE / high)
    reach = simplest(low - CREASE, high)
    if not pulls(reach - 4 * CREASE, OTHER_UNIT) or pulls(reach + 4 * CREASE, OTHER_UNIT):
        raise Unreadable
    return reach


def read_gaussian(subject: KernelSubject) -> None:
    """An absolute tolerance cuts a short climb shorter, which it cannot in a large unit."""
    try:
        _read_gaussian(subject, 1)
    except Unreadable:
        _read_gaussian(subject, LARGE_UNIT)


def _read_gaussian(subject: KernelSubject, unit: float) -> None:
    rough = _sigmas(subject, 0.45, unit)

    def pulls(gap: float, h: float) -> bool:
        return _pull(subject, gap, h * unit) > gap * math.exp(-((gap * rough) ** 2) / 2) / PILE / 8

    farthest = (7 if subject.u < 1e-10 else 4.5) / rough  # a pull from beyond is lost in rounding
    cutoff = math.inf if pulls(farthest, 1) else _reach(pulls, 0.45, farthest)
    gap = min(0.95 * cutoff, 2 / rough)
    fine = _sigmas(subject, gap, unit)
    others = rough, _sigmas(subject, gap, OTHER_UNIT * unit)
    if not all(math.isclose(fine, other, rel_tol=0.03) for other in others):
        raise Unreadable
    subject.note(sigmas=simplest(fine * 0.998, fine * 1.002), gaussian_cutoff=cutoff)


def read_parameters(subject: KernelSubject) -> None:
    taken = {"kernel": "biweight", "adaptive": True, "cutoff": 2.0}
    for option, value in taken.items():
        if subject.offers(option):
            given = {"X": [[0.0], [0.0], [0.25]], "bandwidth": 1.0, option: value}
            name = "takes_biweight" if option == "kernel" else f"takes_{option}"
            subject.note(**{name: subject.backend.ask("kernel_mean_shift", **given) is not None})


def read_bandwidth_per_column(subject: KernelSubject) -> None:
    """A backend that calls a list unsupported is not judged on one, and needs no choice."""
    rows = [[0.0, 0.0], [0.0, 0.0], [0.25, 0.0], [0.0, 0.25], [0.25, 0.5]]
    subject.ask(rows)  # so that only the list can be at fault
    given: dict[str, Any] = {"X": rows, "bandwidth": [1.0, 2.0]}
    if subject.backend.ask("kernel_mean_shift", **given) is not None:
        subject.note(takes_bandwidth_per_column=True)
    elif subject.backend.supports("kernel_mean_shift", **given):
        subject.note(takes_bandwidth_per_column=False)


def read_flat_kernels(subject: KernelSubject) -> None:
    if not subject.offers("kernel"):
        return
    gap = 0.6
    weight = PILE * (y := _pull(subject, gap, kernel="epanechnikov")) / (gap - y)
    for option, right in ("flat", 1), ("parabolic", (1 - (gap - y) ** 2) / (1 - y * y)):
        if abs(weight - right) < 0.02:
            subject.note(epanechnikov=option)

    def pulls(gap: float, h: float) -> bool:
        return _pull(subject, gap, h, kernel="uniform") > gap / PILE / 2

    is_one = pulls(1 - CREASE, 1) and not pulls(1 + 2 * CREASE, 1)
    subject.note(flat_support=1.0 if is_one else _reach(pulls, 1, 4.5))


def read_flat_edge(subject: KernelSubject) -> None:
    """Two piles are on the first seed's edge, and only its first move can have both in view."""
    if "flat_support" in subject.found:
        b = subject.choices.flat_support
        seen = subject.ask([[0, 0], [b, 0], [0, b]] * 2, kernel="uniform")
        is_between = np.min(seen.output.centers, axis=1).max() > b / 8
        subject.note(flat_edge="closed" if is_between else "open")
