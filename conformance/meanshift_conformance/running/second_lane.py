"""A second process of a backend, which runs the cases from the far end of the list."""

import contextlib
import threading
from collections.abc import Sequence

from ..errors import CannotJudgeError
from ..formats.cases import Case
from .runner import Runner, Trial


class SecondLane:
    """Only for bundled backends: two of a user's might fight over a file, a port or a device."""

    def __init__(self, runner: Runner, cases: Sequence[Case]) -> None:
        self.runner = runner
        # The first lane has the further processes that these cases need.
        self.cases = [case for case in cases if not case.again or case.again.process == "same"]
        self.trials: dict[str, Trial] = {}
        self.reached: set[str] = set()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def _run(self) -> None:
        with contextlib.suppress(CannotJudgeError):  # the first lane runs whatever is left
            for case in reversed(self.cases):
                if case.id in self.reached:
                    return
                self.trials[case.id] = self.runner.run(case)

    def take(self, case: Case) -> Trial | None:
        """The trial, if it has been run here."""
        self.reached.add(case.id)
        return self.trials.get(case.id)

    def close(self) -> None:
        self.runner.backend.close()
