"""KM-EMPTY: the rows that empty clusters take."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from meanshift_reference.choices.kmeans import KMeansChoices

from ....exact_shared.admitting import LeftOpen, decided
from ..messages import KMeansInput
from .bounds import DecisionMargins
from .openness import has_open_empties
from .table import Center, Floats

MOST_ORDERS = 24


@dataclass(frozen=True)
class Empties:
    """Of one pass, which gave the `members` of each cluster to the `centers`."""

    bounds: DecisionMargins
    given: KMeansInput
    choices: KMeansChoices
    centers: Sequence[Center]
    labels: list[int]
    members: list[list[int]]

    def ways(self) -> list[list[int]]:
        """Each way in which they may take rows, in the order of their numbers."""
        count = self.members.count([])
        if has_open_empties(self.given, self.choices, count):
            raise LeftOpen("where an empty cluster goes")
        if count == 0 or self.choices.empty == "stays":
            return [[]]
        if self.choices.empty == "from-largest":
            return [self.from_largest(count)]
        if self.choices.empty == "from-widest":
            return [self.from_widest()]
        return self.farthest(count)

    def farthest(self, count: int) -> list[list[int]]:
        table, rule = self.bounds.table, self.choices.empty
        repeats = self.choices.sample_weight == "repeats"
        rows = [row for row, mass in enumerate(table.masses) if mass or not repeats]
        own = {row: self.centers[self.labels[row]] for row in rows}
        if rule == "farthest-leaves" and self.are_all_on(own):
            return [[]]
        order = self.ranked(own, 1 if rule == "same-farthest" else count)
        if rule == "same-farthest":
            return [order[:1] * count]
        if rule == "farthest" and repeats:
            times = (min(count, math.ceil(table.float_masses[row])) for row in order)
            order = [row for row, n in zip(order[:count], times, strict=False) for _ in range(n)]
        if rule == "farthest-leaves" and self.given.stream is None:
            return self.in_any_order(order, own, count)
        return [order[:count]]

    def from_largest(self, count: int) -> list[int]:
        taken: list[int] = []
        for _ in range(count):
            left = [[row for row in rows if row not in taken] for rows in self.members]
            donor = left.index(max(left, key=len))
            mean = self.mean(donor, left[donor])
            taken.append(self.ranked(dict.fromkeys(reversed(left[donor]), mean), 1)[0])
        return taken

    def from_widest(self) -> list[int]:
        table, centers = self.bounds.table, self.centers
        donors = {number: rows for number, rows in enumerate(self.members) if len(rows) > 1}
        if self.are_all_on({row: centers[n] for n, rows in donors.items() for row in rows}):
            return []
        widths, errors = {}, {}
        for number, rows in donors.items():
            widths[number] = table.summed_squares(centers[number], rows) / len(rows)
            summing = self.bounds.mean_share(len(rows)) * widths[number]
            errors[number] = self.bounds.squares(centers[number])[1][rows].mean() + summing
        donor = max(widths, key=widths.__getitem__)
        for other in widths.keys() - {donor}:
            decided(widths[donor] - widths[other] > errors[donor] + errors[other], "the widest")
        return self.ranked(dict.fromkeys(donors[donor], self.mean(donor, donors[donor])), 1)[:1]

    def mean(self, number: int, kept: list[int]) -> Center:
        """KM-UPDATE: of those of a cluster's rows that no empty cluster has taken away."""
        table, rows = self.bounds.table, self.members[number]
        mean, plain = table.mean(kept), self.centers[number].plain and len(rows) <= 2
        return replace(
            mean, origin=(mean.origin, len(rows)), terms=table.terms(rows, kept), plain=plain
        )

    def are_all_on(self, own: dict[int, Center]) -> bool:
        """Whether each of these rows lies on its centre."""
        if not any(self.bounds.table.square(center, row) for row, center in own.items()):
            decided(self.bounds.are_exact(own.values()), "whether every distance is 0")
            return True
        squares, errors = self.squares(own)
        decided((squares > errors).any(), "whether every distance is 0")
        return False

    def squares(self, own: dict[int, Center]) -> Floats:
        both = {center: np.array(self.bounds.squares(center)) for center in set(own.values())}
        return np.array([both[center][:, row] for row, center in own.items()]).T

    def ranked(self, own: dict[int, Center], places: int) -> list[int]:
        """The rows, the farthest from its centre first. The first `places` must be decided."""
        table, rows = self.bounds.table, list(own)
        exact = {row: table.square(center, row) for row, center in own.items()}
        order, (squares, errors) = sorted(rows, key=lambda row: -exact[row]), self.squares(own)
        for row in order[:places]:
            at = rows.index(row)
            for near in np.flatnonzero(abs(squares - squares[at]) <= errors + errors[at]):
                other = rows[near]
                equal = (table.rows[row] == table.rows[other]).all()
                tie = exact[row] == exact[other] and self.bounds.are_exact([own[row], own[other]])
                decided(equal or tie, f"which of rows {row} and {other} is farther")
        return order

    def in_any_order(self, order: list[int], own: dict[int, Center], count: int) -> list[list[int]]:
        table = self.bounds.table
        exact: dict[int, Fraction] = {row: table.square(own[row], row) for row in order}
        cut = exact[order[count - 1]]
        sure = [row for row in order if exact[row] > cut]
        tied = itertools.combinations([r for r in order if exact[r] == cut], count - len(sure))
        every = (way for rest in tied for way in itertools.permutations([*sure, *rest]))
        ways = [list(way) for way in itertools.islice(every, MOST_ORDERS + 1)]
        decided(len(ways) <= MOST_ORDERS, "which rows the empty clusters take")
        return list({(*table.rows[way].flat, *table.masses[way]): way for way in ways}.values())
