"""Measure what is unusual in a mean shift: its weights, its window, its merging and its ties.

These questions rely on no choice, so they can be put to a library that breaks a law.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import permutations

import numpy as np

from meanshift_reference.arrays import Points

from ..formats.cases import Json
from ..interface.record import Questioner
from ..interface.steps import Measurement
from ..judging.sameness import numbers
from .questioning import Unreadable, narrowed, simplest

CLAUSES = {
    "mean_shift": {"window": "MS-WINDOW", "merging": "MS-SUPPRESS"},
    "kernel_mean_shift": {"window": "KS-KERNEL", "merging": "KS-MERGE"},
}
OF_THE_WINDOW = ("ES-GROUPS", "ES-MODE", "ES-BANDWIDTH", "ES-HILL", "ES-UNIT")
OF_MERGING = ("ES-GROUPS", "ES-BANDWIDTH", "ES-UNIT", "ES-ORIGIN")
# Uneven, so that no centre lies where symmetry alone would put it.
HILLS = (
    (0, 0.23, 0.31, 0.52, 0.61, 0.97, 1.38),
    (0, 0.41, 0.83, 0.9, 1.07, 1.21, 1.66, 2.35),
    (0, 0.12, 0.19, 0.44, 0.76, 1.13),
    (0, 0.57, 0.72, 1.01, 1.1, 1.29, 1.47, 2.03, 2.9),
)
GAUSSIAN = "exp(-r^2 / 2)"
WEIGHTS: dict[str, Callable[[Points], Points]] = {
    GAUSSIAN: lambda r: np.exp(-r * r / 2),
    "r * exp(-r^2 / 2)": lambda r: r * np.exp(-r * r / 2),
    "exp(-r)": lambda r: np.exp(-r),
    "1 - r, up to 1": lambda r: np.maximum(1 - r, 0),
    "1 - r^2, up to 1": lambda r: np.maximum(1 - r * r, 0),
    "(1 - r^2)^2, up to 1": lambda r: np.maximum(1 - r * r, 0) ** 2,
    "1 / (1 + r^2)": lambda r: 1 / (1 + r * r),
}
WIDTHS = np.geomspace(1 / 8, 8, 1801)  # in bandwidths
AT_REST, CLEARLY = 2e-3, 3  # the move left at a centre, and how much worse the next weight fits
PILE, OTHER_UNIT, SMALL_UNITS = 4, 4.0, (2.0**-10, 2.0**-13)
SHARE = 0.002  # to which a length is measured
VALLEY = 3.1  # between two hills: too wide for one mode, and too narrow for a row to stay in
REPEATS = 24  # a fair coin falls the same way so often with a chance of 1e-7


@dataclass
class Gauge:
    """Puts rows on a line to a backend."""

    backend: Questioner
    operation: str

    def centers(self, rows: Sequence[float], h: float) -> Points:
        given = {"X": [[float(row)] for row in rows], "bandwidth": h}
        centers = numbers((self.backend.ask(self.operation, **given) or {}).get("centers"))
        if centers is None or centers.shape[1:] != (1,) or not np.isfinite(centers).all():
            raise Unreadable
        return centers[:, 0]

    def labels(self, rows: Sequence[Sequence[float]], h: float) -> list[int]:
        if (labels := self.backend.labels(self.operation, X=rows, bandwidth=h)) is None:
            raise Unreadable
        return labels

    def clause(self, step: str) -> str:
        return CLAUSES[self.operation][step]


def measure_mean_shift(backend: Questioner, operation: str) -> list[Measurement]:
    gauge, found = Gauge(backend, operation), []
    for question in _weights, _reach, _merging, _merging_beside_far_rows, _ties_by_chance:
        with suppress(Unreadable):
            found += list(question(gauge))
    return found


def _length(measured: dict[float, float]) -> str:
    """A length that was measured at two bandwidths, as a function of h if one fits."""
    (small, first), (large, second) = sorted(measured.items())
    power = math.log(second / first) / math.log(large / small)
    for exponent, unit in (1, "h"), (2, "h^2"), (0.5, "sqrt(h)"), (0, ""):
        if abs(power - exponent) < 0.01:
            factor = first / small**exponent
            number = simplest(factor * (1 - 2 * SHARE), factor * (1 + 2 * SHARE))
            if not unit:
                return f"{number:g}, whatever h is"
            return unit if number == 1 else f"{number:g} {unit}"
    return f"{first:.3g} when h is {small:g}, and {second:.3g} when h is {large:g}"


def _weights(gauge: Gauge) -> Iterator[Measurement]:
    """A centre is at rest under the library's own weights, and so is the border of two basins."""
    clause = gauge.clause("window")
    at_rest = _centers if gauge.backend.offers(gauge.operation) else _borders
    hills, ends = at_rest(gauge, 1)
    if all(
        np.abs(e[:, None] - hill).min(axis=1).max() < 1e-6
        for e, hill in zip(ends, hills, strict=True)
    ):
        text = "no row moved: each centre is one of the rows"
        yield Measurement(text, clause, OF_THE_WINDOW)
        return
    name, width = _weight_that_fits(hills, ends)
    same, other_width = _weight_that_fits(*at_rest(gauge, OTHER_UNIT))
    if same != name:
        return
    length = _length({1: width, OTHER_UNIT: other_width * OTHER_UNIT})
    is_gaussian = name == GAUSSIAN and length.endswith("h") and "sqrt" not in length
    if not (is_gaussian and gauge.operation == "kernel_mean_shift"):
        text = f"its weight at distance r fits {name}, with r in units of {length}"
        yield Measurement(text, clause, OF_THE_WINDOW)


