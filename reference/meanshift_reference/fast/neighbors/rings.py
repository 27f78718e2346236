"""Sums over windows, in a time that goes with a window's rim and not with its area.

A group of close positions adds the rows that all of them reach, once, and drops those that none
does. Only the ring between the two goes down to the smaller groups inside it.

Distances come from the norm identity, as one matrix product, with a bound on what that can lose.
Every pair that the bound leaves in doubt is measured directly, so the identity decides nothing.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Distances, Indices, Mask, Points
from .boxes import Box, search
from .distances import Columns, squared_between_pairs, sum_of_squares
from .groups import Groups, Level
from .products import product

# These affect only the speed.
LEAF_POSITIONS = 16  # no group is made smaller
LEAF_PAIRS = 50_000  # a group with fewer pairs of a position and a row is not split
MOST_HALVINGS = 4  # at once
SCREENED_PAIRS = 32_000  # at once: few enough to stay in the cache
MANY_ROWS = 4000  # a box with more is cut between its clusters before it is grouped
NARROW = 4  # reaches: a box that is no wider holds one cluster
TOO_WIDE = 10_000  # reaches: across a wider box the identity loses too many digits


Window = Callable[[Distances], Mask]  # whether a row at each squared distance is inside


def window_sums(
    points: Points, positions: Points, terms: Columns, reach: float, in_window: Window
) -> Iterator[tuple[Indices, Points]]:
    """Some positions at a time, each with the sum of `terms[:, row]` over its window's rows."""
    outer = reach * reach
    inner = outer * (1 - 2.0**-40)
    if not in_window(np.array([0.0, inner])).all():
        inner = 0.0  # it is no ball that all but fills the reach, so every near pair is put to it

    def prune(box: Box) -> None:
        box.keep(box.least_squared() <= outer)

    def worth_splitting(box: Box) -> bool:
        widest = reach * (NARROW if len(box.rows) > MANY_ROWS else TOO_WIDE)
        return box.width > widest and box.pairs() > LEAF_PAIRS

    for box in search(points, positions, prune, worth_splitting):
        if len(box.rows):
            yield from _Rings(box, terms, inner, outer, in_window).sums()
        else:
            yield box.positions, np.zeros((len(box.positions), len(terms)))


