"""The laws of seeding: a seed repeats, and a far row is drawn as often wherever it stands."""

import math
from collections.abc import Sequence

from ...formats.cases import Laws
from ..sampling import FALSE_ALARM
from .fits import Clustering, same_partition

# Doubling a row at most doubles its chance, so no library is both this sure and this blind.
NEARLY_ALWAYS, HARDLY_EVER = 0.8, 0.05


def hold(laws: Laws, fits: Sequence[Clustering]) -> None:
    if laws.far_row and len(fits) % laws.runs == 0:
        _draws_the_far_row(laws, fits)
    elif not laws.far_row:
        _repeats_with_its_seed(fits)


def _repeats_with_its_seed(fits: Sequence[Clustering]) -> None:
    for seed in {"random_state", "global_seed"} & fits[0].input.keys():
        for fit in fits[1:]:
            if not same_partition(fit.labels, fits[0].labels):
                summary = f"one {seed} gives different clusters from fit to fit"
                expected = "the same clusters each time"
                raise fit.broken("ES-OPTIONS", summary, expected, "other clusters")


def _draws_the_far_row(laws: Laws, fits: Sequence[Clustering]) -> None:
    runs = laws.runs
    usual, *others = (fits[start : start + runs] for start in range(0, len(fits), runs))
    if all(len({fit.labels.tobytes() for fit in same}) == 1 for same in (usual, *others)):
        return  # it is not random, and need not be
    often = sum(map(_is_far_row_alone, usual))
    for other, name in zip(others, ("first", "last"), strict=False):
        times = sum(map(_is_far_row_alone, other))
        if laws.far_row == "doubled":
            is_blind = often >= NEARLY_ALWAYS * runs and times <= HARDLY_EVER * runs
            name, when = "farthest", "it is there twice"
        else:
            is_blind = (
                2 * times <= often and _chance_of_so_few(times, often, runs) < FALSE_ALARM / 2
            )
            when = "it stands in the middle of the data"
        if is_blind:
            summary = f"the seeding seldom or never draws the {name} row"
            expected = f"the far row often alone, as in {often} of {runs} fits when {when}"
            raise other[0].broken("ES-SEEDING", summary, expected, f"{times} of {runs} fits")


def _is_far_row_alone(fit: Clustering) -> bool:
    far = fit.rows[:, 0] == fit.rows[:, 0].max()
    return not set(fit.labels[far]) & set(fit.labels[~far])


def _chance_of_so_few(times: int, often: int, runs: int) -> float:
    """Fisher's exact test, which needs no knowledge of how the library seeds."""
    both = times + often
    ways = sum(math.comb(runs, n) * math.comb(runs, both - n) for n in range(times + 1))
    return ways / math.comb(2 * runs, both)
