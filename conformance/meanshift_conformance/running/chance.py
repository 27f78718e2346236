"""Faults that come and go, because the backend draws its start with no seed."""

from collections.abc import Sequence
from itertools import cycle, islice

from .known_failures import KnownFailures
from .pins import BY_CHANCE, kind_of
from .runner import Runner, Trial

TRIES = 50


def may_wander(failures: Sequence[Trial], runner: Runner) -> bool:
    """Whether their fault may meet other cases on another run. Any wrong answer may."""
    is_wrong = any(t.result.how == BY_CHANCE and runner.leaves_to_chance(t.case) for t in failures)
    return is_wrong or _comes_and_goes(failures, runner)


def _comes_and_goes(failures: Sequence[Trial], runner: Runner) -> bool:
    """Ask their cases again in turn, until one does not fail as it did."""
    drawn = [t for t in failures if runner.leaves_to_chance(t.case) and t.result.how != "hangs"]
    for trial in islice(cycle(drawn), TRIES):
        if kind_of(runner.run(trial.case).result.how) != kind_of(trial.result.how):
            return True
    return False


def excuse(trial: Trial, known: KnownFailures, runner: Runner) -> None:
    """Turn a failure into a known one if it is listed, or a listed fault met it by chance."""
    result = trial.result
    known.excuse(result)
    if result.is_failure and any(entry.may_reach(result) for entry in known.failure):
        result.by_chance = _comes_and_goes([trial], runner)
        known.excuse(result)
