"""How long to wait for a backend, and when to stop asking one that hangs."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from ..formats.cases import Case
from ..judging.expecting import has_no_answer
from .sizes import is_grown, recipe_of
from .suite import size

PATIENCE = 3  # cases that hang twice, before the backend is asked for its simplest answer
LOOPS = "not run, since the backend hangs on such bad input"
SMALL = 2000  # the size of a request that takes any sound backend a moment
FEW_ROWS = 64  # equal rows take few bytes, and no less work
GROWTH = 1.5  # the power of the size by which a longer wait is allowed
MARGIN = 10  # on the time that a sound backend needs, if that grows with the square of the size


class Wait(NamedTuple):
    """The longest of these, and no longer than the time-out. The multiples are of small cases."""

    seconds: float
    share_of_timeout: float
    times_usual: float = 0
    times_slowest: float = 0


SHORT = Wait(5, 1 / 12, times_slowest=30)
TO_BE_SURE = Wait(20, 1 / 3, times_slowest=300)  # before an operation is first said to hang
# Once it has hung. A first try that is cut too short costs only the second.
BRIEF, BRIEF_AGAIN = Wait(0.5, 1 / 120, times_usual=30), Wait(1, 1 / 60, 60, times_slowest=2)
GIVEN_UP = "not run, since the backend always hangs"
TOO_SLOW = "it timed out on a large input, which may be the machine's doing"
UNJUDGED = (LOOPS, GIVEN_UP, TOO_SLOW)


@dataclass
class Hangs:
    slow: list[str] = field(default_factory=list)  # cases that timed out only once
    counts: Counter[str] = field(default_factory=Counter)  # by operation
    abandoned: list[str] = field(default_factory=list)  # operations
    loops: set[tuple[str, str]] = field(default_factory=set)  # operation, and kind of bad input
    listed: set[str] = field(default_factory=set)  # cases that are known to hang
    unlisted: set[str] = field(default_factory=set)  # cases that are known not to
    too_large: dict[str, float] = field(default_factory=dict)  # the least bulk, by operation
    times: list[float] = field(default_factory=list)  # of the small cases that were answered
    announce: Callable[[str], None] = lambda text: None

    def wait(self, case: Case, timeout: float, is_second_try: bool = False) -> float:
        """Whole time-outs would add up to hours, so the wait follows the backend's own speed."""
        has_hung = self.counts[case.operation] or (self.loops and _badness(case))
        if has_hung and not (is_second_try and case.id in self.unlisted):
            return self._scaled(BRIEF_AGAIN if is_second_try else BRIEF, timeout, size(case))
        least = self.too_large.get(case.operation)
        if _badness(case) or (least is not None and _bulk(case) >= least):
            return self._scaled(SHORT, timeout)
        if not _is_quick(case) or (is_second_try and not self.times):
            return timeout
        return self._scaled(TO_BE_SURE if is_second_try else SHORT, timeout)

    def wait_for_small(self, operation: str, timeout: float, size: int | None = None) -> float:
        """For a question that gets no second try. An operation that has hung may hang again."""
        if not self.counts[operation]:
            return timeout
        short = self._scaled(SHORT, timeout)
        return short if size is None else min(short, self._scaled(BRIEF_AGAIN, timeout, size))

    def may_be_slow(self, case: Case, timeout: float) -> bool:
        """Whether the longest wait is too short to tell a hang from work, at its speed."""
        if is_grown(case):
            return True
        if _bulk(case) <= 1 or case.id in self.listed:
            return False
        needed = MARGIN * max(self.times, default=0) * _bulk(case) ** 2
        return needed > self.wait(case, timeout, is_second_try=True)

    def ran_out(self, case: Case) -> None:
        """Larger cases are likely to run out of time too, so they are not waited for long."""
        least = self.too_large.get(case.operation, math.inf)
        self.too_large[case.operation] = min(least, _bulk(case))

    def _scaled(self, wait: Wait, timeout: float, size: int = 0) -> float:
        times = self.times or [0]
        seconds = max(
            wait.seconds,
            wait.share_of_timeout * timeout,
            wait.times_usual * median(times),
            wait.times_slowest * max(times),
        )
        return min(timeout, seconds * math.pow(max(1, size / SMALL), GROWTH))

    def answered(self, case: Case, seconds: float) -> None:
        if _is_quick(case):
            self.times.append(seconds)

    def hung_twice(self, case: Case, always_hangs: Callable[[str], bool]) -> None:
        """Hanging on some inputs is a failure like any other, and the rest are still judged."""
        if case.id in self.unlisted:  # one new hang has been made sure of
            self.unlisted.clear()
        if badness := _badness(case):
            self.loops.add((case.operation, badness))
            return
        self.counts[case.operation] += 1
        if self.counts.total() == PATIENCE and not self.listed:
            self.announce(
                "It keeps hanging. Ctrl-C ends the run, and reports what is known so far."
            )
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
        if self.too_large:
            notes.append(
                "Some large cases were not answered in time. That shows no hang at this backend's"
                " speed, so they are inconclusive. A longer --timeout may judge them."
            )
        if self.slow:
            more = f" and {len(self.slow) - 3} more" if len(self.slow) > 3 else ""
            notes.append(
                f"The backend timed out on {', '.join(sorted(self.slow)[:3])}{more}, and answered"
                " in a new process. That second answer was judged."
            )
        return notes


def _is_quick(case: Case) -> bool:
    return not (case.again or recipe_of(case)) and _bulk(case) <= 1


def _bulk(case: Case) -> float:
    """How many times larger it is than a small case. A recipe counts at its smallest size."""
    rows = case.input.get("X")
    bytes_ = 0 if recipe_of(case) else size(case)
    return max(bytes_ / SMALL, len(rows) / FEW_ROWS if isinstance(rows, list) else 0)


def _badness(case: Case) -> str:
    """The kind of refusal that malformed input calls for, or nothing for any other."""
    expect = case.expect
    is_bad = expect and expect.refusal == "required" and not has_no_answer(expect)
    return (expect.error or "") if expect and is_bad else ""
