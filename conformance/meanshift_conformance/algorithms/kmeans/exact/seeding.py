"""k-means++ and restarts, with the portable stream."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from meanshift_reference.choices.kmeans import KMeansChoices

from ....exact_shared.admitting import decided
from ....exact_shared.stream import PortableStream
from ..messages import KMeansInput
from .bounds import DecisionMargins
from .passes import Passes, RunEnd
from .table import Center, Integers

GAMMA = 0x9E3779B97F4A7C15


def draws_per_center(choices: KMeansChoices, clusters: int) -> int:
    """KM-SEEDING."""
    if choices.seeding != "greedy":
        return 1
    return choices.greedy_draws or 2 + math.floor(math.log(clusters))


class Weights:
    """KM-SEEDING: the weights once the rows in `chosen` are centres, in the table's integers."""

    def __init__(self, bounds: DecisionMargins, row: int, earlier: "Weights | None" = None) -> None:
        table, center = bounds.table, Center.at(bounds.table.rows[row])
        self.bounds = bounds
        self.chosen: list[Center] = [*(earlier.chosen if earlier else ()), center]
        own = table.whole_squares(center)
        self.squares: Integers = np.minimum(own, earlier.squares) if earlier else own
        self.values: list[int] = (self.squares * table.masses).tolist()
        self.total = sum(self.values)
        squares = (self.squares / table.scale**2).astype(float)
        error = bounds.sum_error(squares, bounds.square_error(squares, 1))
        # Of the total, and of any part of it.
        self.error = Fraction(error) * table.scale**2 * table.mass_scale

    def then(self, row: int) -> "Weights":
        return Weights(self.bounds, row, self)

    def draw(self, stream: PortableStream) -> int:
        """KM-DRAW."""
        if self.total == 0:
            decided(self.bounds.short, "whether every weight is 0")
            return stream.below(len(self.values))
        return _drawn(self.values, self.error, stream)

    def surely_differs(self, other: "Weights") -> bool:
        """Whether every implementation compares the two totals as exact arithmetic does."""
        return self.bounds.short or abs(self.total - other.total) > self.error + other.error


def _drawn(values: Sequence[int], error: Fraction, stream: PortableStream) -> int:
    sums = [0, *accumulate(values)]
    target = Fraction(stream.uniform()) * sums[-1]
    row = next(row for row, reached in enumerate(sums[1:]) if reached > target)
    decided(
        min(target - sums[row], sums[row + 1] - target) > 3 * error, "the row that a draw takes"
    )
    return row


def portable_start(passes: Passes, stream: PortableStream) -> Sequence[Center]:
    table, clusters = passes.table, passes.given.n_clusters
    if table.is_weighted:
        error = Fraction(2 * table.count * passes.bounds.u) * table.masses.sum()
        weights = Weights(passes.bounds, _drawn(table.masses.tolist(), error, stream))
    else:
        weights = Weights(passes.bounds, stream.below(table.count))
    for _ in range(clusters - 1):
        rows = [weights.draw(stream) for _ in range(draws_per_center(passes.choices, clusters))]
        candidates = [weights.then(row) for row in rows]
        weights = min(candidates, key=lambda candidate: candidate.total)
        for other in candidates:
            decided(
                other.chosen == weights.chosen or weights.surely_differs(other), "the best draw"
            )
    return weights.chosen


def best_run(passes: Passes) -> RunEnd:
    """KM-STREAMS, KM-RESTARTS."""
    bounds, seed = passes.bounds, _seed_of(passes.given)
    ends: list[RunEnd] = []
    for restart in range(passes.given.n_init or 0):
        # `word` adds one more GAMMA before it mixes.
        mixed = PortableStream((seed + (restart - 1) * GAMMA) % 2**64).word()
        ends += passes.ends(portable_start(passes, PortableStream(mixed)))
    measured = [(end, *end.inertia(bounds)) for end in ends]
    best, least, its_error = min(measured, key=lambda run: run[1])
    origins = {center.origin for center in best.scored or best.centers}
    for end, value, error in measured:
        same = {center.origin for center in end.scored or end.centers} == origins
        exact = bounds.are_exact([*(end.scored or end.centers), *(best.scored or best.centers)])
        decided(same or exact or value - least > error + its_error, "the best run")
    return best


def _seed_of(given: KMeansInput) -> int:
    """KM-GLOBAL-SEED."""
    if given.random_state is not None:
        return given.random_state
    assert given.global_seed is not None
    stream = PortableStream(given.global_seed)
    if len(given.fit_first or ()) >= given.n_clusters:
        stream.word()
    return stream.word()
