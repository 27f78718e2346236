"""Run cases in several processes of one backend."""

import contextlib
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import replace

from ..formats.cases import Case
from .runner import Runner, Trial

Work = deque[tuple[Case, Future[Trial]]]


def run_in_lanes(runner: Runner, cases: Sequence[Case], jobs: int) -> Generator[Trial]:
    """The trials, in the order of the cases. Close the generator to end the processes."""
    if jobs == 1 or len(cases) < 2:
        yield from map(runner.run, cases)
        return
    pending = [(case, Future[Trial]()) for case in cases]
    # Some cases start further processes, which only the first lane need have.
    first: Work = deque(pair for pair in pending if _needs_siblings(pair[0]))
    shared: Work = deque(pair for pair in pending if not _needs_siblings(pair[0]))
    with contextlib.ExitStack() as stack:
        _start(runner, first, shared)
        for _ in range(min(jobs, len(cases)) - 1):
            _start(replace(runner, backend=stack.enter_context(runner.backend.twin())), shared)
        stack.callback(first.clear)
        stack.callback(shared.clear)
        for _, future in pending:
            yield future.result()


def _needs_siblings(case: Case) -> bool:
    return case.again is not None and case.again.process != "same"


def _start(runner: Runner, *queues: Work) -> None:
    def work() -> None:
        for queue in queues:
            with contextlib.suppress(IndexError):  # the queue is empty
                while True:
                    _settle(runner, *queue.popleft())

    threading.Thread(target=work, daemon=True).start()


def _settle(runner: Runner, case: Case, future: Future[Trial]) -> None:
    try:
        future.set_result(runner.run(case))
    except Exception as error:
        future.set_exception(error)
