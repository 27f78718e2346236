"""Find out whether a failure that is shown needs the cases that came before it, or chance."""

from collections.abc import Sequence

from ..formats.verdicts import Finding
from ..running import chance
from ..running.runner import Runner, Trial


def repeat(finding: Finding, trials: Sequence[Trial], runner: Runner) -> None:
    """Mark the finding's results with what a second try shows."""
    example, ids = finding.example, set(finding.cases)
    own = [trial for trial in trials if trial.case.id in ids and trial.result.is_failure]
    first = next((trial for trial in own if example and trial.case.id == example.case), None)
    if not (example and first):
        return
    if first is not trials[0] and first.result.how != "hangs":  # a hang has had its second try
        runner.backend.rest()
        again = runner.run(first.case).result
        if again.is_failure or again.verdict == "pass":
            example.alone = first.result.alone = "fails" if again.is_failure else "passes"
    if chance.comes_and_goes(own, runner):
        for result in example, *(trial.result for trial in own):
            result.by_chance = True
