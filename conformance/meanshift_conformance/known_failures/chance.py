"""Faults that come and go, because the backend draws its start with no seed."""

from collections.abc import Sequence
from itertools import cycle, islice

from ..running.runner import Runner, Trial
from .entries import KnownFailures

TRIES, ROUNDS = 50, 3  # at least, in all and of each case


def comes_and_goes(failures: Sequence[Trial], runner: Runner) -> bool:
    """Ask their cases again in turn, until one passes."""
    drawn = [t for t in failures if runner.leaves_to_chance(t.case) and t.result.how != "hangs"]
    is_dear = any(trial.result.how == "crashes" for trial in drawn)  # each needs a new process
    again = islice(cycle(drawn), TRIES if is_dear else max(TRIES, ROUNDS * len(drawn)))
    return any(runner.run(trial.case).result.verdict == "pass" for trial in again)


def excused(trial: Trial, known: KnownFailures, runner: Runner) -> Trial:
    """A failure that the list has not excused becomes a known one, if it came by chance."""
    result = trial.result
    if not (result.is_failure and any(entry.may_reach(result) for entry in known.failure)):
        return trial
    # A case of many fits may never pass, and meet now one listed fault and now another.
    is_listed = any(entry.comes_anywhere and result.case in entry.cases for entry in known.failure)
    return known.excused(trial.with_result(by_chance=is_listed or comes_and_goes([trial], runner)))
