"""The centres from which a seeded run may start."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.splitmix import GAMMA, WORD, SplitMix64, mix

from ..messages import KMeansInput
from .bounds import Range
from .following import Follower

MOST_STARTS = 120


def portable_seed(given: KMeansInput) -> int | None:
    """The `random_state` of a fit that the portable stream fixes."""
    if given.stream is None or given.n_init is None:
        return None
    if given.random_state is None and given.global_seed is not None and given.fit_first is None:
        return SplitMix64(given.global_seed).next_word()
    return given.random_state


def portable_starts(follower: Follower, seed: int, restart: int) -> Iterator[Points]:
    """KM-STREAMS, KM-DRAW: more than one only where a draw, or the best of them, is undecided."""
    stream, clusters = SplitMix64(mix((seed + restart * GAMMA) % WORD)), follower.given.n_clusters
    draws = 2 + math.floor(math.log(clusters)) if follower.sklearn else 1
    stack = [[stream.below(len(follower.rows))]]
    shares = [[stream.uniform() for _ in range(draws)] for _ in range(clusters - 1)]
    while stack:
        chosen = stack.pop()
        if len(chosen) == clusters:
            yield follower.rows[chosen]
            continue
        follower.spend()
        weights = _weights(follower, chosen)
        drawn = [_drawn(follower, weights, share) for share in shares[len(chosen) - 1]]
        best = _best(follower, chosen, drawn) if follower.sklearn else drawn[0]
        distinct = {follower.rows[row].tobytes(): row for row in best}
        stack += [[*chosen, row] for row in reversed(distinct.values())]


def _weights(follower: Follower, chosen: list[int]) -> Range:
    rows = follower.rows[chosen]
    least, most = (bound.min(axis=1) for bound in follower.squared(follower.start(rows)))
    if not follower.bounds.arithmetic.identity:  # a direct difference of equal rows is 0
        most[(follower.rows[:, None] == rows).all(axis=2).any(axis=1)] = 0
    return Range(least, most)


def _drawn(follower: Follower, weights: Range, share: float) -> list[int]:
    count = len(follower.rows)
    slack = 2 * (count + 2) * follower.bounds.u
    least, most = weights.least.cumsum() * (1 - slack), weights.most.cumsum() * (1 + slack)
    reaches = most > share * least[-1]
    passed = np.append(False, least[:-1] > share * most[-1])
    rows: list[int] = np.flatnonzero(reaches & ~passed & (weights.most > 0)).tolist()
    return rows + [int(share * count)] * int(least[-1] == 0)


def _best(follower: Follower, chosen: list[int], drawn: list[list[int]]) -> list[int]:
    left = {
        row: _weights(follower, [*chosen, row]).total(follower.bounds.u)
        for row in itertools.chain(*drawn)
    }
    surely_reached = min(max(left[row][1] for row in rows) for rows in drawn)
    return [row for row, (least, _) in left.items() if least <= surely_reached]


def every_start(follower: Follower, centers: Points) -> list[Points] | None:
    """KM-SEEDING: all starts, those nearest to `centers` first; `None` if there are too many."""
    rows, clusters = np.unique(follower.rows, axis=0), len(centers)
    if len(rows) > MOST_STARTS:
        return None
    # A row repeats only if all are chosen, or if rounding can blur the weights.
    weights = follower.bounds.squared(rows, rows, follower.bounds.mean_error(1))
    apart = np.eye(len(rows)) == 0
    blurred = (weights.least[apart] <= 1e9 * weights.most[~apart].max()).any()
    if blurred or len(rows) < clusters:
        picks: Iterator[tuple[int, ...]] = itertools.product(range(len(rows)), repeat=clusters)
    else:
        picks = itertools.permutations(range(len(rows)), clusters)
    starts = [rows[list(pick)] for pick in itertools.islice(picks, MOST_STARTS + 1)]
    if len(starts) > MOST_STARTS:
        return None
    return sorted(starts, key=lambda start: np.square(start - centers).sum())
