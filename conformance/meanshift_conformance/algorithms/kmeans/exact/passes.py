"""One run, from its first centres to its end."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ....exact.admitting import is_power_of_two
from ..messages import KMeansInput
from .bounds import Bounds, require
from .table import Center, distance, squared_distance

MOST_ORDERS = 24


@dataclass(frozen=True)
class End:
    centers: Sequence[Center]
    n_iter: int


def nearest(bounds: Bounds, centers: Sequence[Center], strictly: bool = True) -> list[int]:
    """KM-ASSIGN. Unless `strictly`, a label need not be the only possible one."""
    squares, errors = np.stack([bounds.squares(center) for center in centers], axis=2)
    possible = squares - errors <= (squares + errors).min(axis=1, keepdims=True)
    labels: list[int] = squares.argmin(axis=1).tolist()
    for row in np.flatnonzero(possible.sum(axis=1) > 1).tolist():
        exact = {
            number: bounds.table.square(centers[number], row, bounds.predicting)
            for number in np.flatnonzero(possible[row]).tolist()
        }
        labels[row] = min(exact, key=exact.__getitem__)
        rivals = [centers[number] for number in exact]
        copies = len({center.origin for center in rivals}) == 1
        tie = len(set(exact.values())) == 1 and bounds.are_exact(rivals)
        require(copies or tie or not strictly, f"the nearest centre of row {row}")
    return labels


def members_of(labels: Sequence[int], clusters: int) -> list[list[int]]:
    members: list[list[int]] = [[] for _ in range(clusters)]
    for row, label in enumerate(labels):
        members[label].append(row)
    return members


def inertia(bounds: Bounds, centers: Sequence[Center]) -> tuple[Fraction, float]:
    """KM-INERTIA, and the bound on it."""
    clusters = members_of(nearest(bounds, centers, strictly=False), len(centers))
    value = sum(map(bounds.table.summed_squares, centers, clusters), Fraction(0))
    squares, errors = np.stack([bounds.squares(center) for center in centers], axis=2)
    possible = squares - errors <= (squares + errors).min(axis=1, keepdims=True)
    return value, bounds.sum_error(squares.min(axis=1), (errors * possible).max(axis=1))


class Passes:
    def __init__(self, bounds: Bounds, given: KMeansInput, profile: str) -> None:
        self.bounds, self.table, self.given, self.profile = bounds, bounds.table, given, profile
        self.tolerance = Fraction(given.tol) * sum(self.table.variances) / self.table.width
        self.tolerance_error = Fraction(given.tol) * Fraction(bounds.variance_error())

    def ends(
        self, centers: Sequence[Center], number: int = 1, earlier: list[int] | None = None
    ) -> Iterator[End]:
        """More than one only where `sklearn` leaves the rows of empty clusters open."""
        labels = nearest(self.bounds, centers)
        members = members_of(labels, len(centers))
        last = number == self.given.max_iter  # KM-LIMIT
        for taken in self.taken(centers, labels, members.count([])):
            moved = self.update(centers, members, taken)
            if self.profile == "rustyml" and self.has_settled(centers, moved):
                yield End(centers, number)  # KM-FINISH
            elif (
                last
                or (self.profile == "sklearn" and labels == earlier)
                or self.has_settled(centers, moved)
            ):
                yield End(moved, number)
            else:
                yield from self.ends(moved, number + 1, labels)

    def taken(self, centers: Sequence[Center], labels: list[int], count: int) -> list[list[int]]:
        """KM-EMPTY: each way in which `count` empty clusters may take rows."""
        if count == 0:
            return [[]]
        own = [centers[label] for label in labels]
        exact = [self.table.square(center, row) for row, center in enumerate(own)]
        order = sorted(range(len(own)), key=lambda row: -exact[row])
        if self.profile == "sklearn" and not any(exact):
            require(self.bounds.are_exact(own), "whether every distance is 0")
            return [[]]
        both = np.stack([self.bounds.squares(center) for center in centers])
        squares, errors = both[labels, :, np.arange(len(own))].T
        if self.profile == "sklearn":
            require((squares > errors).any(), "whether every distance is 0")
        for row in order[: 1 if self.profile == "rustyml" else count]:
            for other in np.flatnonzero(abs(squares - squares[row]) <= errors + errors[row]):
                equal = (self.table.rows[row] == self.table.rows[other]).all()
                tie = exact[row] == exact[other] and self.bounds.are_exact([own[row], own[other]])
                require(equal or tie, f"which of rows {row} and {other} is farther")
        if self.profile == "rustyml":
            return [order[:1] * count]
        if self.profile == "sklearn" and self.given.stream is None:
            return self.in_any_order(order, exact, count)
        return [order[:count]]

    def in_any_order(self, order: list[int], exact: list[Fraction], count: int) -> list[list[int]]:
        cut = exact[order[count - 1]]
        sure = [row for row in order if exact[row] > cut]
        tied = itertools.combinations([r for r in order if exact[r] == cut], count - len(sure))
        every = (way for rest in tied for way in itertools.permutations([*sure, *rest]))
        ways = [list(way) for way in itertools.islice(every, MOST_ORDERS + 1)]
        require(len(ways) <= MOST_ORDERS, "which rows the empty clusters take")
        return list({tuple(self.table.rows[way].flat): way for way in ways}.values())

    def update(
        self, centers: Sequence[Center], members: list[list[int]], taken: list[int]
    ) -> list[Center]:
        """KM-UPDATE, KM-EMPTY."""
        moved, sizes = list(centers), [0] * len(centers)
        far = iter(taken)
        for number, rows in enumerate(members):
            kept = [row for row in rows if row not in taken] if self.profile == "sklearn" else rows
            if kept:
                mean, sizes[number] = self.table.mean(kept), len(kept)
                moved[number] = replace(
                    mean,
                    origin=(mean.origin, len(rows)),
                    terms=len(rows) ** 2 / len(kept),
                    plain=centers[number].plain and len(rows) <= 2,
                )
            elif taken and not rows:
                moved[number], sizes[number] = Center.at(self.table.rows[next(far)]), 1
        largest = moved[sizes.index(max(sizes))]
        return [center if size else largest for center, size in zip(moved, sizes, strict=True)]

    def has_settled(self, before: Sequence[Center], after: Sequence[Center]) -> bool:
        """KM-STOP."""
        bounds, table = self.bounds, self.table
        shift, errors, straight = Fraction(0), [], True
        for old, new in zip(before, after, strict=True):
            start, end = table.point(old), table.point(new)
            e = bounds.mean_error(old.terms) + bounds.mean_error(new.terms)
            shift += squared_distance(start, end)
            errors.append((2 * distance(start, end) + e) * e)
            straight &= sum(a != b for a, b in zip(start, end, strict=True)) <= 1
        error = math.fsum(errors) + 2 * (len(before) + table.width + 4) * bounds.u * shift
        if straight and bounds.are_exact([*before, *after]):  # even the root of a move is exact
            factor = Fraction(self.given.tol) / table.width
            plain = is_power_of_two(factor) and is_power_of_two(Fraction(table.width))
            if factor == 0 or (table.count <= 2 and (plain or not self.tolerance)):
                return shift <= self.tolerance
            error = 0
        margin = abs(shift - self.tolerance) - self.tolerance_error
        require(margin > error, "whether the run stops")
        return shift <= self.tolerance