class _Rings:
    """The search in one box, about the box's middle.

    A window holds every row at a squared distance below `inner`, and none beyond `outer`.
    A ring is a table with a column for each of its rows. That holds the row's coordinates, its
    squared norm and 1, which the identity needs; then its number in the box; and last its terms.
    """

    def __init__(
        self, box: Box, terms: Columns, inner: float, outer: float, in_window: Window
    ) -> None:
        self.box, self.in_window = box, in_window
        width, rows = box.columns.shape
        self.factors, self.number, self.terms = slice(width + 2), width + 2, len(terms)
        origin = (box.low + box.high) / 2
        self.ring = np.empty((width + len(terms) + 3, rows))
        shifted = np.subtract(box.columns, origin, out=self.ring[:width])
        norms = np.einsum("ij,ij->j", shifted, shifted, out=self.ring[width])
        self.ring[width + 1], self.ring[self.number] = 1, np.arange(rows)
        terms.take(box.rows, axis=1, out=self.ring[-self.terms :], mode="clip")
        places = box.places - origin
        self.groups, self.lines = Groups(places), _lines(places)

        farthest = (math.sqrt(norms.max()) + math.sqrt(self.lines[:, -1].max())) ** 2
        # The shift, the identity and a direct distance can each round: (3 width + 8) times in all.
        self.error = 8 * (width + 4) * 2.0**-53 * farthest + 1e-300
        beyond_all = 8 * (farthest + self.error)  # in place of a reach that may be infinite
        self.inner = min(inner, beyond_all) - self.error
        self.outer = min(outer, beyond_all) + self.error

    def sums(self) -> Iterator[tuple[Indices, Points]]:
        if self.box.width**2 < self.inner and self.box.pairs() > LEAF_PAIRS:
            return self._narrowed(0, slice(0, 1), self.ring, np.zeros(self.terms))
        return self._descend(0, 0, self.ring, np.zeros(self.terms))

    def _descend(
        self, depth: int, group: int, ring: Columns, core: Distances
    ) -> Iterator[tuple[Indices, Points]]:
        """`core` is the sum over the rows inside the ring."""
        some = self.groups.members(depth, group)
        halvings = _halvings(len(some), ring.shape[1])
        if halvings == 0:
            yield self.box.positions[some], core + self._leaf(some, ring)
        else:
            parts = slice(group << halvings, (group + 1) << halvings)
            yield from self._narrowed(depth + halvings, parts, ring, core)

    def _narrowed(
        self, depth: int, parts: slice, ring: Columns, core: Distances
    ) -> Iterator[tuple[Indices, Points]]:
        """Descend into these groups, each with its own share of the ring."""
        cores, rings = self._narrow(self.groups.level(depth), parts, ring)
        for part, (more, kept) in enumerate(zip(cores, rings, strict=True), parts.start):
            rows = kept.nonzero()[0]
            narrower = ring if len(rows) == len(kept) else ring.take(rows, axis=1)
            yield from self._descend(depth, part, narrower, core + more)

    def _narrow(self, level: Level, parts: slice, ring: Columns) -> tuple[Points, Mask]:
        """For each part, the sum over the rows that it reaches whole, and those still in doubt."""
        radii = level.radii[parts, None] + math.sqrt(self.error)
        inner = np.maximum(math.sqrt(max(self.inner, 0)) - radii, 0) ** 2 - 2 * self.error
        outer = (math.sqrt(self.outer) + radii) ** 2 + 2 * self.error
        cores = np.zeros((len(radii), self.terms))
        kept = np.empty((len(radii), ring.shape[1]), bool)
        for run, squared in self._screen(_lines(level.middles[:, parts]), ring):
            inside = squared < inner
            np.not_equal(inside, squared <= outer, out=kept[:, run])
            if inside.any():
                cores += self._add(ring[:, run], inside, squared)
        return cores, kept

    def _leaf(self, some: Indices, ring: Columns) -> Points:
        sums = np.zeros((len(some), self.terms))
        for run, squared in self._screen(self.lines.take(some, axis=0), ring):
            inside, near = squared < self.inner, squared <= self.outer
            if np.count_nonzero(inside) < np.count_nonzero(near):
                i, j = np.divmod(np.flatnonzero(inside != near), inside.shape[1])
                inside[i, j] = self._decide(some[i], ring[self.number, run][j].astype(np.intp))
            sums += self._add(ring[:, run], inside, squared)
        return sums

    def _add(self, ring: Columns, inside: Mask, scratch: Distances) -> Points:
        np.copyto(scratch, inside.view(np.uint8))
        padded = self.terms + -self.terms % 4  # a product is quickest four lines at a time
        return product(ring[-padded:], scratch.T)[-self.terms :].T

    def _screen(self, lines: Points, ring: Columns) -> Iterator[tuple[slice, Distances]]:
        """Squared distances within `error`, to a run of the ring's rows at a time."""
        runs = 1 + len(lines) * ring.shape[1] // SCREENED_PAIRS
        step = 1 + ring.shape[1] // runs
        for at in range(0, ring.shape[1], step):
            run = slice(at, at + step)
            yield run, product(lines, ring[self.factors, run])

    def _decide(self, some: Indices, rows: Indices) -> Mask:
        return self.in_window(squared_between_pairs(self.box.places, some, self.box.columns, rows))


def _lines(places: Columns) -> Points:
    """What a ring's first entries are multiplied by, to give squared distances from each place."""
    lines = np.ones((places.shape[1], len(places) + 2))
    lines[:, :-2], lines[:, -1] = -2 * places.T, sum_of_squares(places.copy())
    return lines


def _halvings(positions: int, rows: int) -> int:
    """How often to halve a group at once. In two columns a halving leaves a third of the pairs."""
    if positions * rows <= LEAF_PAIRS or positions < 2 * LEAF_POSITIONS:
        return 0
    useful = math.ceil(math.log(positions * rows / LEAF_PAIRS, 3))
    needed = min(useful, int(math.log2(positions / LEAF_POSITIONS)))
    return math.ceil(needed / math.ceil(needed / MOST_HALVINGS))