def _centers(gauge: Gauge, h: float) -> tuple[list[Points], list[Points]]:
    """Some tables of rows, and the points at rest in each, in bandwidths."""
    hills = [np.array(hill) for hill in HILLS]
    return hills, [gauge.centers(list(hill * h), h) / h for hill in hills]


def _borders(gauge: Gauge, h: float) -> tuple[list[Points], list[Points]]:
    """As `_centers`, from labels alone: where one more row between two hills changes sides."""

    def goes_left(left: Points, right: Points, place: float) -> bool | None:
        *labels, own = gauge.labels([[float(x * h)] for x in (*left, *right, place)], h)
        sides = own in labels[: len(left)], own in labels[len(left) :]
        return sides[0] if sides[0] != sides[1] else None

    tables, borders = [], []
    for first, second in permutations(HILLS[:3], 2):
        left, right = np.array(first), np.array(second) + first[-1] + VALLEY
        side = partial(goes_left, left, right)
        if (side(left[-1]), side(right[0])) != (True, False):
            raise Unreadable
        tables.append(np.concatenate([left, right]))
        borders.append(np.array(narrowed(side, left[-1], right[0], SHARE / 20)[:1]))
    return tables, borders


def _weight_that_fits(hills: Sequence[Points], ends: Sequence[Points]) -> tuple[str, float]:
    def moves_left(weight: Callable[[Points], Points]) -> Points:
        """The longest, at each width."""
        longest = np.zeros(len(WIDTHS))
        for hill, centers in zip(hills, ends, strict=True):
            offsets = hill - centers[:, None]
            weights = weight(np.abs(offsets) / WIDTHS[:, None, None])
            totals = weights.sum(axis=2)
            moves = np.abs((weights * offsets).sum(axis=2)) / np.maximum(totals, 1e-300)
            longest = np.maximum(longest, np.where(totals > 1e-3, moves, np.inf).max(axis=1))
        return longest

    misfits = {name: moves_left(weight) for name, weight in WEIGHTS.items()}
    best, second, *_ = sorted(misfits, key=lambda name: misfits[name].min())
    least = misfits[best].min()
    if least > AT_REST or misfits[second].min() < CLEARLY * least:
        raise Unreadable
    fitting = WIDTHS[misfits[best] <= 2 * least]
    return best, simplest(fitting[0] * (1 - SHARE), fitting[-1] * (1 + SHARE))


