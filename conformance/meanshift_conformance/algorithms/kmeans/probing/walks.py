"""Runs whose passes are known, so that an answer shows the pass at which the run ended."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Points

from .subject import SMALL_TOL, Fit, Subject, are_near

FIVE: list[float] = [0, 2, 3, 10, 13]
# The centres at the start and after each pass. The second pass moves them more than the first.
FIVE_STATES: list[list[float]] = [[0, 3], [0, 7], [5 / 3, 11.5]]
UNEVEN = [row + math.sin(row * row) / 3 for row in range(24)]
SEEDS = 24
LONGEST = 12


@dataclass(frozen=True)
class Walk:
    """The pass in question leads from `states[0]` to `states[1]`. Without `init`, a seed starts it.

    A second, constant column tells the mean of the variances from their sum.
    """

    subject: Subject
    values: list[float]
    states: list[list[float]]
    seed: int | None = None

    def shift(self, measure: str) -> float:
        squares = np.square(np.subtract(self.states[1], self.states[0]))
        return float(squares.sum() if measure == "summed" else squares.max())

    @property
    def variance(self) -> float:
        return float(np.var(self.values)) / 2

    def reach_for(self, variance: float) -> float:
        """How far away two more rows must be, one at each side, to give this variance."""
        count, values = len(self.values) + 2, np.array(self.values)
        squares = count * (2 * variance + (values.sum() / count) ** 2) - np.square(values).sum()
        return math.sqrt(max(squares, 0) / 2)

    def fit(self, unit: float = 1, reach: float = 0, **options: float) -> Fit | None:
        far = [reach, -reach] if reach else []
        start = {"init": _table(self.states[0] + far) * unit} if self.seed is None else {}
        rows, clusters = _table(self.values + far) * unit, len(self.states[0] + far)
        fit = self.subject.fit(rows, clusters, self.seed or 0, **start, **options)
        self.subject.cut_short += [fit] if fit else []
        return fit

    def end(self, unit: float = 1, reach: float = 0, **options: float) -> int:
        """The number of the state at which the run ends, or -1 for none of them."""
        fit = self.fit(unit, reach, max_iter=2 * LONGEST, **options)
        centers = fit.centers[: len(self.states[0]), 0] / unit if fit else np.zeros(0)
        return next((n for n, state in enumerate(self.states) if are_near(centers, state)), -1)


def walks(subject: Subject) -> Iterator[Walk]:
    """In the first, the summed shift is well above the largest. No two have the same ratio."""
    if subject.offers("init"):
        twins = [[*part, *(40 + 0.75 * x for x in part)] for part in (FIVE, *FIVE_STATES)]
        yield Walk(subject, twins[0], twins[1:])
        yield Walk(subject, FIVE, FIVE_STATES)
    elif subject.offers("random_state", "max_iter"):
        ratios = [1.0]
        for seed in range(SEEDS):
            walk = Walk(subject, UNEVEN, seeded_states(subject, seed, LONGEST), seed)
            if len(walk.states) > 2:
                ratio = walk.shift("summed") / walk.shift("largest")
                if all(abs(ratio - earlier) > 0.05 for earlier in ratios):
                    ratios.append(ratio)
                    yield walk


def seeded_states(subject: Subject, seed: int, most: int) -> list[list[float]]:
    """The distinct centres that a seed gives with `max_iter` = 1, 2, and so on."""
    walk, states = Walk(subject, UNEVEN, [[0, 0, 0]], seed), list[list[float]]()
    for limit in range(1, most + 1):
        if (fit := walk.fit(max_iter=limit, tol=SMALL_TOL)) is None:
            return []
        if not (states and are_near(states[-1], fit.centers[:, 0])):
            states.append(fit.centers[:, 0].tolist())
        elif limit > 2:
            return states
    return []


def _table(values: list[float]) -> Points:
    return np.column_stack([values, np.zeros(len(values))])
