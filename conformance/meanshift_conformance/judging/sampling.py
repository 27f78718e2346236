"""Test how often each outcome came up against its exact probability.

With m outcomes there are at most 2m events: each outcome, and each run of outcomes from the first.
If the seeds give independent runs, an event's count is binomial. Each of its two exact tails is
held to FALSE_ALARM / 4m, so a correct backend fails a case with a chance of at most FALSE_ALARM.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

FALSE_ALARM = 1e-6


class Surprise(NamedTuple):
    """Outcomes `first` to `last` came up this many `times`, which has at most this `chance`."""

    chance: float
    first: int
    last: int
    times: int
    probability: float


def greatest_surprise(counts: Sequence[int], probabilities: Sequence[float]) -> Surprise | None:
    """The least likely event, if it is too unlikely for a correct backend."""
    if not math.isclose(math.fsum(probabilities), 1, abs_tol=1e-9):
        raise ValueError("the probabilities of a sample's outcomes must add up to 1")
    worst = min(_events(counts, probabilities))
    return worst if worst.chance < FALSE_ALARM / (4 * len(counts)) else None


def _events(counts: Sequence[int], probabilities: Sequence[float]) -> Iterator[Surprise]:
    singles = ((number, number) for number in range(len(counts)))
    for first, last in itertools.chain(singles, ((0, n) for n in range(1, len(counts) - 1))):
        count = sum(counts[first : last + 1])
        probability = math.fsum(probabilities[first : last + 1])
        yield Surprise(tail(count, sum(counts), probability), first, last, count, probability)


def tail(count: int, draws: int, probability: float) -> float:
    """The smaller of the chances of at most, and of at least, `count` successes."""
    from scipy.stats import binom  # slow to import, and most runs judge no sample

    chance = min(1.0, probability)  # a sum of rounded probabilities may pass 1
    return float(min(binom.cdf(count, draws, chance), binom.sf(count - 1, draws, chance)))
