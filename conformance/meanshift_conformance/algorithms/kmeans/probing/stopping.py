"""The stop rule: what the tolerance is, what it is compared with, and its default."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, product

from .subject import Found, Subject, column
from .walks import FIVE, Walk, walks

KINDS = ("relative", "squared-distance", "distance")
MEASURES = ("summed", "largest")
UPDATES = ("kept", "discarded")
MARGIN = 1.002
RESOLUTION = 1.0001
TOLS = {"relative": (1e-20, 0.02), "squared-distance": (1e-24, 1e9), "distance": (1e-12, 1e9)}


@dataclass(frozen=True)
class Rule:
    """One reading of the stop rule, to be tried on walks."""

    tolerance: str
    shift: str
    last_update: str

    @property
    def last_state(self) -> int:
        """Of a walk that the pass in question ends."""
        return int(self.last_update == "kept")

    def critical_tol(self, walk: Walk) -> float:
        shift = walk.shift(self.shift)
        if self.tolerance == "relative":
            return shift / walk.variance
        return math.sqrt(shift) if self.tolerance == "distance" else shift

    def end_by_default(self, walk: Walk, tol: float) -> int:
        """The walk is stretched until this is its critical tol, and run with the default."""
        if self.tolerance == "relative":
            return walk.end(reach=walk.reach_for(walk.shift(self.shift) / tol))
        ratio = tol / self.critical_tol(walk)
        return walk.end(unit=ratio if self.tolerance == "distance" else math.sqrt(ratio))

    def explains_tol(self, walk: Walk) -> bool:
        tol = self.critical_tol(walk)
        return walk.end(tol=tol * MARGIN) == self.last_state < walk.end(tol=tol / MARGIN)

    def explains_default(self, walk: Walk, tol: float) -> bool:
        stopped = self.end_by_default(walk, tol / MARGIN)
        return stopped == self.last_state < self.end_by_default(walk, tol * MARGIN)

    def default_tol(self, walk: Walk) -> float | None:
        """0 if even the least shift that is tried does not stop a run."""
        if self.tolerance == "relative" and walk.seed is not None:
            return None  # more rows would change the start

        def stops(tol: float) -> bool:
            return self.end_by_default(walk, tol) <= self.last_state

        low, high = TOLS[self.tolerance]
        if not stops(low):
            return 0.0
        found = None if stops(high) else _threshold(stops, low, high)
        return found if found and self.explains_default(walk, found) else None


def zero_tol(subject: Subject) -> Found:
    if not subject.offers("tol") or subject.fit(column(FIVE), 2, tol=0.001) is None:
        return {}
    return {"allows_zero_tol": subject.fit(column(FIVE), 2, tol=0.0, max_iter=9) is not None}


def tolerance(subject: Subject) -> Found:
    tried = list(islice(walks(subject), 2 if subject.offers("init") else 6))
    if len(tried) < 2:
        return {}
    return _with_tol(tried) if subject.offers("tol") else _without_tol(tried)


def _with_tol(tried: list[Walk]) -> Found:
    """The `tol` at which one pass begins to stop the run tells the formula."""
    for walk, rule in product(tried, [Rule(*one) for one in product(KINDS, MEASURES, UPDATES)]):
        if walk.shift("summed") > walk.shift("largest") and rule.explains_tol(walk):
            default = rule.default_tol(tried[-1] if walk.seed is None else walk)
            return vars(rule) | ({} if default is None else {"default_tol": default})
    return {}


def _without_tol(tried: list[Walk]) -> Found:
    """A tiny unit meets an absolute tolerance, and far rows widen a relative one."""
    walk = tried[-1]
    is_absolute = walk.end(unit=1e-12) < walk.end(unit=1e3)
    if walk.seed is None:
        is_relative = 0 <= walk.end(unit=1e3, reach=1e11) < len(walk.states) - 1
        if not (is_absolute or is_relative):
            return {"tolerance": "none"} if walk.end() == len(walk.states) - 1 else {}
    elif not is_absolute:
        return {}
    kind = "squared-distance" if is_absolute else "relative"
    for update, measure in product(UPDATES, MEASURES):
        rule = Rule(kind, measure, update)
        for first in reversed(tried):
            if tol := rule.default_tol(first):
                others = (walk for walk in tried if walk is not first)
                if any(rule.explains_default(other, tol) for other in others):
                    return vars(rule) | {"default_tol": tol}
                break
    return {}


def _threshold(is_below: Callable[[float], bool], low: float, high: float) -> float:
    """By bisection, and then the simplest number that is as near as can be told."""
    while high > low * RESOLUTION:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if is_below(middle) else (low, middle)
    decimals = [float(f"{high:.{places}e}") for places in range(6)]
    simplest_first = [*decimals[:2], 2.0 ** round(math.log2(high)), *decimals[2:]]
    return next(x for x in simplest_first if low / RESOLUTION <= x <= high * RESOLUTION)
