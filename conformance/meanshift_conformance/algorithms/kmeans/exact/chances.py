"""The exact chance of each result, for an implementation with any random stream."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Literal, TypeAlias

from ....exact_shared.admitting import LeftOpen, decided
from .assigning import inertia
from .passes import Passes
from .seeding import Weights, draws_per_center
from .table import Center, Point

Key: TypeAlias = Literal["centers", "unordered_centers", "inertia"]
Outcome: TypeAlias = tuple[Point, ...] | Fraction
Chances: TypeAlias = dict[Outcome, Fraction]

# Rounding may give a covered row a weight. It must not move any chance by more than this.
BLUR = Fraction(1, 10**9)


class Sample:
    """Every start is followed. An outcome is the `key` of its end."""

    def __init__(self, passes: Passes, key: Key) -> None:
        self.passes, self.bounds, self.table, self.key = passes, passes.bounds, passes.table, key
        self.inertia_error = 0.0
        self.reports_outcome = True  # whether restarts are ranked by their final inertia
        self.inertias: set[Fraction] = set()
        places: dict[tuple[int, ...], int] = {}
        firsts = [places.setdefault(tuple(row), at) for at, row in enumerate(self.table.rows)]
        self.copies: Counter[int] = Counter()  # the mass at the first of each set of equal rows
        for first, mass in zip(firsts, self.table.masses, strict=True):
            self.copies += {first: mass}

    def chances(self) -> Chances:
        """KM-RESTARTS."""
        choices, table = self.passes.choices, self.table
        if choices.copies_k_rows and table.count == self.passes.given.n_clusters:
            return {self.outcome([Center.at(row) for row in table.rows]): Fraction(1)}
        if choices.seeding == "own" or (choices.seeding == "uniform" and table.is_weighted):
            raise LeftOpen("the start")
        one = _mixture(
            (Fraction(copies, self.copies.total()), self.onward(Weights(self.bounds, row)))
            for row, copies in self.copies.items()
        )
        runs = self.passes.given.n_init
        if runs == 1:
            return one
        decided(self.reports_outcome, "the best run")
        if self.inertias == {0} and self.bounds.short and max(self.copies.values()) <= 2:
            return one  # all runs tie exactly, so the first is kept
        decided(runs is not None and self.key == "inertia", "the best run")
        best, left = {}, Fraction(1)
        for value in sorted(self.inertias):
            best[value] = left ** (runs or 1) - (left - one[value]) ** (runs or 1)
            left -= one[value]
        return dict(best.items())

    def onward(self, weights: Weights) -> Chances:
        """KM-SEEDING, from some centres on."""
        clusters = self.passes.given.n_clusters
        if len(weights.chosen) == clusters:
            return {self.outcome(weights.chosen): Fraction(1)}
        shares = self.shares(weights)
        whole, draws = sum(shares.values()), draws_per_center(self.passes.choices, clusters)
        after = {row: weights.then(row) for row, share in shares.items() if share}
        later = {row: self.onward(next_weights) for row, next_weights in after.items()}
        ranked = sorted(after, key=lambda row: after[row].total)
        for a, b in pairwise(ranked):
            harmless = draws == 1 or later[a] == later[b]
            decided(harmless or after[a].surely_differs(after[b]), "the best draw")

        # The best draw is of the best rank that any draw has, and the earliest of that rank.
        parts, left = [], Fraction(1)
        for _, group in groupby(ranked, key=lambda row: after[row].total):
            tied = {row: Fraction(shares[row], whole) for row in group}
            share = sum(tied.values())
            wins = left**draws - (left - share) ** draws
            parts += [(wins * own / share, later[row]) for row, own in tied.items()]
            left -= share
        return _mixture(iter(parts))

    def shares(self, weights: Weights) -> dict[int, int]:
        """The chances of one draw, but for a common factor."""
        seeding = self.passes.choices.seeding
        if seeding == "uniform":
            left = Counter(weights.chosen)
            return {r: n - left[Center.at(self.table.rows[r])] for r, n in self.copies.items()}
        if seeding == "uniform-with-repeats":
            return self.copies
        decided(self.bounds.short or weights.error < BLUR * weights.total, "the chances of a draw")
        return {
            row: copies * (weights.squares[row] if weights.total else 1)
            for row, copies in self.copies.items()
        }

    def outcome(self, start: Sequence[Center]) -> Outcome:
        found: set[Outcome] = set()
        for end in self.passes.ends(start):
            value, error = inertia(self.bounds, end.centers, end.labels)
            self.inertias.add(value)
            self.reports_outcome &= not end.scored or end.inertia(self.bounds)[0] == value
            self.inertia_error = max(self.inertia_error, error)
            points: Sequence[Point] = [self.table.point(center) for center in end.centers]
            ordered = tuple(points if self.key == "centers" else sorted(points))
            found.add(value if self.key == "inertia" else ordered)
        decided(len(found) == 1, "which rows the empty clusters take")
        return found.pop()


def _mixture(parts: Iterator[tuple[Fraction, Chances]]) -> Chances:
    mixed: Chances = defaultdict(Fraction)
    for weight, chances in parts:
        for outcome, chance in chances.items():
            mixed[outcome] += weight * chance
    return dict(mixed)
