"""The stop rule: what the tolerance is, what it is compared with, and its default."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from ...questioning import Found, narrowed, simplest
from .ladders import Ladder
from .subject import SMALL_TOL, KMeansSubject, are_near, column

Ends: TypeAlias = Iterable[int]

KINDS = ("relative", "squared-distance", "distance")
MEASURES = ("summed", "largest")
PASSES = 24
TINY = 1e-13
RARE = 1 / 24
MARGIN = 1.002
RESOLUTION = 1e-4
FAR = 1e4  # in a ladder's units, where float64 still has digits to spare
TOLS = {"relative": (1e-20, 0.02), "squared-distance": (1e-24, 1e9), "distance": (1e-12, 1e9)}


@dataclass(frozen=True)
class Rule:
    """One reading of the stop rule. It is tried on a ladder's second pass.

    That moves the centres less than the first, and alike from any start that leads to it.
    """

    tolerance: str
    shift: str
    last_update: str

    def with_tol(self, ladder: Ladder, factor: float) -> Ends:
        """The runs with this multiple of the critical tol, at which the pass just stops a run."""
        return ladder.ends(max_iter=PASSES, tol=self._critical_tol(ladder) * factor)

    def by_default(self, ladder: Ladder, tol: float, offset: float = 0) -> Ends:
        """The runs with the default tol, when the ladder is stretched until `tol` is critical."""
        if self.tolerance == "relative":
            columns, reach = ladder.shape_for(ladder.shifts(self.shift)[1] / tol)
            return ladder.ends(1, columns, reach, max_iter=PASSES)
        ratio = tol / self._critical_tol(ladder)
        unit = ratio if self.tolerance == "distance" else math.sqrt(ratio)
        return ladder.ends(unit, offset=offset, max_iter=PASSES)

    def _critical_tol(self, ladder: Ladder) -> float:
        shift = ladder.shifts(self.shift)[1]
        if self.tolerance == "relative":
            return shift / (float(ladder.values.var()) / 2)
        return math.sqrt(shift) if self.tolerance == "distance" else shift

    @property
    def _stopped_at(self) -> int:
        return 1 + (self.last_update == "kept")

    def goes_on(self, ends: Ends) -> bool:
        """Whether some run gets past the pass, and none is stopped by it or sooner."""
        seen = False
        for state in ends:
            if 0 <= state <= self._stopped_at:
                return False
            seen |= state > 0
        return seen

    def divides(self, stopped: Ends, unstopped: Ends) -> bool:
        """The pass must stop runs so often that it would have been seen to stop the others."""
        states = list(stopped)
        return states.count(self._stopped_at) >= RARE * len(states) and self.goes_on(unstopped)

    def default_tol(self, ladder: Ladder, other: Ladder) -> float | None:
        """0 if even the least shift that is tried does not stop a run. `other` must agree."""

        def stops(tol: float) -> bool:
            return not self.goes_on(self.by_default(ladder, tol))

        low, high = TOLS[self.tolerance]
        if not stops(low):
            return 0.0 if ladder.subject.is_steered else None
        if stops(high):
            return None
        low, high = narrowed(stops, low, high, RESOLUTION)
        round_ones = [float(f"{high:.{places}e}") for places in (0, 1)]
        tol = simplest(low * (1 - RESOLUTION), high * (1 + RESOLUTION), *round_ones)
        around = (self.by_default(other, tol * factor) for factor in (1 / MARGIN, MARGIN))
        return tol if self.divides(*around) and not self._grows_with_centers(other, tol) else None

    def _grows_with_centers(self, ladder: Ladder, tol: float) -> bool:
        """Whether a shift that is well over `tol` stops a run, once it is far from the origin."""
        if self.tolerance == "relative" or ladder.subject.is_float32:
            return False
        return any(0 <= end <= self._stopped_at for end in self.by_default(ladder, 2 * tol, FAR))


def zero_tol(subject: KMeansSubject) -> Found:
    rows = column([0, 2, 3, 10, 13])
    if not subject.offers("tol") or subject.fit(rows, 2, tol=0.001) is None:
        return {}
    return {"allows_zero_tol": subject.fit(rows, 2, tol=0.0, max_iter=9) is not None}


def tolerance(subject: KMeansSubject) -> Found:
    """The two ladders differ in the ratio of the summed shift to the largest."""
    ladder, other = (Ladder(subject, 2, 40, middle) for middle in (6, 10))
    found = (_with_tol if subject.offers("tol") else _without_tol)(ladder, other)
    if found or subject.is_steered or subject.choices.counts_old_center:
        return found

    def is_mean(unit: float, tol: float) -> bool:
        fit = subject.fit(column([0, 0, 0, 4 * unit]), 1, tol=tol)
        return fit is None or are_near(fit.centers / unit, [[1]])

    # Whatever stops a run, a lone centre that is not the mean shows a discarded update.
    return {"last_update": "discarded"} if is_mean(1e3, SMALL_TOL) > is_mean(TINY, 1e3) else {}


def _with_tol(ladder: Ladder, other: Ladder) -> Found:
    """The `tol` at which one pass begins to stop the run tells the formula."""
    update = _last_update(_earliest_end(ladder, tol=1e3))
    for rule in (Rule(kind, measure, update) for kind, measure in product(KINDS, MEASURES)):
        if rule.divides(rule.with_tol(ladder, MARGIN), rule.with_tol(ladder, 1 / MARGIN)):
            default = rule.default_tol(ladder, other)
            return vars(rule) | ({} if default is None else {"default_tol": default})
    return {}


def _without_tol(ladder: Ladder, other: Ladder) -> Found:
    """A tiny unit meets an absolute tolerance, and far rows widen a relative one."""
    tiny, widened = _earliest_end(ladder, unit=TINY), _earliest_end(ladder, unit=1e6, reach=1e9)
    if tiny == widened == ladder.last and ladder.subject.is_steered:
        return {"tolerance": "none"}
    kind, end = ("relative", widened) if widened in (0, 1) else ("squared-distance", tiny)
    for rule in (Rule(kind, measure, _last_update(end)) for measure in MEASURES):
        if tol := rule.default_tol(ladder, other):
            return vars(rule) | {"default_tol": tol}
    return {}


def _earliest_end(ladder: Ladder, **how: Any) -> int:
    return min(set(ladder.ends(max_iter=PASSES, **how)) - {-1}, default=-1)


def _last_update(end: int) -> str:
    """From the state at which the first pass stops a run."""
    return "kept" if end == 1 else "discarded"
