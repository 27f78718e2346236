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
    is_greedy = follower.choices.seeding == "greedy"
    draws = follower.choices.greedy_draws or 2 + math.floor(math.log(clusters)) if is_greedy else 1
    stack = [[row] for row in _by_mass(follower, stream.uniform())]
    shares = [[stream.uniform() for _ in range(draws)] for _ in range(clusters - 1)]
    while stack:
        chosen = stack.pop()
        if len(chosen) == clusters:
            yield follower.rows[chosen]
            continue
        follower.spend()
        weights = _weights(follower, chosen)
        drawn = [_drawn(follower, weights, share) for share in shares[len(chosen) - 1]]
        best = _best(follower, chosen, drawn) if is_greedy else drawn[0]
        distinct = {follower.rows[row].tobytes(): row for row in best}
        stack += [[*chosen, row] for row in reversed(distinct.values())]


def _weights(follower: Follower, chosen: list[int]) -> Range:
    rows = follower.rows[chosen]
    least, most = follower.to_nearest(follower.start(rows))
    if not follower.bounds.arithmetic.identity:  # a direct difference of equal rows is 0
        most[(follower.rows[:, None] == rows).all(axis=2).any(axis=1)] = 0
    return Range(least * follower.bounds.masses, most * follower.bounds.masses)


def _by_mass(follower: Follower, share: float) -> list[int]:
    if not follower.bounds.is_weighted:
        return [int(share * len(follower.rows))]
    return _drawn(follower, Range(follower.bounds.masses, follower.bounds.masses), share)


def _drawn(follower: Follower, weights: Range, share: float) -> list[int]:
    count = len(follower.rows)
    slack = 2 * (count + 2) * follower.bounds.u
    least, most = weights.least.cumsum() * (1 - slack), weights.most.cumsum() * (1 + slack)
    reaches = most > share * least[-1]
    passed = np.append(False, least[:-1] > share * most[-1])
    rows: list[int] = np.flatnonzero(reaches & ~passed & (weights.most > 0)).tolist()
    return rows + (_by_mass(follower, share) if least[-1] == 0 else [])


def _best(follower: Follower, chosen: list[int], drawn: list[list[int]]) -> list[int]:
    left = {
        row: _weights(follower, [*chosen, row]).total(follower.bounds.u)
        for row in itertools.chain(*drawn)
    }
    surely_reached = min(max(left[row][1] for row in rows) for rows in drawn)
    return [row for row, (least, _) in left.items() if least <= surely_reached]


def every_start(follower: Follower, centers: Points) -> list[Points] | None:
    """KM-SEEDING: all starts, those nearest to `centers` first; `None` if there are too many."""
    drawable, clusters = follower.rows[follower.bounds.masses > 0], len(centers)
    rows, seeding = np.unique(drawable, axis=0), follower.choices.seeding
    if len(rows) > MOST_STARTS:
        return None
    # In k-means++ a row repeats only if all are chosen, or if rounding can blur the weights.
    weights = follower.bounds.squared(rows, rows, follower.bounds.mean_error(1))
    apart = np.eye(len(rows)) == 0
    blurred = (weights.least[apart] <= 1e9 * weights.most[~apart].max()).any()
    repeats = seeding == "uniform-with-repeats" or (
        seeding == "uniform" and len(rows) < len(drawable)
    )
    if repeats or blurred or len(rows) < clusters:
        picks: Iterator[tuple[int, ...]] = itertools.product(range(len(rows)), repeat=clusters)
    else:
        picks = itertools.permutations(range(len(rows)), clusters)
    starts = [rows[list(pick)] for pick in itertools.islice(picks, MOST_STARTS + 1)]
    if len(starts) > MOST_STARTS:
        return None
    return sorted(starts, key=lambda start: np.square(start - centers).sum())
