"""How much of a long job is done. The work is counted in positions whose windows are searched."""

from collections.abc import Callable

import numpy as np

from meanshift_reference.climbing import Step, Watcher

Show = Callable[[float], None]  # takes the share of the work that is done


def watch_climb(show: Show) -> Watcher:
    """The seeds that have stopped, with some credit for each move, since most stop together."""
    seeds, left = 1, 1.0

    def watch(step: Step) -> None:
        nonlocal seeds, left
        seeds, left = max(seeds, len(step.seeds)), 0.9 * left
        show(1 - left * int(np.count_nonzero(~step.converged)) / seeds)

    return watch
