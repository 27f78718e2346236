"""Runs whose passes are known, so that an answer shows the pass at which the run ended.

Two heavy piles lie on a line, with rungs between them. Each pass moves one rung to the right
cluster. Most seedings often start from the piles, so this needs no `init` and no seed.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from meanshift_reference.arrays import Points

from .subject import SMALL_TOL, KMeansReading, KMeansSubject

MIDDLE = 0.5  # where the rows lie that draw the right centre toward the rungs
LEAST_REACH = 2.0
COUNTING_TRIES, OFTEN = 48, 4


class Ladder:
    """`states` has the two centres at the start and after each pass."""

    def __init__(self, subject: KMeansSubject, rungs: int, pile: int, middle: int) -> None:
        self.subject, self.pile = subject, pile
        left, right = pile + rungs, pile + middle
        states, places, moved, cut = [(-1.0, 1.0)], [], 0.0, 0.5 / pile
        for taken in range(1, rungs + 1):
            earlier, cut = cut, sum(states[-1]) / 2
            places.append((earlier + cut) / 2)
            moved += places[-1]
            states.append(((-left - moved) / (left - taken), (right + moved) / (right + taken)))
        piles = (-left - moved) / pile, (right - middle * MIDDLE) / pile
        self.values = np.repeat([*piles, MIDDLE, *places], [pile, pile, middle, *[1] * rungs])
        # With no middle the piles lead nowhere, so only `init` can start the run.
        self.states = np.array([piles, *states] if middle else states)
        self.nearest_left = left - 1 + bool(middle)  # the rows on the left, less one for each pass
        if subject.choices.counts_old_center:  # each centre lags, but too little to miss a rung
            for state in range(1, len(self.states)):
                on_left = left + bool(middle) - state
                sizes = np.array([on_left, len(self.values) - on_left])
                self.states[state] += (self.states[state - 1] - self.states[state]) / (sizes + 1)

    @property
    def last(self) -> int:
        return len(self.states) - 1

    def shifts(self, measure: str) -> list[float]:
        squares = np.square(np.diff(self.states, axis=0))
        return list(map(float, squares.sum(axis=1) if measure == "summed" else squares.max(axis=1)))

    def shape_for(self, variance: float) -> tuple[int, float]:
        """The columns, and the reach of two more piles, that give this mean variance."""
        values = np.append(self.values, np.zeros(2 * self.pile))
        own, share = float(values.var()), 2 * self.pile / len(values)
        columns = max(2, math.ceil((own + share * LEAST_REACH**2) / variance))
        return columns, math.sqrt((columns * variance - own) / share)

    def ends(
        self,
        unit: float = 1,
        columns: int = 2,
        reach: float = 0,
        offset: float = 0,
        **options: float,
    ) -> Iterator[int]:
        """The state at which each run ends, or -1 for one that ends at none.

        A constant column tells the mean of the variances from their sum. With a `reach`, two more
        piles lie that far out in the second column, and each has a centre of its own. The line lies
        `offset` units along from the origin.
        """
        far = np.array([[0, reach], [0, -reach]] if reach else np.zeros((0, 2)))
        rows, start = (
            np.vstack([np.outer(line, [1, 0]), far.repeat(times, axis=0)]) @ np.eye(2, columns)
            for line, times in ((self.values, self.pile), (self.states[0], 1))
        )
        origin = offset * np.eye(1, columns)
        for fit in self.subject.fits((rows + origin) * unit, (start + origin) * unit, **options):
            yield self._state(fit, fit.centers / unit - origin, reach) if fit else -1

    def _state(self, fit: KMeansReading, centers: Points, reach: float) -> int:
        """It also notes which labels come with a state that is not the last."""
        near = centers[np.abs(centers[:, 1:]).sum(axis=1) <= reach / 1e3, 0]
        if len(near) != 2:
            return -1
        gaps = np.abs(self.states - np.sort(near)).sum(axis=1)
        state = int(gaps.argmin())
        if gaps[state] > math.sqrt(min(self.shifts("summed"))) / 8:
            return -1
        if 0 < state < self.last:
            behind = int((fit.labels == fit.labels[0]).sum()) - (self.nearest_left - state)
            self.subject.labels_behind.add(behind)
        return state

    def passes(self, unit: float = 1, columns: int = 1, **options: float) -> int | None:
        """How many passes a run makes; the number of the last state if none is cut short."""
        ends = self.ends(unit, columns, tol=SMALL_TOL, **options)
        if self.subject.offers("init"):
            return state if (state := next(ends)) > 0 else None
        # A start that leaves a cluster empty may be a pass behind; few are ahead, and seldom alike.
        seen = Counter(islice(ends, COUNTING_TRIES))
        often = (state for state, times in seen.items() if times >= OFTEN and 0 < state < self.last)
        return max(often, default=self.last if seen[self.last] else None)
