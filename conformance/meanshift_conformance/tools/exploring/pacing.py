"""How much of a long job is done, counted in the positions whose windows have been searched."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from meanshift_reference import RefusalError
from meanshift_reference.arrays import Points
from meanshift_reference.climbing import Climber
from meanshift_reference.fast import neighbors

Show = Callable[[float], None]  # takes the share of the work that is done

PILOT = 64  # seeds or rows that go first, to tell how much work the rest will be
PILOT_FROM = 1000  # below which the job is over in moments


def climbing(
    climber: Climber, points: Points, seeds: Points, show: Show | None
) -> AbstractContextManager[None]:
    """For a fit, in which each seed is searched once for each of its moves."""
    if show is None or len(points) < PILOT_FROM or not len(seeds):
        return nullcontext()
    pilot = seeds[:: max(len(seeds) // PILOT, 10)]
    return _counting(len(seeds) * max(1, climber.climb(points, pilot).moves.mean()), show)


def passing_over(
    points: Points, job: Callable[[Points], object], show: Show
) -> AbstractContextManager[None]:
    """For a job that passes over the rows about as often, however many there are."""
    if len(points) < PILOT_FROM:
        return nullcontext()
    pilot, searched = points[:: len(points) // PILOT], list[int]()
    with suppress(RefusalError), neighbors.watching(searched.append):
        job(pilot)
    return _counting(len(points) * max(1, sum(searched) / len(pilot)), show)


def _counting(expected: float, show: Show) -> AbstractContextManager[None]:
    done = 0

    def count(positions: int) -> None:
        nonlocal done
        done += positions
        show(min(done / expected, 0.99))

    return neighbors.watching(count)
