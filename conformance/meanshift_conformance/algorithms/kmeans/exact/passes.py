"""One run, from its first centres to its end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from meanshift_reference.choices.kmeans import KMeansChoices

from ....exact_shared.admitting import Undecided, decided, is_power_of_two
from ..messages import KMeansInput
from .assigning import inertia, members_of, nearest
from .bounds import DecisionMargins
from .empties import Empties
from .table import Center, squared_distance

MOST_GROWING_PASSES = 40  # where the old centre counts, each pass lengthens the fractions


@dataclass(frozen=True)
class RunEnd:
    """`labels` are given only if they are the last pass's, and `n_iter` only if it is decided.

    `scored` has the centres that the last pass began with, if the inertia is that pass's.
    """

    centers: Sequence[Center]
    n_iter: int | None
    labels: Sequence[int] | None
    scored: Sequence[Center] | None = None

    def inertia(self, bounds: DecisionMargins) -> tuple[Fraction, float]:
        """KM-INERTIA: what the run reports, and the bound on it."""
        if self.scored:
            return inertia(bounds, self.scored)
        return inertia(bounds, self.centers, self.labels)


class Passes:
    def __init__(self, bounds: DecisionMargins, given: KMeansInput, choices: KMeansChoices) -> None:
        self.bounds, self.table, self.given, self.choices = bounds, bounds.table, given, choices
        max_iter = given.max_iter or choices.default_max_iter
        self.limit = max(1, max_iter - choices.limit_counts_start)  # KM-LIMIT
        self.tol = Fraction(choices.default_tol if given.tol is None else given.tol)
        self.tolerance, self.tolerance_error = self._tolerance()

    def _tolerance(self) -> tuple[Fraction, Fraction]:
        """KM-TOL, in the table's unit, and the bound on it."""
        if self.choices.tolerance == "relative":
            variances = self.table.variances(self.choices.sample_weight == "repeats")
            error = Fraction(self.bounds.variance_error(variances))
            return self.tol * sum(variances) / self.table.width, self.tol * error
        power = 2 if self.choices.tolerance == "distance" else 1
        tolerance = self.tol**power / self.table.unit**2
        if self.choices.tolerance == "none":
            tolerance = Fraction(0)
        return tolerance, tolerance * Fraction(4 * self.bounds.u)

    def ends(self, start: Sequence[Center]) -> Iterator[RunEnd]:
        """More than one only where the rows of several empty clusters are left open."""
        runs: list[tuple[Sequence[Center], int, list[int] | None]] = [(start, 1, None)]
        while runs:
            centers, number, earlier = runs.pop()
            is_dear = self.choices.counts_old_center and number > MOST_GROWING_PASSES
            decided(not is_dear, "the end of so long a run")
            for labels, moved in self.one_pass(centers):
                counted = self.counted(labels)
                if end := self.end(centers, moved, number, labels, counted == earlier):
                    yield replace(end, scored=centers) if self.choices.inertia != "final" else end
                else:
                    runs.append((moved, number + 1, counted))

    def counted(self, labels: list[int]) -> list[int]:
        """KM-WEIGHTS: a row that is repeated 0 times is not there."""
        if not self.table.is_weighted or self.choices.sample_weight != "repeats":
            return labels
        return [label for label, mass in zip(labels, self.table.masses, strict=True) if mass]

    def end(
        self,
        before: Sequence[Center],
        after: Sequence[Center],
        number: int,
        labels: list[int],
        unchanged: bool,
    ) -> RunEnd | None:
        """KM-STOP, KM-LIMIT, KM-FINISH, KM-ITERATIONS: the run's end, if this pass is its last."""
        choices = self.choices
        kept = labels if choices.labels == "last-pass" else None
        is_last, is_steady = number == self.limit, unchanged and list(before) == list(after)
        discards = choices.last_update == "discarded"
        if is_last and choices.counts_stopping_pass and not discards:
            return RunEnd(after, number, kept)
        try:
            stops = (choices.stops_on_labels and unchanged) or self.has_settled(before, after)
        except Undecided:
            if choices.tolerance == "relative" or not is_steady:
                raise
            return RunEnd(after, None, kept)  # a tolerance below the rounding, and nothing moves
        if stops:
            return RunEnd(
                before if discards else after, number - 1 + choices.counts_stopping_pass, kept
            )
        return RunEnd(after, self.limit, kept) if is_last or is_steady else None

    def one_pass(self, centers: Sequence[Center]) -> Iterator[tuple[list[int], list[Center]]]:
        """Its labels, and the centres after it."""
        labels = nearest(self.bounds, centers, self.choices.tie)
        members = members_of(labels, len(centers))
        if self.table.is_weighted:
            members = [[row for row in rows if self.table.masses[row]] for rows in members]
        empties = Empties(self.bounds, self.given, self.choices, centers, labels, members)
        for rows in empties.ways():
            taken = dict(zip((n for n, own in enumerate(members) if not own), rows, strict=False))
            relabelled = list(labels)
            if self.choices.empty in ("from-largest", "from-widest"):
                for number, row in taken.items():
                    relabelled[row] = number
            yield relabelled, self.update(empties, taken)

    def update(self, empties: Empties, taken: dict[int, int]) -> list[Center]:
        """KM-UPDATE, KM-EMPTY. `taken` has the row of each empty cluster that gets one."""
        table, rule = self.table, self.choices.empty
        gone = () if rule in ("farthest", "same-farthest") else set(taken.values())
        moved, sizes = list(empties.centers), [0] * len(empties.centers)
        for number, rows in enumerate(empties.members):
            if kept := [row for row in rows if row not in gone] if gone else rows:
                moved[number] = empties.mean(number, kept)
                sizes[number] = moved[number].count
                if self.choices.counts_old_center:
                    moved[number] = table.with_old(moved[number], empties.centers[number])
            elif number in taken:
                moved[number] = Center.at(table.rows[taken[number]])
                sizes[number] = table.masses[taken[number]]
        if rule != "farthest-leaves" or all(sizes):
            return moved
        if table.is_weighted:
            first, second = sorted(sizes)[:-3:-1]
            decided(first > second * (1 + Fraction(1, 1000)), "the heaviest cluster")
        largest = moved[sizes.index(max(sizes))]
        return [center if size else largest for center, size in zip(moved, sizes, strict=True)]

    def has_settled(self, before: Sequence[Center], after: Sequence[Center]) -> bool:
        """KM-STOP."""
        if self.choices.tolerance == "none":
            return False
        bounds, table = self.bounds, self.table
        moves, errors, straight = [], [], True
        for old, new in zip(before, after, strict=True):
            start, end = ((), ()) if old == new else (table.point(old), table.point(new))
            e = bounds.mean_error(old.terms) + bounds.mean_error(new.terms)
            moves.append(squared_distance(start, end))
            errors.append((2 * math.sqrt(moves[-1]) + e) * e)
            straight &= sum(a != b for a, b in zip(start, end, strict=True)) <= 1
        summed = self.choices.shift == "summed"
        shift = sum(moves, Fraction(0)) if summed else max(moves)
        error = math.fsum(errors) if summed else max(errors)
        error += 2 * (len(before) + table.width + 4) * bounds.u * shift
        if straight and bounds.are_exact([*before, *after]):  # even the root of a move is exact
            if self.is_exact_tolerance():
                return shift <= self.tolerance
            error = 0
        margin = abs(shift - self.tolerance) - self.tolerance_error
        decided(margin > error, "whether the run stops")
        return shift <= self.tolerance

    def is_exact_tolerance(self) -> bool:
        table = self.table
        if self.tol == 0 or self.choices.tolerance != "relative":
            return self.tol == 0 or is_power_of_two(self.tol)
        plain = is_power_of_two(self.tol) and is_power_of_two(Fraction(table.width))
        return table.count <= 2 and (plain or not self.tolerance)
