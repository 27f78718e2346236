"""KM-EMPTY: every set of rows that rounding lets the empty clusters of one pass take."""

import itertools
import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from meanshift_reference.arrays import Indices, Mask

from ....judging.rounding import mean_roundoff
from .bounds import FitIntervals, Range

Taken: TypeAlias = tuple[int, ...]  # a row for each empty cluster, in the order of their numbers


@dataclass(frozen=True)
class Refill:
    """`own` has each row's squared distance to its old centre, and `exact` is by centre."""

    bounds: FitIntervals
    labels: Indices
    own: Range
    exact: Mask

    def ways(self, count: int) -> Iterator[Taken]:
        bounds, rule = self.bounds, self.bounds.choices.empty
        own = Range(self.own.least * bounds.present, self.own.most * bounds.present)
        if count == 0 or rule == "stays":
            yield ()
        elif rule == "from-largest":
            yield from self.from_largest(count, ())
        elif rule == "from-widest":
            yield from self.from_widest()
        elif rule == "same-farthest":
            yield from (rows * count for rows in self.farthest(1, ()))
        elif rule == "farthest":
            yield from (rows[:count] for rows in self.farthest(count, ()))
        else:
            if not own.least.any():
                yield ()
            for rows in self.farthest(count, ()) if own.most.any() else ():
                yield from itertools.permutations(rows) if self.is_order_open else [rows]

    @property
    def is_order_open(self) -> bool:
        return self.bounds.choices.empty == "farthest-leaves" and self.bounds.given.stream is None

    def farthest(self, count: int, rows: Taken) -> Iterator[Taken]:
        if len(rows) >= count:
            yield rows
            return
        choices, among = self.bounds.choices, self.bounds.present.copy()
        among[list(rows)] = False
        repeats = choices.empty == "farthest" and choices.sample_weight == "repeats"
        for row in self.may_be_first(self.own, np.flatnonzero(among)):
            times = min(count, math.ceil(self.bounds.masses[row])) if repeats else 1
            yield from self.farthest(count, rows + (row,) * times)

    def from_largest(self, count: int, rows: Taken) -> Iterator[Taken]:
        if len(rows) == count:
            yield rows
            return
        left = np.delete(np.arange(len(self.labels)), rows)
        donor = np.bincount(self.labels[left]).argmax()
        members = left[self.labels[left] == donor]
        for row in self.may_be_first(self.from_mean(members), members[::-1]):
            yield from self.from_largest(count, (*rows, row))

    def from_widest(self) -> Iterator[Taken]:
        counts = np.bincount(self.labels)
        slack = mean_roundoff(counts, self.bounds.u)
        least, most = (
            np.bincount(self.labels, x) / counts.clip(1) * (counts > 1) for x in self.own
        )
        if not least.any():
            yield ()
        for donor in np.flatnonzero((most > 0) & (most * (1 + slack) >= max(least * (1 - slack)))):
            members = np.flatnonzero(self.labels == donor)
            yield from ((row,) for row in self.may_be_first(self.from_mean(members), members))

    def from_mean(self, members: Indices) -> Range:
        """Each row's squared distance to the mean of what is left of one cluster."""
        bounds, label = self.bounds, self.labels[members[0]]
        mean, summed = bounds.mean(members), np.count_nonzero(self.labels == label)
        if self.exact[label] and summed <= 2:
            return Range(*[np.square(bounds.rows - mean).sum(axis=1)] * 2)
        error = bounds.mean_error(summed**2 / len(members))
        return Range(*(x[:, 0] for x in bounds.squared(bounds.rows, mean[None], error)))

    def may_be_first(self, squared: Range, rows: Indices) -> Iterator[int]:
        """Those that may be the farthest, where the earlier in `rows` wins a tie."""
        least, most = squared.least[rows], squared.most[rows]
        possible = most >= least.max()
        if not self.is_order_open:
            possible[1:] &= most[1:] > np.maximum.accumulate(least)[:-1]
        distinct: dict[Hashable, int] = {}
        for row in sorted(rows[possible].tolist(), key=lambda row: -squared.most[row]):
            key = self.bounds.rows[row].tobytes(), self.labels[row], self.bounds.masses[row]
            distinct.setdefault(key, row)
        return iter(distinct.values())
