"""A second opinion from live scikit-learn, taken while the backend runs. It changes no verdict."""

import threading
from collections import Counter
from collections.abc import Sequence

from meanshift_reference.choices.profile import PROFILES, Profile

from ..backends.target import Target
from ..diagnosis.likeness import alike
from ..errors import CannotJudgeError
from ..formats.cases import Case, Json
from ..judging.operations import operations
from ..registry.profiles import stored_name
from ..running.runner import Runner, Trial

UNJUDGED = {"unsupported", "inconclusive"}
OUTCOMES = {  # by how scikit-learn did, and whether the backend passed
    ("conforms", True): "the same answer",
    ("conforms", False): "the backend departs from the fixture",
    ("departs-alike", False): "both depart alike",
    ("departs", True): "scikit-learn is the one that departs",
    ("departs", False): "both depart",
}


class CrossCheck:
    def __init__(self, cases: Sequence[Case], profile: Profile) -> None:
        self.cases = [case for case in cases if _is_comparable(case, profile)]
        self.backend = Target("sklearn").open().sibling(threads=1)
        self.trials: dict[str, Trial] = {}
        self.version, self.trouble = "", ""
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def _run(self) -> None:
        try:
            for case in self.cases:
                self.version = self.backend.start().version
                self.trials[case.id] = Runner(self.backend, PROFILES["sklearn"]).run(case)
        except CannotJudgeError as error:
            self.trouble = str(error).splitlines()[0]

    def conclude(self, trials: Sequence[Trial]) -> tuple[list[Trial], list[str]]:
        """The trials, marked with how scikit-learn did, and a note for the report."""
        self.thread.join()
        if self.trouble:
            return [*trials], [f"There was no comparison with live scikit-learn: {self.trouble}"]
        marked = [trial.with_result(sklearn=self._how_it_did(trial)) for trial in trials]
        results = [trial.result for trial in marked]
        tally = Counter(OUTCOMES[r.sklearn, r.verdict == "pass"] for r in results if r.sklearn)
        counts = "; ".join(f"{what} on {count}" for what, count in tally.most_common())
        return marked, [f"Against live scikit-learn {self.version}: {counts}."] if tally else []

    def _how_it_did(self, ours: Trial) -> str | None:
        theirs = self.trials.get(ours.case.id)
        if theirs is None or UNJUDGED & {ours.result.verdict, theirs.result.verdict}:
            return None
        if not theirs.result.is_failure:
            return "conforms"
        if ours.result.verdict != "pass" and alike(ours, ours.answers, theirs.answers):
            return "departs-alike"
        return "departs"

    def close(self) -> None:
        self.backend.close()


def _is_comparable(case: Case, profile: Profile) -> bool:
    operation = operations()[case.operation]
    ours = case.expectation(stored_name(operation.algorithm, profile) or "")
    theirs = case.expectation("sklearn")
    if "sklearn" not in case.profiles or case.random_states or ours is None or theirs is None:
        return False
    return (
        ours.refusal == theirs.refusal
        and _but_n_iter(ours.output) == _but_n_iter(theirs.output)
        and operation.is_quick_in_sklearn(operation.read_input(case.input), ours.output or {})
    )


def _but_n_iter(output: Json | None) -> Json:
    return {name: value for name, value in (output or {}).items() if name != "n_iter"}
