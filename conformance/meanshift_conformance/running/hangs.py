"""How long to wait for a backend, and when to stop asking one that hangs."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ..formats.cases import Case
from ..judging.expecting import has_no_answer
from .suite import is_small

PATIENCE = 3  # cases that hang twice, before the backend is asked for its simplest answer
LOOPS = "not run, since the backend hangs on such bad input"
SHORT_WAIT = 5.0  # seconds
SHORT_SHARE = 1 / 12  # of the time-out, so that a longer time-out gives a longer short wait
SLOWDOWN = 30  # a short wait is at least this many times the slowest answer to a small case
GIVEN_UP = "not run, since the backend always hangs"


@dataclass
class Hangs:
    slow: list[str] = field(default_factory=list)  # cases that timed out only once
    counts: Counter[str] = field(default_factory=Counter)  # by operation
    abandoned: list[str] = field(default_factory=list)  # operations
    loops: set[tuple[str, str]] = field(default_factory=set)  # operation, and kind of bad input
    listed: set[str] = field(default_factory=set)  # cases that are known to hang
    slowest: float = 0  # seconds, of the small cases that were answered
    announce: Callable[[str], None] = lambda text: None

    def wait(self, case: Case, timeout: float) -> float:
        """Many libraries loop on bad input, and whole time-outs would add up to hours."""
        if _badness(case) or (case.id in self.listed and _is_quick(case)):
            return self._short_wait(timeout)
        return self.wait_for_small(case.operation, timeout) if _is_quick(case) else timeout

    def wait_for_small(self, operation: str, timeout: float) -> float:
        """An operation that has hung is likely to hang again."""
        return self._short_wait(timeout) if self.counts[operation] else timeout

    def _short_wait(self, timeout: float) -> float:
        return min(timeout, max(SHORT_WAIT, SHORT_SHARE * timeout, SLOWDOWN * self.slowest))

    def answered(self, case: Case, seconds: float) -> None:
        if _is_quick(case):
            self.slowest = max(self.slowest, seconds)

    def hung_twice(self, case: Case, always_hangs: Callable[[str], bool]) -> None:
        """Hanging on some inputs is a failure like any other, and the rest are still judged."""
        if badness := _badness(case):
            self.loops.add((case.operation, badness))
            return
        self.counts[case.operation] += 1
        if self.counts.total() == PATIENCE and not self.listed:
            self.announce("It keeps hanging. Ctrl-C ends the run, and reports the bugs so far.")
        is_suspect = self.abandoned or self.counts[case.operation] % PATIENCE == 0
        if is_suspect and always_hangs(case.operation):
            self.abandoned.append(case.operation)

    def why_not(self, case: Case) -> str:
        """Why the case is not sent, if it is not."""
        if case.operation in self.abandoned:
            return GIVEN_UP
        return LOOPS if (case.operation, _badness(case)) in self.loops else ""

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


def _is_quick(case: Case) -> bool:
    return is_small(case) and not case.again


def _badness(case: Case) -> str:
    """The kind of refusal that malformed input calls for, or nothing for any other."""
    expect = case.expect
    is_bad = expect and expect.refusal == "required" and not has_no_answer(expect)
    return (expect.error or "") if expect and is_bad else ""
