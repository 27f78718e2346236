"""meanshift-spec smoke"""

import sys
from typing import TYPE_CHECKING

import click

from .options import TargetCommand, target_options

if TYPE_CHECKING:
    from ..backends.target import Target


@click.command(cls=TargetCommand)
@target_options
def smoke(target: "Target", timeout: float) -> None:
    """Try an adapter's handshake and one case.

    Exit status: 0 the adapter works, whatever the answer, 1 it is broken,
    2 no handshake or nothing to try.
    """
    import json

    from ..checks.first_case import first_answered, is_broken_exchange, why_untried
    from ..errors import CannotJudgeError
    from ..reports.console import say
    from ..reports.wording import failure_text, one_line
    from ..running.runner import Runner

    with target.open() as backend:
        runner = Runner.of(backend, target.profile, target.precision, timeout)
        hello = backend.start()
        name = f"{hello.name} {hello.version}".strip()
        about = f"{name}, {runner.profile.name} profile, {runner.precision}"
        say(f"Handshake: {one_line(about)}", "green")
        trial = first_answered(runner)
    case, answer = trial.case, trial.answers[0]
    say("Request:   " + json.dumps({"id": 1, "op": case.operation, "input": case.input}))
    if why := why_untried(trial, runner):
        raise CannotJudgeError(why)
    if is_broken_exchange(trial):
        say(failure_text(trial.result))
        sys.exit(1)
    say("Output:    " + json.dumps(answer.output))
    if trial.result.is_failure:
        say(f"This answer is well formed, but {one_line(trial.result.broken[0].summary)}.")
    say(f"The adapter works. Next: {target.command_line('check', '--essentials')}", "bold green")