def _joined_at(gauge: Gauge, h: float, gap: float, far: float = 0) -> float | None:
    """Where the one centre of two unequal piles lies, as a share of their gap, if they have one."""
    rows = [0.0] * 3 * PILE + [gap] * PILE + ([far] * 4 * PILE if far else [])
    centers = gauge.centers(rows, h) / gap
    between = centers[(centers > -0.5) & (centers < 1.5)]
    if len(between) == 0:
        raise Unreadable
    return float(between[0]) if len(between) == 1 else None


def _widest_gap(holds: Callable[[float], bool], low: float, high: float) -> float:
    if not holds(low) or holds(high):
        raise Unreadable
    return math.sqrt(math.prod(narrowed(holds, low, high, SHARE)))


def _reach(gauge: Gauge) -> Iterator[Measurement]:
    """Two piles in one flat window meet at their mean."""

    def meet(h: float, gap: float) -> bool:
        place = _joined_at(gauge, h, gap)
        return place is not None and abs(place - 0.25) < 1e-4

    if gauge.operation == "mean_shift":
        units = 1, OTHER_UNIT
        reach = _length({h: _widest_gap(partial(meet, h), h / 5, 20 * h) for h in units})
        if reach != "h":
            yield Measurement(f"its window reaches {reach}", "MS-WINDOW", OF_THE_WINDOW)


def _are_joined(gauge: Gauge, h: float, gap: float, far: float = 0) -> bool:
    return _joined_at(gauge, h, gap, far) is not None


def _merging(gauge: Gauge) -> Iterator[Measurement]:
    """At so small a bandwidth, piles that no window joins are joined only by a constant radius."""
    radius = _length(
        {h: _widest_gap(partial(_are_joined, gauge, h), 10 * h, 100) for h in SMALL_UNITS}
    )
    if radius.endswith("whatever h is"):
        yield Measurement(f"it joins modes within {radius}", gauge.clause("merging"), OF_MERGING)


def _merging_beside_far_rows(gauge: Gauge) -> Iterator[Measurement]:
    if _are_joined(gauge, 1, 10):
        return
    near, far = 1e5, 1e6
    radii = [_widest_gap(partial(_are_joined, gauge, 1, far=at), 10, at / 4) for at in (near, far)]
    if 8 < radii[1] / radii[0] < 12:
        text = (
            f"its merge radius grows with the spread of the data: with h = 1 and other rows"
            f" {near:,.0f} away, it joins modes that are {radii[0]:,.0f} apart"
        )
        # Such a radius is the same in any unit and at any origin.
        laws = "ES-GROUPS", "ES-BANDWIDTH"
        yield Measurement(text, gauge.clause("merging"), laws, may_be_meant=True)


def _ties_by_chance(gauge: Gauge) -> Iterator[Measurement]:
    """A library that draws its seeds would order any two equally strong modes by chance."""

    def varies(other: list[float]) -> bool:
        rows = [[0.0, 0.0]] * PILE + [other] * PILE
        first = gauge.labels(rows, 1)
        return any(gauge.labels(rows, 1) != first for _ in range(REPEATS))

    if gauge.operation == "mean_shift" and varies([0.0, 10.0]) and not varies([10.0, 0.0]):
        text = (
            "two equally strong modes keep their order if they differ in column 0, but if they"
            " differ only in column 1, their order is left to chance"
        )
        yield Measurement(text, "MS-DETERMINISM", accounts_for=_has_a_tie_in_column_0)


def _has_a_tie_in_column_0(given: Json, output: Json) -> bool:
    centers = numbers(output.get("centers"))
    if centers is None or centers.ndim != 2 or centers.shape[1] < 2:
        return False
    return len({*centers[:, 0]}) < len(centers)
