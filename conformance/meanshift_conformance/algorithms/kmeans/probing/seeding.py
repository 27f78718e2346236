"""Seeding, from how often each start comes up over many seeds."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from itertools import permutations, product
from typing import TypeAlias, TypeVar

import numpy as np

from ...questioning import Found
from .subject import SMALL_TOL, KMeansReading, KMeansSubject, are_near, column

T = TypeVar("T")
Chances: TypeAlias = Mapping[Hashable, float]

SIMPLEX = np.eye(16) * column(range(100, 116))
CLOUD = column([*range(63), 10_000])
SEEDS = 64
# From the pile at 0, a draw takes the small pile at 1 or the lone row. In the first table the pile
# weighs more, and so is also the better draw; in the second, the lone row.
PILES = ((10, -3.0), (9, -3.1))
LARGE_PILE = 60
MOST_DRAWS = 8
FOUR = column([0, 1, 5, 17])
FEWEST_FITS, MOST_FITS = 200, 2000
ODDS = 1e4  # at which the likeliest option is taken
MISFIT = (24, 2.2)  # and for each outcome: a G-test that a right option fails about once in 10^6


def kind_of_start(subject: KMeansSubject) -> Found:
    """Whether it starts from rows, and takes the second by its distance or with equal chances.

    From two corners of a simplex, the farther one stays alone, and the best of several runs leaves
    one of the farthest. Under k-means++ a lone far row is drawn second, and so has the label 1.
    """
    corners = [fit.labels for seed in range(SEEDS) if (fit := subject.fit(SIMPLEX, 2, seed))]
    sides = [np.flatnonzero(labels != labels[0]) for labels in corners]
    is_fixed = len(corners) == SEEDS and len(set(map(tuple, corners))) == 1
    is_parted = sum(1 < len(side) < len(SIMPLEX) - 1 for side in sides) >= SEEDS / 4
    is_best = sum(len(side) == 1 and side[0] >= len(SIMPLEX) - 2 for side in sides) > SEEDS / 2
    fits = [subject.fit(CLOUD, 2, seed, tol=SMALL_TOL) for seed in range(SEEDS)]
    is_spread = sum(fit is not None and fit.labels[-1] == 0 for fit in fits) <= SEEDS // 5
    if is_fixed or is_parted or (is_best and not is_spread):
        subject.start = "private"
    elif None not in fits:
        subject.start = "by distance" if is_spread else "equal chances"
    return {"seeding": "own"} if subject.start == "private" else {}


def seeding(subject: KMeansSubject) -> Found:
    if subject.start == "by distance":
        return _by_distance(subject)
    return _with_equal_chances(subject) if subject.start == "equal chances" else {}


def _by_distance(subject: KMeansSubject) -> Found:
    seen: Counter[Hashable] = Counter()
    draws = _likeliest(_draw_chances(), lambda seed: _second_center(subject, 3, seed), seen)
    if draws is None:
        # It is deliberate if nothing is left to chance once the first centre is taken.
        is_fixed = None not in seen and all(_varies(seen, table) < 2 for table in (0, 1))
        return {"seeding": "own"} if is_fixed else {}
    if draws == 1:
        return {"seeding": "k-means++"}
    if draws == 3:  # 2 + ln k, unless there are as many for two clusters
        two_or_three = {count: _draw_chances()[count] for count in (2, 3)}
        for_two = _likeliest(two_or_three, lambda seed: _second_center(subject, 2, seed), Counter())
        if for_two is None:  # as with restarts that cannot be turned off
            return {"seeding": "greedy"}
        draws = 3 if for_two == 3 else 0
    return {"seeding": "greedy", "greedy_draws": draws}


def _varies(seen: Counter[Hashable], table: int) -> int:
    return ((table, "pile") in seen) + ((table, "row") in seen)


def _draw_chances() -> dict[int, Chances]:
    """For each number of draws. The two tables take turns."""
    found: dict[int, Chances] = {}
    for draws in range(1, MOST_DRAWS + 1):
        chances: dict[Hashable, float] = {}
        for table, (size, lone) in enumerate(PILES):
            (least, worse), (most, better) = sorted([(size, "pile"), (lone * lone, "row")])
            first, missed = LARGE_PILE / (LARGE_PILE + size + 1), (least / (least + most)) ** draws
            chances[table, worse], chances[table, better] = first * missed, first * (1 - missed)
            chances[table, "elsewhere"] = 1 - first
        found[draws] = {outcome: chance / len(PILES) for outcome, chance in chances.items()}
    return found


def _second_center(subject: KMeansSubject, clusters: int, seed: int) -> Hashable:
    size, lone = PILES[table := seed % len(PILES)]
    fit = subject.fit(column([0] * LARGE_PILE + [1] * size + [lone]), clusters, seed, max_iter=1)
    if fit is None:
        return None
    if fit.labels[0] != 0:
        return table, "elsewhere"
    for name, place in (("pile", 1), ("row", lone)):
        if are_near(fit.centers[1], [place]):
            return table, name
    return (table, "elsewhere") if clusters == 2 else None


def _with_equal_chances(subject: KMeansSubject) -> Found:
    options = {"max_iter": 1, "tol": SMALL_TOL}

    def outcome(fit: KMeansReading | None) -> Hashable:
        return fit and tuple(fit.centers[:, 0].round(2))

    def chances(starts: list[tuple[int, ...]]) -> Chances:
        ends = Counter(
            outcome(subject.foreseen({}, FOUR, FOUR[list(s)], **options)) for s in starts
        )
        return {end: times / len(starts) for end, times in ends.items()}

    def observe(seed: int) -> Hashable:
        end = outcome(subject.fit(FOUR, 3, seed, **options))
        return end if end in kinds["uniform"] or not is_random else "an empty cluster"

    kinds = {"uniform": chances(list(permutations(range(4), 3)))}
    is_random = subject.choices.empty in ("split", "own")
    if is_random and subject.choices.counts_old_center and not subject.offers("max_iter"):
        return {"seeding": "own"}  # by its end, a run has forgotten that a cluster was empty
    if is_random:  # 24 of the 64 starts repeat no row
        unrepeated = {end: chance * 24 / 64 for end, chance in kinds["uniform"].items()}
        kinds["uniform-with-repeats"] = unrepeated | {"an empty cluster": 40 / 64}
    else:
        kinds["uniform-with-repeats"] = chances(list(product(range(4), repeat=3)))
    if likeliest := _likeliest(kinds, observe, Counter()):
        return {"seeding": likeliest}
    # The counts may be off only because it fills an empty cluster in a way that was not read.
    return {"seeding": "own"} if "empty" in subject.found else {}


def _likeliest(
    options: Mapping[T, Chances], observe: Callable[[int], Hashable], seen: Counter[Hashable]
) -> T | None:
    """Fits are made until one option is far likelier than the rest. It must also fit the counts."""
    scores = dict.fromkeys(options, 0.0)
    for seed in range(MOST_FITS):
        seen[outcome := observe(seed)] += 1
        for option, chances in options.items():
            scores[option] += math.log(chances[outcome]) if outcome in chances else -math.inf
        best, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
        if scores[best] == -math.inf:
            return None
        if seed >= FEWEST_FITS and scores[best] - scores[second] > math.log(ODDS):
            break
    misfit = 2 * sum(n * math.log(n / seen.total() / options[best][o]) for o, n in seen.items())
    fits = misfit <= MISFIT[0] + MISFIT[1] * len(options[best])
    return best if fits else None
