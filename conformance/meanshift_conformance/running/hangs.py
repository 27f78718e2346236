"""What a run remembers of a backend's time-outs."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

PATIENCE = 3  # cases that hang twice, before the backend is asked for its simplest answer
LOOPS = "not run, since the backend hangs on such bad input"
SHORT_WAIT = 5.0  # seconds
SLOWDOWN = 30  # a short wait is at least this many times the slowest answer to a small case
GIVEN_UP = "not run, since the backend always hangs"


@dataclass
class Hangs:
    slow: list[str] = field(default_factory=list)  # cases that timed out only once
    counts: Counter[str] = field(default_factory=Counter)  # by operation
    abandoned: list[str] = field(default_factory=list)  # operations
    loops: set[tuple[str, str]] = field(default_factory=set)  # operation, and kind of bad input
    slowest: float = 0  # seconds, of the small cases that were answered
    announce: Callable[[str], None] = lambda text: None

    def short_wait(self) -> float:
        """For a small case, where a hang is likely and a whole time-out would add up to hours."""
        return max(SHORT_WAIT, SLOWDOWN * self.slowest)

    def is_suspect(self, operation: str) -> bool:
        """Count a case that hung twice, and tell whether to see if anything is answered."""
        self.counts[operation] += 1
        return bool(self.abandoned) or self.counts[operation] % PATIENCE == 0

    def notes(self) -> list[str]:
        notes = []
        if self.abandoned:
            notes.append(
                f"Gave up on {', '.join(dict.fromkeys(self.abandoned))}: the backend hangs even on"
                " its simplest case, so the cases that were left are inconclusive."
            )
        if self.slow:
            more = f" and {len(self.slow) - 3} more" * (len(self.slow) > 3)
            notes.append(
                f"The backend timed out on {', '.join(sorted(self.slow)[:3])}{more}, and answered"
                " in a new process. That second answer was judged."
            )
        return notes
